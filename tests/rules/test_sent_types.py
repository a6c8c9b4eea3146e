"""The type of a value that a tool works out, and calls of helpers in other files."""

from tests.apps import findings, rules
from tests.rules.histories import CART, NEXT, ROUTE, TOOL, app, each, importing, play, register

SHOP = """
export interface Line { sku: string; price: number; code: string | string[] }
export function first(): Line { return JSON.parse(localStorage.a); }
export function all(): Line[] { return JSON.parse(localStorage.b); }
export function label(text: string) { say(text); }
export function charge(amount: number) { say(amount); }
export function rate(stars: 1 | 2 | 3) { say(stars); }
export function tag(names: string[]) { say(names); }
"""
NAMES = "first, all, label, charge, rate, tag"
WRONG = {
    "a typed member": "tag(first().sku);",
    "arithmetic": "label(first().price * n);",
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
