"""`examples/shop` as a shopper and an agent see it."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import web
from tests.scratch import PROJECT, SHOP

CALL = """async ([name, input]) => {
  const tool = (await document.modelContext.getTools()).find((each) => each.name === name);
  return JSON.parse(await document.modelContext.executeTool(tool, input)).content[0].text;
}"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    root = tmp_path_factory.mktemp("served") / "shop"
    shutil.copytree(SHOP, root, ignore=shutil.ignore_patterns("node_modules"))
    with web.vite_server(root) as url:
        yield url


def open_shop(tab, url):
    tab.goto(url)
    expect(tab.locator("#products h3")).to_have_count(6, timeout=60_000)
    return lambda name, **arguments: tab.evaluate(CALL, [name, arguments])


def test_the_page_changes_when_each_tool_is_called(tab, url):
    call = open_shop(tab, url)

    call("products.search", category="tea")
    assert tab.locator("#products h3").all_inner_texts() == ["Sencha", "Chamomile"]
    call("cart.add", productId="sencha", quantity=2)
    call("cart.add", productId="teapot")
    assert "2 × Sencha" in tab.inner_text("#cart") and "$56.00" in tab.inner_text("#cart")
    call("cart.remove", productId="teapot")
    assert "teapot" not in tab.inner_text("#cart")
    call("wishlist.add", productId="teapot")
    assert "Clay teapot" in tab.inner_text("#wishlist")
    call("checkout.placeOrder", address="1 Main St")
    assert "#1001 to 1 Main St" in tab.inner_text("#orders")
    assert "Sencha" not in tab.inner_text("#cart")
    assert [order["totalCents"] for order in json.loads(call("orders.list"))] == [1800]


def test_an_agent_hears_of_a_click_through_the_resource(tab, url):
    open_shop(tab, url)
    tab.evaluate("void EdgeMCP.subscribeResource('state://cart', (u) => (window.heard = u.value))")
    tab.get_by_text("Add to cart").first.click()
    assert tab.evaluate("heard") == {
        "lines": [{"productId": "espresso", "quantity": 1}],
        "totalCents": 1400,
    }


def test_the_tools_work_without_the_runtime(tab, shop):
    folder = "src/edge-mcp"
    shop.write({f"{folder}/{n}": None for n in ("runtime.js", "runtime.d.ts", "resources.ts")})
    shop.replace(f"{folder}/index.ts", "import './runtime.js';\n", "")
    shop.replace(f"{folder}/index.ts", "import './resources';\n", "")
    with web.vite_server(shop.root) as url:
        open_shop(tab, url)("cart.add", productId="sencha")
        assert "1 × Sencha" in tab.inner_text("#cart")
        assert tab.evaluate("typeof EdgeMCP") == "undefined"


def test_the_shop_and_the_runtimes_types_pass_strict_typescript(shop):
    usage = """
        import { getModelContextWithResources, type ToolDescriptor } from './edge-mcp/runtime.js';
        export const tool: ToolDescriptor<{ id: string }> = {
          name: 'a', description: 'b', annotations: { destructiveHint: true },
          execute: ({ id }) => id.length,
        };
        getModelContextWithResources()?.subscribeResource('u', ({ uri }) => uri.length);
        document.modelContext?.addEventListener('resourceupdated', (event) => event.detail.uri);
        // @ts-expect-error: a resource needs `get`
        window.EdgeMCP?.registerResource({ uri: 'u', name: 'n' });
        """
    assert web.type_errors(shop.write({"src/usage.ts": usage}).root) == ""


def test_the_shop_names_the_versions_that_are_tested():
    shop, root = (json.loads((folder / "package.json").read_bytes()) for folder in (SHOP, PROJECT))
    assert (shop["dependencies"] | shop["devDependencies"]).items() <= root[
        "devDependencies"
    ].items()
