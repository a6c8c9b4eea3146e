import edge_sync
from tests.apps import SCHEMA, TOOLS, descriptor, generate, rules
from tests.rules.histories import (
    ADD,
    BARREL,
    BUY,
    CALL,
    CART,
    CLEAR,
    DROP,
    EXPRESS,
    FOLDER,
    HANDLER,
    INDEX,
    METHOD,
    OBJECT,
    PARAMS,
    POST,
    RENAME,
    SERVER,
    SIZE,
    SLICE,
    SWAP,
    TOOL,
    UI,
    app,
    each,
    exporting,
    importing,
    play,
    register,
    sized,
    swapped,
)

CLASS = f"export class Cart {{ {METHOD} }}\n"
INJECTED = {
    CART: CLASS,
    TOOL: importing("inject", "@angular/core")
    + importing("Cart")
    + f"export class Tools {{\nprivate cart = inject(Cart);\nstart() {{ {register('this.cart.addLine(id, n);')} }}\n}}",
}
ROUTER = "const router = express.Router();\nrouter.post('/cart', (req, res) => res.json(db.insert(req.body)));\napp.use('/api', router);\n"
NO_QTY = {CART: (", qty: number", "", "id, qty", "id")}
NO_INPUT = (", n: { type: 'number' }", "", ", 'n'", "")
ABOUT = f"name: 'cart.add', description: 'Adds.', inputSchema: {SCHEMA}"

# Each case: the whole edit of the tool file, as old and new text in turn, then the history.
FOLLOWED = {
    "a name taken from a dynamic import": (
        RENAME,
        {CART: ADD, TOOL: register("const { addLine } = await import('./cart'); " + CALL)},
        {CART: RENAME},
    ),
    "a call in a dynamic import's callback": (
        ("(id, n)", "(n, id)"),
        {CART: ADD, TOOL: register("import('./cart').then((m) => m.addLine(id, n));")},
        {CART: SWAP},
    ),
    "a name in a store's selector": (
        ("s.addLine", "s.addItem"),
        {
            CART: importing("create", "zustand")
            + f"export const useCart = create(() => ({{ {METHOD} }}));",
            TOOL: importing("useCart")
            + f"export function useTools() {{\nconst addLine = useCart((s) => s.addLine);\n{register(CALL)}}}",
        },
        {CART: RENAME},
    ),
    "a call in a bound method": (
        ("{ addLine }", "{ addItem as addLine }"),
        {
            CART: ADD,
            TOOL: importing("addLine")
            + f"export class Tools {{\nstart() {{ document.modelContext.registerTool({{ {ABOUT}, execute: this.add.bind(this) }}); }}\nadd({{ id, n }}) {{ {CALL} }}\n}}",
        },
        {CART: RENAME},
    ),
    "a call in a table of commands": (
        RENAME,
        {
            CART: ADD,
            TOOL: importing("addLine")
            + f"const all = [{{ {ABOUT}, run: ({{ id, n }}) => addLine(id, n) }}];\nall.forEach((c) => document.modelContext.registerTool({{ name: c.name, description: c.description, execute: (input) => c.run(input) }}));",
        },
        {CART: RENAME},
    ),
    "a call in a JSX tool": (
        RENAME,
        {
            CART: ADD,
            "src/tools.tsx": importing("addLine")
            + importing("Tool", "webmcp-react")
            + 'export const Tools = () => <Tool name="cart.add" description="Adds." inputSchema={{ type: "object" }} execute={({ id, n }) => addLine(id, n)} />;',
        },
        {CART: RENAME},
    ),
    "a rename with new parameter names": (
        RENAME,
        app() | {UI: BUY},
        {
            CART: (
                *RENAME,
                PARAMS,
                "sku: string, count: number",
                "id, qty }",
                "id: sku, qty: count }",
            ),
            UI: RENAME,
        },
    ),
    "a renamed alias of a method": (
        RENAME,
        app(
            cart="const store = { put(id: string, n: number) { keep(id, n); } };\nexport const addLine = store.put;"
        ),
        {CART: RENAME},
    ),
    "a method with a namesake in its file": (
        RENAME,
        OBJECT | {CART: OBJECT[CART] + "export const wishes = { addLine(a, b) {} };"},
        {CART: (METHOD, METHOD.replace(*RENAME))},
    ),
    "a renamed type of the descriptor": (
        ("Shape", "ToolShape"),
        {
            CART: ADD
            + "export interface Shape { name: string; description: string; inputSchema: object; execute(input: any): unknown }",
            TOOL: importing("addLine, type Shape")
            + f"const tool: Shape = {descriptor(CALL)};\ndocument.modelContext.registerTool(tool);",
        },
        {CART: ("Shape", "ToolShape")},
    ),
    "a renamed class that is injected": (
        ("{ Cart }", "{ Basket as Cart }"),
        INJECTED,
        {CART: ("Cart", "Basket")},
    ),
    "a moved class that is injected": (
        ("./cart", "./store/cart"),
        INJECTED,
        {CART: None, "src/store/cart.ts": CLASS},
    ),
    "a name that left its barrel": (("./lib", "./cart"), BARREL, {"src/lib.ts": ("addLine, ", "")}),
    "a deleted barrel": (("./lib", "./cart"), BARREL, {"src/lib.ts": None}),
    "a renamed action creator": (
        ("{ put }", "{ place }", "(put(", "(place("),
        app(
            "store.dispatch(put({ id, n }));",
            "put",
            SLICE + "export const { put, clear } = slice.actions;",
        ),
        {CART: ("put", "place")},
    ),
    "a route under a constant": (
        ("}/cart", "}/basket"),
        EXPRESS
        | {TOOL: "const API = '/api';\n" + register(POST.replace("'/api/cart'", "`${API}/cart`"))},
        {SERVER: ("/cart", "/basket")},
    ),
    "a router mounted elsewhere": (
        ("/api/cart", "/v2/cart"),
        EXPRESS | {SERVER: swapped(EXPRESS[SERVER], (HANDLER, ROUTER))},
        {SERVER: ("use('/api'", "use('/v2'")},
    ),
    "a router in its own file": (
        ("/api/cart", "/api/basket"),
        EXPRESS
        | {
            SERVER: swapped(
                EXPRESS[SERVER],
                (HANDLER, "import cart from './cart.js';\napp.use('/api/cart', cart);"),
            ),
            "server/cart.js": importing("Router", "express")
            + "const app = Router();\n"
            + HANDLER.replace("/api/cart", "/")
            + "export default app;",
        },
        {SERVER: ("/api/cart", "/api/basket")},
    ),
    "arguments with comments": (
        ("id, // what\n n, // how many", "n, // how many\n id, // what"),
        app("addLine(\n id, // what\n n, // how many\n);"),
        {CART: SWAP},
    ),
    "a removed input with an alias and a default": (
        (*NO_INPUT, ", n: count = 1", "", ", count", ""),
        app("addLine(id, count);", params="{ id, n: count = 1 }"),
        NO_QTY,
    ),
    "a removed input that was converted": (
        (*NO_INPUT, ", Number(input.n)", ""),
        app("addLine(input.id, Number(input.n));", params="input"),
        NO_QTY,
    ),
    "a Zod enum": (
        ("'l'", "'l', 'xl'"),
        sized(
            importing("z", "zod")
            + "const Sizes = z.enum(['s', 'm', 'l']);\nexport type Size = z.infer<typeof Sizes>;"
        ),
        {CART: ("'l'", "'l', 'xl'")},
    ),
    "an enum of numbers": (
        ("2, 3", "2, 3, 4"),
        sized("export type Size = 1 | 2 | 3;", "[1, 2, 3]"),
        {CART: ("| 3", "| 3 | 4")},
    ),
}


@each(FOLLOWED)
def test_a_refactor_is_followed_with_the_smallest_edit(repo, case):
    edit, start, change = case
    (path,) = [path for path in start if path.startswith("src/tools.")]
    result = generate(play(repo, start, change), unsafe=change is NO_QTY)
    assert (result.exit_code, list(result.edits)) == (0, [path])
    assert repo.read(path) == swapped(start[path], edit)


FACTORY = "const make = (name, act) => ({ name, description: 'Does.', inputSchema: { type: 'object' }, execute: ({ id, n }) => act(id, n) });\nfor (const tool of [make('a', addLine), make('b', clearCart)]) document.modelContext.registerTool(tool);"
WIPE = {f"{TOOLS}/wipe.ts": exporting("wipe", "clearCart", "cart.wipe")}
NEXT_ID = "let last = 0;\nexport function next() { last += 1; return last; }\n"

NO_ONE_ANSWER = {
    "a function that went to the server": (
        app(),
        {CART: DROP, "src/cart.server.ts": "import 'server-only';\n" + ADD},
    ),
    "a swap, then a rename": (app(), {CART: SWAP}, {CART: RENAME}),
    "a swap of arguments that act": (app("addLine(all.pop(), all.pop());"), {CART: SWAP}),
    "a swap of calls that change what the other sees": (
        app("addLine(next(), next());", "addLine, next", ADD + NEXT_ID),
        {CART: SWAP},
    ),
    "a swap for one user of a factory": (
        {CART: FOLDER[CART], TOOL: importing("addLine, clearCart") + FACTORY},
        {CART: (METHOD, METHOD.replace(*SWAP))},
    ),
    "an enum that loses its default": (
        sized(SIZE, "['s', 'm', 'l'], default: 'm'"),
        {CART: (" | 'm'", "")},
    ),
    "a new tool and two lists": (
        FOLDER
        | {
            INDEX: swapped(
                FOLDER[INDEX],
                (
                    "for (",
                    "const open = [add], admin = [clear];\nfor (",
                    "[add, clear]",
                    "[...open, ...(isAdmin ? admin : [])]",
                ),
            )
        },
        WIPE,
    ),
    "a new tool for a withheld operation": (
        FOLDER | {"edge-mcp.toml": "withhold = ['**:clearCart']"},
        WIPE,
    ),
    "a copy of a tool's file": (FOLDER, {f"{TOOLS}/add copy.ts": FOLDER[f"{TOOLS}/add.ts"]}),
    "a registrar's deleted helper": (
        FOLDER
        | {
            f"{TOOLS}/log.ts": "export const log = (tool) => tool;",
            INDEX: importing("log", "./log") + FOLDER[INDEX].replace("[add,", "[log(add),"),
        },
        {f"{TOOLS}/log.ts": None},
    ),
}


@each(NO_ONE_ANSWER)
def test_nothing_is_edited_where_the_evidence_leaves_a_choice(repo, case):
    assert not edge_sync.generate(play(repo, *case).root, engine="builtin", unsafe=True).edits


def test_a_member_renamed_to_a_reserved_word_keeps_its_local_name(repo):
    start = app("const { addLine } = cart; " + CALL, "cart", OBJECT[CART])
    generate(play(repo, start, {CART: ("addLine", "delete")}))
    assert repo.read(TOOL) == swapped(start[TOOL], ("{ addLine }", "{ delete: addLine }"))


def test_a_renamed_member_keeps_the_name_that_the_file_exports(repo):
    text = importing("cart") + "export const { addLine } = cart;\n" + register(CALL)
    generate(play(repo, OBJECT | {TOOL: text}, {CART: RENAME}))
    assert repo.read(TOOL) == swapped(text, ("{ addLine }", "{ addItem: addLine }"))


def test_a_removed_input_stays_required_of_a_tool_that_shares_the_list(repo):
    schema, shared = SCHEMA.replace("['id', 'n']", "NEEDED"), "const NEEDED = ['id', 'n'];\n"
    both = register(CALL, schema=schema) + register("send(id, n);", name="send", schema=schema)
    generate(
        play(repo, {CART: ADD, TOOL: importing("addLine") + shared + both}, NO_QTY), unsafe=True
    )
    assert shared in repo.read(TOOL)


def test_a_split_import_keeps_its_comments(repo):
    start = app(CALL + " clearCart();", "\n  addLine, // one\n  clearCart, // two\n")
    generate(play(repo, start, {CART: DROP, "src/add.ts": ADD}))
    assert [part for part in ("'./add'", "// one", "// two") if part not in repo.read(TOOL)] == []


def test_a_move_to_another_package_is_imported_by_its_name(repo):
    start = {
        "package.json": '{"workspaces": ["*"]}',
        "web/package.json": '{"dependencies": {"core": "*", "cart": "*"}}',
        "core/index.ts": ADD + CLEAR,
        f"web/{TOOL}": importing("addLine", "core") + register(CALL),
    }
    start |= {
        f"{name}/package.json": f'{{"name": "{name}", "main": "index.ts"}}'
        for name in ("core", "cart")
    }
    play(repo, start, {"core/index.ts": DROP, "cart/index.ts": ADD})
    edge_sync.generate(repo.root / "web", engine="builtin")
    assert repo.read(f"web/{TOOL}") == importing("addLine", "cart") + register(CALL)


def test_the_registrar_follows_a_renamed_export(repo):
    generate(play(repo, FOLDER, {f"{TOOLS}/clear.ts": ("const clear", "const empty")}))
    assert repo.read(INDEX) == swapped(
        FOLDER[INDEX], ("{ clear }", "{ empty }", "clear]", "empty]")
    )


def test_a_tool_merged_into_another_file_stays_registered(repo):
    add, clear = f"{TOOLS}/add.ts", f"{TOOLS}/clear.ts"
    generate(play(repo, FOLDER, {add: FOLDER[add] + FOLDER[clear], clear: None}), unsafe=True)
    assert "[add, clear]" in repo.read(INDEX)
    assert not rules(repo, "error")


def test_a_rename_that_missed_only_the_tool_in_a_component_is_finished(repo):
    schema = SCHEMA.replace("'number'", "'number', enum: SIZES")
    page = (
        importing("SIZES, addLine")
        + f"export function Page() {{\n{register(CALL, schema=schema)}return <p>{{SIZES.join()}}</p>;\n}}"
    )
    path = "src/Page.tsx"
    play(
        repo,
        {CART: ADD + "export const SIZES = [1, 2];", path: page},
        {CART: ("SIZES", "COUNTS"), path: ("{ SIZES,", "{ COUNTS,", "SIZES.", "COUNTS.")},
    )
    generate(repo)
    assert repo.read(path) == page.replace("SIZES", "COUNTS")


def test_a_renamed_local_function_of_a_component_is_followed(repo):
    page = f"export function Page() {{\nfunction {METHOD}\n{register(CALL)}return <a onClick={{() => addLine('a', 1)}} />;\n}}"
    path = "src/Page.tsx"
    generate(
        play(
            repo,
            {path: page},
            {path: ("function addLine", "function addItem", "addLine('a'", "addItem('a'")},
        )
    )
    assert repo.read(path) == page.replace(*RENAME)
