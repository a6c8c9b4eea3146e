import json
import shlex

import pytest

import edge_sync
from tests.apps import tool_file


def suggested(repo, files, **options):
    found = edge_sync.suggest(repo.write(files).root, **options).operations
    return {one.symbol: one.level for one in found}


def component(head, body, control):
    return (
        f"{head}\nexport function Box() {{\n{body}\nreturn <a onClick={{() => {control}}} />;\n}}"
    )


API = """
    export const listNotes = async () => (await fetch('/api/notes')).json();
    export const saveNote = (text) => fetch('/api/notes', { method: 'PUT', body: text });
    export const dropNote = (id) => fetch(`/api/notes/${id}`, { method: 'DELETE' });
    export const unused = () => fetch('/api/unused', { method: 'PUT' });
    export const shorten = (text) => text.slice(0, 9);
"""
NOTES = {
    "src/api.js": API,
    "src/Notes.jsx": """
        import { dropNote, listNotes, saveNote, shorten } from './api';
        export function Notes({ id, text }) {
          useEffect(() => { listNotes().then(show); }, []);
          const save = async () => { await saveNote(shorten(text)); await listNotes(); };
          return <p><a onClick={save} /><a onClick={() => dropNote(id)} /></p>;
        }
    """,
}


def test_what_the_ui_calls_is_ranked_with_a_level_in_an_app_with_no_tools_or_history(repo):
    found = suggested(repo, NOTES)
    assert list(found.items()) == [
        ("saveNote", "reversible"),
        ("dropNote", "confirm"),
        ("listNotes", "read"),
    ]


def test_what_is_left_out_is_counted_by_its_reason(repo):
    tool = tool_file("import { saveNote } from './api';", "return saveNote(id);")
    settings = "withhold = ['src/api.js:dropNote']"
    repo.commit(NOTES | {"src/tools.js": tool, "edge-mcp.toml": settings})
    assert repo.cli("accept", "src/api.js:listNotes").returncode == 0
    result = edge_sync.suggest(repo.root)
    assert result.operations == ()
    assert result.left_out == {"covered": 1, "withheld": 1, "declined": 1, "helper": 1}
    assert "Left out: 1 with a tool, 1 withheld, 1 declined" in repo.cli("suggest").stdout


def test_the_best_twenty_are_shown_unless_all_are_asked_for(repo):
    page = "".join(f'<form method="post" action="/do/{n}"></form>\n' for n in range(23))
    assert "`--all` shows the other 3" in repo.write({"index.html": page}).cli("suggest").stdout
    best = json.loads(repo.cli("suggest", "--format", "json").stdout)
    every = json.loads(repo.cli("suggest", "--all", "--format", "json").stdout)
    assert (best["operations"], best["more"]) == (every["operations"][:20], 3)
    assert (len(every["operations"]), every["more"]) == (23, 0)


def test_the_command_keeps_a_path_as_text(repo):
    path = "-a $(b)'.html"
    repo.write({path: '<form id="go" method="post"></form>'})
    (one,) = edge_sync.suggest(repo.root).operations
    assert shlex.split(one.command) == ["edge-mcp", "add", "--", f"{path}:form#go"]


TOOLKIT = "import { createAsyncThunk, createSlice } from '@reduxjs/toolkit';"
KINDS = {
    "a store's action": (
        {
            "src/s.js": "import { defineStore } from 'pinia';\nexport const useCart = defineStore("
            "'c', { state: () => ({ ids: [] }), actions: { add(id) { this.ids.push(id); } } });",
            "src/A.vue": "<script setup>import { useCart } from './s';\nconst cart = useCart();"
            '</script><template><a @click="cart.add(1)" /></template>',
        },
        {"useCart.add": "reversible"},
    ),
    "a hook's member": (
        {
            "src/h.js": "import { useState } from 'react';\nexport function useTags() {"
            " const [tags, setTags] = useState([]); const add = (tag) => setTags([...tags, tag]);"
            " return { tags, add }; }",
            "src/A.jsx": component(
                "import { useTags } from './h';", "const { add } = useTags();", "add('a')"
            ),
        },
        {"useTags.add": "reversible"},
    ),
    "a service": (
        {
            "src/cart.ts": "export class Cart { private ids: string[] = [];"
            " add(id: string) { this.ids.push(id); } size() { return this.ids.length; } }",
            "src/a.ts": "import { inject } from '@angular/core';\nimport { Cart } from './cart';\n"
            "@Component({ templateUrl: './a.html' }) export class A { cart = inject(Cart); }",
            "src/a.html": '<a (click)="cart.add(id)">{{ cart.size() }}</a>',
        },
        {"Cart.add": "reversible", "Cart.size": "read"},
    ),
    "a slice's action and a thunk": (
        {
            "src/s.js": f"{TOOLKIT}\nconst slice = createSlice({{ name: 'c', initialState: [],"
            " reducers: { put(state, action) { state.push(action.payload); } } });\n"
            "export const { put } = slice.actions;\nexport const pay = createAsyncThunk('pay',"
            " async () => { await fetch('/api/pay', { method: 'PUT' }); });",
            "src/A.jsx": component("import { put } from './s';", "", "dispatch(put(1))"),
            "src/B.jsx": component("import { pay } from './s';", "", "dispatch(pay())"),
        },
        {"slice.put": "reversible", "pay": "reversible"},
    ),
    "RTK Query": (
        {
            "src/s.js": "import { createApi } from '@reduxjs/toolkit/query/react';\n"
            "export const api = createApi({ endpoints: (b) => ({"
            " list: b.query({ query: () => 'posts' }),"
            " drop: b.mutation({ query: (id) => ({ url: `posts/${id}`, method: 'DELETE' }) }),"
            " other: b.query({ query: () => 'other' }) }) });\n"
            "export const { useListQuery, useDropMutation } = api;",
            "src/A.jsx": component(
                "import { useListQuery, useDropMutation } from './s';",
                "const { data } = useListQuery(); const [remove] = useDropMutation();",
                "remove(1)",
            ),
        },
        {"api.drop": "confirm", "api.list": "read"},
    ),
    "tRPC": (
        {
            "src/r.ts": "import { initTRPC } from '@trpc/server';\nconst t = initTRPC.create();\n"
            "const posts = t.router({ all: t.procedure.query(() => []),"
            " like: t.procedure.mutation(() => save()) });\n"
            "const root = t.router({ posts });\nexport type Root = typeof root;",
            "src/c.ts": "import { createTRPCReact } from '@trpc/react-query';\n"
            "import type { Root } from './r';\nexport const trpc = createTRPCReact<Root>();",
            "src/A.tsx": component(
                "import { trpc } from './c';",
                "trpc.posts.all.useQuery(); const like = trpc.posts.like.useMutation();",
                "like.mutate()",
            ),
        },
        {"posts.like": "reversible", "posts.all": "read"},
    ),
    "a server action, and what a server component reads": (
        {
            "app/api.js": "'use server';\n" + API,
            "app/page.jsx": "import { listNotes, saveNote } from './api';\n"
            "export default async function Page() { await listNotes();"
            " return <form action={saveNote}></form>; }",
        },
        {"saveNote": "reversible", "listNotes": "read"},
    ),
    "form actions": (
        {
            "src/routes/a/+page.server.js": "export const actions = { pin: () => keep(),"
            " other: () => keep(), drop: () => fetch('/x', { method: 'DELETE' }) };",
            "src/routes/a/+page.svelte": "<script>import Pin from './Pin.svelte';</script><Pin />",
            "src/routes/a/Pin.svelte": '<form use:enhance={() => ({ a }) => a({})} method="POST"'
            ' action="?/pin&id={id}"><button formaction="?/drop">x</button></form>',
        },
        {"actions.pin": "reversible", "actions.drop": "confirm"},
    ),
    "a provider's action": (
        {
            "src/c.jsx": "import { createContext, useContext, useState } from 'react';\n"
            "const Tags = createContext(null);\nexport const useTags = () => useContext(Tags);\n"
            "export function Top({ children }) { const [tags, setTags] = useState([]);"
            " const add = (tag) => setTags([...tags, tag]);"
            " return <Tags.Provider value={{ tags, add }}>{children}</Tags.Provider>; }",
            "src/A.jsx": component(
                "import { useTags } from './c';", "const { add, tags } = useTags();", "add('a')"
            ),
        },
        {"Top.add": "reversible", "Top.tags": "read"},
    ),
    "a case under a constant": (
        {
            "src/types.js": "export const PIN = 'notes/pin';",
            "src/r.js": "import { PIN } from './types';\nexport function notes(state, action) {"
            " switch (action.type) { case PIN: return { ids: [...state.ids, action.id] }; } }",
            "src/A.jsx": component("import { PIN } from './types';", "", "dispatch({ type: PIN })"),
        },
        {"notes/pin": "reversible"},
    ),
    "what an unknown hook is given": (
        {
            "src/api.js": API,
            "src/A.vue": "<script setup>import { saveNote } from './api';\n"
            "const { run: save } = useTask({ task: (text) => saveNote(text) });</script>"
            '<template><a @click="save(1)" /></template>',
        },
        {"saveNote": "reversible"},
    ),
    "a bound action, and a form that a library makes": (
        {
            "src/api.js": API,
            "src/A.jsx": "import { dropNote, saveNote } from './api';\n"
            "export function A({ id }) { const drop = dropNote.bind(null, id);"
            " const [, { Form }] = makeAction((data) => saveNote(data));"
            " return <p><form action={drop}></form><Form></Form></p>; }",
        },
        {"saveNote": "reversible", "dropNote": "confirm"},
    ),
    "what a mutation runs": (
        {
            "src/api.js": API,
            "src/h.js": "import { useMutation } from '@tanstack/react-query';\n"
            "import { saveNote } from './api';\n"
            "export const useSave = () => useMutation({ mutationFn: (text) => saveNote(text) });",
            "src/A.jsx": component(
                "import { useSave } from './h';", "const save = useSave();", "save.mutate('a')"
            ),
        },
        {"saveNote": "reversible"},
    ),
    "a page's action": (
        {
            "package.json": '{"dependencies": {"@remix-run/react": "2"}}',
            "app/routes/notes.jsx": "export async function action() { return keep(); }\n"
            'export default function Notes() { return <Form method="post"></Form>; }',
        },
        {"action": "reversible"},
    ),
    "a generated client": (
        {
            "src/c.ts": "import createClient from 'openapi-fetch';\n"
            "export const client = createClient({ baseUrl: '/v1' });",
            "src/A.tsx": component(
                "import { client } from './c';",
                "client.GET('/pets/{id}', { params: { path: { id: 1 } } }).then(show);",
                "client.POST('/pets', { body: {} })",
            ),
        },
        {"POST /v1/pets": "reversible", "GET /v1/pets/*": "read"},
    ),
    "plain forms": (
        {
            "views/admin/b.erb": '<form method="post"></form>',
            "views/a.erb": '<form action="/find"><input name="q"></form>\n'
            '<!-- <form method="post" action="/old"></form> -->\n'
            '<form id="tip" method="post" action="<%= tip_path %>"></form>\n'
            '<form method="post" action="/go"><input type="password"></form>\n'
            '<form method="post" action="/admin/purge"></form>\n',
        },
        {"form@1": "read", "form#tip": "reversible"},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_operation_is_found(repo, kind):
    files, expected = KINDS[kind]
    assert suggested(repo, files) == expected


def test_a_wrapper_that_hands_its_arguments_on_is_seen_through(repo):
    wrapper = "export const busy = (work) => async (...given) => work(...given);"
    head = "import { busy } from './busy';\nimport { saveNote } from './api';"
    box = component(head, "const save = busy(saveNote);", "save('a')")
    files = {"src/api.js": API, "src/busy.js": wrapper, "src/A.jsx": box}
    assert suggested(repo, files) == {"saveNote": "reversible"}


def test_what_only_an_admin_route_shows_is_left_out(repo):
    routes = (
        "import { Notes } from './Notes';\nconst all = <Route element={<AdminRoute />}>"
        "<Route path='/notes' element={<Notes />} /></Route>;"
    )
    assert suggested(repo, NOTES | {"src/main.jsx": routes}) == {}
    assert edge_sync.suggest(repo.root).left_out["admin"] == 3


def test_an_endpoint_is_named_as_the_openapi_file_names_it(repo):
    document = json.dumps({"openapi": "3.0.3", "paths": {"/api/pets/{id}": {"put": {}}}})
    box = component("", "", "fetch(`/api/pets/${id}`, { method: 'PUT' })")
    (one,) = edge_sync.suggest(
        repo.commit({"openapi.json": document, "A.jsx": box}).root
    ).operations
    assert one.command == "edge-mcp add 'openapi.json:PUT /api/pets/{id}'"


def test_a_function_that_requests_a_withheld_endpoint_is_left_out(repo):
    route = {"app/api/notes/route.js": "export function PUT() {}\nexport function GET() {}"}
    settings = {"edge-mcp.toml": "withhold = ['app/api/notes/route.js:PUT']"}
    assert list(suggested(repo, NOTES | route | settings)) == ["dropNote", "listNotes"]


def test_namesakes_in_one_object_get_their_full_names_and_the_methods_that_they_state(repo):
    client = """
        const send = (url, options) => retry(() => fetch(url, prepare(options)));
        export const api = {
          notes: { save: () => send('/notes', { method: 'PUT' }) },
          tags: { save: (method) => send('/tags', { method }) },
        };
    """
    box = component("import { api } from './api';", "", "api.notes.save() && api.tags.save(m)")
    found = suggested(repo, {"src/api.js": client, "src/A.jsx": box})
    assert found == {"api.notes.save": "reversible", "api.tags.save": "reversible"}


def test_a_variable_that_is_given_what_a_call_makes_of_it_is_read_to_an_end(repo):
    writes = "".join(
        f"function set{n}() {{ const {{ save: next }} = all(); save = next; }}\n" for n in range(9)
    )
    head = f"import {{ saveNote }} from './api';\nlet save = saveNote;\nconst all = () => ({{ save }});\n{writes}"
    files = {"src/api.js": API, "src/A.jsx": component(head, "", "save('a')")}
    assert suggested(repo, files) == {"saveNote": "reversible"}
