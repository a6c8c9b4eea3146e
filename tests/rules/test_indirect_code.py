"""Code that a tool reaches by no plain call."""

from tests.apps import findings, rules
from tests.rules.histories import CART, NEXT, ROUTE, TOOL, app, each, importing, play, register

PRICES = "src/prices.ts"
FUNCTIONS = "export const price = (n) => n * 2;\nexport const bid = (n) => n * 7;"
ON_DEMAND = """export async function addLine(id, n) {
  const { price } = await import('./prices');
  return price(n);
}"""


def test_a_function_that_is_imported_on_demand_counts(repo):
    start = app("return addLine(id, n);", cart=ON_DEMAND) | {PRICES: FUNCTIONS}
    assert rules(play(repo, start, {PRICES: ("* 7", "* 8")}), "review") == []
    [found] = findings(repo.replace(PRICES, "* 2", "* 3").commit(), "review")
    assert found.message == "cart.add relies on price, which changed"


QUERIES = """import { QueryClient, queryOptions, useQuery } from '@tanstack/react-query';
export const client = new QueryClient();
const load = async () => (await fetch('/api/cart')).json();
export const lines = queryOptions({ queryKey: ['cart'], queryFn: load });
export const useLines = () => useQuery({ queryKey: ['cart'], queryFn: () => load() });"""


@each({"a hook": "return useLines().data;", "options": "return client.fetchQuery(lines);"})
def test_the_endpoint_behind_a_query_counts(repo, case):
    route = "export const GET = () => Response.json({ lines: db.first(20) });"
    tool = importing("client, lines, useLines") + register(case)
    play(repo, NEXT | {CART: QUERIES, ROUTE: route, TOOL: tool}, {ROUTE: ("20", "5")})
    assert (rules(repo, "error"), rules(repo, "review")) == ([], ["code-changed"])


def test_a_lost_constant_that_named_a_tool_is_an_error(repo):
    start = app("addLine(id, n);", "addLine, NAMES")
    start[CART] += "export const NAMES = { add: 'cart.add' } as const;"
    start[TOOL] = start[TOOL].replace("'cart.add'", "NAMES.add")
    assert rules(play(repo, start, {CART: ("{ add:", "{ put:")}), "error") == ["missing-symbol"]
