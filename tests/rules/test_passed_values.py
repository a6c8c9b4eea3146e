"""Values that a tool works out or passes along, and its calls of helpers in other files."""

from tests.apps import findings, rules
from tests.rules.histories import CART, NEXT, ROUTE, TOOL, app, each, importing, play, register

SHOP = """
export interface Line { sku: string; price: number; code: string | string[] }
export function first(): Line { return JSON.parse(localStorage.a); }
export function all(): Line[] { return JSON.parse(localStorage.b); }
export function text(value: unknown): string { if (!value) throw new Error(); return value as string; }
export function label(text: string) { say(text); }
export function charge(amount: number) { say(amount); }
export function rate(stars: 1 | 2 | 3) { say(stars); }
export function tag(names: string[]) { say(names); }
"""
NAMES = "first, all, text, label, charge, rate, tag"
WRONG = {
    "a typed member": "tag(first().sku);",
    "arithmetic": "label(first().price * n);",
    "an input that a typed function gives back": "tag(text(id));",
    "a list": "label(all().map((line) => line.sku));",
    "an input that was checked": "if (typeof id !== 'string' || id === 'x') return; tag(id);",
}
RIGHT = {
    "a number that may be whole": "rate(first().price); charge(first().price * n);",
    "one of a union": "const { code } = first(); if (Array.isArray(code)) tag(code);",
    "a string made into a list": "tag(Array.from(first().sku));",
    "code for another type": "if (typeof id === 'string') return label(id); tag(id);",
    "a list or else one item": "tag(Array.isArray(id) ? id : [id]);",
    "an input that may be a list": "if (Array.isArray(id)) tag(id);",
}


@each(WRONG)
def test_a_value_of_another_type_is_an_error(repo, case):
    repo.commit(app(case, NAMES, SHOP))
    [found] = findings(repo, "error")
    assert [one.keyword for one in found.differences] == ["type"]


@each(RIGHT)
def test_a_value_that_may_fit_is_no_error(repo, case):
    assert not rules(repo.commit(app(case, NAMES, SHOP)), "error")


def test_the_items_that_map_makes_are_compared(repo):
    handler = """import { z } from 'zod';
    const Order = z.object({ lines: z.array(z.object({ sku: z.string() })) });
    export async function POST(req) { return Response.json(save(Order.parse(await req.json()))); }"""
    body = "JSON.stringify({ lines: all().map((line) => ({ sku: line.sku })) })"
    tool = importing("all") + register(f"fetch('/api/cart', {{ method: 'POST', body: {body} }});")
    play(repo, NEXT | {CART: SHOP, ROUTE: handler, TOOL: tool}, {ROUTE: ("sku:", "item:")})
    [found] = findings(repo, "error")
    assert "does not send lines[].item" in found.message


HELPER = "src/webmcp/codes.ts"
ENCODE = "export function encode(text: string, options: { pad?: boolean }) { return text + options.pad; }"
HELPER_CHANGES = {
    "a new parameter": ("text: string,", "text: string, radix: number,"),
    "another type": ("text: string", "text: string[]"),
    "a promise": ("export function", "export async function"),
}


def with_helper():
    body = "return `${encode(id, { pad: true })}`;"
    return {HELPER: ENCODE, TOOL: importing("encode", "./webmcp/codes") + register(body)}


@each(HELPER_CHANGES)
def test_a_call_must_fit_a_helper_in_another_file(repo, case):
    assert len(findings(play(repo, with_helper(), {HELPER: case}), "error")) == 1


def test_a_helper_may_ignore_what_it_is_given(repo):
    assert not rules(play(repo, with_helper(), {HELPER: ("text + ", "")}), "error")


def replying(members, read):
    handler = f"export function GET() {{ return Response.json({{ {members} }}); }}"
    tool = register(f"const data = await (await fetch('/api/cart')).json(); {read}")
    return NEXT | {ROUTE: handler, TOOL: tool}


def test_a_tested_member_that_was_replaced_is_an_error(repo):
    start = replying("ref: 1, size: 2", "if (!data.ref) return 'failed'; return data.ref;")
    assert rules(play(repo, start, {ROUTE: ("ref", "orderRef")}), "error") == ["result-mismatch"]


@each({"dropped": ("ref: 1, ", ""), "renamed as the tool expects": ("ref", "orderRef")})
def test_a_member_with_a_fallback_may_go(repo, case):
    start = replying("ref: 1, size: 2", "return data.ref ?? data.orderRef ?? 'none';")
    assert not rules(play(repo, start, {ROUTE: case}), "error")


def test_a_value_in_an_object_that_became_a_promise_is_an_error(repo):
    start = app("worker.postMessage({ line: first() });", NAMES, SHOP)
    change = ("function first(): Line", "async function first(): Promise<Line>")
    assert rules(play(repo, start, {CART: change}), "error") == ["result-mismatch"]


def test_a_text_in_the_tools_content_that_became_a_promise_is_an_error(repo):
    start = app(
        "return { content: [{ text: title() }] };",
        "title",
        "export function title() { return 'a'; }",
    )
    assert rules(play(repo, start, {CART: ("function", "async function")}), "error") == [
        "result-mismatch"
    ]


def test_a_list_that_is_filtered_in_place_keeps_its_items(repo):
    body = (
        "let rows = (await load()) as Line[]; if (n) rows = rows.filter((row) => row.sku === id);"
    )
    start = app(body, "type Line", "export interface Line { sku: string }")
    assert rules(play(repo, start, {CART: ("sku", "code")}), "error") == ["missing-symbol"]


def test_a_promise_may_be_put_in_an_object_on_purpose(repo):
    shop = SHOP.replace("function first(): Line", "async function first(): Promise<Line>")
    start = app("defer({ line: first() });", NAMES, shop)
    assert not rules(play(repo, start, {CART: ("localStorage.a", "localStorage.c")}), "error")


def test_a_lost_field_called_name_is_an_error(repo):
    shop = SHOP.replace("sku", "name")
    start = app("return (n ? all() : [first()]).map((line) => line.name);", NAMES, shop)
    assert rules(play(repo, start, {CART: ("name:", "title:")}), "error") == ["missing-symbol"]
