"""What a library hands on to the app's function is compared with that function."""

import json

import pytest

from tests.apps import findings, generate, tool_file, tools

PACKAGES = "react @reduxjs/toolkit vuex @tanstack/react-query @trpc/server zod".split()
TOOLKIT = "import { createAction, createAsyncThunk, createSlice } from '@reduxjs/toolkit';"
QUERY = "import { useMutation } from '@tanstack/react-query';"
LISTENER = "window.addEventListener('added', (event) => show(event.detail.id, event.detail.%s));\n"


def app_with(repo, app, body, ending="ts"):
    package = json.dumps({"dependencies": dict.fromkeys(PACKAGES, "*")})
    tool = tool_file("import * as app from './app';", body.replace("DATA", "{ id, count: n }"))
    files = {"package.json": package, f"src/app.{ending}": app, f"src/tools.{ending}": tool}
    return repo.commit(files)


def errors(app):
    return [one.rule for one in findings(app, "error")]


@pytest.mark.parametrize(
    ("app", "body"),
    [
        (TOOLKIT + "export const add = createAsyncThunk('add', async (p, api) => save(p.id, p.count));",
         "dispatch(app.add(DATA));"),
        (TOOLKIT + "export const add = createAction<{ id: string; count: number }>('add');",
         "dispatch(app.add(DATA));"),
        (TOOLKIT + """export const { add } = createSlice({ name: 'cart', reducers: { add: {
            reducer() {}, prepare: ({ id, count }) => ({ payload: [id, count] }) } } }).actions;""",
         "dispatch(app.add(DATA));"),
        ("""import { createStore } from 'vuex'; export const store = createStore({
            mutations: { add(state, { id, count }) { state[id] = count; } } });""",
         "app.store.commit('add', DATA);"),
        ("""export const ADD = 'cart/add'; export function reduce(state, action) {
            if (action.type === 'cart/old') return action.old;
            if (action.type === ADD) return [action.data.id, action.data.count]; }""",
         "dispatch({ type: app.ADD, data: DATA });"),
        (QUERY + "export const add = useMutation({ mutationFn: (p) => save(p.id, p.count) });",
         "await app.add.mutateAsync(DATA, { onSuccess() {} });"),
        (QUERY + """import { initTRPC } from '@trpc/server'; import { z } from 'zod';
            import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
            const t = initTRPC.create(), Line = z.object({ id: z.string(), count: z.number() });
            const router = t.router({ add: t.procedure.input(Line).mutation(() => 1) });
            export const add = useMutation(createTRPCOptionsProxy<typeof router>().add.mutationOptions());""",
         "await app.add.mutateAsync(DATA);"),
    ],
)  # fmt: skip
def test_a_payload_with_a_key_that_is_not_taken_is_an_error(repo, app, body):
    app_with(repo, app.replace("count", "amount"), body)
    assert errors(repo) == ["signature-mismatch"]
    assert errors(repo.commit({"src/app.ts": app})) == []


@pytest.mark.parametrize(("head", "found"), [("// @ts-check", ["schema-mismatch"]), ("", [])])
def test_jsdoc_counts_where_the_compiler_checks_it(repo, head, found):
    app = head + "\n/** @param {number} id */\nexport function add(id, n) { save(id, n); }"
    assert errors(app_with(repo, app, "app.add(id, n);", "js")) == found


def test_a_mutation_gives_no_promise_and_its_callbacks_may_read_any_key(repo):
    options = "{ mutationFn: async (p) => save(p.id), onSuccess: (_, p) => show(p.count) }"
    app = QUERY + f"export const add = useMutation({options});"
    assert errors(app_with(repo, app, "return { sent: app.add.mutate(DATA) };")) == []


def test_a_key_that_one_of_two_listeners_renamed_is_an_error(repo):
    body = "window.dispatchEvent(new CustomEvent('added', { detail: DATA }));"
    app_with(repo, LISTENER % "count" + LISTENER.replace("show", "save") % "count", body)
    repo.commit({"src/app.ts": LISTENER % "total" + LISTENER.replace("show", "save") % "count"})
    assert errors(repo) == ["signature-mismatch"]


def test_a_member_that_the_object_on_window_lacks_is_an_error(repo):
    app = """export interface Cart { add(id: string, n: number): void; clear(): void }
        window.cart = { add() {}, clear() {} };"""
    app_with(repo, app, "const cart: app.Cart = window.cart; cart.add(id, n);")
    assert errors(repo) == []
    assert len(errors(repo.replace("src/app.ts", "add() {}, ", "").commit())) == 1


def test_a_variable_has_the_type_that_the_tool_lets_through(repo):
    body = "let at = n; if (id) at = find(id); if (typeof at !== 'number') return; app.add(at);"
    app_with(repo, "export function add(at: string) {}", body)
    assert errors(repo) == ["signature-mismatch"]


def test_a_tool_that_reports_more_than_a_lost_call_is_not_removed(repo):
    app = "export const table = { cards: [7] };\nexport const worth = (card) => card + 1;\n"
    body = "const card = table.cards[0]; return { card, worth: worth(card) };"
    tool = tool_file("import { table, worth } from './app';", body, params="")
    repo.commit({"src/app.js": app, "src/tools.js": tool})
    repo.commit({"src/app.js": app.splitlines()[0]})
    assert not generate(repo, unsafe=True).edits
    assert list(tools(repo)) == ["cart.add"]


@pytest.mark.parametrize(
    ("app", "body"),
    [
        ("export const all = (): Line[] | null => load();", "const held = useRef(app.all()); return (held.current ?? []).map((l) => l.count);"),
        ("export class Refusal { count = 0 }", "try { run(); } catch (e) { if (e instanceof app.Refusal) return e.count; }"),
        ("export const all = (): Line => load();", "const line = app.all(); return JSON.stringify({ line, n: line.count });"),
    ],
)  # fmt: skip
def test_a_renamed_member_is_an_error_however_the_tool_came_by_its_owner(repo, app, body):
    app_with(repo, "interface Line { count: number }\n" + app, body)
    repo.replace("src/tools.ts", "import *", "import { useRef } from 'react';\nimport *").commit()
    assert errors(repo) == []
    renamed = ("interface Line { count: number }\n" + app).replace("count", "amount")
    assert len(errors(repo.commit({"src/app.ts": renamed}))) == 1


def test_a_constant_of_another_type_breaks_the_output_schema(repo):
    promised = "outputSchema: { type: 'object', properties: { count: { type: 'integer' } } },"
    repo.commit({"src/tools.ts": tool_file("", "return { count: 1 };", more=promised)})
    assert errors(repo) == []
    assert errors(repo.replace("src/tools.ts", "count: 1", "count: 'one'")) == ["result-mismatch"]
