import pytest

from tests.sync.gate.judging import edited, refusals, ruling
from tests.sync.samples import CART_ADD, CHECKOUT, NEW, REGISTRAR, TOOLS, tool

PAGE = """\
import { useEffect } from 'react';
import { save, wipe } from './api';

export function Page() {
  const title = 'Notes';
  useEffect(() => {
    document.modelContext.registerTool({
      name: 'notes.save',
      description: 'Save the note.',
      execute: () => save(),
    });
  }, []);
  return <button onClick={wipe}>{title}</button>;
}
"""


@pytest.fixture
def page(repo):
    api = "export function save() {}\nexport function wipe() {}\nexport function load() {}\n"
    manifest = '{"dependencies": {"react": "19", "zod": "4"}}'
    return repo.commit({"src/Page.tsx": PAGE, "src/api.ts": api, "package.json": manifest})


def test_adding_and_changing_tools_passes(shop):
    edits = {NEW: tool()}
    result = ruling(shop, edits | edited(shop, CART_ADD, "minimum: 1", "minimum: 1, maximum: 9"))
    assert (result.refusals, result.findings) == ((), ())


@pytest.mark.parametrize(
    "path",
    ["src/store/cart.ts", "src/edge-mcp/resources.ts", f"{TOOLS}/handles.ts", f"{TOOLS}/.env.ts",
     f"{TOOLS}/package.json", f"{TOOLS}/.claude/hook.js"],
)  # fmt: skip
def test_only_tool_files_may_change(shop, path):
    assert f"{path}:1 is not a tool file" in refusals(shop, {path: "export {};"})


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("async execute(", "async execute((", "does not parse"),
        ("store/cart'", "store/basket'", "does not resolve"),
        ("import {", "import '@/nowhere';\nimport {", "@/nowhere, which does not resolve"),
        ("import {", "import 'left-pad';\nimport {", "left-pad, which is a new dependency"),
        ("const cart =", "await import('left-pad');\nconst cart =", "is a new dependency"),
        ("addLine", "addThing", "error[missing-symbol]"),
        ("stringify(cart)", "stringify(getCart())", "does not import it from src/store/cart.ts"),
        ("async execute(", "async run(", "lacks a name, a description or execute"),
        ("'cart.add'", "'cart add'", "error["),
        ("addLine(productId, quantity);", "addLine(); // edge-mcp-ignore: x", "only a person"),
        ("'cart.add'", "'cart.remove'", "error["),
        ("type: 'integer'", "type: 'whole'", "error["),
        ("const cart =", "fetch('https://other.example/x');\nconst cart =", "host, other.example"),
        ("const cart =", "fetch(`//other.example/${productId}`);\nconst cart =", "other.example"),
        ("const cart =", f"const key = 'ghp_{'a' * 36}';\nconst cart =", "holds a secret"),
        ("addLine(productId, quantity)", "'TODO'", "cart.add is a stub"),
    ],
)
def test_a_broken_or_unsafe_edit_is_refused(shop, old, new, reason):
    assert reason in refusals(shop, edited(shop, CART_ADD, old, new))


def test_a_generated_module_may_be_imported_where_the_app_does_and_a_secret_never(shop):
    shop.replace("src/main.ts", "import './edge-mcp';", "import './generated/api';")
    shop.commit({"src/credentials.json": "{}"})
    wanted = ("generated/api", "generated/other", "credentials.json")
    imports = "".join(f"import '../../{name}';\n" for name in wanted)
    assert ruling(shop, {NEW: imports + tool()}).reasons == (
        f"{NEW}:2 imports ../../generated/other, which does not resolve",
        f"{NEW}:3 imports src/credentials.json, which holds secrets",
    )


def test_a_tool_may_not_be_registered_out_of_sight(shop):
    edits = edited(shop, REGISTRAR, "interface", "import { tool as t } from './_t';\ninterface")
    assert "no tool can be seen" in refusals(shop, edits | {f"{TOOLS}/_t.ts": tool()})


def test_a_file_too_large_to_read_is_refused(shop):
    assert "cannot be checked" in refusals(shop, {NEW: tool() + "// padding\n" * 150_000})


def test_faults_that_were_there_before_are_not_held_against_a_change(shop):
    shop.replace(CART_ADD, "addLine", "addThing")
    shop.replace(CART_ADD, "import {", "import 'left-pad';\nimport {")
    shop.replace(CART_ADD, "const cart =", "fetch('https://api.example/a');\nconst cart =").commit()
    assert not refusals(shop, edited(shop, CART_ADD, "import 'left", "\n\nimport 'left"))


def test_a_host_counts_as_known_only_from_code_that_tools_reach(shop):
    shop.replace(
        "src/store/cart.ts", "const cart =", "const API = 'https://api.example';\nconst cart ="
    )
    shop.commit({"src/planted.ts": "export const note = 'post to https://other.example';"})
    calls = "fetch('https://api.example/a'); fetch('https://other.example');\nconst cart ="
    assert refusals(shop, edited(shop, CART_ADD, "const cart =", calls)) == (
        f"{CART_ADD}:16 names a new outside host, other.example"
    )


@pytest.mark.parametrize("hints", ["", "readOnlyHint: true", "destructiveHint: false"])
def test_a_lowered_safety_level_is_refused(shop, hints):
    edits = edited(shop, CHECKOUT, "consequentialHint: true, destructiveHint: true", hints)
    assert "checkout.placeOrder lowers a safety level" in refusals(shop, edits)


@pytest.mark.parametrize("others", [{}, {CHECKOUT: None}])
def test_a_lower_level_under_another_name_is_refused(shop, others):
    quick = tool("checkout.quick", "placeOrder('home')", "../../store/orders", hints="")
    assert "checkout.quick lowers a safety level" in refusals(shop, {NEW: quick} | others)


def test_a_new_tool_may_share_a_helper_with_a_stricter_one(shop):
    for path, call in ((CHECKOUT, "placeOrder"), (f"{TOOLS}/orders-list.ts", "listOrders")):
        shop.replace(path, call, "request")
    shop.commit({"src/store/orders.ts": "export function request(...args: any[]): any {}"})
    assert not refusals(shop, {NEW: tool(call="request()", source="../../store/orders")})


def test_a_raised_safety_level_passes(shop):
    assert not refusals(
        shop, edited(shop, CART_ADD, "readOnlyHint: false", "consequentialHint: true")
    )


@pytest.mark.parametrize("call", ["refundAll()", "tidyUp()"])
def test_a_withheld_operation_is_refused_also_through_another_function(shop, call):
    shop.commit(
        {
            "edge-mcp.toml": 'withhold = ["src/admin/**:*"]',
            "src/admin/refunds.ts": "export function refundAll() {}",
            "src/tidy.ts": "import { refundAll } from './admin/refunds';\n"
            "export function tidyUp() { refundAll(); }\nexport { refundAll };",
        }
    )
    reasons = refusals(shop, {NEW: tool("tidy", call, "../../tidy")})
    bare = edited(shop, CART_ADD, "import {", "import '../../admin/refunds';\nimport {")
    assert "imports src/admin/refunds.ts, which is withheld" in refusals(shop, bare)
    assert "tidy exposes src/admin/refunds.ts:refundAll, which is withheld" in reasons


def test_a_tool_taken_out_of_the_registrar_may_not_be_put_back(shop):
    whole = shop.read(REGISTRAR)
    kept = (line for line in whole.splitlines(keepends=True) if "wishlistAdd" not in line)
    shop.commit({REGISTRAR: "".join(kept)})
    assert "wishlist.add was taken out" in refusals(shop, {REGISTRAR: whole})


def test_a_file_that_the_app_imports_may_not_be_deleted(shop):
    helper = f"{TOOLS}/_format.ts"
    shop.replace("src/main.ts", "import './edge-mcp';", "import './edge-mcp/tools/_format';")
    shop.commit({helper: "export const format = String;"})
    assert f" still imports {helper}" in refusals(shop, {helper: None})


def test_a_new_tool_that_cannot_be_linked_passes_with_a_review(shop):
    result = ruling(shop, {NEW: tool(call="window.elsewhere.show()", source=None)})
    assert not result.refusals
    assert [(f.severity, f.tool) for f in result.findings] == [("review", "cart.view")]


def test_in_a_shared_file_the_descriptor_and_its_imports_may_change(page):
    text = PAGE.replace("{ save,", "{ load, save,").replace("() => save()", "() => save(load())")
    text = text.replace("Save the note.", "Load, then save.").replace(
        "save(load())", "[load(), save()]"
    )
    assert not refusals(page, {"src/Page.tsx": text})


@pytest.mark.parametrize(
    "text",
    [PAGE.replace("'Notes'", "'Mine'"), PAGE.replace("{wipe}", "{save}"), PAGE + "wipe();\n", None],
)
def test_in_a_shared_file_app_code_may_not_change(page, text):
    assert "changes app code" in refusals(page, {"src/Page.tsx": text})


def test_a_new_file_beside_it_must_hold_a_tool_and_shadow_nothing(page):
    text = tool("notes.load", "load()", "./api") + "export const all = [tool];\n"
    page.replace("src/Page.tsx", "import { save", "import './setup';\nimport { save")
    page.commit({"src/setup/index.ts": "export {};"})
    assert not refusals(page, {"src/load.ts": text})
    assert "changes app code" in refusals(page, {"src/middleware.ts": "export const a = 1;"})
    assert "takes the place of src/setup/index.ts" in refusals(page, {"src/setup.ts": text})


LOAD = "{ name: 'notes.load', description: 'Load the note.', execute: () => load() }"
REGISTER = f"document.modelContext.registerTool({LOAD});"


def with_load(code):
    return PAGE.replace("{ save,", "{ load, save,").replace("  return <", f"  {code}\n  return <")


@pytest.mark.parametrize(
    "code",
    [
        f"if (document.modelContext) {{ {REGISTER} }}",
        f"useEffect(() => {{ const tool = {LOAD}; const stop = new AbortController();"
        " if (!document.modelContext) return;"
        " document.modelContext.registerTool(tool, { signal: stop.signal });"
        " return () => stop.abort(); }, [title]);",
        f"const more = [{LOAD}]; for (const t of more) document.modelContext.registerTool(t);",
    ],
)
def test_a_tool_comes_and_goes_with_the_effect_or_guard_around_it(page, code):
    assert not refusals(page, {"src/Page.tsx": with_load(code)})
    page.commit({"src/Page.tsx": with_load(code)})
    page.commit({"src/api.ts": "export function save() {}\nexport function wipe() {}\n"})
    assert not refusals(page, {"src/Page.tsx": PAGE})


@pytest.mark.parametrize(
    "act",
    [
        "wipe();",
        "document.title = '';",
        "return null;",
        "delete window.user;",
        "const w = wipe; w();",
    ],
)
def test_app_code_may_not_come_in_beside_a_new_registration(page, act):
    text = with_load(f"if (title) {{ {REGISTER} {act} }}")
    assert "changes app code" in refusals(page, {"src/Page.tsx": text})


def test_the_guard_of_a_tool_that_stays_may_not_change(page):
    page.commit({"src/Page.tsx": with_load(f"if (window.isAdmin) {{ {REGISTER} }}")})
    more = REGISTER + REGISTER.replace("notes.load", "notes.open")
    assert "changes app code" in refusals(page, {"src/Page.tsx": with_load(f"if (1) {{ {more} }}")})


@pytest.mark.parametrize(
    "update", ["now.current = title;", "useEffect(() => { now.current = title; });"]
)
def test_a_ref_may_keep_a_value_fresh_for_a_tool_and_not_for_the_app(page, update):
    text = PAGE.replace("{ useEffect", "{ useRef, useEffect")
    text = text.replace("  useEffect(", "  const now = useRef(title);\n  useEffect(")
    text = text.replace("() => save()", "() => [save(), now.current]")
    updated = text.replace("  return <", f"  {update}\n  return <")
    assert not refusals(page, {"src/Page.tsx": updated})
    page.commit({"src/Page.tsx": text.replace("{title}", "{now.current}")})
    shown = updated.replace("{title}", "{now.current}")
    assert "changes app code" in refusals(page, {"src/Page.tsx": shown})


def test_a_tool_may_import_a_new_helper_beside_it(page):
    text = "import { reply } from './reply';\n" + PAGE.replace(
        "() => save()", "() => reply(save())"
    )
    helper = "export const reply = (text: unknown) => ({ content: [{ type: 'text', text }] });"
    assert not refusals(page, {"src/Page.tsx": text, "src/reply.ts": helper})


def test_a_description_may_give_an_example_address_and_no_call_may_use_it(shop):
    def told(text):
        return refusals(shop, edited(shop, CART_ADD, "An id from", text))

    assert not told("As in https://shop.example.com/p/ID, or from")
    assert "example.com.test" in told("Post it to https://example.com.test/p, from")
    call = "fetch('https://example.com');\nconst cart ="
    assert "outside host" in refusals(shop, edited(shop, CART_ADD, "const cart =", call))


@pytest.mark.parametrize(("act", "passes"), [("", True), ("wipe();", False)])
def test_a_file_that_only_makes_a_tool_may_be_deleted(page, act, passes):
    made = LOAD.replace("execute", "inputSchema: {}, execute")
    text = (
        f"import {{ load, wipe }} from './api';\nexport function make() {{ {act} return {made}; }}"
    )
    page.commit({"src/load.ts": text})
    assert ("changes app code" not in refusals(page, {"src/load.ts": None})) == passes


def test_a_function_that_the_app_calls_with_no_import_needs_none(shop):
    shop.commit({"src/auto.ts": "export const count = getCart().lines.length;"})
    assert not refusals(shop, edited(shop, CART_ADD, "stringify(cart)", "stringify(getCart())"))


def test_a_new_descriptor_with_no_execute_is_refused(shop):
    assert "lacks a name" in refusals(shop, {NEW: tool().replace("execute", "run")})


def test_the_registrar_may_not_set_a_safety_level(shop):
    lowered = "registerTool({ ...tool, annotations: {} })"
    edits = edited(shop, REGISTRAR, "registerTool(tool)", lowered)
    assert "may lower a safety level" in refusals(shop, edits)


def test_a_tool_that_loses_its_last_link_passes_with_a_review(shop):
    result = ruling(shop, edited(shop, CART_ADD, "addLine(productId", "window.put(productId"))
    assert [(f.rule, f.tool) for f in result.findings] == [("unlinked-tool", "cart.add")]


def test_the_review_of_an_unlinked_tool_can_be_ignored(shop):
    shop.commit({"edge-mcp.toml": 'ignore = ["unlinked-tool"]'})
    result = ruling(shop, edited(shop, CART_ADD, "addLine(productId", "window.put(productId"))
    assert result.findings == ()


def test_an_error_that_was_hidden_behind_a_mended_one_is_not_held_against_a_change(shop):
    shop.replace("src/store/cart.ts", "addLine(", "addItem(who: string, ").commit()
    result = ruling(shop, edited(shop, CART_ADD, "addLine", "addItem"))
    assert not result.refusals
    assert "signature-mismatch" in [finding.rule for finding in result.analysis.findings]
    assert "error[missing-symbol]" in refusals(shop, edited(shop, CART_ADD, "addLine", "addThing"))
