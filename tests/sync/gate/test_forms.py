import pytest

from tests.model_server import edit, finish
from tests.sync.gate.judging import edited, notes, refusals

FORMS = """
<h1>Notes</h1>
<form id="save" toolname="save" tooldescription="Save a note." action="/notes" method="post">
  <input type="hidden" name="owner" value="1" />
  <input name="title" toolparamdescription="Its title." />
</form>
<form id="find" toolname="find" tooldescription="Find a note." toolautosubmit=""></form>
<form id="close"></form>
"""
FILES = {
    "index.html": FORMS,
    "views/notes.html.erb": FORMS,
    "src/Notes.svelte": FORMS,
    "src/Notes.jsx": f"export const Notes = () => <main>{FORMS}</main>;",
}


@pytest.mark.parametrize("path", FILES)
def test_only_the_tool_attributes_of_a_form_may_change(repo, path):
    notes(repo, {path: FILES[path]})
    for old, new in [
        ("Save a note.", "Keep a note &amp; its title."),
        (' toolparamdescription="Its title."', ""),
        (' toolautosubmit=""', ""),
        ('<form id="close">', '<form\n  toolname="close"\n  tooldescription="Close."\n  id="close"\n>'),
    ]:  # fmt: skip
        assert refusals(repo, edited(repo, path, old, new)) == ""
    for old, new in [
        ("/notes", "/other"),
        ("<h1>Notes", "<h1>Memos"),
        ('name="title"', 'name="title" required'),
        ('"Save a note."', '"Save." onfocus="steal()"'),
        ('"Save a note."', "{{ secret }}"),
    ]:
        assert "only a form's tool* attributes" in refusals(repo, edited(repo, path, old, new))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('id="save"', 'id="save" toolautosubmit', "index.html:2 save gains toolautosubmit"),
        ('id="close"', 'id="close" toolname="a" tooldescription="A." toolautosubmit', "a gains toolautosubmit"),
        ('name="owner"', 'name="owner" toolparamdescription="Whose."', "set the hidden control owner"),
        ('id="close"', 'id="close" toolname="a" tooldescription="A."', "index.html:form#close, which is withheld"),
        (' toolname="save" tooldescription="Save a note."', "", "removes save"),
        (' tooldescription="Save a note."', "", "error[invalid-descriptor]"),
        ("Save a note.", "<%= secret %>", "as plain text"),
    ],
)  # fmt: skip
def test_an_edit_may_not_widen_or_break_a_form(repo, old, new, reason):
    notes(repo, {"index.html": FORMS.lstrip(), "edge-mcp.toml": 'withhold = ["index.html:form#close"]'})  # fmt: skip
    assert reason in refusals(repo, edited(repo, "index.html", old, new))


def test_a_template_that_the_settings_leave_out_is_no_tool_file(repo):
    notes(repo, {"index.html": FORMS, "edge-mcp.toml": 'files = ["src/webmcp/tools"]'})
    assert "is not a tool file" in refusals(repo, edited(repo, "index.html", "Save a", "Keep a"))


@pytest.mark.parametrize("engine", ["anthropic", "copilot"])
def test_an_agent_describes_a_form_in_a_template(repo, model, engine):
    path = "views/new.html.erb"
    repo.commit({path: '<form toolname="save"><%= field %></form>\n'})
    assert f"the tool* attributes in {path}" in repo.cli("generate", "--show-prompt").stdout
    model.script(edit(path, '"save"', '"save" tooldescription="Save a note."'), finish({}))
    done = repo.cli("generate", env=model.env(engine))
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"~ {path} → save (reversible): description changed" in done.stdout
    assert repo.status() == [f" M {path}"]
    assert repo.cli("check").returncode == 0
