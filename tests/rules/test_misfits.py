"""Each case is the app's code, what a tool does with it, and then the old and the new text."""

from tests.apps import findings, generate, rules
from tests.rules.histories import CART, TOOL, each, play, register

HEAD = "import { signal, computed } from '@angular/core';\nimport { Observable } from 'rxjs';\n"
LINE = "export interface Line { sku: string; price: number; at: Date; state: 'open' | 'paid' }\n"
ONE = LINE + "export function line(id: string): Line { return load(id); }"
ALL = LINE + "export function all(): Line[] { return load(); }"
CLASS = """export class Cart {
  open = false;
  total: number = 0;
  constructor(owner: string) { keep(owner); }
  size(): number { return load(); }
}
export const cart = new Cart('me');"""
TAKES = ONE + "\nexport function when(day: Date, one: Line, ...tags: string[]) { keep(day); }"
WHEN = "app.when(new Date(id), app.line(id), id);"
OVERLOADS = """export function find(id: string): { sku: string };
export function find(ids: string[], most: number): { sku: string }[];
export function find(wanted: any, most?: number): any { return load(wanted, most); }"""
STREAM = LINE + "export function watch(): Observable<Line[]> { return load(); }"
SKU, NULL = "return app.line(id).sku;", ("): Line {", "): Line | null {")

BROKEN = {
    "a result that may be null": (ONE, SKU, NULL, "counts on the result of line"),
    "a null that is returned": (
        "export function line(id: string) { return { sku: id }; }",
        "const { sku } = app.line(id); return sku;",
        ("return", "if (!id) return null; return"),
        "counts on the result of line",
    ),
    "a function that gives nothing now": (
        "export function line(id: string) { return { sku: id }; }",
        SKU,
        ("return { sku: id }", "keep(id)"),
        "counts on the result of line",
    ),
    "a store's function that may give nothing": (
        LINE
        + "import { create } from 'zustand';\ninterface State { line: (id: string) => Line }\n"
        + "export const store = create<State>()(() => ({ line: (id) => load(id) }));",
        "return app.store.getState().line(id).sku;",
        ("=> Line }", "=> Line | undefined }"),
        "counts on the result of line",
    ),
    "a variable with a type": (
        ALL,
        "const rows: app.Line[] = app.all(); return rows;",
        ("Line[]", "Map<string, Line>"),
        "sets rows to a Map, where an array is needed",
    ),
    "an optional field": (
        ONE,
        "const one = app.line(id); return one.price * n;",
        ("price:", "price?:"),
        "counts on price",
    ),
    "a null that is passed on": (TAKES, WHEN, NULL, "gives when the result of line"),
    "a date that became a text": (
        ONE,
        "return app.line(id).at.toISOString();",
        ("at: Date", "at: string"),
        "takes toISOString from at, which is now a string",
    ),
    "a list that became a set": (
        ALL,
        "return app.all().map((one) => one.sku);",
        ("Line[]", "Set<Line>"),
        "takes map from the result of all, which is now a Set",
    ),
    "a table that became a map": (
        "export const stock: Record<string, number> = load();",
        "return app.stock[id];",
        ("Record", "Map"),
        "takes an entry from stock",
    ),
    "a list that became a stream": (
        ALL,
        "return app.all().length;",
        ("Line[]", "Observable<Line[]>"),
        "which is now an object",
    ),
    "what a stream gives": (
        STREAM,
        "return (await firstValueFrom(app.watch())).map((one) => one.sku);",
        ("Line[]", "{ lines: Line[] }"),
        "takes map from",
    ),
    "a method that became a getter": (
        CLASS,
        "return app.cart.size();",
        ("size()", "get size()"),
        "calls size, which is now a number",
    ),
    "a field that became a signal": (
        CLASS,
        "return { total: app.cart.total };",
        ("total: number = 0", "total = computed(() => 0)"),
        "uses total as a plain value, which is now a function",
    ),
    "a signal that is assigned": (
        CLASS,
        "app.cart.open = true;",
        ("= false", "= signal(false)"),
        "sets open to a boolean, where a function is needed",
    ),
    "a read-only field": (CLASS, "app.cart.open = true;", ("open", "readonly open"), "read-only"),
    "a private method": (CLASS, "app.cart.size();", ("size", "private size"), "no longer public"),
    "an id of another type": (
        ALL,
        "return app.all().find((one) => one.sku === id);",
        ("sku: string", "sku: number"),
        "compares a string with sku, which is now a number",
    ),
    "an input with a fallback": (
        ALL,
        "const sku = typeof id === 'string' ? id : ''; return app.all().find((one) => one.sku === sku);",
        ("sku: string", "sku: number"),
        "compares a string with sku",
    ),
    "a state that is gone": (
        ONE,
        "return app.line(id).state === 'paid';",
        ("'paid'", "'settled'"),
        'compares state with "paid"',
    ),
    "a date for a number": (TAKES, WHEN, ("day: Date", "day: number"), "gives when a Date"),
    "the rest of the arguments": (TAKES, WHEN, ("string[]", "number[]"), "gives when a string"),
    "a constructor's parameter": (
        CLASS,
        "return new app.Cart(id).size();",
        ("owner: string", "owner: string, shop: string"),
        "calls Cart without shop",
    ),
    "an overload": (
        OVERLOADS,
        "return app.find(id).sku;",
        ("id: string)", "id: string, shop: string)"),
        "calls find without shop",
    ),
    "a constraint": (
        "export function save<T extends { id: string }>(row: T) { keep(row); }",
        "app.save({ id, n });",
        ("id: string", "id: string; revision: number"),
        "does not send revision",
    ),
    "what a callback is given": (
        LINE + "export function each(visit: (one: Line) => void) { keep(visit); }",
        "app.each((one) => say(one.sku));",
        ("sku:", "code:"),
        "uses sku",
    ),
}
SOUND = {
    "a test": (ONE, "const one = app.line(id); if (!one) return 'none'; return one.sku;", NULL),
    "an optional chain": (ONE, "return app.line(id)?.sku;", NULL),
    "an assertion": (ONE, "const one = app.line(id); assert(one); return one.sku;", NULL),
    "a promise of null": (
        ONE,
        "return app.line(id).then(say);",
        ("): Line {", "): Promise<Line | null> {"),
    ),
    "a null that the app rules out": (
        ONE + "\nfunction find(id: string): Line | undefined { return load(id); }",
        SKU,
        (": Line { return load(id);", " { const one = find(id); if (!one) throw 1; return one;"),
    ),
    "a variant that another member tells": (
        "export function get(): { data: { n: number }; error: string | null } { return load(); }",
        "const { data, error } = app.get(); if (error) return error; return data.n;",
        ("string | null }", "null } | { data: null; error: string }"),
    ),
    "a new overload that may give nothing": (
        ONE,
        SKU,
        (
            "): Line {",
            "): Line;\nexport function line(): null;\nexport function line(id?: string): Line | null {",
        ),
    ),
    "a tool that is ready for both": (
        ALL,
        "const all = app.all(); return Array.isArray(all) ? all.map(say) : [...all];",
        ("Line[]", "Set<Line>"),
    ),
    "a set that is made of a list": (
        "export const seen: ReadonlySet<string> = new Set<string>();",
        "return app.seen.has(id);",
        ("new Set<string>()", "new Set(['a'])"),
    ),
    "a list that is made of a set": (
        "const seen = new Set<string>();\nexport const ids = ['a'];",
        "return app.ids.includes(id);",
        ("['a']", "Array.from(seen)"),
    ),
    "a getter with its setter": (
        CLASS,
        "app.cart.open = true;",
        ("open = false;", "get open() { return false; }\n  set open(now: boolean) {}"),
    ),
    "a ref that its holder unwraps": (
        "import { reactive, ref } from 'vue';\nexport const state: { n: number } = { n: 1 };",
        "return app.state.n + 1;",
        (": { n: number } = { n: 1 }", " = reactive({ n: ref(1) })"),
    ),
    "a class that holds its own kind": (
        "export class Row { sku = ''; parent: Row | null = null; }\nexport const first: Row = load();",
        "return app.first.parent?.parent?.sku;",
        ("Row | null = null", "Row = load()"),
    ),
    "a tagged template": (
        "export function label(): string { return load(); }",
        "return html`${app.label()}`;",
        ("string", "{ parts: string[] }"),
    ),
    "a type that a list fits": (
        "export function tag(names: string[]) { keep(names); }",
        "app.tag([id]);",
        ("string[]", "Record<number, string>"),
    ),
}


def start(code, body):
    imports = "import * as app from './cart';\nimport { firstValueFrom } from 'rxjs';\n"
    return {CART: HEAD + code, TOOL: imports + register(body)}


@each(BROKEN)
def test_a_value_that_no_longer_fits_its_use_is_one_error(repo, case):
    code, body, change, said = case
    [found] = findings(play(repo, start(code, body), {CART: change}), "error")
    assert said in found.message
    assert {place.file for place in found.evidence} == {CART}


@each(SOUND)
def test_a_value_that_still_fits_is_no_error(repo, case):
    code, body, change = case
    assert not rules(play(repo, start(code, body), {CART: change}), "error")


def test_a_misfit_outlasts_later_edits_to_the_tool_and_the_app(repo):
    later = {TOOL: (SKU, "say(n); " + SKU), CART: ("load(id)", "load(id, 1)")}
    play(repo, start(ONE, SKU), {CART: NULL}, later)
    assert rules(repo, "error") == ["result-mismatch"]


@each({"a test": ("if (!app.has(id)) return 'none'; ", []), "none": ("", ["result-mismatch"])})
def test_in_javascript_any_test_may_rule_out_a_missing_value(repo, case):
    files = start(ONE + "\nexport const has = (id: string) => load(id);", case[0] + SKU)
    files["src/tools.js"] = files.pop(TOOL)
    assert rules(play(repo, files, {CART: NULL}), "error") == case[1]


def test_a_call_of_a_constructor_follows_its_reordered_parameters(repo):
    code = """export class Line {
      constructorName(long: boolean) { return long; }
      public constructor(public sku: string, public count: number) {}
    }"""
    swap = ("public sku: string, public count: number", "public count: number, public sku: string")
    play(repo, start(code, "return new app.Line(id, n);"), {CART: swap})
    assert generate(repo).exit_code == 0
    assert "new app.Line(n, id)" in repo.read(TOOL)
