import pytest

from edge_sync.syntax.definitions import named
from edge_sync.syntax.markup.html import Template
from edge_sync.syntax.module import Module

VALID = [
    "for (using a of b) f(a);",
    "async function g() { for await (await using a of b) f(a); }",
    "using a: B = f(); await using c: D = g();",
    "import source a from './a.wasm';",
    "const a = import.source('a'), b = import.defer('b');",
    "class A { static readonly [key: string]: 1 }",
    "class A { static override accessor a = 1 }",
    "class A<const in out T> {}",
    "type A = import('./a').b[]; type C = import('./a').b.D<1>;",
    "abstract(1); using(2);",
    "export type * from './a';",
    "export type * as a from './a';",
    "import defer * as a from './a';",
    "export { a } from './a.json' with { type: 'json' };",
    "import a from './a.json' assert { type: 'json' };",
    "interface A<in out T> { a: T }",
    "type A<in T, out U> = (t: T) => U;",
    "let a: import('a').B[];",
    "let a: import('a').B<string>;",
    "const a = f<typeof import('a')>();",
    "const a = sql<Row[]>`select 1`;",
    "const a = sql<{\n  id: string\n}[]>`select 1`;",
    "const a = styled.div<{ b: string }>`color: red`;",
    "const a = <p title='a & b'>Tom & Jerry</p>;",
    "const a = <a href='/b?c=1&d=2'>Q&A && more</a>;",
    "interface A {\n  a: string\n  in_stock: boolean\n}",
    "interface A {\r\n\ta: string\r\n\tin_stock: boolean\r\n}",
    "interface A {\n  (a: string): void\n  <T>(a: T): T\n}",
    "interface A {\n  a: string;\n  abstract: string;\n}",
    "type A = {\n  abstract?: string\n};",
    "for (let i = 0; i < unique.length; i++) f(i);",
    "if (a < keyof.b && a < readonly.b && a < infer.b) f();",
    "const key = `${a}\0${b}`;",
    "class A { accessor a = 1; static accessor b = 2; accessor = 3 }",
    "class A { static { f() } #a = 1; has(b) { return #a in b } }",
    "using a = f(); await using b = g();",
    "const using = f(); using.a();",
    "function f<const T extends readonly unknown[]>(a: T) {}",
    "type A<T> = T extends [infer U extends string] ? U : never;",
    "const a = f<string>;",
    "const a = b?.<string>(1) satisfies C;",
    "export { a as 'b c' }; import { 'd e' as f } from './g';",
    "export default abstract class {}",
    "abstract class A { abstract override readonly a: string; declare readonly b: string }",
    "type A = [first: string, second?: number, ...rest: boolean[]];",
    "type A = typeof import('a').b;",
    "type A = typeof a.#b | typeof this.c;",
    "const a = /[\\p{L}--[a-z]]/v, b = 1_000n;",
    "#!/usr/bin/env node\nf();",
    "declare global { interface Window { a: string } }",
    "import type A = require('a');",
    "@A() export class B { @c() d!: string; constructor(@E() private f: F) {} }",
    "export @A() class B {}",
    "const a = <T,>(b: T) => b;",
    "const a = <A<string> b />;",
    "const a = <svg:a xlink:href='b' />;",
    "try { f() } catch { g() }",
    "const a\u00a0=\u00a01;",
    "const é = 1, 名前 = é, 𠮷 = 名前;",
    "interface A { get a(): string; set a(b: string); new: string; readonly: boolean }",
]


@pytest.mark.parametrize("source", VALID)
def test_valid_code_parses_and_keeps_its_text(source):
    module = Module("a.tsx", f"{source}\nexport const last = 'a & b';\n".encode())
    assert module.syntax_errors == 0
    assert module.exports["last"].code.parent.text == "last = 'a & b'"


def test_a_file_may_stumble_many_times_and_in_many_ways():
    rows = "".join(f"const a{n} = <p>Tom & Jerry</p>;\n" for n in range(60))
    assert Module("a.tsx", f"export type * from './a';\n{rows}".encode()).syntax_errors == 0


def test_a_name_that_the_grammar_takes_for_a_keyword_is_still_found():
    module = Module("a.ts", b"const unique = [];\nif (i < unique.length) f();")
    assert [name.line for name in module.names("unique")] == [1, 2]


@pytest.mark.parametrize(
    "source", ["f(a &);", "const a = {;", "<<<<<<< HEAD\na()\n=======\nb()\n>>>>>>> side\n"]
)
def test_mending_does_not_hide_a_real_error(source):
    assert Module("a.ts", source.encode()).syntax_errors


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("export function a() { f(1 +); }\nexport const b = 1; // pin", False),
        ("export function a() { f(1 +); pinned(); }", False),
        ("const pin = 1;\nexport function a() { f(1 +); }", False),
        ("export function pin( { return 1 }", True),
        ("function a() {\n  if (b) {\n}\nexport function pin() {}", True),
        ("function a() {\n  if (b) {\n}\nexport * from './c';", True),
        ("export { a,, pin } from './c';", True),
        ("export const a = `b;\nexport function pin() {}", True),
        ("export export ) function pin() {}", True),
    ],
)
def test_a_name_is_in_doubt_only_where_the_file_did_not_parse(source, expected):
    module = Module("a.ts", source.encode())
    assert module.syntax_errors
    assert (module.could_hide("pin") or "pin" in module.exports) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.vue", "<template><p>é</p></template>\n<script setup lang='ts'>\nCODE</script>"),
        ("a.vue", "<script setup lang='tsx'>\nconst a = <p>b</p>;CODE</script>"),
        ("a.vue", "<script lang='jsx'>\nconst a = <p>b</p>;CODE</script>"),
        ("a.vue", '<script setup lang="ts" generic="T extends A<B>">CODE</script>'),
        ("a.svelte", "<script module>let a = 1</script><script>CODE</script>"),
        ("a.astro", "\ufeff---\r\nCODE\r\n---\r\n<p>a</p>"),
        ("a.html", "<!-- <script>)</script> --><SCRIPT TYPE = 'Module'>CODE</SCRIPT >"),
        ("a.html", "<script TYPE=application/ld+json>{'a':1,'b':2}</script><script>CODE</script>"),
        ("a.html", "<script src='a.js' /><script type='application/javascript'>CODE</script>"),
        ("a.html", "<script>f() // a</script><script type=''>CODE</script>"),
    ],
)
def test_the_scripts_of_a_page_are_read_at_their_own_offsets(path, text):
    data = text.replace("CODE", "import b from './b';").encode()
    module = Module(path, data)
    assert module.syntax_errors == 0
    assert [one.source.start for one in module.imports] == [data.index(b"'./b'")]


def test_markup_with_no_definition_around_it_belongs_to_its_top_element():
    page = Template("a.html", b"<main><form></form></main>", None)
    assert named(page.at(7)) is page.root.children[0]


@pytest.mark.parametrize("call", ["get<T>(1)", "api.get<T[]>(1).rows[0]!", "get(1).json<T>()"])
def test_await_is_around_a_call_that_is_given_types(call):
    module = Module("a.ts", f"async function f() {{ const a = await {call}; }}".encode())
    value = module.names("a")[0].parent.field("value")
    assert (value.kind, value.unwrapped().wrapped()) == ("await_expression", value)
    assert value.children[0].text == call
    name = module.names("get")[0]
    assert name.enclosing(["call_expression"]).field("function").text in ("get", "api.get")
