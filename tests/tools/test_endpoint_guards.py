import pytest

from tests.tools.endpoints import contract, members, shown

TOP = """import { z } from "zod"; import { save, guard } from "db";
import invariant from "tiny-invariant";
const KINDS = ["a", "b"], MOST = 5, SIZES = { small: 1, large: 2 };
const bad = (error, status = 400) => Response.json({ error }, { status });
const Named = z.object({ a: z.string() });
function problem(b) { if (!b.a) return "no a"; if (b.n > MOST) return "large"; return null; }
function verdict(b) { return b.a ? { ok: true } : { ok: false, reply: bad("no a") }; }
function need(value) { if (!value) throw new Error("missing"); }
const isText = (v) => typeof v === "string" && v.trim() !== "";
const clamp = (v) => { if (v > 5) return 5; return v; };
async function denied(r): Promise<Response | null> { return r.headers.get("k") ? null : bad("", 401); }
"""


def handled(folder, code, end="return Response.json({ ok: true });"):
    source = (
        f"{TOP}export async function POST(req) {{ const b = await req.json();\n{code}\n{end} }}"
    )
    return contract(folder, "next zod", {"app/api/x/route.ts": source})


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("if (!b.a || !b.c) return bad('');", "a! c!"),
        ("if (b.a == null) throw new Error();", "a!"),
        ("if (typeof b.a !== 'string' || b.a.length > 80) return bad('');", "a!=maxLength,type"),
        ("if (b.n !== undefined && b.n > MOST) return bad('');", "n=maximum"),
        ("if (1 > Number(b.n)) return bad('', 422);", "n=minimum"),
        ("if (!KINDS.includes(b.k)) return bad('');", "k!=enum"),
        ("const { k = 'a' } = b; if (!KINDS.includes(k)) return bad('');", "k=enum,type"),
        ("if (b.k !== 'a' && b.k !== 'b') return bad('');", "k!=enum,type"),
        ("switch (b.k) { case 'a': case 'b': break; default: return bad(''); }", "k!=enum,type"),
        ("const a = String(b.a ?? '').trim(); if (!a) return bad('');", "a!"),
        ("const a = typeof b.a === 'string' ? b.a : ''; if (!a) return bad('');", "a!=type"),
        ("const why = problem(b); if (why) return bad(why);", "a! n=maximum"),
        ("const v = verdict(b); if (!v.ok) return v.reply;", "a!"),
        ("need(b.a);", "a!"),
        ("if ((b.a?.length ?? 0) > 9) return bad('');", "a=maxItems,maxLength"),
        ("if (!b.a) return { statusCode: 400, body: '' };", "a!"),
        ("invariant(b.a && +b.n < 9);", "a! n=exclusiveMaximum"),
        ("if (KINDS.indexOf(b.k) === -1) return bad('');", "k!=enum"),
        ("if (!KINDS.some((one) => one === b.k)) return bad('');", "k!=enum"),
        ("if (!(b.k in SIZES)) return bad('');", "k!=enum"),
        ("const size = SIZES[b.k]; if (!size) return bad('');", "k!=enum"),
        ("if (typeof b.n === 'number' && b.n > MOST) return bad('');", "n=maximum"),
        ("let { n } = b; n = parseInt(n) || 1; if (n > MOST) return bad('');", "n=maximum"),
        ("for (const key of KINDS) if (!b[key]) return bad('');", "a! b!"),
        ("const e = []; if (!b.a) e.push('a'); if (e.length) return bad(e);", "a!"),
        ("const e = {}; if (!b.a) e.a = 1; if (Object.keys(e).length > 0) return bad(e);", "a!"),
        ("if (!isText(b.a)) return bad('');", "a!=type"),
        ("const no = await denied(req); if (no) return no; if (!b.a) return bad('');", "a!"),
        ("if (b.a) { save(1); } else { return bad(''); }", "a!"),
        ("try { Named.parse(b); } catch (e) { return bad('', e.status); }", "a!=type"),
        ("const p = Named.safeParse(b); if (p.success === false) return bad('');", "a!=type"),
        ("const { error } = Named.safeParse({ a: b.c }); if (error) return bad('');", "c!=type"),
    ],
)
def test_a_check_that_refuses_is_a_demand(tmp_path, code, body):
    assert shown(handled(tmp_path, code).inputs, "body") == body


@pytest.mark.parametrize(
    "code",
    [
        "if (!b.a && !b.c) return bad('');",
        "const ok = ['a']; if (guard) ok.push('b'); if (!ok.includes(b.a)) return bad('');",
        "const most = { n: 1 }; if (guard) most.n = 9; if (b.a > most.n) return bad('');",
        "const e = []; if (!b.a) e.push('a'); if (e.length > 1) return bad(e);",
        "const e = []; if (!b.a) e.push('a'); if (e.length) save(e);",
        "const e = []; if (!b.a) e.push('a'); if (guard) e.pop(); if (e.length) return bad(e);",
        "Object.assign(b, { a: 'x' }); if (!b.a) return bad('');",
        "if (!(b.a || b.c)) return bad('');",
        "const a = b.a ?? b.c; if (!a) return bad('');",
        "const a = b.a || 'x'; if (!a) return bad('');",
        "let a = b.a; if (!a) a = 'x'; if (!a) return bad('');",
        "b.a ??= 'x'; if (!b.a) return bad('');",
        "if (!String(b.a)) return bad('');",
        "if (b.k === 'new' && !b.a) return bad('');",
        "if (b.k) { if (!b.a) return bad(''); }",
        "if (b.ping) return Response.json({}); if (!b.a) return bad('');",
        "if (!b.a) return bad('', 200);",
        "if (!b.a) return guard();",
        "if (!b.a) console.log('none');",
        "if (Math.min(b.n, 5) > 5 || clamp(b.n) > 5) return bad('');",
        "if (!KINDS.includes(b.k.toLowerCase())) return bad('');",
        "try { need(b.a); } catch { save(1); }",
        "try { Named.parse(b); } catch { return Response.json({}); }",
        "const p = Named.safeParse(b); save(p.success ? p.data.a : 'x');",
        "Named.parse({ a: 'x', ...b });",
        "for (const k of save()) { if (!b.a) return bad(''); }",
        "save(() => { if (!b.a) throw new Error(); });",
        "const c = b as { a: string }; save(c.a);",
        "const seen = { ok: false }; seen.ok = true; if (!seen.ok && !b.a) return bad('');",
    ],
)
def test_what_may_let_a_request_through_demands_nothing(tmp_path, code):
    fields = handled(tmp_path, code).inputs.known
    assert fields
    stated = {path: one.schema.keys() - {"contentMediaType"} for path, one in fields.items()}
    assert [path for path, one in fields.items() if one.required or stated[path]] == []


def test_a_check_of_a_truthy_value_lets_the_falsy_ones_pass(tmp_path):
    code = "if (b.n && b.n < 1) return bad(''); if (b.k && !KINDS.includes(b.k)) return bad('');"
    known = handled(tmp_path, code).inputs.known
    assert "minimum" not in known["body", "n"].schema
    assert "" in known["body", "k"].schema["enum"]


def test_each_demand_names_its_own_line(tmp_path):
    code = (
        "const { n } = b;\nif (!n) return bad('');\nif (n > 9) return bad('');\nif (n > 7) throw 1;"
    )
    field = handled(tmp_path, code).inputs.known["body", "n"]
    assert field.schema["maximum"] == 7
    assert field.place_of("maximum").line - field.place_of("required").line == 2


@pytest.mark.parametrize(
    ("code", "body", "query"),
    [
        ("save(b.a); console.log(b, req.url); req.headers.get('k');", "a", ""),
        ("save(b);", "…", ""),
        ("const { a, ...rest } = b; save({ ...rest });", "a …", ""),
        ("save(Named.parse(b));", "a", ""),
        ("save(Named.passthrough().parse(b));", "a …", ""),
        ("guard(req);", "…", "…"),
        ("b.hasOwnProperty('a');", "…", ""),
        ("req.nextUrl.searchParams.get('q'); new URL('/in', req.url);", "", "q"),
        ("for (const [k] of new URL(req.url).searchParams) save(k);", "", "…"),
        ("save(`${req.nextUrl.search}`);", "", "…"),
        ("req.url.split('?');", "", "…"),
        ("req.nextUrl.searchParams.get(save());", "", "…"),
    ],
)
def test_a_channel_is_complete_only_if_nothing_of_it_escapes(tmp_path, code, body, query):
    inputs = handled(tmp_path, code).inputs
    assert (members(inputs, "body"), members(inputs, "query")) == (body, query)


def test_a_query_states_no_type_and_takes_each_value_in_both_spellings(tmp_path):
    code = "z.object({ n: z.enum(['1', 'true']) }).parse(Object.fromEntries(req.nextUrl.searchParams));"
    schema = handled(tmp_path, code).inputs.known["query", "n"].schema
    assert repr(schema) == repr({"enum": ["1", 1, "true", True]})


@pytest.mark.parametrize(
    ("end", "reply"),
    [
        ("const out = { a: 1 }; return b.x ? Response.json(out) : Response.json({ c: 2 });", "a c"),
        ("if (!b.x) return bad(''); return Response.json({ a: 1 }, { status: 201 });", "a error"),
        ("return new Response(JSON.stringify({ a: 1 }));", "a"),
        ("const ok = (d: unknown) => Response.json(d); const r = ok({ a: 1 }); return r;", "a"),
        ("const row: { id: string } = await save(); return Response.json(row);", "id"),
        ("if (b.x) return guard(); return Response.json({ a: 1 });", "a …"),
        ("return Response.json({ a: 1, ...save() });", "a …"),
        ("const out = { a: 1 }; if (b.x) out.c = 2; return Response.json(out);", "a …"),
        (
            "const f = () => ({ a: 1 }), o = f(); Object.assign(o, b); return Response.json(o);",
            "a …",
        ),
        ("return new Response('{}');", "…"),
    ],
)
def test_the_reply_is_the_union_of_the_good_ones(tmp_path, end, reply):
    assert members(handled(tmp_path, "", end).result) == reply


@pytest.mark.parametrize(
    ("code", "item"),
    [
        ("if (!i || typeof i.n !== 'number') return bad('');", "n!=type"),
        ("const { id } = i; need(id);", "id!"),
        ("if (i.free) continue; need(i.id);", "free id"),
        ("need(i.id); if (found()) break;", "id"),
        ("for (const other of b.more) need(i.id);", "id"),
    ],
)
def test_a_guard_in_a_loop_holds_for_each_item(tmp_path, code, item):
    found = handled(tmp_path, f"for (const i of b.list) {{ {code} }}")
    assert shown(found.inputs, "body", "list", "*") == item


def node_handler(folder, code, method="post"):
    source = f"export default function run(req, res) {{ {code} res.json({{}}); }}"
    return contract(folder, "", {"api/x.js": source}, method)


def test_a_body_that_may_need_parsing_is_the_same_body(tmp_path):
    code = """let b; b = typeof req.body === "string" ? JSON.parse(req.body) : req.body;
        if (!b.a) return res.status(400).end();"""
    assert shown(node_handler(tmp_path, code).inputs, "body") == "a!"


def test_a_handler_that_tests_the_method_serves_only_those_that_pass(tmp_path):
    code = """if (req.method === "GET") return res.json([]);
        if (req.method !== "PUT") return res.status(405).end();"""
    assert node_handler(tmp_path, code).address.method == "GET, PUT"
    assert node_handler(tmp_path, code, "put").address.method == "PUT"
    assert node_handler(tmp_path, "throw new Error();").address.method == "POST"


def test_a_catch_all_that_refuses_says_nothing_of_methods(tmp_path):
    source = """export default (req) => {
        if (req.method === "GET") return new Response("help");
        return new Response("", { status: 404 }); };"""
    assert contract(tmp_path, "", {"api/[...rest].js": source}).address.method == "POST"
