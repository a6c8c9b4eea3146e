import os
import pty
import subprocess
import sys

import pytest

import edge_sync

NOTES = """
const notes: string[] = [];
/** Pin a note. */
export function pin(text: string) { notes.push(text); }
/** Count the notes. */
export function count() { return notes.length; }
export function each(step: () => void) {}
"""
BUTTON = "import { pin } from './notes';\nbutton.onclick = () => pin('a');"


@pytest.fixture
def app(shop):
    return shop.commit({"src/notes.ts": NOTES, "src/button.ts": BUTTON})


def names(app):
    return {tool.name for tool in edge_sync.list_tools(app.root).tools}


def test_several_tools_are_registered_and_one_undo_takes_all_back(app):
    done = app.cli("add", "src/notes.ts:pin", "src/notes.ts:count")
    assert done.returncode == 0, done.stderr
    assert "notes.pin (reversible)" in done.stdout and "notes.count (read)" in done.stdout
    assert done.stdout.count("(registrar)") == 1
    assert {"notes.pin", "notes.count"} <= names(app)
    assert edge_sync.check(app.root).findings == ()
    edge_sync.undo(app.root)
    assert app.status() == []


def test_every_target_that_cannot_be_added_is_named_and_none_is_written(app):
    done = app.cli("add", "src/notes.ts:each", "src/notes.ts:pin", "src/notes.ts:gone")
    assert "each.step" in done.stderr and "defines no gone" in done.stderr
    assert (done.returncode, app.status()) == (2, [])


def test_one_refusal_by_the_gate_stops_all(app):
    done = app.cli("add", "src/notes.ts:count", "src/store/orders.ts:placeOrder", "--level", "read")
    assert (done.returncode, app.status()) == (1, [])


def test_one_name_cannot_serve_several_tools(app):
    with pytest.raises(edge_sync.EdgeError, match="names one tool"):
        edge_sync.add_tools(["src/notes.ts:pin", "src/notes.ts:count"], app.root, name="a")


def test_with_no_target_and_no_terminal_it_points_to_suggest(app):
    done = app.cli("add")
    assert done.returncode == 2 and "edge-mcp suggest" in done.stderr


def test_a_terminal_offers_the_suggestions_and_asks_again_after_a_wrong_answer(app):
    symbols = [one.symbol for one in edge_sync.suggest(app.root).operations]
    ours, theirs = pty.openpty()
    os.write(ours, f"99\n{symbols.index('pin') + 1}\n".encode())
    command = [sys.executable, "-m", "edge_sync", "add"]
    subprocess.run(command, cwd=app.root, stdin=theirs, stdout=theirs, check=True, timeout=120)
    assert b"Give numbers from 1" in os.read(ours, 65536)
    assert "notes.pin" in names(app)
