import pytest

from tests.apps import descriptor, findings, rules, tool_file

READ_ONLY = "annotations: { readOnlyHint: true },"
HEAD = "let notes: any[] = []; const cache = new Map(); let loading = false; const KEY = 'token';"
DELETE = "await fetch(`/api/notes/${id}`, { method: 'DELETE' });"


def app(repo, body, more=""):
    return repo.commit({"src/tools.ts": tool_file(HEAD, body, more=more)})


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("await fetch('/api/search', { method: 'PATCH' });", "sends a PATCH request"),
        ("await fetch('/api/list/archive', { method: 'POST' });", "sends a POST request"),
        ("localStorage.setItem('notes', id);", "writes to the browser's storage"),
        ("notes.push({ id, n });", "writes to notes"),
        ("notes = notes.filter((one) => one.id !== id);", "deletes from notes"),
    ],
)
def test_a_read_only_tool_that_writes_is_a_warning(repo, body, says):
    (found,) = findings(app(repo, body, READ_ONLY))
    assert (found.rule, found.severity) == ("read-only-writes", "warning")
    assert found.message == f"cart.add has readOnlyHint, but {says}"
    assert [place.line for place in found.evidence] == [8]


@pytest.mark.parametrize(
    "body",
    [
        "return (await fetch('/api/orders', { method: 'POST', body: id })).json();",
        "if (!cache.has(id)) cache.set(id, n); return cache.get(id);",
        "loading = true; const found = notes.length; loading = false; return found;",
        "notes.push(`looked for ${id}`); notes = [...notes, { text: 'a search', id }];",
        "window.dataLayer.push({ id }); document.body.classList.add(id);",
        "for (const one of await (await fetch('/api/notes')).json()) cache.set(one.id, one);",
        "localStorage.setItem('notes', await (await fetch('/api/notes')).text());",
        "if (n < Date.now()) localStorage.removeItem(id); return localStorage.getItem(id);",
        "const count = async () => { await fetch('/c', { method: 'POST' }); }; count(); return n;",
        "console.log(id); fetch('/collect', { method: 'POST', body: id }); return notes;",
    ],
)
def test_a_search_a_cache_a_flag_and_a_log_are_no_writes(repo, body):
    assert rules(app(repo, body, READ_ONLY)) == []


def test_what_every_read_only_tool_notes_down_is_no_write(repo):
    tools = [descriptor("note(id); return n;", name, more=READ_ONLY) for name in "abc"]
    text = "const calls = []; const note = (id) => calls.push(id);\n"
    text += "".join(f"document.modelContext.registerTool({tool});\n" for tool in tools)
    assert rules(repo.commit({"src/tools.js": text.encode()})) == []


@pytest.mark.parametrize("body", [DELETE, "localStorage.removeItem(`draft:${id}`);"])
def test_a_tool_that_deletes_records_needs_a_hint(repo, body):
    assert rules(app(repo, body)) == ["missing-consequential-hint"]


@pytest.mark.parametrize(
    ("body", "more"),
    [
        (DELETE, "annotations: { consequentialHint: true },"),
        (DELETE, "annotations: { consequentialHint: false },"),
        (DELETE, "annotations: hintsFor('a'),"),
        (f"if (!confirm('Sure?')) return; {DELETE}", ""),
        ("localStorage.removeItem(KEY);", ""),
        ("notes = [];", ""),
        ("const deleteNote = () => id; return deleteNote();", ""),
    ],
)
def test_a_deletion_that_is_judged_confirmed_or_slight_needs_none(repo, body, more):
    assert rules(app(repo, body, more)) == []


@pytest.mark.parametrize(
    "save",
    [
        "const { dryRun } = options; if (dryRun) return; WRITE;",
        "const dry = options?.dryRun ?? false; if (!dry) WRITE;",
        "const commits = !options.dryRun; commits && WRITE;",
        "const all = { dryRun: false, ...options }; if (all.dryRun == false) WRITE;",
        "for (const one of [1, 2]) { if (options.dryRun) continue; WRITE; }",
    ],
)
@pytest.mark.parametrize(("flag", "found"), [("true", []), ("false", ["read-only-writes"])])
def test_a_write_that_a_constant_switches_off_is_none(repo, save, flag, found):
    save = save.replace("WRITE", "localStorage.setItem('notes', id)")
    head, body = f"function save(id, options) {{ {save} }}", f"save(id + n, {{ dryRun: {flag} }});"
    assert rules(repo.commit({"src/tools.js": tool_file(head, body, more=READ_ONLY)})) == found


@pytest.mark.parametrize(
    "reply",
    [
        "return Response.json(dryRun ? {} : await save(id, n));",
        "if (dryRun) return Response.json({}); await save(id, n);",
        "if (!dryRun) { await save(id, n); }",
    ],
)
@pytest.mark.parametrize(
    ("sent", "found"),
    [("dryRun: true", []), ("dryRun: false", ["read-only-writes"]), ("n", ["read-only-writes"])],
)
def test_a_constant_that_the_handler_asks_about_may_switch_its_write_off(repo, reply, sent, found):
    route = """export async function PUT(request) {
      const { id, n, dryRun } = await request.json();
      REPLY
    }""".replace("REPLY", reply)
    body = (
        f"await fetch('/api/notes', {{ method: 'PUT', body: JSON.stringify({{ id, {sent} }}) }});"
    )
    files = {"package.json": '{"dependencies": {"next": "*"}}', "app/api/notes/route.js": route}
    repo.commit(files | {"src/tools.js": tool_file("", body, more=READ_ONLY)})
    assert [one for one in rules(repo) if one != "unread-input"] == found
