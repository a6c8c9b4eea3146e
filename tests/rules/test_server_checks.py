"""Checks on a server that hold for some requests only, or stand behind a library."""

import json

import pytest

from tests.apps import findings, tool_file
from tests.routing.tables import manifest
from tests.rules.histories import each

SCHEMA = """{ type: 'object', required: ['id', 'n'],
  properties: { id: { type: 'string' }, n: { type: 'integer', maximum: 9 } } }"""
POST = "return fetch('/api/cart', { method: 'POST', body: JSON.stringify(BODY) });"
PLAIN = POST.replace("BODY", "{ id, n }")
ZOD = "import { z } from 'zod';\n"


def errors(repo, package, files, body=PLAIN, head=""):
    repo.commit(manifest(package) | files | {"src/tools.ts": tool_file(head, body, schema=SCHEMA)})
    return [one.message for one in findings(repo, "error")]


@pytest.mark.parametrize(
    ("reply", "count"),
    [("c.json({ lines: 0 })", 0), ("c.json({ lines: 0 }, 400)", 1), ("refuse(c)", 1)],
)
def test_a_validator_refuses_nothing_if_its_hook_answers_well(repo, reply, count):
    server = f"""import {{ Hono }} from 'hono'; import {{ zValidator }} from '@hono/zod-validator';
    const Line = z.object({{ id: z.string(), n: z.number().max(5) }});
    const check = zValidator('json', Line, (seen, c) => {{ if (!seen.success) return {reply}; }});
    new Hono().post('/api/cart', check, (c) => c.json(db.add(c.req.valid('json'))));"""
    assert len(errors(repo, "hono", {"server/app.ts": ZOD + server})) == count


@each(
    {
        "a bound": ("", "input.n > 5", "at most 5"),
        "a wider bound": ("", "input.n > 9", None),
        "a converted member": (".transform((n) => n / 2)", "input.n > 5", None),
        "an optional member": ("", "!input.gift", "does not send gift"),
        "a member with a default": ("", "!input.size", None),
    }
)
def test_a_guard_in_a_resolver_counts_for_what_the_validator_hands_on(repo, case):
    step, test, said = case
    server = f"""import {{ initTRPC }} from '@trpc/server'; const t = initTRPC.create();
    const Line = z.object({{ id: z.string(), n: z.number(){step},
      gift: z.string().optional(), size: z.string().default('m') }});
    export const router = t.router({{ add: t.procedure.input(Line).mutation(({{ input }}) => {{
      if ({test}) throw new Error('refused');
      return db.add(input);
    }}) }});"""
    head = """import { createTRPCClient } from '@trpc/client'; import { router } from './router';
    const api = createTRPCClient<typeof router>({});"""
    files = {"src/router.ts": ZOD + server}
    found = errors(repo, "@trpc/server", files, "return api.add.mutate({ id, n });", head)
    assert [said in one for one in found] == ([True] if said else [])


def variant(kind, limit):
    members = {"kind": {"const": kind}, "id": {}, "n": {"type": "integer", "maximum": limit}}
    return {"type": "object", "properties": members}


BODY = {"content": {"application/json": {"schema": {"oneOf": [variant("a", 5), variant("b", 9)]}}}}
SPEC = {"openapi": "3.1.0", "paths": {"/api/cart": {"post": {"requestBody": BODY}}}}
UNION = """const of = (kind, limit) => z.object({ kind: z.literal(kind), id: z.string(), n: z.number().max(limit) });
const Line = z.discriminatedUnion('kind', [of('a', 5), of('b', 9)]);
export async function POST(req) { return Response.json(db.add(Line.parse(await req.json()))); }"""


@each({"Zod": {"app/api/cart/route.ts": ZOD + UNION}, "OpenAPI": {"api.json": json.dumps(SPEC)}})
@pytest.mark.parametrize(("kind", "count"), [("'a'", 1), ("'b'", 0), ("pick()", 0)])
def test_a_constant_picks_the_variant_of_a_union(repo, case, kind, count):
    body = POST.replace("BODY", f"{{ kind: {kind}, id, n }}")
    assert len(errors(repo, "next", case, body)) == count


def test_fastify_serves_routes_behind_a_type_provider(repo):
    server = """import fastify from 'fastify';
    const schema = { body: z.object({ id: z.string(), n: z.number().max(5) }) };
    fastify().withTypeProvider().post('/api/cart', { schema }, (req) => db.add(req.body));"""
    assert len(errors(repo, "fastify", {"server/app.ts": ZOD + server})) == 1


WRAP = """const logged = <A extends unknown[]>(run: (...all: A) => unknown) =>
  async (...all: A) => { console.log('called'); return run(FIRST...all); };
"""


@each(
    {
        "the same arguments": ("", "logged((id: string, n: number) => 1)", 0),
        "another order": ("", "logged((n: number, id: string) => 1)", 2),
        "a user first": ("user(), ", "logged((me: User, id: string, n: number) => 1)", 0),
        "one more": ("user(), ", "logged((me: User, id: string, n: number, to: string) => 1)", 1),
        "a cache": ("", "unstable_cache((id: string, n: string) => 1)", 1),
    }
)
def test_a_function_is_read_behind_a_wrapper_that_hands_on_its_arguments(repo, case):
    first, made, count = case
    head = "import { unstable_cache } from 'next/cache';\n" + WRAP.replace("FIRST", first)
    files = {"src/cart.ts": f"{head}export const add = {made};"}
    assert len(errors(repo, "next", files, "add(id, n);", "import { add } from './cart';")) == count


@each(
    {
        "a pipe": ("z.string().pipe(z.coerce.number().max(5))", 1),
        "a conversion": ("z.string().transform((s) => parseInt(s, 10)).pipe(z.number().max(5))", 1),
        "a preprocess": ("z.preprocess(Number, z.number().max(5))", 1),
        "valibot": ("v.pipe(v.string(), v.transform(Number), v.number(), v.maxValue(5))", 1),
        "another unit": ("z.string().transform((s) => Number(s) / 2).pipe(z.number().max(5))", 0),
        "a clamp": ("z.preprocess((s) => (Number(s) > 5 ? 5 : Number(s)), z.number().max(5))", 0),
        "a clamp in valibot": ("v.pipe(v.string(), v.transform(least), v.maxValue(5))", 0),
    }
)
def test_a_bound_holds_after_a_conversion_that_keeps_the_number(repo, case):
    validator, count = case
    parse = "v.parse(v.object({ n: N }), " if "v." in validator else "z.object({ n: N }).parse("
    route = f"""import * as v from 'valibot'; const N = {validator};
    const least = (text) => Math.min(Number(text), 5);
    export const GET = (req) =>
      Response.json(find({parse}Object.fromEntries(new URL(req.url).searchParams))));"""
    body = "return fetch(`/api/cart?n=${n}`);"
    assert len(errors(repo, "next", {"app/api/cart/route.ts": ZOD + route}, body)) == count


@each(
    {
        "a fetcher": ("useFetcher().submit({ id, n }, { method: 'post', action: '/cart' });", 1),
        "a submit": ("useSubmit()({ id, n }, { method: 'POST', action: '/cart' });", 1),
        "a load": ("useFetcher().load(`/cart?id=${id}`);", 1),
        "the route that is shown": ("useFetcher().submit({ id, n }, { method: 'post' });", 0),
    }
)
def test_what_a_tool_submits_to_a_remix_route_is_compared(repo, case):
    route = """export const loader = ({ request }) => find(new URL(request.url).searchParams.get('sku'));
    export async function action({ request }) {
      const form = await request.formData(); return add(form.get('sku'), form.get('n')); }"""
    head = "import { useFetcher, useSubmit } from '@remix-run/react';"
    found = errors(repo, "@remix-run/react", {"app/routes/cart.ts": route}, case[0], head)
    assert ["sends id" in one for one in found] == [True] * case[1]
