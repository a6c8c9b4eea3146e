"""Tools that give the data, refresh the page, and get a schema where the code has no types."""

import pytest

import edge_sync
from edge_sync.errors import EdgeError
from tests.scaffold.test_add_kinds import added, app_with, inputs

QUERY = "react @tanstack/react-query"
NOTES = """
    import { infiniteQueryOptions, queryOptions, useMutation } from '@tanstack/react-query';
    const load = (id) => fetch(`/notes/${id}`).then((reply) => reply.json());
    export const one = (id = '') => queryOptions({ queryKey: [id], queryFn: () => load(id) });
    export const bare = () => ({ queryKey: ['all'], queryFn: () => load('') });
    export const pages = () => infiniteQueryOptions({ queryFn: load, getNextPageParam: () => 1 });
    export const drop = (id) => fetch('/notes', { method: 'DELETE', body: id });
    export const useDrop = () => useMutation({ mutationFn: drop });
    export const later = (id = '') => () => load(id);
    export const serve = async ({ request }) => (await request.formData()).get('a');
"""


@pytest.mark.parametrize(
    ("symbol", "call"),
    [
        ("one", "await queryClient.fetchQuery(one(id))"),
        ("bare", "await queryClient.fetchQuery(bare())"),
        ("pages", "await queryClient.fetchInfiniteQuery(pages())"),
        ("drop", "await queryClient.invalidateQueries()"),
    ],
)
def test_a_query_is_fetched_and_a_mutation_refreshes(repo, symbol, call):
    app = app_with(repo, QUERY, {"src/notes.js": NOTES})
    assert call in added(app, f"src/notes.js:{symbol}").source


@pytest.mark.parametrize(
    ("symbol", "reason"), [("later", "only makes a function"), ("serve", "has methods")]
)
def test_a_function_that_a_tool_would_call_in_vain_is_declined(repo, symbol, reason):
    with pytest.raises(EdgeError, match=reason):
        edge_sync.add_tool(
            f"src/notes.js:{symbol}", app_with(repo, QUERY, {"src/notes.js": NOTES}).root
        )


def test_the_schema_comes_from_what_a_child_passes_to_its_prop(repo):
    page = """
        export const save = (note) => localStorage.setItem('note', JSON.stringify(note));
        export const Page = () => <Editor submitNote={save} />;
    """
    editor = """
        export const Editor = ({ submitNote }) =>
          <a onClick={() => submitNote({ text: '', pinned: false })} />;
    """
    app = app_with(repo, "react", {"src/Page.jsx": page, "src/Editor.jsx": editor})
    found = inputs(added(app, "src/Page.jsx:save"))
    assert found == {"text": {"type": "string"}, "pinned": {"type": "boolean"}}


ZUSTAND = """
    import { create } from 'zustand';
    export const useNotes = create((set) => ({
      notes: [], isLoading: false, save: wrapped(),
      load: async () => { set({ isLoading: true }); set({ notes: await (await fetch('/n')).json() }); },
    }));
    export const keep = () => useNotes.getState().save();
"""
PINIA = """
    import { defineStore } from 'pinia';
    import { computed, ref } from 'vue';
    export const useNotes = defineStore('notes', {
      state: () => ({ notes: [] }),
      getters: { size: (state) => state.notes.length },
      actions: { async load() { this.notes = await (await fetch('/n')).json(); } },
    });
    export const useTags = defineStore('tags', () => {
      const tags = ref([]), error = ref(''), count = computed(() => tags.value.length);
      async function pull() { error.value = ''; tags.value = await (await fetch('/t')).json(); }
      return { tags, count, pull };
    });
"""
REDUX = """
    import { configureStore } from '@reduxjs/toolkit';
    import { useSelector } from 'react-redux';
    export const store = configureStore({});
    export const getNotes = (state) => state.notes;
    export const noteAt = (at = 0) => (state) => state.notes[at];
    export const useBoth = () => [useSelector(getNotes), useSelector(noteAt(1))];
"""
SERVICE = """
    import { Injectable, computed } from '@angular/core';
    import { signalStore, withMethods } from '@ngrx/signals';
    @Injectable({ providedIn: 'root' })
    export class Notes { size = computed(() => 1); all$ = this.subject.asObservable(); }
    export const Tags = signalStore({ providedIn: 'root' }, withMethods((store) => ({ wipe() {} })));
"""
COMPOSABLE = """
    import { computed } from 'vue';
    export function useNotes() { const size = computed(() => 1); return { size }; }
"""


@pytest.mark.parametrize(
    ("packages", "code", "symbol", "written"),
    [
        ("zustand", ZUSTAND, "useNotes.load", "({ notes: useNotes.getState().notes })"),
        ("zustand", ZUSTAND, "useNotes.notes", "result = useNotes.getState().notes"),
        ("pinia vue", PINIA, "useNotes.load", "({ notes: useNotes().notes })"),
        ("pinia vue", PINIA, "useNotes.notes", "result = useNotes().notes"),
        ("pinia vue", PINIA, "useNotes.size", "result = useNotes().size"),
        ("pinia vue", PINIA, "useTags.count", "result = useTags().count"),
        ("pinia vue", PINIA, "useTags.pull", "({ tags: useTags().tags })"),
        ("@reduxjs/toolkit", REDUX, "getNotes", "result = getNotes(store.getState())"),
        ("@reduxjs/toolkit", REDUX, "noteAt", "result = noteAt(at)(store.getState())"),
        ("@angular/core", SERVICE, "Notes.size", "result = service.size()"),
        ("@angular/core rxjs", SERVICE, "Notes.all$", "firstValueFrom(service.all$.pipe("),
        ("@angular/core", SERVICE, "Tags.wipe", "zone.run(() => service.wipe())"),
        ("vue", COMPOSABLE, "useNotes.size", "result = unref(size)"),
        ("nuxt", COMPOSABLE, "useNotes.size", "unref } from '#imports'"),
    ],
)
def test_a_stores_tool_gives_the_state(repo, packages, code, symbol, written):
    app = app_with(repo, packages, {"src/notes.ts": code})
    assert written in added(app, f"src/notes.ts:{symbol}").source


def test_a_member_that_the_app_calls_is_not_taken_for_state(repo):
    app = app_with(repo, "zustand", {"src/notes.ts": ZUSTAND})
    with pytest.raises(EdgeError, match="is not a function"):
        edge_sync.add_tool("src/notes.ts:useNotes.save", app.root)


def test_a_token_is_neither_asked_for_nor_given_back(repo):
    code = """
        interface User { name: string; token: string }
        export function update(user: Partial<User>): User { return { name: '', token: '', ...user }; }
    """
    result = added(app_with(repo, "", {"src/user.ts": code}), "src/user.ts:update")
    assert list(inputs(result)) == ["name"]
    assert "token$|^(jwt|password)$/i.test(key)) return" in result.source


@pytest.mark.parametrize(
    ("package", "mark", "refresh"),
    [
        ("swr", "useSWR", "mutate(() => true)"),
        ("@pinia/colada", "useQueryCache", "useQueryCache().invalidateQueries()"),
        ("nuxt", "useFetch", "refreshNuxtData()"),
    ],
)
def test_a_change_refreshes_the_cache_that_the_page_reads(repo, package, mark, refresh):
    code = f"""
        export const wipe = () => fetch('/notes', {{ method: 'DELETE' }});
        export const useNotes = () => [{mark}('/notes'), wipe()];
    """
    app = app_with(repo, package, {"src/notes.ts": code})
    assert f"await {refresh}" in added(app, "src/notes.ts:wipe").source


ROUTE = """
    import { db } from '../db.server';
    export const loader = ({ params }) => db.notes(params.id);
    export async function action({ request }) {
      const form = await request.formData();
      switch (form.get('intent')) {
        case 'add': return db.add(form.get('text'));
        case 'wipe': return db.wipe();
      }
    }
    export default function Page() { return <p />; }
"""


def test_a_routes_action_and_loader_are_asked_for_by_a_fetcher(repo):
    files = {"app/routes/lists.$id._index.tsx": ROUTE, "app/db.server.ts": "export const db = {};"}
    app, address = (
        app_with(repo, "react @remix-run/react", files),
        "`/lists/${encodeURIComponent(id)}?index`",
    )
    action = added(app, "app/routes/lists.$id._index.tsx:action")
    assert f"fetcher.submit(form, {{ method: 'post', action: {address} }})" in action.source
    assert action.tool["inputSchema"]["required"] == ["id", "intent"] and "text" in inputs(action)
    assert inputs(action)["intent"]["enum"] == ["add", "wipe"]
    loader = added(app, "app/routes/lists.$id._index.tsx:loader")
    assert f"fetcher.load({address})" in loader.source and loader.level == "read"


def test_a_stores_type_may_be_written_in_its_call(repo):
    code = """
        import { create } from 'zustand';
        export const useNotes = create<{ pin(text: string): void }>((set) => ({
          pin: (text) => set({ text }),
        }));
    """
    result = added(app_with(repo, "zustand", {"src/notes.ts": code}), "src/notes.ts:useNotes.pin")
    assert inputs(result) == {"text": {"type": "string"}}


def test_the_schema_comes_from_what_is_passed_to_a_mutation(repo):
    page = """
        import { useMutation } from '@tanstack/react-query';
        export function Page() {
          const { mutate: send } = useMutation({
            mutationFn: (note) => fetch('/notes', { method: 'POST', body: JSON.stringify(note) }),
          });
          return <a onClick={() => send({ text: '' })} />;
        }
    """
    found = inputs(added(app_with(repo, QUERY, {"src/Page.jsx": page}), "src/Page.jsx:POST /notes"))
    assert found["note"]["properties"] == {"text": {"type": "string"}}


def test_a_copied_request_may_go_to_the_host_that_its_component_names(repo):
    page = "export const P = () => <a onClick={() => fetch('http://localhost:5000/a', { method: 'PUT' })} />"
    app = app_with(repo, "react", {"src/P.jsx": page})
    assert "http://localhost:5000/a" in added(app, "src/P.jsx:PUT /a").source


def test_a_host_in_a_description_is_still_refused(repo):
    code = "/** See https://elsewhere.example/a */\nexport const wipe = () => localStorage.clear();"
    result = edge_sync.add_tool("src/a.js:wipe", app_with(repo, "", {"src/a.js": code}).root)
    assert "names a new outside host" in result.refusals[0]


def test_a_forms_file_is_sent_empty_and_a_lone_one_is_declined(repo):
    actions = """'use server';
        export async function save(formData) { keep(formData.get('title'), formData.get('photo')); }
        export async function pick(formData) { keep(formData.get('photo')); }
    """
    page = 'export const P = () => <input type="file" name="photo" />;'
    app = app_with(repo, "next react", {"src/actions.js": actions, "src/P.jsx": page})
    result = added(app, "src/actions.js:save")
    assert list(inputs(result)) == ["title"]
    assert "form.append('photo', new File([], ''))" in result.source
    with pytest.raises(EdgeError, match="takes only a file"):
        edge_sync.add_tool("src/actions.js:pick", app.root)


@pytest.mark.parametrize("call", ["post('/notes')", "router.post('/notes')"])
def test_a_request_whose_answer_only_its_library_sees_is_declined(repo, call):
    page = f"""
        import {{ router, useForm }} from '@inertiajs/react';
        export function Page() {{
          const {{ post }} = useForm({{ title: '' }});
          return <a onClick={{() => {call}}} />;
        }}
    """
    with pytest.raises(EdgeError, match="whose answer a tool cannot wait for"):
        edge_sync.add_tool(
            "src/P.jsx:POST /notes", app_with(repo, "react", {"src/P.jsx": page}).root
        )
