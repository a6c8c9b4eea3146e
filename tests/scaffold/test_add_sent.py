"""Endpoints and reducers' cases, which a tool reaches by the call that a component makes."""

import pytest

import edge_sync
from edge_sync.errors import EdgeError
from tests.scaffold.test_add_kinds import added, app_with, inputs

ROUTE = """
    import { z } from 'zod';
    const Line = z.object({ qty: z.number().int().min(1).max(9), note: z.string().optional() });
    export async function PUT(request: Request) {
      return Response.json(Line.parse(await request.json()));
    }
"""
TARGET = "app/api/cart/[id]/route.ts:PUT /api/cart/:id"
CLIENT = "import axios from 'axios';\nexport default axios.create({ baseURL: '/api' });"


def shop_that_sends(repo, call):
    page = f"""
        import {{ useState }} from 'react';
        import http from '../http';
        const BASE = '/api/cart';
        export default function Page({{ product, line, token, sign }}) {{
          const [count] = useState(1);
          async function save() {{ await {call}; }}
          return <button onClick={{save}} />;
        }}
    """
    files = {"app/api/cart/[id]/route.ts": ROUTE, "app/page.tsx": page, "http.ts": CLIENT}
    return app_with(repo, "next react zod axios", files)


def test_a_request_is_repeated_with_inputs_and_the_endpoints_bounds(repo):
    call = """fetch(`${BASE}/${product.id}`, {
            method: 'PUT', // all of it
            signal: line.signal,
            headers: { 'x-shop': 'a b' },
            body: JSON.stringify({ qty: (count as number) + 1 }),
          })"""
    app = shop_that_sends(repo, call)
    (offered,) = edge_sync.suggest(app.root).operations
    result = added(app, f"{offered.file}:{offered.symbol}")
    assert (result.tool["name"], result.level) == ("cart.putById", offered.level)
    assert inputs(result) == {
        "productId": {"type": "string"},
        "qty": {"type": "integer", "minimum": 1, "maximum": 9},
    }
    assert (
        "fetch(`/api/cart/${encodeURIComponent(productId)}`, { method: 'PUT',"
        " headers: { 'x-shop': 'a b' }, body: JSON.stringify({ qty }) })"
    ) in result.source
    assert "response.ok" in result.source


def test_the_apps_client_is_used_and_a_whole_body_gets_the_endpoints_fields(repo):
    result = added(shop_that_sends(repo, "http.put(`/cart/${product.id}`, line)"), TARGET)
    assert "import http from" in result.source and "await http.put(`/cart/" in result.source
    assert list(inputs(result)["line"]["properties"]) == ["qty", "note"]
    assert inputs(result)["line"]["required"] == ["qty"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("headers: { Authorization: `Bearer ${token}` }", "needs token, which is not for an agent"),
        ("credentials: line", "needs line, which is not for an agent"),
        ("body: sign(count)", r"uses sign\(\), which only its component has"),
    ],
)
def test_a_request_that_needs_what_only_the_component_has_is_declined(repo, options, message):
    app = shop_that_sends(repo, f"fetch(`/api/cart/${{count}}`, {{ method: 'PUT', {options} }})")
    with pytest.raises(EdgeError, match=message):
        edge_sync.add_tool(TARGET, app.root)


def test_a_field_that_the_endpoint_does_not_read_is_not_sent(repo):
    call = "http.put(`/cart/${product.id}`, { qty: count, colour: product.colour })"
    assert list(inputs(added(shop_that_sends(repo, call), TARGET))) == ["productId", "qty"]


def page_that_runs(repo, code, props=""):
    page = f"""
        import {{ useReducer, useState }} from 'react';
        import {{ useSession }} from './session';
        const API = '/api/notes/';
        export function Page({props}) {{
          const [id] = useState(''), [secret] = useState('');
          const {{ user }} = useSession();
          async function act() {{ {code} }}
          return <button onClick={{act}} />;
        }}
    """
    session = "import { useContext } from 'react';\nexport const useSession = () => useContext(S);"
    app = app_with(repo, "react", {"src/Page.jsx": page, "src/session.js": session})
    (offered,) = (one for one in edge_sync.suggest(app.root).operations if " /" in one.symbol)
    return app, offered


@pytest.mark.parametrize(
    ("code", "written", "names"),
    [
        (
            "await fetch(API + id, { headers: { Authorization: `Bearer ${user.token}` } })",
            "+ encodeURIComponent(id), { headers: { Authorization: `Bearer ${user?.token}` } })",
            ["id"],
        ),
        (
            "const token = localStorage.getItem('t'), headers = { Authorization: token };"
            " const url = `/api/notes/${id}`; await fetch(url, { method: 'DELETE', headers })",
            "(id)}`, { method: 'DELETE', headers: { Authorization: localStorage.getItem('t') } })",
            ["id"],
        ),
        (
            "const body = JSON.stringify({ id }); await fetch('/api/notes', { method: 'POST', body })",
            "body: JSON.stringify({ id }) }",
            ["id"],
        ),
        (
            "const query = new URLSearchParams(); if (id) query.set('tag', id);"
            " await fetch(`/api/notes?${query}`)",
            "if (tag != null) searchParams.append('tag', tag)",
            ["tag"],
        ),
        (
            "await fetch('/api/notes', { method: 'POST', body: JSON.stringify({ by: user.id }) })",
            "JSON.stringify({ by: user?.id })",
            [],
        ),
        (
            "const url = id ? '/api/notes?few=1' : '/api/notes'; await fetch(url)",
            "fetch('/api/notes')",
            [],
        ),
    ],
)
def test_what_the_component_works_out_for_a_request_the_tool_does_too(repo, code, written, names):
    app, offered = page_that_runs(repo, code)
    result = added(app, f"{offered.file}:{offered.symbol}")
    assert written in result.source and list(inputs(result)) == names
    assert ("const { user } = useSession()" in result.source) == ("user" in code)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("await fetch('/api/notes', { headers: { 'x-key': secret } })", "not for an agent"),
        (
            "const body = new FormData(); body.append('file', id);"
            " await fetch('/api/notes', { method: 'POST', body })",
            "builds in steps",
        ),
    ],
)
def test_what_lives_in_the_components_own_state_is_not_copied(repo, code, reason):
    assert reason in page_that_runs(repo, code)[1].by_hand


def test_a_withheld_endpoint_gets_no_tool(repo):
    app = shop_that_sends(repo, "http.put(`/cart/${product.id}`, line)")
    app.commit({"edge-mcp.toml": 'withhold = ["app/api/cart/**"]'})
    with pytest.raises(EdgeError, match="is withheld"):
        edge_sync.add_tool(TARGET, app.root)


def test_a_reducers_case_is_dispatched_as_the_component_does(repo):
    reducer = """
        export function reduce(state, action) {
          switch (action.type) {
            case 'ADD_NOTE': return { ...state, notes: [...state.notes, action.text] };
          }
        }
    """
    button = """
        import { useState } from 'react';
        import { useDispatch } from 'react-redux';
        export function Button() {
          const dispatch = useDispatch(), [text] = useState('');
          return <button onClick={() => dispatch({ type: 'ADD_NOTE', text })} />;
        }
    """
    files = {"src/reduce.js": reducer, "src/Button.jsx": button}
    result = added(app_with(repo, "react redux react-redux", files), "src/reduce.js:ADD_NOTE")
    assert inputs(result) == {"text": {"type": "string"}}
    assert "const dispatch = useDispatch()" in result.source
    assert "dispatch({ type: 'ADD_NOTE', text })" in result.source


def test_a_documents_operation_goes_through_the_method_generated_for_it(repo):
    document = """
        openapi: 3.0.0
        paths:
          /pets/{id}:
            get: {operationId: GetPet}
            delete: {operationId: DropPet}
    """
    client = "export const api = { getPet: (id: number) => fetch(`/pets/${id}`) };"
    app = app_with(repo, "", {"openapi.yml": document, "src/api.ts": client})
    assert "await api.getPet(id)" in added(app, "openapi.yml:GET /pets/{id}").source
    with pytest.raises(EdgeError, match="no component sends DELETE"):
        edge_sync.add_tool("openapi.yml:DELETE /pets/{id}", app.root)


def test_an_action_that_a_component_sends_to_its_store_is_waited_for(repo):
    store = """
        import { createStore } from 'vuex';
        export const PIN = 'pinNote';
        const actions = { async [PIN](context, id) { await fetch(`/pin/${id}`, { method: 'PUT' }); } };
        export default createStore({ actions });
    """
    page = """
        <template><button @click="pin" /></template>
        <script>
        import { PIN } from './store';
        export default { methods: { pin() { this.$store
          .dispatch(this.isPinned ? 'unpin' : PIN, this.note.id); } } };
        </script>
    """
    app = app_with(repo, "vue vuex", {"src/store.js": store, "src/Note.vue": page})
    assert "await store.dispatch(PIN, noteId)" in added(app, "src/store.js:pinNote").source
