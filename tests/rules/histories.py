"""Parts for tables of small histories: an app's files, then one dict of changes a commit."""

import pytest

from tests.apps import TOOLS, descriptor, rules

CART, UI, TOOL, SERVER = "src/cart.ts", "src/ui.ts", "src/tools.ts", "server/app.js"
INDEX, ROUTE = f"{TOOLS}/index.ts", "app/api/cart/route.ts"


def each(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def swapped(text, pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, f"{old!r} is not in {text}"
        text = text.replace(old, new)
    return text


def play(repo, start, *changes):
    """Commit a sound app, then each change. A tuple in a change holds old and new text in turn."""
    repo.commit(start)
    assert not changes or not rules(repo, "error")
    for change in changes:
        edits = {p: swapped(repo.read(p), c) for p, c in change.items() if isinstance(c, tuple)}
        repo.commit(change | edits)
    return repo


def register(body, **parts):
    return f"document.modelContext.registerTool({descriptor(body, **parts)});\n"


def clearing(body="clearCart();"):
    return register(body, name="cart.clear", schema="{ type: 'object' }", params="")


def importing(names, source="./cart"):
    return f"import {{ {names} }} from '{source}';\n"


def exporting(name, function, label, source="../../cart"):
    tool = descriptor(f"{function}(id, n);", name=label)
    return f"{importing(function, source)}export const {name} = {tool};\n"


CALL = "addLine(id, n);"
PARAMS = "id: string, qty: number"
METHOD = f"addLine({PARAMS}) {{ const line = {{ id, qty }}; lines.push(line); return line; }}"
ADD = f"export function {METHOD}\n"
CLEAR = "export function clearCart() { lines.length = 0; }\n"
RENAME, SWAP, DROP = ("addLine", "addItem"), (PARAMS, "qty: number, id: string"), (ADD, "")
BUY = importing("addLine") + "export function onBuy(id: string) { addLine(id, 1); }\n"


def app(body=CALL, names="addLine", cart=ADD + CLEAR, **parts):
    return {CART: cart, TOOL: importing(names) + register(body, **parts)}


def pair(body=CALL, head=""):
    """Two tools in a file, so that one is left when the other goes."""
    tools = importing("addLine, clearCart") + head + register(body) + clearing()
    return {CART: ADD + CLEAR, TOOL: tools}


def sized(declaration, values="['s', 'm', 'l']", body=CALL):
    schema = f"{{ type: 'object', properties: {{ id: {{ type: 'string' }}, n: {{ enum: {values} }} }}, required: ['id', 'n'] }}"
    cart = f"{declaration}\nexport function addLine(id: string, size: Size) {{ keep(id, size); }}\n"
    return app(body, cart=cart, schema=schema)


SIZE = "export type Size = 's' | 'm' | 'l';"
OBJECT = app("cart.addLine(id, n);", "cart", f"export const cart = {{ {METHOD} }};\n")
BARREL = {
    CART: ADD + CLEAR,
    "src/lib.ts": "export { addLine, clearCart } from './cart';\n",
    TOOL: importing("addLine", "./lib") + register(CALL),
}
SCRIPTS = {
    "cart.js": "function addLine(id, qty) { lines.push([id, qty]); }\n",
    "index.html": '<script src="cart.js"></script><script src="src/tools.js"></script>',
    "src/tools.js": register(CALL),
}
FOLDER = {
    CART: ADD + CLEAR.replace("()", f"({PARAMS})"),
    f"{TOOLS}/add.ts": exporting("add", "addLine", "cart.add"),
    f"{TOOLS}/clear.ts": exporting("clear", "clearCart", "cart.clear"),
    INDEX: importing("add", "./add")
    + importing("clear", "./clear")
    + "for (const tool of [add, clear]) document.modelContext.registerTool(tool);\n",
}

POST = "fetch('/api/cart', { method: 'POST', body: JSON.stringify({ id, n }) });"
REQUESTS = register(POST) + clearing("fetch('/api/health');")
HANDLER = "app.post('/api/cart', (req, res) => res.json(db.insert(req.body.id, req.body.n)));\n"
EXPRESS = {
    SERVER: "import express from 'express';\nconst app = express();\napp.get('/api/health', (req, res) => res.send('ok'));\n"
    + HANDLER,
    TOOL: REQUESTS,
}
NEXT = {
    "package.json": '{"dependencies": {"next": "15"}}',
    ROUTE: "export async function POST(req) { return Response.json(db.insert(await req.json())); }\n",
    "app/api/health/route.ts": "export function GET() { return new Response('ok'); }\n",
    TOOL: REQUESTS,
}
CASE = "case 'cart/add': return [...state, action.line];"
REDUCER = {
    CART: f"export function reducer(state, action) {{ switch (action.type) {{ {CASE} case 'cart/clear': return []; }} }}\n",
    TOOL: register("store.dispatch({ type: 'cart/add', line: { id, n } });")
    + clearing("store.dispatch({ type: 'cart/clear' });"),
}
SLICE = (
    importing("createSlice", "@reduxjs/toolkit")
    + "export const slice = createSlice({ name: 'cart', reducers: {\n  put(state, action) { state.push(action.payload); },\n  clear() { return []; },\n} });\n"
)
