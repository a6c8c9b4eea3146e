import pytest

from edge_sync import add_tool, check, list_tools, undo
from edge_sync.errors import EdgeError

CONTACT = """\
<h2>Contact us</h2>
<form id="contact" method="post" action="/messages">
  <label>Your name <input name="who" required></label>
  <input name="mail" placeholder='An "e-mail" address'>
  <textarea name="message_text"></textarea>
  <fieldset><legend>Topic</legend>
    <input type="radio" name="topic" value="a"><input type="radio" name="topic" value="b">
  </fieldset>
  <input type="hidden" name="csrf" value="{{ token }}">
  <button>Send</button>
</form>
"""
QUERY = '<input name="q">'


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_form_gets_a_name_and_descriptions_from_its_labels(repo, line_end):
    page = CONTACT.replace("\n", line_end).encode()
    repo.commit({"contact.html": page})
    result = add_tool("contact.html:form#contact", repo.root)
    (tool,) = list_tools(repo.root).tools
    inputs = tool.input_schema["properties"]
    assert (tool.name, result.level) == ("send_contact", "reversible")
    assert tool.description.startswith("Contact us: Send. Prepares the form (Your name, ")
    assert {name: inputs[name]["description"] for name in inputs} == {
        "who": "Your name",
        "mail": 'An "e-mail" address',
        "message_text": "Message text",
        "topic": "Topic",
    }
    assert check(repo.root).findings == ()
    undo(repo.root)
    assert (repo.root / "contact.html").read_bytes() == page


@pytest.mark.parametrize(
    ("file", "form", "name", "submits_itself"),
    [
        ("a.html", f'<form action="/search">{QUERY}</form>', "search", True),
        ("a.jinja", "<form action=\"{{ url_for('shop.find') }}\">{{ f.q() }}</form>", "find", True),
        ("a.html.erb", f'<form method="post" action="<%= cart_items_path %>">{QUERY}</form>',
         "cart_items", False),
        ("a.html", '<form action="/cart/empty"><button>OK</button></form>', "cart_empty", False),
        ("a.html", f'<form action="/pay" onsubmit="pay()">{QUERY}</form>', "pay", False),
        ("a.html", f'<form action="/x">{QUERY}<button formmethod="post">Save draft</button></form>',
         "save_draft", False),
        ("notes.html", f'<form method="post">{QUERY}<button>送信</button></form>', "notes", False),
    ],
)  # fmt: skip
def test_only_a_form_that_reads_submits_itself(repo, file, form, name, submits_itself):
    repo.commit({file: form})
    assert add_tool(f"{file}:form@1", repo.root).tool["name"] == name
    assert ("toolautosubmit" in repo.read(file)) is submits_itself


def test_two_forms_of_one_file_are_added_in_one_run(repo):
    repo.commit({"a.html": f'<form action="/find">{QUERY}</form>{CONTACT}'})
    done = repo.cli("add", "a.html:form@1", "a.html:form@2")
    assert done.returncode == 0, done.stderr
    assert [tool.name for tool in list_tools(repo.root).tools] == ["find", "send_contact"]


def test_typed_jsx_gets_the_attributes_declared_once(repo):
    forms = '<><form action="/find"><input name="q" /></form><form method="post"></form></>'
    manifest = '{"dependencies": {"react": "19"}}'
    repo.commit({"package.json": manifest, "src/bar.tsx": f"export const Bar = () => {forms};"})
    first, second = (add_tool(f"src/bar.tsx:form@{number}", repo.root) for number in (1, 2))
    assert [one.file for one in first.files] == ["src/bar.tsx", "src/tool-attributes.d.ts"]
    assert [one.file for one in second.files] == ["src/bar.tsx"]


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"a.html": "<form></form>"}, "has no form#f; it has form@1"),
        ({"b.html": ""}, "is not a file of this app"),
        ({"a.html": '<form id="f" toolname="a" tooldescription="A."></form>'}, "a tool already"),
        ({"a.html": '<form id="f"><input type="password" name="p"></form>'}, "password"),
        ({"a.html": '{% macro any(f) %}<form id="f"></form>{% endmacro %}'}, "in a macro"),
        ({"a.html": '<form id="f"></form>', "edge-mcp.toml": 'withhold = ["a.html:form#f"]'},
         "is withheld"),
    ],
)  # fmt: skip
def test_a_form_that_is_not_to_be_a_tool_is_declined(repo, files, says):
    repo.commit(files)
    with pytest.raises(EdgeError, match=says):
        add_tool("a.html:form#f", repo.root)
    assert repo.status() == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.html", '{% for row in rows %}<form id="f" method="post"></form>{% endfor %}'),
        ("a.vue", '<template><p v-for="row in rows"><form id="f" method="post" /></p></template>'),
        ("a.jsx", 'export default () => rows.map(() => <form id="f" method="post" />);'),
        (
            "a.jsx",
            'export default ({ id }) => <form id="f"><input type="hidden" name="a" /></form>',
        ),
    ],
)
def test_a_form_for_each_row_of_a_list_is_declined(repo, file, text):
    with pytest.raises(EdgeError, match="for each item of a list"):
        add_tool(f"{file}:form#f", repo.commit({file: text}).root)


def test_a_routers_form_component_takes_the_attributes(repo):
    page = """
        import Form from 'next/form';
        export default () => <Form id="f" action="/s"><input name="q" /></Form>;
    """
    repo.commit({"package.json": '{"dependencies": {"next": "*"}}', "a.jsx": page})
    result = add_tool("a.jsx:form#f", repo.root)
    assert "toolautosubmit" in repo.read("a.jsx") and "`respondWith`" in result.notices[2]


def test_a_form_component_is_declined(repo):
    repo.commit(
        {"a.jsx": 'export default () => <Form id="f" action="/s"><input name="q" /></Form>;'}
    )
    with pytest.raises(EdgeError, match="is a component"):
        add_tool("a.jsx:form#f", repo.root)
