"""Operations that a tool reaches through a library, a context or a global."""

import json

from tests.apps import findings, tool_file
from tests.rules.histories import each, play

APP, TOOL = "src/app.tsx", "src/tools.tsx"
SCHEMA = "{ type: 'object', required: ['n'], properties: { n: { type: 'integer', maximum: 9 } } }"
GUARD = "if (n > 9) throw new Error('Too many');"
LOWER = ("9", "5")
AT_MOST_5 = "accepts at most 5"


def app(packages, code, head, body, path=APP, params="{ n }"):
    package = json.dumps({"dependencies": dict.fromkeys(packages.split(), "*")})
    tool = tool_file(head, body, schema=SCHEMA, params=params)
    return path, {"package.json": package, path: code, TOOL: tool}


def context(made):
    code = f"""import {{ createContext, useContext }} from 'react';
        const Cart = {made};
        export function Shop({{ children }}) {{
          function put(n) {{ {GUARD} keep(n); }}
          return <Cart.Provider value={{{{ put }}}}>{{children}}</Cart.Provider>;
        }}
        export const useCart = () => useContext(Cart);"""
    return app("react", code, "import { useCart } from './app';", "useCart().put(n);")


SETTER = app(
    "react",
    """import { useState } from 'react';
    export function useView() {
      const [view, setView] = useState<{ rows: number }>({ rows: 1 });
      return { view, setView };
    }""",
    "import { useView } from './app';",
    "useView().setView({ rows: n });",
)
HONO = app(
    "hono",
    f"""import {{ Hono }} from 'hono';
    export default new Hono().post('/api/carts/:id', async (c) => {{
      const {{ n }} = await c.req.json(); {GUARD}
      return c.json({{ total: n }});
    }});""",
    "import { hc } from 'hono/client';",
    """const reply = await hc('/').api.carts[':id'].$post({ param: { id: 'a' }, json: { n } });
    return (await reply.json()).total;""",
)
NUXT = app(
    "nuxt",
    """export default defineEventHandler(async (event) => {
      assertMethod(event, ['POST']);
      return keep((await readBody(event)).n);
    });""",
    "",
    "await useRequestFetch()('/api/cart', { method: 'POST', body: { n } });",
    "server/api/cart.ts",
)
RTK = app(
    "next @reduxjs/toolkit",
    "export const GET = (r) => Response.json({ total: r.nextUrl.searchParams.get('n') });",
    """import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query';
    const api = createApi({ baseQuery: fetchBaseQuery({ baseUrl: '/api' }),
      endpoints: (b) => ({ cart: b.query({ query: (n) => `/cart?n=${n}` }) }) });""",
    "return (await store.dispatch(api.endpoints.cart.initiate(n)).unwrap()).total;",
    "app/api/cart/route.ts",
)
QUERY = app(
    "next",
    "export const GET = (r) => Response.json(find(r.nextUrl.searchParams.get('size')));",
    """function get(path, query) {
      const url = new URL(path, location.origin);
      for (const [k, v] of Object.entries(query ?? {})) url.searchParams.set(k, String(v));
      return fetch(url);
    }""",
    "await get('/api/cart', { size: n });",
    "app/api/cart/route.ts",
)
FAILURE = app(
    "",
    """export class Refusal extends Error { constructor(public status: number) { super(); } }
    export function put(n: number) { throw new Refusal(n); }""",
    "import { Refusal, put } from './app';",
    "try { put(n); } catch (e) { if (e instanceof Refusal) return e.message + e.status; }",
)
BRIDGE = app("", "window.shop = { put(n) { keep(n); } };", "", "window.shop.put(n);")
SINGLETON = app(
    "",
    f"export class Cart {{ static one?: Cart; static get() {{ return (Cart.one ??= new Cart()); }} put(n: number) {{ {GUARD} }} }}",
    "import { Cart } from './app';",
    "Cart.get().put(n);",
)
RULE, RUN = "z.object({ n: z.number().max(9) })", "async () => ({ total: 1 })"
SAFE_ACTION = app(
    "next-safe-action zod",
    f"""import {{ createSafeActionClient }} from 'next-safe-action'; import {{ z }} from 'zod';
    export const put = createSafeActionClient().inputSchema({RULE}).action({RUN});""",
    "import { useAction } from 'next-safe-action/hooks'; import { put } from './app';",
    "return (await useAction(put).executeAsync({ n })).data.total;",
)
START = app(
    "@tanstack/react-start zod",
    f"""import {{ createServerFn }} from '@tanstack/react-start'; import {{ z }} from 'zod';
    export const put = createServerFn({{ method: 'POST' }}).inputValidator({RULE}).handler({RUN});""",
    "import { put } from './app';",
    "return (await put({ data: { n } })).total;",
)
REMOTE = app(
    "@sveltejs/kit zod",
    f"""import {{ command }} from '$app/server'; import {{ z }} from 'zod';
    export const put = command({RULE}, {RUN});""",
    "import { put } from './app';",
    "return (await put({ n })).total;",
)
TRPC = app(
    "@trpc/server zod",
    """import { initTRPC } from '@trpc/server'; import { z } from 'zod';
    const t = initTRPC.create(), Out = z.object({ total: z.number() });
    export const router = t.router({ put: t.procedure.output(Out).mutation(() => load()) });""",
    "import { createTRPCClient } from '@trpc/client'; import type { router } from './app';",
    "return (await createTRPCClient<typeof router>({}).put.mutate()).total + n;",
)
UNTYPED = app("", "export function put(n, who) { keep(n, who); }", "import { put } from './app';", "put(n);", "src/app.js")  # fmt: skip

CHANGES = {
    "a typed context": (context("createContext<{ put(n: number): void }>(null)"), LOWER, AT_MOST_5),
    "an untyped context": (context("createContext(null)"), LOWER, AT_MOST_5),
    "a setter of typed state": (SETTER, ("rows", "lines"), "does not send lines"),
    "a bound behind Hono's client": (HONO, LOWER, AT_MOST_5),
    "a reply behind Hono's client": (HONO, ("total", "sum"), "reads total"),
    "a safe action": (SAFE_ACTION, LOWER, AT_MOST_5),
    "the result of a safe action": (SAFE_ACTION, ("total", "sum"), "total"),
    "a server function": (START, LOWER, AT_MOST_5),
    "a remote function": (REMOTE, LOWER, AT_MOST_5),
    "the output of a procedure": (TRPC, ("total", "sum"), "reads total"),
    "an asserted method": (NUXT, ("POST", "PUT"), "serves only PUT"),
    "a reply of RTK Query": (RTK, ("total", "sum"), "reads total"),
    "a query that may be left out": (QUERY, ("size", "count"), "sends size"),
    "a field of an error": (FAILURE, ("status", "code"), "status"),
    "an object on the window": (BRIDGE, ("shop", "store"), "shop"),
    "a singleton": (SINGLETON, LOWER, AT_MOST_5),
    "an argument that is left out": (UNTYPED, ("keep(", "if (!who) throw new Error(); keep("), "argument 2"),
}  # fmt: skip


@each(CHANGES)
def test_a_change_that_breaks_the_tool_is_an_error(repo, case):
    (path, files), change, said = case
    (found,) = findings(play(repo, files, {path: change}), "error")
    assert said in found.message


def test_a_handlers_second_parameter_has_the_type_that_its_maker_asks_for(repo):
    maker = """export interface Session { user: string }
        export const define = (tool: { execute(input: any, session: Session): string }) => tool;"""
    tool = f"""import {{ define }} from './app';
        document.modelContext.registerTool(define({{ name: 'who', description: 'Says who it is.',
          inputSchema: {SCHEMA}, execute({{ n }}, session) {{ return session.user + n; }} }}));"""
    (found,) = findings(play(repo, {APP: maker, TOOL: tool}, {APP: ("user", "login")}), "error")
    assert "user" in found.message


def test_a_request_that_overrides_its_method_is_not_held_to_it(repo):
    server = "const app = require('express')(); app.put('/api/cart', (q, r) => r.json(q.body.n));"
    body = "await fetch('/api/cart?_method=PUT', { method: 'POST', body: JSON.stringify({ n }) });"
    repo.commit(app("express", server, "", body)[1])
    assert findings(repo, "error") == []
    assert findings(repo.replace(TOOL, "?_method=PUT", ""), "error")
