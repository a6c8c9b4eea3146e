from tests.apps import TOOLS, descriptor, generate, tools
from tests.rules.histories import (
    ADD,
    BARREL,
    BUY,
    CALL,
    CART,
    CASE,
    CLEAR,
    DROP,
    EXPRESS,
    FOLDER,
    HANDLER,
    METHOD,
    NEXT,
    PARAMS,
    REDUCER,
    RENAME,
    ROUTE,
    SERVER,
    TOOL,
    UI,
    app,
    clearing,
    each,
    importing,
    pair,
    play,
    register,
)

GONE = {CART: DROP}
THEME = {
    "src/theme.ts": "export function toggleTheme() { document.body.classList.toggle('dark'); }"
}
BUTTONS = "export function buy(id) { const onclick = () => addLine(id, 1); return button(onclick); }\nexport function empty() { const onclick = () => clearCart(); return button(onclick); }\n"
WITH_UI = pair() | {UI: importing("addLine, clearCart") + BUTTONS}
UNCALLED = ("addLine, ", "", "addLine(id, 1)", "undefined")
IN_A_REF = {
    CART: "export interface Actions {\n  getPage: () => object;\n  getTab: () => object;\n}",
    UI: "import type { Actions } from './cart';\nimport { useTools } from './tools';\nexport function Page() {\n  const ref = useRef<Actions>(null);\n  ref.current = {\n    getPage: () => ({ first: location.hash }),\n    getTab: () => ({ page: location.search }),\n  };\n  useTools(ref);\n}",
    TOOL: f"import type {{ RefObject }} from 'react';\nimport type {{ Actions }} from './cart';\nexport function useTools(ref: RefObject<Actions>) {{\n{register('ref.current.getPage();')}{clearing('ref.current.getTab();')}}}",
}
IN_A_HOOK = {
    CART: f"export function useCart() {{ function {METHOD} function clearCart() {{}} return {{ addLine, clearCart }}; }}",
    TOOL: importing("useCart")
    + f"export function useTools() {{\nconst {{ addLine, clearCart }} = useCart();\nuseEffect(() => {{\n{register(CALL)}{clearing()}}}, [addLine, clearCart]);\n}}",
}

PROVABLY_GONE = {
    "with its call in one of two like closures": (WITH_UI, GONE | {UI: UNCALLED}),
    "as another file gains a function": (pair(), GONE | THEME),
    "as its file gains an unlike function": (
        pair(),
        {CART: (ADD, "export function countLines() { return lines.length; }\n")},
    ),
    "as its file moves": (pair(), {CART: None, "src/store/cart.ts": CLEAR}),
    "as a sibling gains a call": (
        pair() | THEME,
        {CART: (ADD, importing("toggleTheme", "./theme"), "= 0;", "= 0; toggleTheme();")},
    ),
    "as a sibling is renamed": (
        pair()
        | {
            UI: importing("addLine, clearCart")
            + "export function run(id) { addLine(id, 1); clearCart(); }"
        },
        {CART: (*DROP, "clearCart", "emptyCart"), UI: (*UNCALLED, "clearCart", "emptyCart")},
    ),
    "some commits ago": (pair(), GONE, {TOOL: ("a thing", "a thing, really")}, THEME),
    "from under a helper that shapes the reply": (
        pair(
            "return reply(await addLine(id, n));",
            "const reply = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });\n",
        ),
        GONE,
    ),
    "from an object whose other members hold like keys": (
        IN_A_REF,
        {
            CART: ("  getPage: () => object;\n", ""),
            UI: ("getPage: () => ({ first: location.hash }),", ""),
        },
    ),
    "from a hook": (IN_A_HOOK, {CART: (f"function {METHOD}", "", "addLine, ", "")}),
    "a server's route": (EXPRESS, {SERVER: (HANDLER, "")}),
    "a route's file": (NEXT, {ROUTE: None}),
    "a reducer's case": (REDUCER, {CART: (CASE, "")}),
}


@each(PROVABLY_GONE)
def test_a_tool_may_go_when_its_operation_is_provably_gone(repo, case):
    careful = generate(play(repo, *case))
    assert (careful.exit_code, list(tools(repo))) == (1, ["cart.add", "cart.clear"])
    assert "suggested" in [finding.repair for finding in careful.findings]
    assert generate(repo, unsafe=True).exit_code == 0
    assert list(tools(repo)) == ["cart.clear"]


REWRITE = f"export const purchase = ({PARAMS}) => fetch('/lines', {{ body: JSON.stringify([id, qty]) }});\n"
SUCCESSOR = ADD.replace(*RENAME)
OTHER = {"src/shop.ts": "export function order(line) { send(line); }"}
TO_OTHER = ("addLine", "order", "./cart", "./shop")
BOTH = (
    importing("addLine, clearCart")
    + f"const [a, b] = [{descriptor(CALL)}, {descriptor('clearCart();', name='cart.clear')}];\n"
)

IN_DOUBT = {
    "it is only unexported": (app(), {CART: ("export function add", "function add")}),
    "it became a global": (app(), {CART: (ADD, f"function {METHOD}\nwindow.addLine = addLine;\n")}),
    "the UI takes it from a package": (app() | {UI: BUY}, GONE | {UI: ("./cart", "@acme/cart")}),
    "it may be in a file that does not parse": (
        app(),
        GONE | {"src/add.ts": "export function addLine(id: string, {{{"},
    ),
    "it was rewritten under another name": (app(), {CART: (ADD, REWRITE)}),
    "it was rewritten in another file": (app(), GONE | {"src/api.ts": REWRITE}),
    "the UI left it a commit earlier": (
        app() | {UI: BUY},
        {CART: (CLEAR, CLEAR + REWRITE)},
        {UI: ("addLine", "purchase")},
        GONE,
    ),
    "it only wrapped its successor": (
        app(cart=SUCCESSOR + f"export const addLine = ({PARAMS}) => addItem(id, qty);"),
        {CART: SUCCESSOR},
    ),
    "it was an alias of its successor": (
        app(cart=SUCCESSOR + "export const addLine = addItem;"),
        {CART: SUCCESSOR},
    ),
    "its barrel renamed it": (BARREL, {"src/lib.ts": ("addLine", "addLine as addItem")}),
    "a Vue template calls something else": (
        app()
        | OTHER
        | {
            "src/Buy.vue": f"<script setup>\n{importing('addLine')}</script>\n<template><a @click=\"addLine('a', 1)\" /></template>"
        },
        GONE | {"src/Buy.vue": TO_OTHER},
    ),
    "a Svelte template calls something else": (
        app()
        | OTHER
        | {
            "src/Buy.svelte": f"<script>\n{importing('addLine')}</script>\n<a on:click={{() => addLine('a', 1)}}>Buy</a>"
        },
        GONE | {"src/Buy.svelte": TO_OTHER},
    ),
    "the tool also works on the page": (app("localStorage.setItem(id, n); " + CALL), GONE),
    "the tool also calls an injected callback": (
        {
            CART: ADD + CLEAR,
            TOOL: importing("addLine")
            + f"export function useTools({{ empty }}: {{ empty: () => void }}) {{\n{register(CALL + ' empty();')}}}",
        },
        GONE,
    ),
    "the tool also sets a variable": (
        {
            CART: ADD + CLEAR,
            TOOL: importing("addLine") + "export let last = 0;\n" + register(CALL + " last = n;"),
        },
        GONE,
    ),
    "the tool computes its own answer": (
        app("addLine('seen', 1); return [1, 2].map((x) => x * n);"),
        GONE,
    ),
    "its place in a list matters": (
        {
            CART: ADD + CLEAR,
            TOOL: BOTH
            + "document.modelContext.registerTool(a);\ndocument.modelContext.registerTool(b);",
        },
        GONE,
    ),
    "its list is indexed": (
        {
            CART: ADD + CLEAR,
            TOOL: BOTH.replace("[a, b]", "all")
            + "document.modelContext.registerTool(all[0]);\ndocument.modelContext.registerTool(all[1]);",
        },
        GONE,
    ),
}


@each(IN_DOUBT)
def test_a_tool_stays_while_there_is_doubt(repo, case):
    result = generate(play(repo, *case), unsafe=True)
    assert "removed" not in [change.action for change in result.changes]
    assert "cart.add" in tools(repo)


def test_a_tool_stays_when_its_operation_went_to_another_package(repo):
    start = {f"web/{path}": text for path, text in app().items()} | {
        "package.json": '{"workspaces": ["*"]}',
        "web/package.json": "{}",
    }
    repo.commit(start).commit(
        {
            f"web/{CART}": None,
            "core/cart.ts": ADD,
            "core/package.json": '{"name": "core", "main": "cart.ts"}',
        }
    )
    repo.root /= "web"
    generate(repo, unsafe=True)
    assert "cart.add" in tools(repo)


def test_a_tool_with_uncommitted_work_is_not_removed(repo):
    play(repo, FOLDER, GONE).replace(f"{TOOLS}/add.ts", CALL, f"// Half ported.\n{CALL}")
    assert not generate(repo, unsafe=True).edits


ADDER = descriptor(CALL)
REGISTERED = f"document.modelContext.registerTool({ADDER})"
# Each case: what must be left, the code around the tool, and other files.
NEIGHBOURS = {
    "a step after registering": ("startApp()", f"{REGISTERED}.then(() => startApp());", {}),
    "a chain that starts the app": (
        ".mount('#app')",
        f"createApp(App).use(mcp({ADDER})).mount('#app');",
        {},
    ),
    "a call with other arguments": ("boot(document.body", f"boot(document.body, {ADDER});", {}),
    "a hook's result": (
        "const { state } =",
        f"const {{ state }} = useWebMCP({ADDER});\nshow(state);",
        {},
    ),
    "a key that is read": (
        "add:",
        f"const all = {{ add: {ADDER} }};\ndocument.modelContext.registerTool(all.add);\nshow(all.add.name);",
        {},
    ),
    "an export read through a namespace": (
        "const start",
        f"export const start = () => {REGISTERED};",
        {UI: "import * as tools from './tools';\ntools.start();"},
    ),
    "an export read through a dynamic import": (
        "const start",
        f"export const start = () => {REGISTERED};",
        {UI: "import('./tools').then((tools) => tools.start());"},
    ),
    "the semicolon that guards the next line": (
        ";[1, 2]",
        f"boot()\n{REGISTERED}\n;[1, 2].forEach(draw)",
        {},
    ),
}


@each(NEIGHBOURS)
def test_a_removal_takes_no_app_code_with_it(repo, case):
    kept, code, others = case
    text = f"{importing('addLine, clearCart')}{code}\n{clearing()}"
    generate(play(repo, {CART: ADD + CLEAR, TOOL: text} | others, GONE), unsafe=True)
    assert kept in repo.read(TOOL)


def test_a_removal_keeps_what_else_the_file_does(repo):
    listener = "window.addEventListener('load', greet);\n"
    path = f"{TOOLS}/add.ts"
    generate(play(repo, FOLDER | {path: FOLDER[path] + listener}, GONE), unsafe=True)
    assert listener in repo.read(path)


def test_a_removal_keeps_an_import_that_svelte_reads_as_a_store(repo):
    store = importing("label", "labels")
    script = pair("addLine(id, label);", store)[TOOL]
    generate(
        play(
            repo,
            {
                CART: ADD + CLEAR,
                "src/Tools.svelte": f"<script>\n{script}$: text = $label;\n</script>",
            },
            GONE,
        ),
        unsafe=True,
    )
    assert store in repo.read("src/Tools.svelte")
