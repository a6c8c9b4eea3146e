import subprocess
import sys

import pytest

import edge_sync
from edge_sync.errors import EdgeError
from edge_sync.scaffold.adding.add import add_tool
from tests.apps import cart_app, findings, rename, rules


def withholding(repo, *entries):
    listed = "".join(f"  '{entry}',\n" for entry in entries)
    return cart_app(repo).commit({"edge-mcp.toml": f"withhold = [\n{listed}]\n"})


def test_an_entry_that_matches_nothing_is_a_warning_on_its_line(repo):
    (finding,) = findings(withholding(repo, "src/ui.ts", "src/nowhere/"))
    assert (finding.rule, finding.severity) == ("stale-withhold", "warning")
    assert (finding.file, finding.line) == ("edge-mcp.toml", 3)


@pytest.mark.parametrize("symbol", ["countLines", "count*", "{countLines,x}", "cart/clear", "*"])
def test_an_entry_that_matches_is_quiet(repo, symbol):
    withholding(repo, f"src/*:{symbol}").commit({"src/types.ts": "const CLEAR = 'cart/clear';"})
    assert "stale-withhold" not in rules(repo)


def test_a_renamed_operation_is_named_and_neither_proposed_nor_added(repo):
    withholding(repo, "src/cart.ts:countLines")
    rename(repo, "countLines", "totalUnits", "src/cart.ts")
    (finding,) = findings(repo)
    assert "is now src/cart.ts:totalUnits" in finding.message
    with pytest.raises(EdgeError, match="is withheld"):
        add_tool("src/cart.ts:totalUnits", repo.root)


def test_a_repair_does_not_follow_a_withheld_operation(repo):
    rename(withholding(repo, "src/cart.ts:addLine"), "addLine", "put", "src/cart.ts", "src/ui.ts")
    assert not edge_sync.generate(repo.root, engine="builtin").edits
    assert "which is withheld" in findings(repo, "error")[0].hint


def test_braces_without_end_are_an_error(repo):
    with pytest.raises(EdgeError, match="simplify it"):
        findings(withholding(repo, "{1..99999999}"))


def test_an_app_without_the_setting_loads_no_glob_library(repo):
    program = "import sys, edge_sync; edge_sync.check(); print('wcmatch' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=cart_app(repo).root)
    assert printed == b"False\n"
