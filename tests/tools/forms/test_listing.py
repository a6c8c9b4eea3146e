import pytest

import edge_sync

TOOL = 'toolname="save" tooldescription="Save a note."'
TEXT = {"text": {"type": "string", "description": "Text"}}
FIELD = '<label>Text <input name="text" required /></label>'
FORM = f"<form {TOOL}>{FIELD}</form>"


def listed(repo, path, text):
    repo.commit({path: text.encode()})
    return edge_sync.list_tools(repo.root).tools


def only_schema(repo, path, text):
    (tool,) = listed(repo, path, text)
    return tool.input_schema


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("index.html", f"<!doctype html><p>a < b & c > d<p>{FORM}"),
        ("crlf.html", f"\ufeff<P>é</P>\r\n<FORM\r\n{TOOL}>\r\n\t{FIELD}\r\n</FORM>"),
        ("Box.tsx", f"export const Box = ({{ on }}) => <div>{{on && {FORM}}}</div>;"),
        ("Router.jsx", f"export const Box = () => <fetcher.Form {TOOL}>{FIELD}</fetcher.Form>;"),
        ("Library.jsx", f'export const Box = () => <WebMCPForm toolName="save" toolDescription="Save a note.">{FIELD}</WebMCPForm>;'),
        ("Spread.tsx", f"const tool = {{ toolname: 'save', tooldescription: 'Save a note.' }};\nexport const Box = () => <form {{...(tool as any)}}>{FIELD}</form>;"),
        ("Named.tsx", f"const NAME = 'save';\nexport const Box = () => <form toolname={{NAME}} tooldescription={{`Save a note.`}}>{FIELD}</form>;"),
        ("Box.vue", f"<script setup>const a = '<form toolname=\"no\">';</script><template><Card.Body v-if=\"a > 1\">{{{{ a <b }}}}{FORM}</Card.Body></template>"),
        ("Box.svelte", f"{{#if a <b}}<form on:submit={{() => {{\n go(a > 1, \"x\"); }}}} {TOOL}>{FIELD}</form>{{/if}}"),
        ("box.astro", f"---\nconst a = 1 <b;\n---\n<Layout>{{a > 1 && ({FORM})}}</Layout>"),
        ("box.component.html", f"@if (a > 1) {{ <form [formGroup]=\"g\" (ngSubmit)=\"go()\" [attr.toolname]=\"'save'\" tooldescription=\"Save a note.\">{FIELD}</form> }}"),
        ("box.component.ts", f"@Component({{ template: `{FORM}` }}) export class Box {{}}"),
        ("templates/note.html", f"{{% extends \"base.html\" %}}{{# <form toolname=\"no\"> #}}<form action=\"{{{{ url_for(\"a\") }}}}\" {TOOL}>{FIELD}</form>"),
        ("views/new.html.erb", f"<% if a > 1 %><form action=\"<%= path(\"a\") %>\" {TOOL}>{FIELD}</form><% end %>"),
        ("views/new.blade.php", f"@if ($a->b) <form @submit.prevent=\"go\" {TOOL}>@csrf {FIELD}</form> @endif"),
    ],
)  # fmt: skip
def test_a_form_is_a_tool_in_each_language(repo, path, text):
    (tool,) = listed(repo, path, text)
    assert (tool.name, tool.description, tool.file) == ("save", "Save a note.", path)
    schema = tool.input_schema
    assert schema == {"type": "object", "properties": TEXT, "required": ["text"]}
    assert edge_sync.check(repo.root).findings == ()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("comment.html", f"<!-- {FORM} -->"),
        ("shown.html", f"<code>&lt;form {TOOL}&gt;</code><textarea>{FORM}</textarea>"),
        ("Docs.tsx", f"export const Docs = () => <code>{{`{FORM}`}}</code>;"),
        ("Chat.tsx", 'export const Chat = () => <form><Call toolName="a" /></form>;'),
        ("tests/note.html", FORM),
        ("old.blade.php", f"{{{{-- {FORM} --}}}}"),
    ],
)
def test_a_form_that_is_only_quoted_is_no_tool(repo, path, text):
    assert listed(repo, path, text) == ()


def test_a_computed_name_is_listed_as_such(repo):
    (tool,) = listed(repo, "a.vue", '<template>\n<form :toolname="name" /></template>')
    assert (tool.name, tool.line) == (None, 2)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("a.html", "{% for s in sizes %}<option>{{ s }}</option>{% endfor %}"),
        ("a.html", "{% if big %}<option>L</option>{% endif %}"),
        ("a.html", '<option *ngFor="let s of sizes" [value]="s">x</option>'),
        ("a.html", "@if (big) { <option>L</option> }"),
        ("a.erb", "<%= options_for_select(sizes) %>"),
        ("a.vue", '<option v-for="s in sizes" :value="s">x</option>'),
        ("a.svelte", "{#each sizes as s}<option value={s}>x</option>{/each}"),
        ("a.astro", "{sizes.map((s) => <option value={s}>x</option>)}"),
        ("a.jsx", "{sizes.map((s) => <option value={s}>x</option>)}"),
        ("a.jsx", "<Sizes />"),
    ],
)
def test_options_from_a_loop_or_a_component_leave_the_values_open(repo, path, options):
    form = f'<form {TOOL}><select name="size"><option>S</option>{options}</select></form>'
    assert only_schema(repo, path, form)["properties"] == {"size": {"type": "string"}}


@pytest.mark.parametrize(
    ("path", "attributes"),
    [
        ("a.vue", ':max="most" :required="must"'),
        ("a.html", '[max]="most" [required]="must"'),
        ("a.html", "max={{ most }} {% if must %} required {% endif %}"),
        ("a.svelte", "max={most} required={must}"),
        ("a.jsx", "max={most} required={must}"),
    ],
)
def test_a_bound_attribute_is_left_out(repo, path, attributes):
    schema = only_schema(repo, path, f'<form {TOOL}><input type="number" name="n" min="1" {attributes} /></form>')  # fmt: skip
    assert schema["properties"] == {"n": {"type": "number", "minimum": 1, "multipleOf": 1}}
    assert schema["required"] == []


def test_a_long_list_of_options_needs_no_end_tags(repo):
    options = "".join(f"<option value={n}>Name" for n in range(600))
    schema = only_schema(repo, "a.html", f"<form {TOOL}><select name=a>{options}</select></form>")
    assert schema["properties"]["a"]["enum"] == [str(n) for n in range(600)]


def test_a_control_in_two_branches_is_still_an_input(repo):
    branches = '{% if long %}<textarea name="a"></textarea>{% else %}<input name="a">{% endif %}'
    assert only_schema(repo, "a.html", f"<form {TOOL}>{branches}</form>")["properties"] == {"a": {}}
