"""Each app takes `q` in the query, needs `a` in the body, and replies with `id`."""

import pytest

from tests.tools.endpoints import contract, members, shown

ZOD = 'import { z } from "zod"; const Body = z.object({ a: z.string() });\n'
WEB = """new URL(request.url).searchParams.get("q");
  const { a } = await request.json();
  if (!a) return new Response("no", { status: 400 });
  return Response.json({ id: 1 });"""
NODE = """req.query.q; if (!req.body?.a) return res.status(400).end(); res.status(201).json({ id: 1 });"""
EXPRESS = 'import express from "express"; const app = express(); app.use(express.json());\n'
HONO = 'import { Hono } from "hono"; const app = new Hono();\n'
FASTIFY = 'import Fastify from "fastify"; const app = Fastify();\n'
KIT = 'import { json, error, fail } from "@sveltejs/kit";\n'

APPS = {
    "next app router": ("next", {"app/api/x/route.ts": f"export async function POST(request) {{ {WEB} }}"}),
    "next wrapper": ("next zod", {"app/api/x/route.ts": ZOD + """import { NextResponse } from "next/server";
        const checked = (schema, run) => async (req) => run(schema.parse(await req.json()), req.nextUrl);
        export const POST = checked(Body, (body, url) => NextResponse.json({ id: url.searchParams.get("q") }));"""}),
    "next pages router": ("next", {"pages/api/x.ts": f"""export default function run(req, res) {{
        if (req.method === "GET") return res.json({{ list: [] }});
        switch (req.method) {{ case "POST": {NODE} break; default: res.json({{ other: 1 }}); }} }}"""}),
    "nuxt": ("nuxt", {"server/api/x.post.ts": """export default defineEventHandler(async (event) => {
        const { q } = getQuery(event), body = await readBody<{ a: string }>(event); getCookie(event, "s");
        if (!body.a) throw createError({ statusCode: 400 });
        return { id: 1 }; });"""}),
    "nuxt validators": ("nuxt zod", {"shared/utils/s.ts": ZOD + "export { Body };", "server/api/x.ts": """
        import { z } from "zod";
        export default eventHandler(async (event) => {
        await getValidatedQuery(event, z.object({ q: z.string().optional() }).parse);
        const { success } = await readValidatedBody(event, (body) => Body.safeParse(body));
        if (!success) { setResponseStatus(event, 400); return { why: 1 }; }
        return { id: 1 }; });"""}),
    "sveltekit": ("@sveltejs/kit valibot", {
        "src/hooks.server.ts": "export const handle = ({ event, resolve }) => resolve(event);",
        "src/routes/api/x/+server.ts": KIT + """import * as v from "valibot";
        export const POST = async ({ request, url, locals }) => {
        const read = v.safeParse(v.object({ a: v.string() }), await request.json());
        if (!read.success) error(400);
        return json({ id: locals.save(url.searchParams.get("q")) }); };"""}),
    "netlify": ("@netlify/functions", {"netlify/functions/a.mts": f"""export const config = {{ path: "/api/x" }};
        export default async (request) => {{ {WEB} }};"""}),
    "astro": ("astro", {"src/pages/api/x.ts": f"export const POST = async ({{ request }}) => {{ {WEB} }};"}),
    "remix": ("@remix-run/react", {"app/routes/api.x.ts": """import { json } from "@remix-run/node";
        export async function action({ request }) { new URL(request.url).searchParams.has("q");
        const form = await request.formData();
        if (form.get("a") === null) throw json({}, 400);
        return json({ id: 1 }); }"""}),
    "express": ("express", {"s.js": EXPRESS + f"app.post('/api/x', (req, res) => {{ {NODE} }});"}),
    "express middleware": ("express zod", {"s.ts": EXPRESS + ZOD + """
        const valid = (schema) => (req, res, next) => { const r = schema.safeParse(req.body);
          if (!r.success) return next(r.error); req.body = r.data; next(); };
        const caught = (run) => (req, res, next) => Promise.resolve(run(req, res)).catch(next);
        app.post("/api/x", valid(Body), caught(async (req, res) => { res.json({ id: req.query.q }); }));"""}),
    "hono": ("hono", {"s.ts": HONO + """app.post("/api/x", async (c) => { const { a } = await c.req.json();
        if (!a) return c.text("no", 400); return c.json({ id: c.req.query("q") }, 201); });"""}),
    "hono validator": ("hono zod", {"s.ts": HONO + ZOD + """import { cors } from "hono/cors";
        import { zValidator } from "@hono/zod-validator"; app.use(cors());
        app.post("/api/x", zValidator("json", Body), (c) => c.json({ id: [c.req.valid("json"), c.req.query().q] }));"""}),
    "fastify": ("fastify", {"s.ts": FASTIFY + """app.post("/api/x", { schema: {
        body: { type: "object", properties: { a: { type: "string" } }, required: ["a"] } } },
        async (request) => ({ id: request.query.q }));"""}),
    "vercel": ("", {"api/x.js": f"export default function (req, res) {{ {NODE} }}"}),
    "cloudflare": ("", {"functions/api/x.js": f"export async function onRequestPost({{ request }}) {{ {WEB} }}"}),
}  # fmt: skip


@pytest.mark.parametrize("name", APPS)
def test_the_query_the_body_and_the_reply_are_read(tmp_path, name):
    found = contract(tmp_path, *APPS[name])
    assert members(found.inputs, "query") == "q"
    assert shown(found.inputs, "body") in ("a!", "a!=type")
    assert members(found.result) == "id"


def test_middleware_that_we_cannot_read_leaves_nothing_complete(tmp_path):
    source = f"import guard from 'guard';\n{EXPRESS}app.post('/api/x', guard(), (req, res) => {{ {NODE} }});"
    found = contract(tmp_path, "express", {"s.js": source})
    assert (shown(found.inputs, "body"), members(found.inputs, "query")) == ("a! …", "q …")
    assert members(found.result) == "id …"


def test_a_field_that_middleware_fills_in_is_not_required(tmp_path):
    source = f"""{EXPRESS}app.use((req, res, next) => {{ req.body.a = req.user.id; next(); }});
        app.post('/api/x', (req, res) => {{ {NODE} }});"""
    assert shown(contract(tmp_path, "express", {"s.js": source}).inputs, "body") == "a"


@pytest.mark.parametrize(
    ("middleware", "query"),
    [
        ("export function middleware(r) { r.nextUrl.searchParams.get('lang'); }", "lang q"),
        ("import make from 'intl'; export default make();", "q …"),
    ],
)
def test_middleware_for_every_route_may_read_the_query(tmp_path, middleware, query):
    packages, files = APPS["next app router"]
    inputs = contract(tmp_path, packages, files | {"middleware.ts": middleware}).inputs
    assert (members(inputs, "query"), members(inputs, "body")) == (query, "a")


def test_a_parameter_of_the_path_is_not_asked_of_the_query(tmp_path):
    source = "export default (req, res) => { if (!req.query.id) return res.status(400).end(); };"
    known = contract(tmp_path, "next", {"pages/api/[id].ts": source}).inputs.known
    assert (known["query", "id"].required, known["path", "id"].required) == (None, True)


def test_form_actions_demand_only_what_all_of_them_do(tmp_path):
    action = (
        "async ({ request }) => { const f = await request.formData(); if (%s) return fail(400); }"
    )
    actions = action % "!f.get('a') || !f.get('b')", action % "!f.get('a')"
    source = KIT + f"export const actions = {{ add: {actions[0]}, drop: {actions[1]} }};"
    found = contract(tmp_path, "@sveltejs/kit", {"src/routes/x/+page.server.ts": source}, path="/x")
    assert (shown(found.inputs, "body"), members(found.inputs, "query")) == ("a! b", "…")


def test_a_file_with_a_mark_and_other_line_ends_reads_the_same(tmp_path):
    packages, files = APPS["nuxt"]
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    assert contract(tmp_path / "a", packages, saved) == contract(tmp_path / "b", packages, files)
