import pytest

from tests.sync.gate.judging import APP, REGISTER, descriptor, edited, refusals

PATH = "src/webmcp.ts"
HEAD = "import { eraseNote, findNote, pinNote } from './notes.js';\n"
SHOW = descriptor("show", "return findNote(id);")
PIN = descriptor("pin", "return pinNote(id);")


def switched(names, stop=""):
    """Tools that each have a controller in one table."""
    tools = {"show": SHOW, "pin": PIN}
    starts = "".join(
        f"live.{n} = new AbortController(); {REGISTER}({tools[n]}, {{ signal: live.{n}.signal }});"
        for n in names
    )
    stops = "".join(f"live.{n}?.abort(); live.{n} = null;\n" for n in names)
    table = ", ".join(f"{n}: null" for n in names)
    return (
        f"{HEAD}const live = {{ {table} }};\nexport function start() {{ {starts} }}\n"
        f"export function stop() {{\n{stops}{stop} }}\n"
    )


@pytest.fixture
def app(repo):
    main = "import { start, stop } from './webmcp';\nstart(); onpagehide = stop;"
    return repo.commit(APP | {"src/main.js": main, PATH: switched(["show"])})


def test_a_new_tool_may_bring_its_controller(app):
    assert not refusals(app, {PATH: switched(["show", "pin"])})


@pytest.mark.parametrize(
    "more", ["eraseNote('a');", "live.pin = eraseNote('a');", "live.show = 1;"]
)
def test_nothing_else_comes_in_with_a_controller(app, more):
    assert "changes app code" in refusals(app, {PATH: switched(["show", "pin"], more)})


def test_a_tool_that_stays_is_still_switched_off(app):
    assert "changes app code" in refusals(app, edited(app, PATH, "live.show?.abort();", ""))


def test_a_setter_that_the_app_imports_may_be_added_and_not_changed(repo):
    repo.commit(APP | {PATH: f"{HEAD}{REGISTER}({SHOW});"})
    state = "let seen = [];\nexport function setSeen(notes) { seen = notes; }\n"
    edits = {PATH: f"{HEAD}{state}{REGISTER}({descriptor('show', 'return findNote(seen[n]);')});"}
    assert "changes app code" in refusals(repo, edits)
    repo.commit({"src/list.js": "import { setSeen } from './webmcp';\nsetSeen([]);"})
    assert not refusals(repo, edits)
    repo.commit(edits)
    assert "changes app code" in refusals(repo, edited(repo, PATH, "= notes", "= ['a']"))


@pytest.mark.parametrize(
    ("parameters", "passes"),
    [("log, notes", True), ("notes, log", False), ("log, notes = eraseNote('a')", False)],
)
def test_a_parameter_for_the_tools_may_be_added_at_the_end(repo, parameters, passes):
    def page(parameters, body):
        method = f"start({parameters}) {{ log('up'); {REGISTER}({descriptor('show', body)}); }}"
        return {PATH: f"{HEAD}export class Page {{ {method} }}"}

    repo.commit(APP | page("log", "return findNote(id);"))
    assert (not refusals(repo, page(parameters, "return findNote(notes[n]);"))) == passes


@pytest.mark.parametrize(("was", "passes"), [("old.example", True), ("cdn.example", False)])
def test_a_tool_may_follow_the_app_from_one_host_to_another(repo, was, passes):
    link = descriptor("link", "return `https://old.example/${findNote(id).slug}`;")
    site = "export const HOME = 'https://%s/';"
    repo.commit(APP | {PATH: f"{HEAD}{REGISTER}({link});", "src/site.js": site % was})
    repo.commit({"src/site.js": site % "new.example"})
    assert (not refusals(repo, edited(repo, PATH, "old.example", "new.example"))) == passes
