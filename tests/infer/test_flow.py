import pytest

from edge_sync.infer import calls
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.values import root_env
from edge_sync.syntax.definitions import definitions
from edge_sync.syntax.project import Project
from edge_sync.workspace.files import WorkingTree

HELPERS = "const same = (x) => x;\nfunction pick(a, { held }) { return held.deep; }\n"


def followed(folder, body, library=None):
    (folder / "app.ts").write_text(f"{HELPERS}async function start(v) {{ {body} }}")
    project = Project(WorkingTree(folder, None))
    (function,) = definitions(project.module("app.ts"), "start")
    return follow_parameter(calls.parameter_list(function)[0], root_env(project), library)


def paths(flow, kind):
    return {".".join(event.path) for event in flow.of(kind)}


@pytest.mark.parametrize(
    ("body", "read"),
    [
        ("const { a, b: { c = 1 }, ...rest } = v; rest['d'];", "a b b.c d"),
        ("const w = (await v) as T; w?.a!.b;", "a a.b"),
        ("let w; w = v.a ?? []; for (const x of w) x.b;", "a a.* a.*.b"),
        ("v.filter((x) => x.a > 1).reduce((sum, x) => sum + x.b, 0);", "* *.a *.b"),
        ("const r = await v.json().then((d) => d.a); r.b;", "json json.() json.().a json.().a.b"),
        ("v.get('q');", "get get.(q)"),
        ("same(v).a; pick(1, { held: v, other: 2 }).b;", "a deep deep.b"),
        ("const box = { v, n: 1 }; box.n.x; box.v.y;", "y"),
    ],
)
def test_reads_are_followed_to_the_end(tmp_path, body, read):
    flow = followed(tmp_path, body)
    assert paths(flow, "read") == set(read.split())
    assert flow.is_complete(())


@pytest.mark.parametrize(
    "body",
    ["save(v);", "save({ v });", "save({ ...v });", "v[key];", "store.last = v;", "return v;", "for (const k in v) k;"],
)  # fmt: skip
def test_a_value_that_goes_out_of_sight_is_not_complete(tmp_path, body):
    assert not followed(tmp_path, body).is_complete(("a",))


def test_one_part_may_escape_while_the_rest_is_complete(tmp_path):
    flow = followed(tmp_path, "save(v.a);")
    assert (flow.is_complete(()), flow.is_complete(("a",))) == (True, False)


def test_tests_fallbacks_and_writes_are_told_apart(tmp_path):
    flow = followed(tmp_path, "if (!v.a || v.b > 5) return; const c = v.c ?? 1; v.d = c + 1;")
    assert [paths(flow, kind) for kind in ("test", "default", "write")] == [
        {"a", "b"},
        {"c"},
        {"d"},
    ]


def test_a_read_is_uncertain_once_the_variable_may_hold_something_else(tmp_path):
    flow = followed(tmp_path, "v.a; let w = v; w = other(); w.b; ({ ...v, c: 1 }).c;")
    assert {event.path[0]: event.is_certain for event in flow.of("read")} == {
        "a": True,
        "b": False,
        "c": False,
    }


def test_a_library_call_may_pass_the_value_on(tmp_path):
    flow = followed(tmp_path, "readBody(v).a;", lambda call, one: (*one.path, "body"))
    assert paths(flow, "read") == {"body.a"}
    assert flow.is_complete(("body",))


def test_a_read_says_whether_the_value_was_waited_for(tmp_path):
    flow = followed(tmp_path, "v.early; (await v).late; v.then((x) => x.later);")
    awaited = {event.path[0]: event.is_awaited for event in flow.of("read")}
    assert awaited == {"early": False, "late": True, "later": True}
