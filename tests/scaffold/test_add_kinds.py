"""What `add` writes for the operations of libraries. tests/browser runs such tools."""

import json

import pytest

import edge_sync
from edge_sync.errors import EdgeError


def app_with(repo, packages, files):
    manifest = json.dumps({"dependencies": dict.fromkeys(["vite", *packages.split()], "*")})
    repo.write({"package.json": manifest, "tsconfig.json": "{}", **files})
    edge_sync.init(repo.root)
    return repo.commit({})


def added(app, target):
    result = edge_sync.add_tool(target, app.root)
    assert (result.unplaced, result.refusals) == (None, ())
    assert edge_sync.check(app.root).findings == ()
    return result


def inputs(result):
    return result.tool["inputSchema"]["properties"]


REDUX = "@reduxjs/toolkit react react-redux"
STORE = "import { configureStore } from '@reduxjs/toolkit';\nexport default configureStore({});"
KIT = "import { createAction, createAsyncThunk, createSlice, type PayloadAction } from '@reduxjs/toolkit';\n"
SLICE = """const notes = createSlice({ name: 'notes', initialState: [], reducers: {
  pin(state, action: PayloadAction<string>) { state.push(action.payload) },
  wipe(state, action) { state.length = 0 },
  draft: { prepare: (text: string) => ({ payload: text }), reducer(state, action) { state.push(action.payload) } },
} });
"""


@pytest.mark.parametrize(
    ("code", "symbol", "call"),
    [
        (SLICE + "export const { pin } = notes.actions", "notes.pin", "dispatch(pin(payload));"),
        (SLICE + "export const { pin: keep } = notes.actions", "notes.pin", "(keep(payload))"),
        (SLICE + "export const all = notes.actions", "notes.wipe", "dispatch(all.wipe());"),
        (SLICE + "export default notes", "notes.draft", "dispatch(notes.actions.draft(text))"),
        (
            "export const load = createAsyncThunk('load', async (page: number, api) => [page])",
            "load",
            "await store.dispatch(load(page)).unwrap()",
        ),
        ("export const seen = createAction<number>('seen')", "seen", "dispatch(seen(payload))"),
        (
            "export const later = (id: string) => async (dispatch: any) => { dispatch({ id }) }",
            "later",
            "await store.dispatch(later(id))",
        ),
        (
            "const PIN = 'pin'; export const pin = (id: string) => ({ type: PIN, id });\n"
            "export function reduce(state, action) { switch (action.type) { case PIN: } }",
            "pin",
            "store.dispatch(pin(id))",
        ),
        ("export const shape = (r: number) => ({ type: 'circle', r })", "shape", "await shape(r)"),
    ],
)
def test_an_action_is_dispatched_on_the_apps_store(repo, code, symbol, call):
    app = app_with(repo, REDUX, {"src/store.ts": STORE, "src/notes.ts": KIT + code})
    assert call in added(app, f"src/notes.ts:{symbol}").source


def test_a_store_that_no_file_exports_is_reached_through_the_apps_hook(repo):
    hook = "import { useDispatch } from 'react-redux';\nexport const useSend = useDispatch.withTypes();"
    notes = KIT + SLICE + "export const { pin } = notes.actions"
    app = app_with(repo, REDUX, {"src/hooks.ts": hook, "src/notes.ts": notes})
    result = added(app, "src/notes.ts:notes.pin")
    assert "const dispatch = useSend()" in result.source and result.steps


def test_an_untyped_endpoint_takes_what_the_components_pass(repo):
    api = """
        import { createApi } from '@reduxjs/toolkit/query/react';
        export const api = createApi({ endpoints: (build) => ({
          rate: build.mutation({ query: (body) => ({ url: `/b/${body.id}`, method: 'POST', body }) }),
          top: build.query({ query: () => '/top' }),
        }) });
        export const { useRateMutation } = api;
    """
    form = """
        import { useState } from 'react';
        import { useRateMutation } from './api';
        export function Form({ id }) {
          const [stars] = useState(0), [rate] = useRateMutation();
          return <button onClick={() => rate({ id, stars })} />;
        }
    """
    app = app_with(repo, REDUX, {"src/store.js": STORE, "src/api.js": api, "src/Form.jsx": form})
    rate, top = added(app, "src/api.js:api.rate"), added(app, "src/api.js:api.top")
    assert inputs(rate) == {"id": {"type": "string"}, "stars": {"type": "number"}}
    assert "store.dispatch(api.endpoints.rate.initiate(input)).unwrap()" in rate.source
    assert (rate.level, top.level) == ("reversible", "read")
    assert "initiate(undefined, { forceRefetch: true })" in top.source
    assert "await request.unwrap().finally(request.unsubscribe)" in top.source


ROUTER = """
    import { initTRPC } from '@trpc/server';
    import { z } from 'zod';
    const t = initTRPC.create();
    const notes = t.router({
      drop: t.procedure.input(z.number().int().min(1)).mutation(({ input: id }) => id),
      odd: t.procedure.input((given) => given).query(() => 1),
    });
    export const root = t.router({ mine: notes });
    export type Root = typeof root;
"""


@pytest.mark.parametrize(
    ("package", "maker", "lines"),
    [
        ("@trpc/client", "createTRPCClient", ["await trpc.mine.drop.mutate(id)"]),
        (
            "@trpc/react-query",
            "createTRPCReact",
            ["await utils.client.mine.drop.mutate(id)", "await utils.invalidate()"],
        ),
    ],
)
def test_a_procedure_goes_through_the_apps_client(repo, package, maker, lines):
    client = f"""
        import {{ {maker} }} from '{package}';
        import type {{ Root }} from './router';
        export const trpc = {maker}<Root>({{}});
    """
    files = {"src/router.ts": ROUTER, "src/trpc.ts": client}
    app = app_with(repo, f"react zod @trpc/server {package}", files)
    result = added(app, "src/router.ts:notes.drop")
    assert inputs(result) == {"id": {"type": "integer", "minimum": 1}}
    assert all(line in result.source for line in lines) and "router" not in result.source
    with pytest.raises(EdgeError, match="input that cannot be read"):
        edge_sync.add_tool("src/router.ts:notes.odd", app.root)


ACTIONS = """
    'use server';
    import { cookies } from 'next/headers';
    import { z } from 'zod';
    const Note = z.object({ text: z.string().max(80), stars: z.coerce.number().min(1) });
    export async function save(id: string, last: { ok: boolean }, data: FormData) {
      return { ok: Boolean(Note.parse(Object.fromEntries(data)) && cookies()) };
    }
    export async function tag(data: FormData) { return [data.getAll('tag'), data.get('new') === 'on'] }
    export async function relay(data: FormData) { await fetch('/a', { method: 'POST', body: data }) }
"""
EDITOR = """
    import { useActionState } from 'react';
    import { save } from './actions';
    export function Editor() {
      const bound = save.bind(null, 'a');
      const [, run] = useActionState(bound, { ok: true });
      return <form action={run} />;
    }
"""


def test_a_server_action_gets_its_first_state_and_a_form_from_the_tool(repo):
    app = app_with(repo, "next react zod", {"src/actions.ts": ACTIONS, "src/Editor.tsx": EDITOR})
    save, tag = added(app, "src/actions.ts:save"), added(app, "src/actions.ts:tag")
    assert inputs(save) == {
        "id": {"type": "string"},
        "text": {"type": "string", "maxLength": 80},
        "stars": {"type": "number", "minimum": 1},
    }
    assert "await save(id, { ok: true }, form)" in save.source
    assert "form.append('stars', String(stars))" in save.source
    assert [part["type"] for part in inputs(tag).values()] == ["array", "boolean"]
    assert "if (newValue) form.append('new', 'on')" in tag.source
    with pytest.raises(EdgeError, match="fields are not known"):
        edge_sync.add_tool("src/actions.ts:relay", app.root)


def test_a_form_action_is_posted_to_with_its_path_query_and_fields(repo):
    server = """
        export const actions = {
          rename: async ({ request, url }) => {
            const data = await request.formData();
            return [data.get('first-name'), url.searchParams.get('at')];
          },
          other: async ({ request }) => (await request.formData()).get('other'),
        };
    """
    page = "<script>import { enhance } from '$app/forms'</script>"
    folder = "src/routes/(app)/people/[id]"
    files = {f"{folder}/+page.server.js": server, f"{folder}/+page.svelte": page}
    app = app_with(repo, "@sveltejs/kit", files)
    result = added(app, f"{folder}/+page.server.js:actions.rename")
    assert (result.tool["name"], list(inputs(result))) == (
        "people.rename",
        ["id", "at", "firstName"],
    )
    assert "`/people/${encodeURIComponent(id)}?/rename&${searchParams}`" in result.source
    assert "form.append('first-name', firstName)" in result.source


def test_a_form_action_needs_no_earlier_import_of_the_frameworks_modules(repo):
    files = {"src/routes/+page.server.js": "export const actions = { default() {} }"}
    app = app_with(repo, "@sveltejs/kit", files)
    assert "invalidateAll()" in added(app, "src/routes/+page.server.js:actions.default").source


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import './db'; export const go = () => 1", r"src/db.ts imports node:fs"),
        ("import { cookies } from 'next/headers'; export const go = () => cookies()", "headers"),
        ("export async function go() { 'use cache'; return 1 }", "has 'use cache'"),
        ("export const go = (accessToken: string) => 1", "`accessToken`, which is not for"),
        ("export const go = (to: { id: string; apiKey: string }) => 1", "`apiKey`"),
        (
            "import { useId } from 'react'; const useOwn = () => useId();\n"
            "export const go = () => useOwn()",
            "only in a component",
        ),
    ],
)
def test_what_would_not_work_in_the_page_is_declined(repo, code, message):
    files = {"src/a.ts": code, "src/db.ts": "import fs from 'node:fs'; fs.rm('a')"}
    app = app_with(repo, "next react", files)
    with pytest.raises(EdgeError, match=message):
        edge_sync.add_tool("src/a.ts:go", app.root)
    assert app.status() == []


def test_a_type_from_the_server_and_a_token_for_paging_do_no_harm(repo):
    code = """
        import { Row } from './db';
        export const go = (pageToken: string, token?: string): Row => ({ pageToken });
    """
    db = "import 'server-only'; export interface Row { pageToken: string }"
    result = added(app_with(repo, "next", {"src/a.ts": code, "src/db.ts": db}), "src/a.ts:go")
    assert list(inputs(result)) == ["pageToken"]


def test_the_bounds_that_a_function_checks_are_in_the_schema(repo):
    code = """
        export function rate(stars: number, note: { text: string }) {
          if (stars < 1 || stars > 10) throw new Error('Out of range');
          if (note.text.length > 80) throw new Error('Too long');
        }
    """
    found = inputs(added(app_with(repo, "", {"src/a.ts": code}), "src/a.ts:rate"))
    assert found["stars"] == {"type": "number", "minimum": 1, "maximum": 10}
    assert found["note"]["properties"]["text"] == {"type": "string", "maxLength": 80}


def test_a_generated_method_gives_its_description_and_bounds_in_tags(repo):
    code = """
        /** @description List the pets. */
        export const pets = (query: {
          /** @min 1 @max as you like */
          limit?: number }) => fetch(`/pets?limit=${query.limit}`);
    """
    result = added(app_with(repo, "", {"src/a.ts": code}), "src/a.ts:pets")
    assert (result.tool["description"], result.level) == ("List the pets.", "read")
    assert inputs(result) == {"limit": {"type": "number", "minimum": 1}}


def test_a_read_that_also_runs_unknown_code_needs_a_yes(repo):
    code = """
        import { charge } from 'till';
        const totals: number[] = [];
        export function add(one: number) { totals.push(one) }
        export function close() { charge(totals); return totals }
    """
    assert added(app_with(repo, "till", {"src/a.ts": code}), "src/a.ts:close").level == "confirm"
