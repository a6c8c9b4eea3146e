import pytest

from tests.apps import findings, tool_file

IMPORT = "import { save } from './app';"


def schema(properties, required=""):
    return f"{{ type: 'object', properties: {{ {properties} }}, required: [{required}] }}"


ID_AND_N = schema("id: { type: 'string' }, n: { type: 'number', maximum: 9 }", "'id', 'n'")
MODES = schema("mode: { type: 'string', enum: ['a', 'b', 'c'] }", "'mode'")


def said(repo, app, body, ending="ts", head=IMPORT, severity="error", **parts):
    parts.setdefault("schema", ID_AND_N)
    tools = tool_file(head, body, name="t", **parts)
    repo.write({f"src/app.{ending}": app, f"src/tools.{ending}": tools})
    return [one.message for one in findings(repo, severity)]


SAVE = "export function save"
BROKEN = {
    "a required key, through a variable and Omit": (
        "interface Row { key: string; id: string; n: number; shelf: number }\n"
        f"{SAVE}(row: Omit<Row, 'key'>) {{ rows.push(row); }}",
        "const row = { id, n }; save(row);",
        "t does not send shelf, which save requires",
    ),
    "a key that the type lacks": (
        f"{SAVE}(row: {{ id: string }}) {{ rows.push(row); }}",
        "save({ id, n });",
        "t sends n, which save does not read",
    ),
    "a type": (
        f"{SAVE}(id: number, n: number) {{}}",
        "save(id, n);",
        "t offers id as string, and save takes number",
    ),
    "a constant": (
        f"{SAVE}(id: string, n: number, how: 'new' | 'old') {{}}",
        "save(id, n, 'used');",
        "t offers used for argument 3, which save refuses",
    ),
    "a bound that a guard sets": (
        f"{SAVE}(id: string, n: number) {{ if (n > 5) throw new Error('many'); keep(n); }}",
        "save(id, n);",
        "t allows n up to 9, and save accepts at most 5",
    ),
    "a bound that a server action's validator sets": (
        "'use server';\nimport { z } from 'zod';\n"
        "const Row = z.object({ id: z.string(), n: z.number().max(5) });\n"
        "export async function save(raw: unknown) {\n  const got = Row.safeParse(raw);\n"
        "  if (!got.success) return { error: 'bad' };\n  keep(got);\n  return { ok: true };\n}",
        "return save({ id, n });",
        "t allows n up to 9, and save accepts at most 5",
    ),
    "a form's key": (
        "'use server';\nexport async function save(form: FormData) {\n"
        "  keep(form.get('id'), form.get('count'));\n}",
        "const form = new FormData(); form.set('id', id); form.set('n', String(n));"
        " await save(form);",
        "t sends n, which save does not read",
    ),
    "a member of the result's items": (
        f"{SAVE}(id: string, n: number): {{ title: string }}[] | null {{ return load(); }}",
        "return (save(id, n) ?? []).filter((row) => row.title).map((row) => row.name.trim());",
        "t reads [].name, which the result of save lacks",
    ),
    "a promise's member": (
        "export async function save(id: string, n: number) { return { left: n }; }",
        "const { left } = save(id, n); return left;",
        "t uses the result of save without await, and it is a promise",
    ),
    "a promise of another function, in the tool's result": (
        f"async function load() {{}}\n{SAVE}(id: string, n: number) {{ return load(); }}",
        "return { saved: save(id, n) };",
        "t uses the result of save without await, and it is a promise",
    ),
    "a member of what a signal holds": (
        "import { signal } from '@angular/core';\n"
        "const rows = signal<{ row: { id: string } }[]>([]).asReadonly();\n"
        f"{SAVE}(id: string, n: number) {{ return rows(); }}",
        "return save(id, n).map((one) => one.id.trim());",
        "t reads [].id, which the result of save lacks",
    ),
    "a promise as a condition": (
        f"{SAVE}(id: string, n: number): Promise<boolean> {{ return ask(); }}",
        "return save(id, n) ? 'saved' : 'refused';",
        "t uses the result of save without await, and it is a promise",
    ),
}


@pytest.mark.parametrize(("app", "body", "message"), BROKEN.values(), ids=BROKEN)
def test_a_call_that_does_not_fit_is_one_error(repo, app, body, message):
    assert said(repo, app, body) == [message]


SOUND = {
    "a promise that is awaited later": (
        "export async function save(id: string, n: number) { return { left: n }; }",
        "const job = save(id, n); if (job) return (await job).left;",
    ),
    "an array that is made from a length": (
        f"{SAVE}(id: string, n: number) {{ return Array.from({{ length: n }}, () => id); }}",
        "return save(id, n).map((one) => one.trim());",
    ),
    "items that are joined on": (
        f"{SAVE}(id: string, n: number) {{ return [{{ id }}].concat(others()); }}",
        "return save(id, n)[1].n + 1;",
    ),
    "a set's size": (
        f"{SAVE}(id: string, n: number) {{ return new Set([id]); }}",
        "return save(id, n).size + 1;",
    ),
    "a result that may have either shape": (
        f"{SAVE}(id: string, n: number): string[] {{ return load(); }}",
        "const got = save(id, n); return Array.isArray(got) ? got : got.items.length;",
    ),
    "a result that the tool casts": (
        f"{SAVE}(id: string, n: number) {{ return {{ left: n }}; }}",
        "return (save(id, n) as any).more.trim();",
    ),
    "a key that the function passes along": (
        f"{SAVE}(row: {{ id: string }}) {{ send(JSON.stringify(row)); }}",
        "const row = { id, n }; save(row);",
    ),
    "a member that is added before the call": (
        f"{SAVE}(row: {{ id: string; n: number }}) {{}}",
        "const row: any = { id }; row.n = n; save(row);",
    ),
    "a bound that the tool clamps to": (
        f"{SAVE}(id: string, n: number) {{ if (n > 5) throw new Error('many'); }}",
        "save(id, Math.min(n, 5));",
    ),
    "a number where some numbers are taken": (f"{SAVE}(id: string, n: 1 | 2) {{}}", "save(id, n);"),
    "a library that supplies the first argument": (
        "import { model } from 'some-store';\n"
        "export const { save } = model({ save(state: { all: string[] }, id: string) {} });",
        "save(id, n);",
    ),
}


@pytest.mark.parametrize(("app", "body"), SOUND.values(), ids=SOUND)
def test_a_call_that_may_fit_is_no_error(repo, app, body):
    assert said(repo, app, body) == []


def test_an_optional_input_may_be_passed_under_a_condition(repo):
    app, optional = f"{SAVE}(id: string) {{}}", schema("id: { type: 'string' }")
    assert said(repo, app, "if (id) save(id);", schema=optional, params="{ id }") == []
    assert said(repo, app, "save(id);", schema=optional, params="{ id }") == [
        "save requires id, and the schema of t leaves it optional"
    ]


def test_javascript_is_held_to_what_it_reads_and_returns(repo):
    app = f"{SAVE}({{ id, count }}) {{ return {{ id, total: count }}; }}"
    assert said(repo, app, "return save({ id, n }).sum + 1;", "js") == [
        "t sends n, which save does not read",
        "t reads sum, which the result of save lacks",
    ]


def test_javascript_that_hands_on_or_keeps_an_object_proves_nothing(repo):
    app = f"const last = {{ id: 0 }};\n{SAVE}(row) {{ send(row.id, row); return last; }}"
    assert said(repo, app, "return save({ id, n }).sum + 1;", "js") == []


WAYS = {
    "a store": (
        "import { create } from 'zustand';\n"
        "export const useRows = create(() => ({ save: (row: Row) => keep(row.id) }));",
        "import { useRows } from './app';",
        "useRows.getState().save",
    ),
    "a ref": (
        "export interface Api { save(row: Row): void }",
        "import { useRef } from 'react';\nimport type { Api } from './app';\n"
        "const api = useRef<Api>(null);",
        "api.current?.save",
    ),
    "a service": (
        "export class Rows { save(row: Row) {} }",
        "import { inject } from '@angular/core';\nimport { Rows } from './app';\n"
        "const rows = inject(Rows);",
        "rows.save",
    ),
    "a slice": (
        "import { createSlice, type PayloadAction } from '@reduxjs/toolkit';\n"
        "export const { save } = createSlice({ name: 'rows', initialState: [],\n"
        "  reducers: { save(state, action: PayloadAction<Row>) { state.push(action.payload); } },\n"
        "}).actions;",
        IMPORT,
        "save",
    ),
}


@pytest.mark.parametrize(("app", "head", "callee"), WAYS.values(), ids=WAYS)
def test_a_function_is_compared_however_the_tool_reaches_it(repo, app, head, callee):
    app = f"interface Row {{ id: string; n: number; shelf: string }}\n{app}"
    assert said(repo, app, f"{callee}({{ id, n }});", head=head) == [
        "t does not send shelf, which save requires"
    ]


@pytest.mark.parametrize(
    "check",
    [
        "if (!(mode in table)) return;",
        "const row = table[mode]; if (!row) return;",
        "const isKnown = known.includes(mode); if (!isKnown) return;",
        "must(mode);",
    ],
)
def test_an_input_that_the_tool_vets_is_not_held_to_the_type(repo, check):
    app, parts = f"{SAVE}(mode: 'a' | 'b') {{ go(mode); }}", {"schema": MODES, "params": "{ mode }"}
    assert said(repo, app, "save(mode);", **parts) == ["t offers c for mode, which save refuses"]
    assert said(repo, app, f"{check} save(mode);", **parts) == []


def switch(rest):
    return f"{SAVE}(mode) {{ switch (mode) {{ case 'a': go(); break; case 'b': stop(); break; {rest} }} }}"


def of_modes(repo, app, body="save(mode);"):
    return said(repo, app, body, "js", schema=MODES, params="{ mode }")


def test_a_value_that_a_switch_throws_on_is_dead(repo):
    app = switch("default: throw new Error(mode);")
    assert of_modes(repo, app) == ["t offers c for mode, which save refuses"]
    assert of_modes(repo, app, "if (mode === 'c') return; save(mode);") == []


def test_a_value_that_a_switch_passes_over_is_dead_only_if_it_had_a_case(repo):
    assert of_modes(repo, switch("")) == []
    assert of_modes(repo, switch("case 'c': dig();")) == []
    repo.commit()
    assert of_modes(repo, switch("default: dig();")) == []
    assert of_modes(repo, switch("")) == ["t offers c for mode, which save has no case for"]


REDUCER = """export function reduce(rows, action) {
  switch (action.type) {
    case 'ADD': return [...rows, { id: action.id, n: action.count }];
    case 'SET': return [{ n: action.n }];
  }
}"""


def test_a_key_that_the_reducers_case_does_not_read_is_an_error(repo):
    assert said(repo, REDUCER, "dispatch({ type: 'ADD', id, count: n });", "js", "") == []
    assert said(repo, REDUCER, "dispatch({ type: 'ADD', id, n });", "js", "") == [
        "t sends n, which ADD does not read"
    ]


def test_an_action_that_something_else_may_read_proves_nothing(repo):
    app = f"{REDUCER}\nexport const logged = ['ADD'];"
    assert said(repo, app, "dispatch({ type: 'ADD', id, n });", "js", "") == []


def test_an_events_detail_is_compared_with_its_listeners(repo):
    app = "addEventListener('row:add', (event) => { const { id, count } = event.detail; keep(id, count); });"
    body = "dispatchEvent(new CustomEvent('row:add', { detail: { id, n } }));"
    assert said(repo, app, body, "js", "") == ["t sends n, which row:add does not read"]
    app += "\naddEventListener('row:add', (event) => show(event.detail.n));"
    assert said(repo, app, body, "js", "") == []


MAKER = """interface Actions { open: () => void; close?: () => void }
export function Tools(actions: Actions) {
  document.modelContext.registerTool({ name: 't', description: 'Opens.',
    execute: () => { actions.close?.(); actions.open(); } });
}"""


@pytest.mark.parametrize(
    ("caller", "is_broken"),
    [
        ("Tools({});", True),
        ("<Tools close={close} />;", True),
        ("Tools({ open() {} });", False),
        ("<Tools {...props} />;", False),
        ("const all: any = {}; all.open = open; Tools(all);", False),
    ],
)
def test_a_callback_that_the_caller_leaves_out_is_an_error(repo, caller, is_broken):
    main = f"import {{ Tools }} from './tools';\n{caller}"
    repo.write({"src/tools.tsx": MAKER, "src/main.tsx": main})
    expected = ["t calls open, which src/main.tsx does not pass"] if is_broken else []
    assert [one.message for one in findings(repo, "error")] == expected
