import pytest

from edge_sync.edit.editor import Editor
from edge_sync.edit.tool_attributes import add_tool_attributes, without_tool_attributes
from edge_sync.syntax.markup import forms_in
from edge_sync.syntax.project import Project
from edge_sync.workspace.app import open_app
from edge_sync.workspace.files import Overlay

HOSTILE = """Say "hi" & <b> {a} ${b} `c` \\n @if {% d %} <%= e %> <?php f ?> café"""


def with_attributes(repo, path, text, texts):
    files = open_app(repo.write({path: text.encode()}).root).tree
    before, editor = Project(files), Editor()
    add_tool_attributes(editor, forms_in(before, path)[0], texts)
    return before, Project(Overlay(files, editor.result()))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.html", "<form action={{ url }}></form>"),
        ("a.html", "<form {% if a %}novalidate{% endif %}></form>"),
        ("a.erb", '<form action="<%= path %>"></form>'),
        ("a.blade.php", "<form>@csrf</form>"),
        ("a.vue", '<template><form @submit="go" /></template>'),
        ("a.svelte", "<form onsubmit={() => go()}></form>"),
        ("a.astro", "---\n---\n<form></form>"),
        ("a.tsx", "const a = <form onSubmit={() => go()} />;"),
        ("a.ts", "Component({ template: `<form></form>` });"),
    ],
)
def test_a_description_stays_text_in_each_language(repo, path, text):
    before, after = with_attributes(repo, path, text, {"toolname": "a", "tooldescription": HOSTILE})
    (form,) = forms_in(after, path)
    written = HOSTILE.replace("\\", "\\\\") if path.endswith(".astro") else HOSTILE
    assert (form.get("toolname"), form.get("tooldescription")) == ("a", written)
    assert without_tool_attributes(after, path) == without_tool_attributes(before, path)


def test_attributes_on_lines_of_their_own_get_more_such_lines(repo):
    text = '<form\r\n\tid="a"\r\n\ttoolname="kept"\r\n>\r\n</form>\r\n'
    _, after = with_attributes(repo, "a.html", text, {"toolname": "a", "tooldescription": "{{b}}"})
    added = '"kept"\r\n\ttooldescription="&#123; &#123;b&#125;&#125;"'
    assert after.files.read("a.html").decode() == text.replace('"kept"', added)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.astro", '<form tooldescription="&#92;$&#123;secret&#125;"></form>'),
        ("a.html", '<form tooldescription="&#123;&#123;secret&#125;&#125;"></form>'),
        ("a.ts", 'Component({ template: `<form tooldescription="\\x7b\\x7bsecret"></form>` });'),
    ],
)
def test_a_value_that_a_compiler_would_run_is_not_plain_text(repo, path, text):
    project = Project(open_app(repo.write({path: text}).root).tree)
    assert b"secret" in without_tool_attributes(project, path)
