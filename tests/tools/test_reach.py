"""Which code counts as behind a tool that reads one field of a result."""

import pytest

from tests.apps import rules

TOOL = """
    import { total } from './cart';
    document.modelContext.registerTool({
      name: 'total',
      description: 'The sum.',
      execute: () => total('a').sum,
    });
"""


@pytest.mark.parametrize(
    "function",
    [
        "export function total(id) { keep(id); return { sum: 1 }; }",
        "export const total = (id) => { const two = () => 2; keep(id); return { sum: two() }; };",
    ],
)
def test_the_whole_of_a_function_that_returns_data_is_behind_the_tool(repo, function):
    repo.commit({"src/tools.js": TOOL, "src/cart.js": function})
    assert rules(repo.replace("src/cart.js", "keep(id)", "erase(id)").commit()) == ["code-changed"]


@pytest.mark.parametrize(
    "store",
    [
        "export function total(id) { const save = () => keep(id); return { sum: 1, save }; }",
        "export function total(id) { const all = { sum: 1, a: wrap({ run: () => keep(id) }) }; return all; }",
    ],
)
def test_the_other_methods_of_a_store_are_not(repo, store):
    repo.commit({"src/tools.js": TOOL, "src/cart.js": store})
    assert rules(repo.replace("src/cart.js", "keep(id)", "erase(id)").commit()) == []
