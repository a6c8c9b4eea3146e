import pytest

import edge_sync
from tests.apps import CART, descriptor, links, tool_file

CLASS = "export class Cart { addLine(id: string, n: number) { return save(id, n); } }"
SPECIFIERS = {
    "an ending of .js for .ts": ("./lib/cart.js", {}),
    "tsconfig paths, with comments": (
        "#app/cart",
        {
            "tsconfig.json": '{ // aliases\n"compilerOptions": {"paths": {"#app/*": ["./src/lib/*"],}}}'
        },
    ),
    "extends": (
        "@lib/cart",
        {
            "tsconfig.json": '{"extends": "./config/base"}',
            "config/base.json": '{"compilerOptions": {"baseUrl": "..", "paths": {"@lib/*": ["src/lib/*"]}}}',
        },
    ),
    "references": (
        "@lib/cart",
        {
            "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": '{"compilerOptions": {"paths": {"@lib/*": ["./src/lib/*"]}}}',
        },
    ),
    "jsconfig's baseUrl": (
        "lib/cart",
        {"jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'},
    ),
    "SvelteKit": ("$lib/cart", {"package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}'}),
    "Nuxt": ("~/lib/cart", {}),
    "Vite": (
        "@stores/cart",
        {
            "vite.config.ts": "export default { resolve: { alias: { '@stores': resolve(__dirname, './src/lib') } } }"
        },
    ),
    "package imports": ("#lib/cart", {"package.json": '{"imports": {"#lib/*": "./src/lib/*.ts"}}'}),
    "barrels in a cycle": (
        "./lib",
        {
            "src/lib/index.ts": "export * from './more';\nexport type * from './types';",
            "src/lib/more.ts": "export * from '.';\nexport { addLine } from './cart';",
            "src/lib/types.ts": "export type A = 1;",
        },
    ),
}


@pytest.mark.parametrize(("specifier", "files"), SPECIFIERS.values(), ids=SPECIFIERS)
def test_an_import_is_followed(repo, specifier, files):
    tools = tool_file(f"import {{ addLine }} from '{specifier}';", "addLine(id, n);")
    repo.write({"src/lib/cart.ts": CART, "src/tools.ts": tools, **files})
    assert links(repo) == {("resolved", "src/lib/cart.ts", "addLine")}


def test_a_workspace_package_is_followed_to_its_sources(repo):
    repo.write(
        {
            "packages/core/package.json": '{"name": "@shop/core", "exports": {".": "./dist/index.js"}}',
            "packages/core/src/index.ts": CART,
            "apps/web/package.json": '{"dependencies": {"@shop/core": "workspace:*"}}',
            "apps/web/tools.ts": tool_file(
                "import { addLine } from '@shop/core';", "addLine(id, n);"
            ),
        }
    )
    (tool,) = edge_sync.list_tools(repo.root / "apps/web").tools
    assert [(link.file, link.line) for link in tool.links] == [
        ("../../packages/core/src/index.ts", 3)
    ]


def inside(head, before, body, after=""):
    return f"{head}\n{before} document.modelContext.registerTool({descriptor(body)}); {after}"


ROUTES = {
    "a namespace": (CART, inside("import * as cart from './cart';", "", "cart.addLine(id, n);")),
    "a dynamic import": (
        CART,
        inside("", "", "const { addLine } = await import('./cart'); addLine(id, n);"),
    ),
    "require": (
        "function addLine(id, n) {}\nmodule.exports = { addLine };",
        inside("const { addLine } = require('./cart');", "", "addLine(id, n);"),
    ),
    "a local helper": (
        CART,
        inside(
            "import { addLine } from './cart';", "const add = (a) => addLine(a, 1);", "add(id);"
        ),
    ),
    "an instance": (
        f"{CLASS}\nexport const cart = new Cart();",
        inside("import { cart } from './cart';", "", "cart.addLine(id, n);"),
    ),
    "a typed parameter": (
        CLASS,
        inside(
            "import type { Cart } from './cart';",
            "export function make(cart: Cart) {",
            "cart.addLine(id, n);",
            "}",
        ),
    ),
    "a class field": (
        CLASS,
        inside(
            "import { Cart } from './cart';",
            "class T { private cart = inject(Cart); go() {",
            "this.cart.addLine(id, n);",
            "} }",
        ),
    ),
    "a constructor's parameter": (
        CLASS,
        inside(
            "import { Cart } from './cart';",
            "class T { constructor(private cart: Cart) {",
            "this.cart.addLine(id, n);",
            "} }",
        ),
    ),
    "a ref": (
        CLASS,
        inside(
            "import { Cart } from './cart';",
            "export function useT(ref: React.RefObject<Cart | null>) {",
            "ref.current?.addLine(id, n);",
            "}",
        ),
    ),
    "a context": (
        "import { createContext, useContext } from 'react';\ninterface Api { addLine(id: string, n: number): void }\n"
        "const C = createContext<Api | null>(null);\nexport const useCart = () => useContext(C)!;",
        inside(
            "import { useCart } from './cart';",
            "export function T() { const { addLine } = useCart();",
            "addLine(id, n);",
            "}",
        ),
    ),
    "Zustand": (
        "import { create } from 'zustand';\nimport { persist } from 'zustand/middleware';\nexport const useCart = create()(persist((set) => ({ addLine: (id, n) => set({}) })));",
        inside("import { useCart } from './cart';", "", "useCart.getState().addLine(id, n);"),
    ),
    "Pinia": (
        "import { defineStore } from 'pinia';\nexport const useCart = defineStore('cart', { actions: { addLine(id, n) {} } });",
        inside("import { useCart } from './cart';", "", "useCart().addLine(id, n);"),
    ),
    "a Redux slice": (
        "import { createSlice } from '@reduxjs/toolkit';\nconst slice = createSlice({ reducers: { addLine(state, action) {} } });\n"
        "export const { addLine } = slice.actions;",
        inside("import { addLine } from './cart';", "", "store.dispatch(addLine({ id, n }));"),
    ),
}


@pytest.mark.parametrize(("app", "tools"), ROUTES.values(), ids=ROUTES)
def test_a_call_is_resolved_and_raises_no_alarm(repo, app, tools):
    repo.commit({"src/cart.ts": app.encode(), "src/tools.ts": tools.encode()})
    assert ("resolved", "src/cart.ts", "addLine") in links(repo)
    assert edge_sync.check(repo.root).findings == ()


def test_an_untyped_dependency_is_followed_through_its_one_caller(repo):
    repo.write(
        {
            "cart.js": "export const cart = { add(id) {} };",
            "main.js": "import { cart } from './cart.js';\nimport { make } from './tools.js';\nmake(cart);",
            "tools.js": inside("", "export function make(store) {", "store.add(id);", "}").encode(),
        }
    )
    assert ("resolved", "cart.js", "add") in links(repo)


def test_a_distinctive_name_links_where_types_give_out(repo):
    tools = inside(
        "", "export function make(app) {", "app.addLine(id, n); app.items.push(id);", "}"
    )
    repo.write(
        {"src/cart.ts": f"{CLASS}\nconst o = {{ push() {{}} }};", "src/tools.ts": tools.encode()}
    )
    assert links(repo) == {("named", "src/cart.ts", "addLine")}


STRINGS = {
    "a Next.js page": (
        "router.push(`/orders/${id}?tab=1`);",
        "app/(shop)/orders/[id]/page.tsx",
        "",
    ),
    "a SvelteKit page": ("goto('/orders');", "src/routes/orders/+page.svelte", "<p/>"),
    "a route table": ("navigate('/orders');", "src/App.tsx", 'const a = <Route path="/orders" />;'),
    "an endpoint": (
        "fetch(`${base()}/api/orders`);",
        "app/api/orders/route.ts",
        "export function GET() {}",
    ),
    "an Express route": ("api.post('/orders');", "server.js", "router.post('/api/orders', go);"),
    "an action": (
        "dispatch({ type: 'ADD' });",
        "src/r.ts",
        "switch (a.type) { case 'ADD': go(); }",
    ),
    "an event": (
        "dispatchEvent(new CustomEvent('cart:add'));",
        "src/r.ts",
        "addEventListener('cart:add', go);",
    ),
    "a selector": ("document.querySelector('#buy-now').click();", "index.html", '<a id="buy-now">'),
}


@pytest.mark.parametrize(("body", "path", "content"), STRINGS.values(), ids=STRINGS)
def test_a_string_links_to_its_other_end(repo, body, path, content):
    repo.write({path: content or "export default 1;", "src/tools.ts": tool_file("", body)})
    assert [(kind, file) for kind, file, _ in links(repo)] == [("string", path)]


@pytest.mark.parametrize(
    ("path", "content", "is_linked"),
    [
        ("src/r.ts", "switch (a.type) {\n/*\ncase 'ADD': go();\n*/\n}", False),
        ("index.html", "<!--\n<a data-action='ADD'>\n-->", False),
        ("src/r.ts", "const all = 'src/*';\nswitch (a.type) { case 'ADD': go(); }", True),
    ],
)
def test_a_string_in_a_comment_is_no_other_end(repo, path, content, is_linked):
    repo.write({path: content, "src/tools.ts": tool_file("", "dispatch({ type: 'ADD' });")})
    assert bool(links(repo)) == is_linked


def test_an_unlinked_tool_is_marked_and_counted(repo):
    repo.commit({"src/tools.ts": tool_file("", "return document.title;")})
    assert "(not linked)" in repo.cli("list").stdout
    assert "1 not linked" in repo.cli("check").stdout


def test_a_request_that_no_file_serves_is_named_before_its_client(repo):
    client = "export const get = (path) => fetch(path);"
    tool = tool_file("import { get } from './http';", "return get('/api/matches');")
    repo.commit({"src/http.ts": client, "src/tools.ts": tool})
    assert "GET /api/matches, src/http.ts:get" in repo.cli("list").stdout
