import pytest

import edge_sync

TOOL = 'toolname="save" tooldescription="Save a note."'
TITLE = '<label>Title <input name="title" required /></label>'
TAG = '<label>Tag <input name="tag" /></label>'
SERVER = """
    import express from 'express';
    const app = express();
    app.use(express.urlencoded());
    app.post('/notes', (req, res) => {
      const { title, tag } = req.body;
      if (!title) return res.status(400).send('No title');
      res.json({ saved: title + tag });
    });
"""


def found(repo):
    findings = edge_sync.check(repo.root).findings
    return [(one.rule, one.message) for one in findings if one.rule != "new-operation"]


def package(*names):
    return '{"dependencies": {' + ", ".join(f'"{name}": "*"' for name in names) + "}}"


def server_app(repo, controls=TITLE + TAG, path="views/new.ejs", more=""):
    form = f'<form method="post" action="/notes" {TOOL} {more}>{controls}</form>'
    return repo.commit({"package.json": package("express"), "server.js": SERVER, path: form})


def test_a_form_is_linked_to_its_endpoint(repo):
    server_app(repo, TITLE + TAG + '<input type="hidden" name="_csrf" value="<%= token %>">')
    (tool,) = edge_sync.list_tools(repo.root).tools
    assert [(link.file, link.symbol) for link in tool.links] == [("server.js", "/notes")]
    assert [one.operation for one in tool.contracts] == ["POST /notes"]
    assert found(repo) == []


def test_a_required_field_with_no_control_is_an_error(repo):
    said = "POST /notes requires title, for which save has no control"
    assert found(server_app(repo, TAG)) == [("schema-mismatch", said)]


def test_a_control_that_the_endpoint_does_not_read_is_a_warning(repo):
    more = '<label>Mood <input name="mood"></label><label>Agree <input type="checkbox" name="ok" required></label>'
    said = "save has a control for mood, which POST /notes does not read"
    assert found(server_app(repo, TITLE + TAG + more)) == [("unread-input", said)]


@pytest.mark.parametrize("path", ["server.js", "views/new.ejs"])
def test_a_name_that_changes_on_one_side_is_an_error(repo, path):
    server_app(repo).replace(path, "tag", "topic")
    assert [rule for rule, _ in found(repo)] == ["schema-mismatch"]
    repo.commit()
    assert [rule for rule, _ in found(repo)] == ["schema-mismatch"]


def test_a_rename_beside_controls_that_cannot_be_read_is_a_warning(repo):
    server_app(repo, TITLE + TAG + "<%- more %>").replace("server.js", "tag", "topic")
    (finding,) = edge_sync.check(repo.root).findings
    assert (finding.rule, finding.hint) == ("unread-input", "the app also takes topic")


def test_a_list_of_plain_elements_hides_no_control(repo):
    server_app(repo, TAG + "{tips.map((tip) => <h3>{tip}</h3>)}", "New.jsx")
    assert [rule for rule, _ in found(repo)] == ["schema-mismatch"]


def test_an_attribute_that_a_script_sets_is_not_missing(repo):
    page = f'<form {TOOL}></form><form tooldescription="Later."></form>'
    assert found(repo.commit({"a.html": page, "a.js": "form.setAttribute('toolname', 'b');"})) == []


@pytest.mark.parametrize(
    ("path", "controls"),
    [
        ("new.ejs", "<%- include('title') %>"),
        ("new.html", "{{ form.title() }}"),
        ("new.html", "<title-field></title-field>"),
        ("new.html", '<label>A <input [name]="field"></label>'),
        ("new.html", '<label>A <input name="title[en]"></label>'),
        ("new.html", "{% if a %}" + TITLE + "{% endif %}"),
        ("New.vue", "<slot />"),
        ("New.svelte", "{@render children()}"),
        ("New.jsx", "{children}"),
        ("New.jsx", "<input {...register('title')} />"),
    ],
)
def test_controls_that_cannot_be_read_are_not_absent(repo, path, controls):
    assert found(server_app(repo, TAG + controls, path)) == []


@pytest.mark.parametrize("more", ['onsubmit="send(event)"', 'hx-post="/other"', 'id="note"'])
def test_a_form_that_a_script_sends_is_not_held_to_its_action(repo, more):
    repo.write({"public/a.js": "$('#note').on('submit', sendAsJson);"})
    assert found(server_app(repo, TAG, more=more)) == []


def test_an_endpoint_that_moves_or_changes_its_method_is_an_error(repo):
    server_app(repo).replace("server.js", "'/notes'", "'/memos'")
    assert found(repo) == [
        ("missing-route", "save requests /notes, which the app no longer serves")
    ]
    assert edge_sync.check(repo.root).findings[0].repair is None
    repo.replace("server.js", "post('/memos'", "put('/notes'")
    assert found(repo) == [("missing-route", "save sends POST to /notes, which serves only PUT")]


ACTION = """
    'use server';
    import { z } from 'zod';
    const Note = z.object({ stars: z.coerce.number().max(5), kind: z.enum(['a', 'b']) });
    export async function addNote(%s formData: FormData) {
      const note = Note.parse(Object.fromEntries(formData));
      return note.kind + note.stars;
    }
"""


@pytest.mark.parametrize(
    ("first", "hook", "action"),
    [
        ("", "", "addNote"),
        ("id: string,", "", "addNote.bind(null, 'x')"),
        ("state: unknown,", "const [, run] = useActionState(addNote, null);", "run"),
    ],
)
def test_values_are_held_to_a_server_action(repo, first, hook, action):
    page = f"""
        import {{ useActionState }} from 'react';
        import {{ addNote }} from './actions';
        export default function Page() {{
          {hook}
          return <form action={{{action}}} {TOOL}>
            <label>Stars <input type="number" name="stars" max={{5}} /></label>
            <label>Kind <select name="kind"><option value="">-</option><option>a</option></select></label>
          </form>;
        }}
    """
    files = {"app/page.tsx": page, "app/actions.ts": ACTION % first}
    assert found(repo.commit({"package.json": package("next", "react", "zod"), **files})) == []
    repo.replace("app/actions.ts", "max(5), kind: z.enum(['a', ", "max(4), kind: z.enum(['c', ")
    (_, stars), (_, kind) = found(repo)
    assert stars == "save allows stars up to 5, and addNote accepts at most 4"
    assert kind.startswith("save offers a for kind")


def test_a_page_action_is_told_from_the_others(repo):
    actions = """
        import { fail } from '@sveltejs/kit';
        export const actions = {
          save: async ({ request }) => {
            const data = await request.formData();
            if (!data.get('title')) return fail(400, {});
            return { tag: data.get('tag') };
          },
          async drop({ request }) { return { id: (await request.formData()).get('id') }; },
        };
    """
    page = "src/routes/notes/+page.svelte"
    form = f'<form method="POST" action="?/save" use:enhance {TOOL}>{TITLE}{TAG}</form>'
    files = {page: form, "src/routes/notes/+page.server.js": actions}
    assert found(repo.commit({"package.json": package("@sveltejs/kit"), **files})) == []
    repo.replace(page, TITLE, "")
    assert found(repo) == [("schema-mismatch", "POST /notes requires title, for which save has no control")]  # fmt: skip
    repo.replace(page, "?/save", "?/keep")
    assert found(repo) == [("missing-route", "save posts to /notes?/keep, which is not among the actions of /notes")]  # fmt: skip


def test_a_search_form_is_held_to_the_query_that_its_page_reads(repo):
    files = {
        "package.json": package("next", "react"),
        "app/page.jsx": f'export default () => <form action="/find" {TOOL}>{TAG}</form>;',
        "app/find/page.jsx": "export default ({ searchParams }) => <p>{searchParams.tag}</p>;",
    }
    assert found(repo.commit(files)) == []
    repo.replace("app/find/page.jsx", ".tag", ".q")
    assert [rule for rule, _ in found(repo)] == ["schema-mismatch"]


BODY = "const data = new FormData(event.target); keep(data.get('tag'));"


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsx": f"const send = (event) => {{ {BODY} }};\nexport const A = () => <form onSubmit={{send}} {TOOL}>{TAG}</form>;"},
        {"a.vue": f'<script setup>function send(event) {{ {BODY} }}</script><template><form @submit.prevent="send" {TOOL}>{TAG}</form></template>'},
        {"a.svelte": f"<script>function send(event) {{ {BODY} }}</script><form on:submit|preventDefault={{send}} {TOOL}>{TAG}</form>"},
        {"a.ts": f"@Component({{ templateUrl: './a.html' }}) export class A {{ send(event) {{ {BODY} }} }}", "a.html": f'<form (ngSubmit)="send($event)" {TOOL}>{TAG}</form>'},
        {"a.js": f"function send(event) {{ {BODY} }}\nconst form = document.getElementById('note');\nform.addEventListener('submit', send);", "a.html": f'<form id="note" {TOOL}>{TAG}</form>'},
    ],
)  # fmt: skip
def test_a_form_is_held_to_its_submit_handler(repo, files):
    script = next(iter(files))
    (tool,) = edge_sync.list_tools(repo.commit(files).root).tools
    assert [(link.file, link.symbol) for link in tool.links] == [(script, "send")]
    assert found(repo) == []
    repo.replace(script, "get('tag')", "get('topic')")
    said = "save has a control for tag, which send does not read; send reads topic, for which save has no control"
    assert found(repo) == [("schema-mismatch", said)]


@pytest.mark.parametrize(
    ("markup", "rules"),
    [
        (f'<form tooldescription="Save.">{TAG}</form>', ["invalid-form"]),
        (f'<form toolname="save">{TAG}</form>', ["invalid-descriptor"]),
        (f'<form toolname="save" tooldescription="">{TAG}</form>', []),
        (f'<form toolname="save it" tooldescription="Save.">{TAG}</form>', ["invalid-descriptor"]),
        (f"<form {TOOL}></form><p><form {TOOL}></form>", ["invalid-descriptor"]),
        (f"{{% if a %}}<form {TOOL}></form>{{% else %}}<form {TOOL}></form>{{% endif %}}", []),
        (f"<form {TOOL}><input required></form>", ["invalid-form"]),
        (f"<form {TOOL}><input><button>Go</button></form>", ["unclear-control"]),
        (f'<form {TOOL}><input name="a" placeholder="A"></form>', ["unclear-control"]),
        (f'<form {TOOL}><label>{{{{ _("A") }}}} <input name="a"></label></form>', []),
    ],
)
def test_what_browsers_report_of_a_form_is_found_in_its_source(repo, markup, rules):
    assert [rule for rule, _ in found(repo.commit({"index.html": markup}))] == rules


def test_a_form_in_a_page_with_a_history_is_checked(repo):
    server_app(repo, path="index.html")
    repo.replace("index.html", "<label>Tag", "<label>Label").commit()
    repo.replace("server.js", "title + tag", "tag + title").commit()
    assert found(repo) == []
