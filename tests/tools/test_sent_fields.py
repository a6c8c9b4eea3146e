import pytest

from edge_sync.tools.contracts.sent import sent_fields
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app
from tests.apps import tool_file

SCHEMA = """{ type: 'object', required: ['id', 'n'], properties: {
  id: { type: 'string' }, n: { type: 'integer', maximum: 9 }, note: { type: 'string' } } }"""
N = {"type": "integer", "maximum": 9}


def send(repo, value, before="", params="{ id, n, note }", head=""):
    body = f"{before}; return fetch('/api/a', {{ method: 'POST', body: JSON.stringify({value}) }});"
    repo.write({"src/tools.ts": tool_file(head, body, schema=SCHEMA, params=params)})
    app = open_app(repo.root)
    (tool,) = index_tools(app, app.tree).tools
    message = next(one for one in tool.trace.messages if one.kind == "request" and one.text)
    return sent_fields(tool, {(): message.body()}, message.calls)


def members(sent):
    return {path[0]: one.required for path, one in sent.fields.known.items() if len(path) == 1}


def test_an_input_carries_its_schema_and_a_constant_is_an_enum_of_one(repo):
    sent = send(repo, "{ count: n, note, kind: 'gift' }")
    assert members(sent) == {"count": True, "note": False, "kind": True}
    assert sent.fields.known["count",].schema == N
    assert sent.fields.known["count",].place_of("maximum").line == 7
    assert sent.fields.known["kind",].schema == {"enum": ["gift"]}
    assert (sent.origins["count",].input, sent.origins["count",].key.text) == (("n",), "count")
    assert () in sent.fields.complete


@pytest.mark.parametrize(
    ("params", "value", "expected"),
    [
        ("input", "input", {"id": True, "n": True, "note": False}),
        ("input", "{ ...input, note: 'x' }", {"id": True, "n": True, "note": True}),
        ("{ id, ...rest }", "rest", {"n": True, "note": False}),
    ],
)
def test_the_whole_input_carries_the_whole_schema(repo, params, value, expected):
    sent = send(repo, value, params=params)
    assert members(sent) == expected
    assert sent.fields.known["n",].schema == N
    assert () in sent.fields.complete


@pytest.mark.parametrize(
    ("before", "value", "required"),
    [
        ("", "{ note: note ?? 'none' }", True),
        ("if (!note) return 'say more'", "{ note }", None),
        ("", "{ ...(note ? { note } : {}) }", False),
        ("", "{ ...(note && { note }) }", False),
        ("const body = {}; if (note !== undefined) body.note = note", "body", False),
        ("const body = {}; if (id) body.note = id", "body", None),
    ],
)
def test_an_optional_input_is_left_out_unless_the_tool_steps_in(repo, before, value, required):
    sent = send(repo, value, before)
    assert members(sent) == {"note": required}
    assert () in sent.fields.complete


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("if (n > 5) return 'too many'", "n"),
        ("if (![1, 2].includes(n)) return 'no'", "n"),
        ("n = Math.min(n, 5)", "n"),
        ("", "Math.min(n, 5)"),
        ("", "n * 100"),
        ("", "n > 5 ? 5 : n"),
    ],
)
def test_an_input_that_is_checked_or_converted_has_no_known_bounds(repo, before, value):
    assert send(repo, f"{{ n: {value} }}", before).fields.known["n",].schema.keys() <= {"type"}


def test_a_value_worked_out_from_an_input_has_it_as_its_origin(repo):
    sent = send(repo, "{ most: Math.min(n, 5), cents: n * 100, at: Date.now() }")
    assert [sent.origins[key,].input for key in ("most", "cents", "at")] == [("n",), ("n",), None]
    sent = send(repo, "{ words }", "const words = String(note || '').toLowerCase()")
    assert (sent.origins["words",].input, sent.origins["words",].is_derived) == (("note",), True)


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("", "{ id, ...window.extra }"),
        ("", "{ id, [note]: 1 }"),
        ("const body = { id }; Object.assign(body, window.extra)", "body"),
        ("const body = { id }; for (const key of window.keys) body[key] = 1", "body"),
    ],
)
def test_members_that_cannot_be_listed_leave_the_object_incomplete(repo, before, value):
    assert () not in send(repo, value, before).fields.complete


def test_a_member_added_to_a_helpers_result_is_sent(repo):
    head = "const start = (id) => ({ id });"
    sent = send(repo, "body", "const body = start(id); body.n = n", head=head)
    assert members(sent).keys() == {"id", "n"}


def test_a_declared_type_adds_no_member(repo):
    head = "type Body = { id: string; gift?: boolean };"
    assert members(send(repo, "body", "const body: Body = { id }", head=head)) == {"id": True}
