import json
import os
import subprocess
import sys

import pytest

from tests.apps import findings
from tests.rules.histories import CART, pair, play

BOTH = {CART: ("push", "unshift", "length = 0", "length = 1")}


def test_the_hint_names_the_command_that_answers_the_review(repo):
    assert "`edge-mcp accept cart.add`" in play(repo, pair(), BOTH).cli("check").stdout
    done = repo.cli("accept", "cart.add", "--format=json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["open"]) == (0, ["cart.clear"])
    assert repo.status() and (repo.root / report["accepted"][0]["record"]).is_file()
    assert "cart.add has no open review" in repo.cli("accept", "cart.add").stderr


def test_without_a_terminal_it_says_what_to_type(repo):
    done = play(repo, pair(), BOTH).cli("accept")
    assert done.returncode == 2 and not repo.status()
    assert "cart.add, cart.clear" in done.stderr and "edge-mcp accept --all" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_it_asks_about_each_tool_with_its_diff(repo):
    play(repo, pair(), BOTH)
    ours, theirs = os.openpty()
    os.write(ours, b"y\nn\n")
    command = [sys.executable, "-m", "edge_sync", "accept"]
    subprocess.run(command, cwd=repo.root, stdin=theirs, stdout=theirs, check=True)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "lines.push(line)" in shown and "lines.unshift(line)" in shown
    assert [finding.tool for finding in findings(repo)] == ["cart.clear"]
