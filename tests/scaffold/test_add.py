import json
import shlex
import subprocess

import pytest

import edge_sync
from edge_sync.errors import EdgeError
from edge_sync.scaffold.adding.add import add_tool
from edge_sync.scaffold.setup.init import init
from tests.scratch import PROJECT

TOOLS = "src/edge-mcp/tools"

BOOKING = """
export enum Seat { Aisle = 'aisle', Window = 'window' }
export interface Trip { at: Date; back?: Date; legs: { seat: Seat; at: Date | null }[] }
const shown = (value: unknown) => (value instanceof Date ? value.getUTCFullYear() : value);

/**
 * Book a trip, "now".
 * @param trip.at When it's due.
 */
export async function book(trip: Trip, signal?: AbortSignal) {
  return [shown(trip.at), 'back' in trip, trip.legs.map((leg) => shown(leg.at)), signal];
}

/**
 * Find trips.
 * @readonly
 * @param limit - How many.
 */
export const find = (find: Seat, limit = 10, since?: Date, ...tags: string[]) =>
  [find, limit, shown(since), tags];

/** Sum up. */
export async function totals(): Promise<{ bySeat: Map<Seat, bigint>; tags: Set<string> }> {
  return { bySeat: new Map([[Seat.Aisle, BigInt(5)]]), tags: new Set(['a']) };
}

class Desk {
  private count = 0;
  /** Check in. */
  checkIn(bags: Set<number>): number { return (this.count += bags.size); }
}
export const desk = new Desk();
"""

RUN = """
const { runnerImport } = await import('vite');
const tools = {};
globalThis.document = { modelContext: { registerTool: (tool) => (tools[tool.name] = tool) } };
await runnerImport('./src/edge-mcp/tools/index.ts');
for (const [name, input] of JSON.parse(process.argv[1]))
  console.log((await tools[name].execute(input)).content[0].text);
"""


def with_typescript(app):
    (app.root / "node_modules").symlink_to(PROJECT / "node_modules")
    return app.commit({".gitignore": "node_modules\n"})


def called(app, target, **flags):
    """The text of the tool that is written."""
    result = add_tool(target, app.root, **flags)
    assert (result.unplaced, result.refusals) == (None, ())
    return app.read(result.files[0].file)


def test_added_tools_compile_pass_check_and_call_the_app(shop):
    shop.commit({"src/store/trips.ts": BOOKING})
    for symbol in ("book", "find", "Desk.checkIn", "totals"):
        called(shop, f"src/store/trips.ts:{symbol}")
    called(shop, "src/store/cart.ts:getCart", name="cart.get", level="read")
    assert edge_sync.check(shop.root).findings == ()
    with_typescript(shop)
    tsc = subprocess.run(["node_modules/.bin/tsc"], cwd=shop.root, capture_output=True, text=True)
    assert (tsc.stdout, tsc.returncode) == ("", 0)
    when = "2030-06-01T00:00:00Z"
    legs = [{"seat": "aisle", "at": when}, {"seat": "aisle", "at": None}]
    calls = [
        ["trips.book", {"at": when, "legs": legs}],
        ["trips.find", {"find": "aisle", "since": when, "tags": ["a", "b"]}],
        ["desk.checkIn", {"bags": [1, 2]}],
        ["cart.get", {}],
        ["trips.totals", {}],
    ]
    command = ["node", "--input-type=module", "-e", RUN, json.dumps(calls)]
    printed = subprocess.check_output(command, cwd=shop.root, text=True)
    assert list(map(json.loads, printed.splitlines())) == [
        [2030, False, [2030, None], None],
        ["aisle", 10, 2030, ["a", "b"]],
        2,
        {"lines": [], "totalCents": 0},
        {"bySeat": [["aisle", "5"]], "tags": ["a"]},
    ]


def test_the_command_that_a_finding_prints_adds_the_tool_and_undo_takes_it_back(shop):
    new = "/** Empty the cart. */\nexport function clearCart(): void {\n  setLines([]);\n}\n"
    button = "import { clearCart } from './store/cart';\nbutton.onclick = () => clearCart();"
    shop.commit({"src/store/cart.ts": shop.read("src/store/cart.ts") + new, "src/clear.ts": button})
    (finding,) = edge_sync.check(shop.root).findings
    done = shop.cli(*shlex.split(finding.hint.split("`")[1].removeprefix("edge-mcp ")))
    assert done.returncode == 0, done.stderr
    assert f"+ {TOOLS}/cart-clear-cart.ts → cart.clearCart (reversible)" in done.stdout
    assert shop.status() == [f" M {TOOLS}/index.ts", f"?? {TOOLS}/cart-clear-cart.ts"]
    assert edge_sync.check(shop.root).findings == ()
    edge_sync.undo(shop.root)
    assert shop.status() == []


def test_the_schema_and_the_level_come_from_the_signature_and_its_jsdoc(shop):
    shop.commit({"src/store/trips.ts": BOOKING})
    find = add_tool("src/store/trips.ts:find", shop.root).tool
    assert (find["description"], find["annotations"]) == ("Find trips.", {"readOnlyHint": True})
    limit = {"type": "number", "description": "How many.", "default": 10}
    assert find["inputSchema"]["properties"]["limit"] == limit
    assert find["inputSchema"]["required"] == ["find"]
    book = add_tool("src/store/trips.ts:book", shop.root, level="reversible")
    assert book.tool["annotations"] == {"readOnlyHint": False, "consequentialHint": False}
    assert book.tool["inputSchema"]["properties"]["at"]["description"] == "When it's due."
    assert "signal is left out" in book.notices[0]


@pytest.mark.parametrize(
    ("store", "symbol", "call"),
    [
        ("export const s = { cart: { add(id: string) {} } }", "s.add", " s.cart.add(id)"),
        ("export default function add(id: string) {}", "add", "import add from"),
        ("export class S { static add(id: string) {} }", "S.add", " S.add(id)"),
        (
            "class S { add(id: string) {} }; export const a = new S(), b = new S()",
            "b.add",
            " b.add(",
        ),
        (
            "export class S { static getInstance(): S { return one }; add(id: string) {} }",
            "S.add",
            "S.getInstance().add(id)",
        ),
        (
            "function make() { const add = (id: string) => {}; return { add } }\n"
            "export const s = make()",
            "make.add",
            " s.add(id)",
        ),
        (
            "import { create } from 'zustand'; interface S { add: (id: string) => void }\n"
            "export const useS = create<S>()((set) => ({ add: (id) => set({ id }) }))",
            "useS.add",
            "useS.getState().add(id)",
        ),
        (
            "import { defineStore } from 'pinia'\n"
            "export const useS = defineStore('s', { actions: { add(id: string) {} } })",
            "useS.add",
            "useS().add(id)",
        ),
        (
            "export const useS = defineStore('s', () => { function add(id: string) {}\n"
            "return { add } })",
            "useS.add",
            "useS().add(id)",
        ),
    ],
)
def test_a_method_is_called_as_its_store_wants(shop, store, symbol, call):
    text = called(shop.write({"src/s.ts": store, "nuxt.config.ts": ""}), f"src/s.ts:{symbol}")
    assert call in text and "id: { type: 'string' }" in text


def test_a_tool_is_written_like_its_neighbours(repo):
    neighbour = """
        import { defineTool } from "../define"
        import { list } from "@/notes"

        export const listNotesTool = defineTool({
        \tname: "list_notes",
        \tdescription: "List the notes.",
        \tinputSchema: { type: "object" },
        \texecute: async () => list(),
        })
    """
    repo.write(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
            "src/notes.ts": "export const list = () => 1\nexport const pinNote = (id: string) => 1",
            "src/webmcp/define.ts": "export const defineTool = <T>(tool: T) => tool",
            "src/webmcp/tools/listNotes.tool.ts": neighbour,
            "src/webmcp/tools/index.ts": """
                import { listNotesTool } from "./listNotes.tool"
                for (const tool of [listNotesTool]) document.modelContext.registerTool(tool)
            """,
        }
    )
    repo.replace("src/webmcp/tools/listNotes.tool.ts", "\n", "\r\n")
    called(repo, "src/notes.ts:pinNote")
    lines = repo.read("src/webmcp/tools/pinNote.tool.ts").split("\r\n")
    assert lines[:5] == [
        'import { defineTool } from "../define"',
        'import { pinNote } from "@/notes"',
        "",
        "export const pinNoteTool = defineTool({",
        '\tname: "pin_note",',
    ]
    assert "\t\t\tconst result = await pinNote(id)" in lines
    assert "[listNotesTool, pinNoteTool]" in repo.read("src/webmcp/tools/index.ts")


def test_javascript_takes_its_types_from_jsdoc(repo):
    store = """
        /**
         * @typedef {Object} Note
         * @property {string} text - What it says.
         * @property {Array.<'a' | 'b'>} [tags]
         */

        /**
         * Save a note.
         * @param {Note} note
         * @param {Object} [options]
         * @param {?number} options.at The place.
         */
        export function save(note, options, quiet = false) {}
        export function untyped(thing) { elsewhere(thing) }
    """
    repo.write({"index.html": '<script type="module" src="notes.js"></script>', "notes.js": store})
    init(repo.root)
    result = add_tool("notes.js:save", repo.root)
    tags = {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}}
    at = {"type": ["number", "null"], "description": "The place."}
    assert result.tool["inputSchema"]["properties"] == {
        "note": {
            "type": "object",
            "properties": {
                "text": {"type": "string", "description": "What it says."},
                "tags": tags,
            },
            "required": ["text"],
        },
        "options": {"type": "object", "properties": {"at": at}, "required": ["at"]},
        "quiet": {"type": "boolean", "default": False},
    }
    tool, registrar = (repo.read(one.file) for one in result.files)
    assert "/notes.js';" in tool and "execute({ note, options, quiet })" in tool
    assert "./notes-save.js" in registrar
    assert "no type is known for thing" in str(add_tool("notes.js:untyped", repo.root).notices)


def test_with_no_safe_place_the_descriptor_is_printed(repo):
    repo.commit({"a.ts": "export function go(to: string) {}"})
    done = repo.cli("add", "a.ts:go")
    assert "go(to)" in done.stdout and "nothing was written" in done.stderr
    assert (done.returncode, repo.status()) == (0, [])


def test_a_function_inside_a_component_is_printed_for_that_place(shop):
    shop.commit(
        {"src/a.tsx": "export function A() { const go = (to: string) => {}; return <p /> }"}
    )
    result = add_tool("src/a.tsx:A.go", shop.root)
    assert "no other file can call" in result.unplaced and "import" not in result.source
    assert shop.status() == []


def test_a_tool_that_would_not_compile_is_not_written(shop):
    hints = "  name: string;\n  annotations?: { readOnlyHint?: boolean };"
    with_typescript(shop).replace(f"{TOOLS}/index.ts", "  name: string;", hints)
    shop.commit({"src/a.ts": "export function go(to: string) {}"})
    assert "would not compile" in add_tool("src/a.ts:go", shop.root).unplaced
    assert shop.status() == []


def test_the_gate_refuses_a_second_way_round_a_confirmation(shop):
    done = shop.cli("add", "src/store/orders.ts:placeOrder", "--level", "read")
    assert done.returncode == 1 and "lowers a safety level" in done.stdout
    assert shop.status() == []


@pytest.mark.parametrize(
    ("target", "flags", "message"),
    [
        ("src/a.ts", {}, "not FILE:SYMBOL"),
        ("src/gone.ts:go", {}, "not a script of this app"),
        ("src/a.ts:gone", {}, "did you mean gones"),
        ("src/a.ts:inner", {}, "not exported"),
        ("src/a.ts:limit", {}, "not a function"),
        ("src/a.ts:twice", {}, "no single signature"),
        ("src/a.ts:each", {}, r"src/a.ts:4: no schema for `\(\) => void` at each.step"),
        ("src/a.ts:mixed", {}, "cannot tell what to convert"),
        ("src/a.ts:purge", {}, "withheld"),
        ("src/a.ts:gones", {"name": "cart.add"}, "has a tool cart.add already"),
        ("src/a.ts:gones", {"name": "cart_add"}, "cart-add.ts exists already"),
        ("src/a.ts:gones", {"name": "../x"}, "reject the name"),
    ],
)
def test_what_cannot_be_added_is_named_and_changes_nothing(shop, target, flags, message):
    code = """
        function inner() {}
        export const limit = 5, gones = () => 1, purge = () => 2;
        export function twice(a: 1): 1; export function twice(a: 1 | 2) { return a }
        export function each(step: () => void) {}
        export function mixed(at: Date | number[]) {}
    """
    shop.commit({"src/a.ts": code, "edge-mcp.toml": 'withhold = ["src/a.ts:purge"]'})
    with pytest.raises(EdgeError, match=message):
        add_tool(target, shop.root, **flags)
    assert shop.status() == []
