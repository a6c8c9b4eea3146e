import contextlib
import json
import random
import re
import subprocess

import jsonschema_rs
import pytest

from edge_sync.errors import EdgeError
from edge_sync.infer.schema import outline
from edge_sync.infer.schema.exact import convert
from edge_sync.scaffold.api_file import ApiFile
from edge_sync.scaffold.definitions import type_schema
from tests.scratch import PROJECT

STRING, NUMBER = {"type": "string"}, {"type": "number"}

DECLARATIONS = """
interface User { id: number; name: string; email?: string }
interface Admin extends User { name: "root"; rights: string[] }
interface Merged { a: string }
interface Merged { b: number }
interface Tree<V> { value: V; kids?: Tree<V>[] }
interface Link { n: number; next?: Link }
interface Lazy<V> { v: V; more?: Partial<Lazy<V>> & { tag?: string } }
interface Names extends Array<string> {}
enum Size { Small = "s", Large = "l" }
const SIZES = ["s", "m"] as const;
const MORE = [...SIZES, "l"] as const;
const LOOSE = ["s", "m"];
const ROLES = { admin: "a", guest: "g" } as const;
const FROZEN = Object.freeze({ a: "x" });
const PLANS = [{ id: "free" }, { id: "pro" }] as const;
const MODE: "a" | "b" = "a";
const DEFAULTS = { retries: 3, tags: ["a"], mode: MODE, deep: { on: true } };
const TYPED: Record<string, number> = { a: 1 };
class Base<V> { value!: V }
class Point extends Base<string> { x = 0; readonly kind = "point"; label: string = "a" }
namespace Api { export interface Page<V> { items: V[] } export namespace V2 { export type Id = 2 } }
function mode(): string { return "a"; }
function state() { return { count: 0 }; }
function move(x: number, label?: string) {}
type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type Action = { type: "add"; id: string } | { type: "clear"; hard: boolean };
type Deep<V> = V extends object ? { [K in keyof V]?: Deep<V[K]> } : V;
type Item<V> = V extends readonly (infer U)[] ? U : never;
type Tail<V> = V extends [unknown, ...infer R] ? R : never;
type Params<S> = S extends `${string}:${infer P}/${infer R}` ? P | Params<R>
  : S extends `${string}:${infer P}` ? P : never;
type KeysOf<V, U> = { [K in keyof V]-?: V[K] extends U ? K : never }[keyof V];
type Loosen<V, K extends keyof V> = Omit<V, K> & Partial<Pick<V, K>>;
type Choose<V, K extends keyof V> = { [P in K]: V[P] };
type Flat<V> = { [K in keyof V]: V[K] } & {};
type OneOf<V> = { [K in keyof V]: Pick<V, K> }[keyof V];
"""

USER = {"id": 1, "name": "a"}
# A type, values that it takes, and values that it does not. The compiler is asked about each too.
CASES = [
    ("boolean | undefined", [True, False], [None, "true"]),
    ("string | number | null", ["a", 1, None], [True]),
    ("'a' | 1 | true | null", ["a", 1, True, None], ["b", False, 0]),
    ("0 | false", [0, False], [1, True]),
    ("'a' | (string & {})", ["a", "z"], [1]),
    ("-1 | 0x10", [-1, 16], [1]),
    ("`${Size}`", ["s", "l"], ["Small"]),
    ("keyof typeof Size", ["Small"], ["s"]),
    ("readonly string[] | number", [["a"], 1], [[1], "a"]),
    ("Names", [["a"]], [[1], {}]),
    ("[string, number?]", [["a"], ["a", 1]], [[], ["a", "b"], ["a", 1, 2]]),
    ("[at: number, ...tags: string[]]", [[1], [1, "a", "b"]], [["a"], [1, 2]]),
    ("[...[1, 2], 3]", [[1, 2, 3]], [[1, 2], [3, 2, 1]]),
    ("[]", [[]], [[1]]),
    ("Admin", [{"id": 1, "name": "root", "rights": []}], [USER | {"rights": []}, USER]),
    ("Merged", [{"a": "", "b": 1}], [{"a": ""}, {"b": 1}]),
    ("{ a: 1 | 2 } & { a: 2 | 3; b?: 1 }", [{"a": 2}], [{"a": 1}, {"a": 3}]),
    ("Action & { at: number }", [{"type": "add", "id": "", "at": 1}], [{"type": "add", "id": ""}]),
    ("Action & { type: 'add' }", [{"type": "add", "id": ""}], [{"type": "clear", "hard": True}]),
    ("{ a: 1; b?: never } | { b: 1; a?: never }", [{"a": 1}, {"b": 1}], [{"a": 1, "b": 1}]),
    ("Record<string, number>", [{}, {"a": 1}], [{"a": "1"}]),
    ("Record<'a' | 'b', 1>", [{"a": 1, "b": 1}], [{"a": 1}]),
    ("Record<string, never>", [{}], [{"a": 1}]),
    ("Record<number, string>", [{"1": "a"}], [{"1": 1}]),
    ("Partial<Record<Size, 1>>", [{}, {"s": 1}], [{"s": 2}]),
    ("Partial<User>", [{}], [{"id": "1"}]),
    ("Required<User>", [USER | {"email": ""}], [USER]),
    ("Pick<User, 'id' | 'email'>", [{"id": 1}], [{}]),
    ("Omit<User, 'id'>", [{"name": ""}], [{}]),
    ("Omit<Action, 'id'>", [{"type": "add"}, {"type": "clear"}], [{}]),
    ("Omit<{ a: 1; b: 1; [key: string]: number }, 'b'>", [{}, {"a": 2}], [{"a": ""}]),
    ("Loosen<User, 'id'>", [{"name": ""}], [{"id": 1}]),
    ("Choose<User, 'email' | 'id'>", [{"id": 1}], [{}]),
    ("Flat<User & { x: 1 }>", [USER | {"x": 1}], [USER]),
    ("OneOf<{ a: 1; b: 2 }>", [{"a": 1}, {"b": 2}], [{}]),
    ("keyof User", ["id", "email"], ["x"]),
    ("keyof Action", ["type"], ["id"]),
    ("keyof { 1: 1; a: 1 }", [1, "a"], ["1"]),
    ("KeysOf<User, string>", ["name"], ["id", "email"]),
    ("Action['type']", ["add", "clear"], ["x"]),
    ("Extract<Action, { type: 'add' }>", [{"type": "add", "id": ""}], [{"type": "clear"}]),
    ("Exclude<boolean | 'a', true>", [False, "a"], [True]),
    ("NonNullable<string | null>", ["a"], [None]),
    ("(typeof MORE)[number]", ["s", "l"], ["x"]),
    ("(typeof LOOSE)[number]", ["s", "x"], [1]),
    ("(typeof ROLES)[keyof typeof ROLES]", ["a", "g"], ["admin"]),
    ("(typeof PLANS)[number]['id']", ["pro"], ["x"]),
    ("typeof FROZEN.a", ["x"], ["y"]),
    ("typeof MODE", ["a"], ["c"]),
    ("keyof typeof TYPED", ["a", "z"], [True]),
    (
        "Partial<typeof DEFAULTS>",
        [{"retries": 9, "tags": ["z", "y"], "deep": {"on": False}}],
        [{"retries": "3"}, {"mode": "c"}],
    ),
    ("ReturnType<typeof mode>", ["z"], [1]),
    ("ReturnType<typeof state>", [{"count": 5}], [{}]),
    ("Parameters<typeof move>", [[1], [1, "a"]], [[], ["a"]]),
    (
        "Point",
        [{"value": "", "x": 7, "kind": "point", "label": "z"}],
        [{"value": 1, "x": 7, "kind": "point", "label": ""}],
    ),
    ("Api.Page<Api.V2.Id>", [{"items": [2]}], [{"items": [1]}]),
    ("import('./other').Other", [{"o": 1}], [{}]),
    ("Item<typeof SIZES>", ["m"], ["l"]),
    ("typeof SIZES extends string[] ? 1 : 2", [2], [1]),
    ("Tail<[1, 2, 3]>", [[2, 3]], [[1, 2, 3]]),
    ("Params<'/a/:x/b/:y'>", ["x", "y"], ["a"]),
    ("`${'a' | 'b'}-${1 | 2}`", ["a-2"], ["a-3"]),
    ("`id.${number}`", ["id.12"], ["id.x", "idx1"]),
    ("{ [K in keyof User as `get${Capitalize<K>}`]?: 1 }", [{"getId": 1}], [{"getId": 2}]),
    ("Json", [{"a": [1, {"b": None}]}], []),
    ("Tree<1>", [{"value": 1, "kids": [{"value": 1}]}], [{"value": 1, "kids": [{"value": 2}]}]),
    ("{ a: Tree<1>; b: Tree<2> }", [{"a": {"value": 1}, "b": {"value": 2}}], [{"a": {"value": 2}}]),
    ("Lazy<1>", [{"v": 1, "more": {"more": {"v": 1}}}], [{"v": 1, "more": {"more": {"v": 2}}}]),
    ("Deep<Link>", [{"next": {"next": {}}}], [{"next": {"next": {"n": "1"}}}]),
]


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "other.ts").write_text("export interface Other { o: 1 }")
        (tmp_path / "api.ts").write_text(text)
        return tmp_path / "api.ts"

    return write


@pytest.fixture
def schema(write):
    return lambda text: type_schema(write(text), "T")


@pytest.mark.parametrize(("written", "taken", "refused"), CASES, ids=[case[0] for case in CASES])
def test_a_schema_takes_what_its_type_does(write, written, taken, refused):
    file = write(f"{DECLARATIONS}\ntype T = {written};")
    exact = jsonschema_rs.Draft202012Validator(type_schema(file, "T"))
    lenient = jsonschema_rs.Draft202012Validator(outline(ApiFile(file).type_named("T")))
    assert [value for value in taken if not exact.is_valid(value)] == []
    assert [value for value in refused if exact.is_valid(value)] == []
    assert [value for value in taken if not lenient.is_valid(value)] == []


def test_the_compiler_agrees_with_those_cases(write):
    lines = [
        f"{mark}{{ const value: {written} = {json.dumps(value)}; }}"
        for written, taken, refused in CASES
        for mark, values in (("", taken), ("// @ts-expect-error\n", refused))
        for value in values
    ]
    file = write("\n".join([DECLARATIONS, *lines, "export {};"]))
    command = [PROJECT / "node_modules/.bin/tsc", "--strict", "--noEmit", file.name]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("", 0)


def test_an_enum_gives_its_values(schema):
    assert schema("enum T { A, B = 5, C }") == {"type": "number", "enum": [0, 5, 6]}


def test_a_brand_is_its_primitive(schema):
    assert schema("type T = string & { readonly brand: unique symbol }") == STRING


def test_dates_and_sets_are_written_as_json_carries_them(schema):
    assert schema("type T = Set<Date>") == {
        "type": "array",
        "items": {"type": "string", "format": "date-time"},
        "uniqueItems": True,
    }


def test_a_type_that_holds_itself_is_written_once(schema):
    assert schema("interface T { next?: T }")["properties"]["next"] == {"$ref": "#"}
    inner = schema("interface Node { next?: Node }; interface T { a: Node; b: Node }")
    assert inner["properties"] == {"a": {"$ref": "#/$defs/Node"}, "b": {"$ref": "#/$defs/Node"}}


def test_a_class_gives_its_public_fields_alone(schema):
    text = "class T { a = ''; private b = 1; #c = 1; static d = 1; e() {} f = () => 1 }"
    assert schema(text) == {"type": "object", "properties": {"a": STRING}, "required": ["a"]}


def test_types_come_through_barrels_aliases_and_workspace_packages(repo, monkeypatch):
    repo.write(
        {
            "package.json": '{"workspaces": ["lib", "web"]}',
            "lib/package.json": '{"name": "@shop/lib", "main": "src/index.ts"}',
            "lib/src/index.ts": "export type Id = number",
            "web/tsconfig.json": '{ // ours\n"compilerOptions": {"paths": {"~x/*": ["./x/*"]}}}',
            "web/x/index.ts": "export type * from './name'",
            "web/x/name.ts": "export type Name = string",
            "web/api.ts": """
                import type { Id } from '@shop/lib';
                import type * as X from '~x/index';
                interface T { id?: Id; name?: X.Name }
            """,
        }
    )
    monkeypatch.chdir(repo.root / "web")
    assert type_schema("api.ts", "T")["properties"] == {"id": NUMBER, "name": STRING}


@pytest.mark.parametrize(
    ("comment", "written", "expected"),
    [
        ("How many.\n * @minimum 1 or so", "number", {"description": "How many.", "minimum": 1}),
        ("@integer @maximum 1e3", "number", {"type": "integer", "maximum": 1000}),
        ("One\n * line, me@example.com", "string", {"description": "One line, me@example.com"}),
        ("See {@link X} and `@a`", "string", {"description": "See X and `@a`"}),
        ("@format email", "string[]", {"items": STRING | {"format": "email"}}),
        ("@pattern /^a+$/", "string", {"pattern": "^a+$"}),
        ("@default 'a b'", "string", {"default": "a b"}),
        ("@default asc", "'asc' | 'desc'", {"default": "asc"}),
        ("@defaultValue `[1]`", "number[]", {"default": [1]}),
        ("@default Date.now()", "number", {}),
        ("@deprecated Use b.\n * @example 5", "number", {"deprecated": True, "examples": [5]}),
        ("@nullable", "number", {"type": ["number", "null"]}),
    ],
)
def test_jsdoc_becomes_keywords(schema, comment, written, expected):
    found = schema(f"interface T {{\n/** {comment} */\n// eslint-disable-line\na: {written} }}")
    assert found["properties"]["a"] == schema(f"type T = {written}") | expected


def test_an_aliases_constraints_follow_it_and_a_members_own_win(schema):
    found = schema("""
        /** An age. @minimum 0 @maximum 150 */ type Age = number;
        /** @maximum 17 */ type Minor = Age;
        interface T { /** Hers. */ a?: Minor | null }
    """)
    limits = {"minimum": 0, "maximum": 17, "description": "Hers."}
    assert found["properties"]["a"] == {"type": ["number", "null"], **limits}


def test_a_member_that_is_looked_up_brings_its_jsdoc(schema):
    text = "interface L { /** @minimum 1 @default 2 */ n: number }\n"
    text += "type T = { [K in keyof L]: L[K][] }"
    items = NUMBER | {"minimum": 1, "default": 2}
    assert schema(text)["properties"]["n"] == {"type": "array", "items": items}


def test_a_files_header_and_a_trailing_comment_describe_nothing(schema):
    text = "/** Licence. */\n\ninterface T {\n  a?: 1; /** Of a. */\n  b?: string\n}"
    assert "description" not in json.dumps(schema(text))


def test_an_optional_member_can_be_left_out_by_a_tag(schema):
    assert schema("interface T { /** @ignore */ done?: () => void }")["properties"] == {}


@pytest.mark.parametrize(
    ("written", "named", "reason"),
    [
        ("() => void", "() => void", "cannot carry a function"),
        ("Map<string, 1>[]", "Map<string, 1>", "JSON cannot carry it"),
        ("symbol", "symbol", "JSON cannot carry it"),
        ("Promise<1>", "Promise<1>", "JSON cannot carry it"),
        ("never", "never", "no value"),
        ("Nowhere", "Nowhere", "global or undeclared"),
        ("Omit<Props, 'a'>", "Props", "package react"),
        ("Props & { b: 1 }", "Props", "package react"),
        ("[...string[], number]", "[...string[], number]", "cannot be worked out"),
        ("Uppercase<string>", "Uppercase<string>", "cannot be worked out"),
        ("Props extends string ? 1 : 2", "Props extends string ? 1 : 2", "cannot be worked out"),
    ],
)
def test_a_type_with_no_schema_is_refused_by_name_and_place(write, written, named, reason):
    file = write(f"import type {{ Props }} from 'react';\ninterface T {{\n  a: {written};\n}}")
    with pytest.raises(EdgeError, match=f"^api.ts:3: .*`{re.escape(named)}` at T.a.*{reason}"):
        type_schema(file, "T")
    anything = jsonschema_rs.Draft202012Validator(outline(ApiFile(file).type_named("T")))
    assert anything.is_valid({"a": ["x"]}) or anything.is_valid({"a": "x"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import type { A } from './gone'; type T = A", "module is not found"),
        ("import type { A } from './other'; type T = A[]", "other.ts has no such export"),
        ("enum T { A = 1 << 1 }", "`1 << 1`"),
        ("interface T { a: string; b: ) }", "does not parse"),
        (
            "interface T { /** @minimum few */ a: number }",
            "api.ts:1: `@minimum few` needs a number",
        ),
        ("type T = T | 1", "cannot be worked out"),
        ("interface G<V> { a?: G<V[]> } type T = G<1>", "nests more than"),
        ("type F<V> = V extends 0 ? 0 : F<[V]> | F<[V, V]>; type T = F<1>", "cannot be worked out"),
        ("type P<V> = { a: V; b: V; c: V }; type T = " + "P<" * 12 + "1" + ">" * 12, "too large"),
        ("type D = 0|1|2|3|4|5|6|7|8|9; type T = `${D}${D}${D}${D}${D}${D}`", "cannot be worked"),
    ],
)
def test_a_broken_or_endless_type_is_refused_and_outlined(write, text, message):
    file = write(text)
    with pytest.raises(EdgeError, match=re.escape(message)):
        type_schema(file, "T")
    assert isinstance(outline(ApiFile(file).type_named("T"), depth=50), dict)


def test_an_outline_keeps_literals_in_one_enum_and_leaves_jsdoc_out(write):
    file = write("interface T { /** @minLength 9 */ a: string; b?: 'x' | 'y'; c: { d: { e: 1 } } }")
    assert outline(ApiFile(file).type_named("T"), depth=1) == {
        "type": "object",
        "properties": {
            "a": STRING,
            "b": {"enum": ["x", "y"]},
            "c": {"type": "object", "properties": {"d": {}}, "required": ["d"]},
        },
        "required": ["a", "c"],
    }


@pytest.mark.parametrize("seed", range(2))
def test_damaged_code_gives_a_valid_schema_or_a_refusal(write, seed):
    chance = random.Random(seed)
    for written, _, _ in CASES:
        tokens = re.findall(r"\w+|\s+|.", f"{DECLARATIONS}\ntype T = {written};")
        for _ in range(12):
            # Towards the end, where the type under test is.
            tokens[-1 - int(chance.random() ** 3 * len(tokens))] = chance.choice(tokens)
        api = ApiFile(write("".join(tokens)))
        with contextlib.suppress(EdgeError):
            value = api.type_named("T")
            jsonschema_rs.meta.validate(outline(value))
            jsonschema_rs.meta.validate(convert(value, "T"))
