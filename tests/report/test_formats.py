import pkgutil

import pytest

import edge_sync
from edge_sync.report import formats
from tests.apps import cart_app


def test_the_table_lists_every_module():
    assert {module.name for module in pkgutil.iter_modules(formats.__path__)} == {*formats.FORMATS}


@pytest.mark.parametrize("name", formats.FORMATS)
def test_every_format_names_the_rule_and_the_file(repo, name):
    cart_app(repo)
    repo.replace("src/cart.ts", "addLine", "addItem")
    output = formats.render(name, edge_sync.check(repo.root), repo.root)
    assert "missing-symbol" in output
    assert "src/tools.ts" in output
