"""Renames and moves whose way to the tool is not a plain import and call."""

import edge_sync
from tests.apps import TOOLS, findings, rules
from tests.rules.histories import (
    ADD,
    CART,
    CLEAR,
    RENAME,
    SWAP,
    TOOL,
    app,
    each,
    importing,
    play,
    register,
)

FUNCTIONS = "const put = (id, n) => lines.push({ id, n });\nconst wipe = () => lines.splice(0);\n"
MEMBERS = "{ addLine: put, clear: wipe }"
BRIDGES = {
    "on the window": {
        CART: f"{FUNCTIONS}window.shop = {MEMBERS};\n",
        TOOL: register("window.shop.addLine(id, n);"),
    },
    "imported": app("cart.addLine(id, n);", "cart", f"{FUNCTIONS}export const cart = {MEMBERS};\n"),
}


@each(BRIDGES)
def test_a_removed_key_is_not_replaced_by_its_functions_own_name(repo, case):
    play(repo, case, {CART: ("addLine: put, ", "")})
    assert edge_sync.generate(repo.root, engine="builtin", unsafe=True).edits == {}
    assert rules(repo, "error") == ["missing-symbol"]


@each(BRIDGES)
def test_a_renamed_key_is_followed(repo, case):
    play(repo, case, {CART: ("addLine: put", "addItem: put")})
    edge_sync.generate(repo.root, engine="builtin")
    assert ".addItem(id, n)" in repo.read(TOOL)


def test_a_member_that_an_editor_renamed_in_a_context_is_followed(repo):
    cart = """import { createContext, useContext } from 'react';
interface Cart { addLine: (id: string, qty: number) => void; count: number }
const Shared = createContext<Cart | null>(null);
export function Provider() {
  const addLine = (id: string, qty: number) => { lines.push({ id, qty }); };
  return <Shared.Provider value={{ addLine, count: lines.length }} />;
}
export function useCart(): Cart { return useContext(Shared)!; }
"""
    head = importing("useCart") + "export function Tools() {\nconst cart = useRef(useCart());\n"
    tool = head + "cart.current = useCart();\n" + register("cart.current.addLine(id, n);") + "}"
    files = {f"{CART}x": cart, TOOL: "import { useRef } from 'react';\n" + tool}
    repo.commit(files).replace(f"{CART}x", "{ addLine: (", "{ putLine: (")
    repo.replace(f"{CART}x", "{{ addLine,", "{{ putLine: addLine,").commit()
    edge_sync.generate(repo.root, engine="builtin")
    assert "cart.current.putLine(id, n)" in repo.read(TOOL)


def test_a_renamed_field_of_a_result_is_one_finding(repo):
    cart = ADD.replace("return line;", "return { count: lines.length };")
    play(repo, app("return addLine(id, n).count;", cart=cart), {CART: ("count:", "size:")})
    assert [(one.severity, one.repair) for one in findings(repo)] == [("error", "safe")]


def test_a_rename_is_repaired_where_two_checks_ask_about_one_result(repo):
    body = """const reply = await fetch('/stock'); if (!reply.ok) return 'closed';
      const line = addLine(await reply.text(), n); if (!line.ok) return 'full'; clearCart();"""
    cart = ADD.replace("return line;", "return { ok: lines.length < 9 };") + CLEAR
    play(repo, app(body, "addLine, clearCart", cart), {CART: ("addLine", "addItem")})
    edge_sync.generate(repo.root, engine="builtin")
    assert "addLine" not in repo.read(TOOL)


def test_a_renamed_method_is_followed_in_a_check_on_a_local_value(repo):
    cart = f"class Cart {{ room() {{ return 9 - lines.length; }} }}\n{ADD}"
    cart += "export const carts = { of(id): Cart { return new Cart(); } };\n"
    body = "const cart = carts.of(id); if (n <= cart.room()) addLine(id, n);"
    play(repo, app(body, "addLine, carts", cart), {CART: ("room", "space")})
    edge_sync.generate(repo.root, engine="builtin")
    assert "n <= cart.space()" in repo.read(TOOL)


def test_a_rename_is_followed_behind_the_default_of_a_dependency(repo):
    helper = "async function putLine(id, n) {\n  const { addLine } = await import('./cart');\n"
    helper += "  return addLine(id, n);\n}\n"
    tool = f"{helper}export function start({{ put = putLine }}) {{\n{register('return put(id, n);')}}}\n"
    play(repo, {CART: ADD, TOOL: tool}, {CART: RENAME})
    edge_sync.generate(repo.root, engine="builtin")
    assert "addLine" not in repo.read(TOOL)


def test_an_automatic_import_is_followed_though_the_config_has_changed_too(repo):
    cart, config, page = "composables/cart.ts", "nuxt.config.ts", "pages/index.vue"
    files = {
        "package.json": '{"dependencies": {"nuxt": "4"}}',
        config: "export default defineNuxtConfig({ ssr: true });",
        cart: ADD,
        page: "<script setup>\nfunction buy(id) { addLine(id, 1); }\n</script>",
        "plugins/tools.ts": register("addLine(id, n);"),
    }
    play(repo, files, {cart: RENAME, page: RENAME, config: ("true", "false")})
    edge_sync.generate(repo.root, engine="builtin")
    assert "addItem(id, n)" in repo.read("plugins/tools.ts")


def test_a_parameter_that_was_renamed_earlier_does_not_stop_a_repair(repo):
    relabelled = ("qty: number", "count: number", "id, qty }", "id, qty: count }")
    play(repo, app(), {CART: relabelled}, {CART: RENAME})
    edge_sync.generate(repo.root, engine="builtin")
    assert "addItem(id, n)" in repo.read(TOOL)


def test_a_tool_with_a_computed_name_and_two_descriptions_is_repaired(repo):
    files = app()
    tool = files[TOOL].replace("'cart.add'", "`${window.shop}.add`")
    files[TOOL] = tool.replace("'Does a thing.'", "`Adds ${window.isBar ? 'a drink' : 'a line'}.`")
    play(repo, files, {CART: RENAME})
    edge_sync.generate(repo.root, engine="builtin")
    assert "addItem(id, n)" in repo.read(TOOL)


def test_parameters_reordered_between_two_renames_are_not_followed_by_name_alone(repo):
    play(repo, app(), {CART: RENAME}, {CART: SWAP}, {CART: ("addItem", "putItem")})
    assert edge_sync.generate(repo.root, engine="builtin").edits == {}


def test_a_moved_helper_of_the_tools_is_followed_past_a_check(repo):
    helper = "export const encode = (bytes) => [...bytes].join();\n" + "// Runs a worker.\n" * 60
    helper += "export const run = (make) => { const w = make(); w.terminate(); return w; };\n"
    body = """const result = await run(() => new Worker(id));
      if (!(result instanceof ArrayBuffer)) throw new Error('No file'); return encode(result);"""
    tool = f"{TOOLS}/convert.ts"
    play(
        repo, {f"{TOOLS}/run.ts": helper, tool: importing("run, encode", "./run") + register(body)}
    )
    repo.commit({f"{TOOLS}/run.ts": None, f"{TOOLS}/core/run.ts": helper})
    edge_sync.generate(repo.root, engine="builtin")
    assert "./core/run" in repo.read(tool)
