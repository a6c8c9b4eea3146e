import subprocess
import sys
from pathlib import Path

import pytest

from edge_sync import commands
from tests.apps import cart_app, findings

KEY = "npm_" + "MadeUp0" * 6


def run(repo, *words):
    done = subprocess.run(words, cwd=repo.root, capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "check", "check --format json", "list --format json", "generate --engine builtin",
        "generate --engine builtin --dry-run --format json", f"check --since {KEY}",
    ],
)  # fmt: skip
def test_no_command_prints_a_secret(repo, command):
    body = f"use({{ password: 'MadeUp-7' }}); return addLine('{KEY}');"
    cart_app(repo, body, schema=f"{{ type: 'object', description: '{KEY}' }}")
    printed = run(repo, "edge-mcp", *command.split())
    assert "[edge-mcp:secret]" in printed
    assert "MadeUp" not in printed


@pytest.mark.parametrize("gap", range(0, 90, 15))
def test_an_excerpt_is_masked_before_it_is_cut_and_points_at_its_code(repo, gap):
    space = " " * gap
    cart_app(repo, f"log('{KEY}');{space}return addLine(id);{space}log('{KEY}');")
    excerpt = next(one.excerpt for one in findings(repo) if one.rule == "signature-mismatch")
    assert "Up0" not in excerpt.text
    assert excerpt.text[excerpt.column :][: excerpt.width] in ("addLine", "addLine(id)")


def test_ordinary_findings_do_not_load_the_scanner(repo):
    cart_app(repo, "return addLine('https://a.invalid/npm_?token=' + password);")
    program = (
        "import sys; from edge_sync import api;"
        " print(bool(api.check().findings), 'detect_secrets' in sys.modules)"
    )
    assert run(repo, sys.executable, "-c", program) == "True False\n"


def test_a_crash_log_is_masked():
    log = Path(commands._log_bug(ValueError(f"bad {KEY}")).rpartition(" ")[2])
    assert log.read_text() == "ValueError: bad [edge-mcp:secret]\n"
    log.unlink()
