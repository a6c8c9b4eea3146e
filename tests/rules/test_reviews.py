import pytest

from tests.apps import cart_app, descriptor, findings, rename, rules, tool_file


def test_a_change_behind_a_tool_is_a_review_until_the_tool_changes(repo):
    cart_app(repo).replace("src/cart.ts", "+ qty", "+ Math.min(qty, 9)").commit()
    (finding,) = findings(repo)
    assert (finding.rule, finding.evidence[0].symbol) == ("code-changed", "addLine")
    assert rules(repo.replace("src/tools.ts", "a thing", "up to nine")) == []
    assert rules(repo.commit(), since="HEAD~2") == []
    assert rules(repo.replace("src/cart.ts", "9", "5").commit(), since="HEAD~3") == ["code-changed"]


def test_a_change_two_calls_deep_is_a_review(repo):
    repo.write({"src/limit.ts": "export const cap = (n) => Math.min(n, 9);"})
    cart_app(repo).replace(
        "src/cart.ts", "const lines", "import { cap } from './limit';\nconst lines"
    )
    repo.replace("src/cart.ts", "+ qty", "+ cap(qty)").commit()
    assert rules(repo.replace("src/limit.ts", "9", "5"), since="HEAD") == ["code-changed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  return lines.size;", "  // How many.\n  return (\n\t\tlines.size\n)"),
        ("(productId: string, qty: number)", "(\n  productId: string,\n  qty: number,\n)"),
        ("\n", "\r\n"),
        ("sum + n", "sum + n + 1"),
    ],
)
def test_formatting_comments_and_unreached_code_are_no_review(repo, old, new):
    assert rules(cart_app(repo).replace("src/cart.ts", old, new)) == []


REDUCER = "export function reduce(s, a) { switch (a.type) {\ncase 'ADD': return s + 1;\ncase 'CLEAR': return 0;\n} }"


def test_only_the_case_that_a_tool_dispatches_counts(repo):
    repo.commit({"src/r.ts": REDUCER, "src/tools.ts": tool_file("", "dispatch({ type: 'ADD' });")})
    assert rules(repo.replace("src/r.ts", "return 0", "return -1")) == []
    assert rules(repo.replace("src/r.ts", "+ 1", "+ 2")) == ["code-changed"]


def test_the_ui_passing_a_new_option_is_a_review(repo):
    ui = "export const buy = () => fetch('/api/orders', { method: 'POST' });"
    repo.commit(
        {
            "src/ui.ts": ui,
            "src/tools.ts": tool_file("", "fetch('/api/orders', { method: 'POST' });"),
        }
    )
    assert rules(repo.replace("src/ui.ts", "' }", "', credentials: 'include' }")) == [
        "usage-changed"
    ]


def test_the_ui_taking_a_new_step_is_a_review(repo):
    cart_app(repo).write({"src/stock.ts": "export function reserve() {}"})
    repo.replace("src/ui.ts", "  addLine(", "  reserve();\n  addLine(")
    repo.replace("src/ui.ts", "import", "import { reserve } from './stock';\nimport")
    assert rules(repo) == ["usage-changed"]


def test_the_ui_abandoning_a_function_is_a_review(repo):
    assert rules(cart_app(repo).write({"src/ui.ts": "export {};"})) == ["usage-changed"]


@pytest.mark.parametrize(
    ("body", "path", "content"),
    [
        (
            "dispatchEvent(new CustomEvent('old-name'));",
            "a.ts",
            "addEventListener('old-name', go);",
        ),
        ("document.getElementById('old-name').click();", "index.html", '<a id="old-name">'),
        ("localStorage.getItem('old-name');", "a.ts", "localStorage.setItem('old-name', x);"),
    ],
)
def test_a_string_that_lost_its_other_end_is_a_review(repo, body, path, content):
    assert rules(repo.commit({path: content, "src/tools.ts": tool_file("", body)})) == []
    assert rules(repo.replace(path, "old-name", "old-name-2")) == ["lost-string"]


def test_a_page_that_no_route_matches_is_a_review_with_no_history(repo):
    app = 'const a = <Routes><Route path="/cart" /><Route path="*" /></Routes>;'
    repo.write({"src/App.tsx": app, "src/tools.ts": tool_file("", "navigate('/basket');")})
    assert rules(repo) == ["lost-string"]


def test_a_list_of_pages_falls_behind(repo):
    pages = {f"src/routes/{name}/+page.svelte": "<p/>" for name in "abc"}
    schema = "{ type: 'object', properties: { to: { enum: ['/a', '/b', '/c'] } } }"
    repo.commit(
        {**pages, "src/tools.ts": tool_file("", "goto(to);", schema=schema, params="{ to }")}
    )
    (finding,) = findings(repo.write({"src/routes/d/+page.svelte": "<p/>"}))
    assert (finding.rule, finding.evidence[0].symbol) == ("enum-behind", "/d")


def test_an_enum_copied_from_markup_loses_a_value(repo):
    schema = "{ type: 'object', properties: { has: { enum: ['Pool', 'Gym'] } } }"
    repo.commit(
        {
            "index.html": '<input value="Pool"><input value="Gym">',
            "mcp.js": tool_file("", "keep(it);", schema=schema, params="it"),
        }
    )
    assert rules(repo.replace("index.html", "Gym", "Fitness")) == ["lost-string"]


def test_an_enum_built_from_the_apps_constant_follows_by_itself(repo):
    schema = "{ type: 'object', properties: { has: { enum: KINDS } } }"
    tools = tool_file("import { KINDS } from './kinds';", "keep(it);", schema=schema, params="it")
    repo.commit({"src/kinds.ts": "export const KINDS = ['a', 'b'];", "src/tools.ts": tools})
    assert rules(repo.replace("src/kinds.ts", "'b'", "'c', 'd'")) == []


def test_a_resource_whose_source_changed_is_a_review(shop):
    shop.replace(
        "src/store/cart.ts", "Cart {\n  return cart.get();", "Cart {\n  return { ...cart.get() };"
    )
    found = [(one.rule, one.tool) for one in findings(shop)]
    # placeOrder calls getCart too.
    assert found == [("resource-changed", None), ("code-changed", "checkout.placeOrder")]
    assert (
        "is gone" in findings(rename(shop, "getCart", "readCart", "src/store/cart.ts"))[0].message
    )


WARNINGS = {
    "dropped-api": f"navigator.modelContext.provideContext({{ tools: [{descriptor('')}] }});".encode(),
    "missing-consequential-hint": tool_file("", "", more="annotations: { destructiveHint: true },"),
    "read-only-writes": tool_file(
        "", "fetch(url, { method: 'DELETE' });", more="annotations: { readOnlyHint: true },"
    ),
    "long-description": tool_file("", "").replace(b"Does", b"Does " * 120),
    "stale-description": tool_file("", "").replace(b"Does", b"Call cart.view first. Does"),
}


@pytest.mark.parametrize("rule", WARNINGS)
def test_a_warning_is_given(repo, rule):
    assert rules(repo.commit({"mcp.js": WARNINGS[rule]})) == [rule]


def test_a_fallback_to_the_old_api_is_no_warning(repo):
    text = f"const mc = document.modelContext ?? navigator.modelContext;\nmc.registerTool({descriptor('')});"
    assert rules(repo.commit({"mcp.js": text.encode()})) == []
