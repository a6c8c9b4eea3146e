import os
import pty
import subprocess
import sys

import pytest

import edge_sync
from edge_sync.report.operations import suggest_text
from tests.scaffold.test_add_kinds import app_with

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


def test_suggest_gives_no_command_that_add_would_decline(repo):
    api = """
        export const upload = (file: Blob) => fetch('/files', { method: 'POST', body: file });
        export const rename = (name: string) => fetch('/name', { method: 'PUT', body: name });
    """
    page = """
        import { rename, upload } from './api';
        export const Page = ({ file }) =>
          <p><a onClick={() => upload(file)} /><a onClick={() => rename('a')} /></p>;
    """
    result = edge_sync.suggest(app_with(repo, "react", {"src/api.ts": api, "src/a.tsx": page}).root)
    first, second = result.operations
    assert (first.command, second.command) == ("edge-mcp add src/api.ts:rename", None)
    assert "Not for `add`: src/api.ts:1: no schema for `Blob`" in suggest_text(result)


def test_an_endpoint_of_a_back_end_is_offered_though_only_the_front_end_has_hooks(repo):
    page = """
        import { useAuth } from 'auth';
        export function Page() {
          const { token } = useAuth();
          return <a onClick={() => fetch('/wipe', { method: 'POST', headers: { token } })} />;
        }
    """
    server = "import express from 'express';\nexpress().post('/wipe', (q, r) => r.end()).listen(1);"
    files = {"api/package.json": '{"dependencies": {"express": "*"}}', "api/main.js": server}
    files |= {"web/package.json": '{"dependencies": {"vite": "*", "react": "*"}}'}
    edge_sync.init(repo.commit(files | {"web/src/Page.jsx": page}).root)
    (offered,) = edge_sync.suggest(repo.root).operations
    assert offered.command == "edge-mcp add 'api/main.js:POST /wipe'"


def test_operations_of_one_name_get_tools_of_two(repo):
    code = "export const save = (text: string) => localStorage.setItem('%s', text);"
    files = {f"src/{one}/store.ts": code % one for one in ("notes", "drafts")}
    results = edge_sync.add_tools([f"{one}:save" for one in files], app_with(repo, "", files).root)
    assert [one.tool["name"] for one in results] == ["store.save", "store.saveDrafts"]


def test_a_file_named_for_its_operation_goes_by_its_folder(repo):
    files = {"src/notes/api/pin-note.ts": "export const pinNote = (id: string) => id;"}
    result = edge_sync.add_tool("src/notes/api/pin-note.ts:pinNote", app_with(repo, "", files).root)
    assert result.tool["name"] == "notes.pinNote"
