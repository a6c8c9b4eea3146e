"""What 0.1.0 stored still opens, and a state file of the wrong shape gets a clear message.

That release wrote released/undo.json and released/post-commit, and reads released/edge-mcp.toml.
Its review records are in sync/test_verdicts.py and github/test_verdicts_and_suggestions.py.
"""

import json
import shutil
from base64 import b64decode
from pathlib import Path

import pytest

from edge_sync import EdgeError, check, undo
from edge_sync.config import load_settings
from edge_sync.hook.install import uninstall
from edge_sync.hook.state import hook_state

RELEASED = Path(__file__).with_name("released")
STATE = ".git/edge-mcp/apps/ef761e2f93912b3b7ae8"
UNDO = json.loads((RELEASED / "undo.json").read_bytes())
[SWAP] = UNDO["files"]
BEFORE, AFTER = (b64decode(SWAP[side]) for side in ("before", "after"))
STORE = "export function openNote(id: string) {\n  return { id };\n}\n"


@pytest.fixture
def renamed(repo):
    repo.commit({"package.json": "{}", "src/store.ts": STORE, "src/tools.ts": BEFORE})
    return repo.replace("src/store.ts", "openNote", "showNote").commit()


@pytest.mark.parametrize("name", ["undo.json", "journal.json"])
def test_its_run_is_taken_back(renamed, name):
    """A run's journal becomes its undo record by a rename, so the two have the same bytes."""
    record = (RELEASED / "undo.json").read_bytes()
    renamed.write({"src/tools.ts": AFTER, f"{STATE}/{name}": record})
    undo(renamed.root)
    assert renamed.status() == []


def test_its_hook_runs_and_is_removed(renamed):
    theirs = "#!/bin/sh\ntouch .git/theirs-ran\n"
    hook = (RELEASED / "post-commit").read_bytes()
    files = {".git/hooks/post-commit": hook, ".git/edge-mcp-hooks/post-commit": theirs}
    renamed.write(files)
    for name in files:
        (renamed.root / name).chmod(0o755)
    renamed.git("config", "edge-mcp.program", shutil.which("edge-mcp"))
    renamed.git("config", "edge-mcp.app", ".")
    assert hook_state(renamed.root).status in ("installed", "outdated")

    renamed.commit(message="Rename [edge-mcp]")
    assert renamed.read("src/tools.ts") == AFTER.decode()
    assert (renamed.root / ".git/theirs-ran").exists()
    uninstall(renamed.root)
    assert renamed.read(".git/hooks/post-commit") == theirs


def test_its_settings_are_all_read(renamed, monkeypatch):
    monkeypatch.delenv("EDGE_MCP_SKILLS", raising=False)
    shutil.copy(RELEASED / "edge-mcp.toml", renamed.root)
    settings = load_settings(renamed.root, None, {})
    assert len([one for one in settings.origins.values() if one == "edge-mcp.toml"]) == 10
    assert (settings.max_turns, settings.catalog, settings.notices) == (12, False, ())
    assert check(renamed.root).findings[0].rule == "missing-symbol"


@pytest.mark.parametrize("name", ["undo.json", "journal.json"])
@pytest.mark.parametrize(
    "change",
    [
        {"version": "1"},
        {"files": [SWAP | {"path": 3}]},
        {"files": [SWAP | {"mode": "644"}]},
        {"files": [SWAP | {"before": []}]},
        {"folders": "src"},
        {"folders": [None]},
        {"undo": "false"},
        {"origin": {"branch": 1, "commit": []}},
    ],
)
def test_a_wrongly_typed_record_is_named_and_changes_nothing(renamed, name, change):
    renamed.write({"src/tools.ts": AFTER, f"{STATE}/{name}": json.dumps(UNDO | change)})
    with pytest.raises(EdgeError, match=f"{name} is damaged; delete it"):
        undo(renamed.root)
    assert renamed.read("src/tools.ts") == AFTER.decode()


@pytest.mark.parametrize(
    "change",
    [
        {"reviews": [{"commit": 7, "seen": [], "discarded": {}}]},
        {"reviews": [{"commit": None, "seen": None, "discarded": {"src/tools.ts": 1}}]},
        {"judged": [{"tool": "open", "definition": "", "since": []}]},
        {"answers": 3},
    ],
)
def test_a_wrongly_typed_review_record_is_named_and_the_check_goes_on(renamed, change):
    renamed.write({f"{STATE}/reviews.json": json.dumps({"version": 1} | change)})
    result = check(renamed.root)
    assert [finding.rule for finding in result.findings] == ["missing-symbol"]
    assert "reviews.json is damaged; delete it" in result.notices[0]
