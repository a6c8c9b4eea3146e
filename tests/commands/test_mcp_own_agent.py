"""A coding agent gets the brief, edits the working tree, and asks the gate."""

import pytest

from edge_sync import init
from edge_sync.commands.mcp.server import build_server
from edge_sync.scaffold.setup.note import END, START
from tests.commands.test_mcp import answer, connected
from tests.sync import notes_app
from tests.sync.notes_app import ERASE, NOTES, PIN

SHARED = """
    export function wipe() { localStorage.clear(); }
    export const title = 'Notes';
    document.modelContext.registerTool({
      name: 'wipe', description: 'Wipes.', annotations: { consequentialHint: true },
      execute: () => wipe(),
    });
"""


@pytest.fixture
def notes(repo):
    return repo.commit({"README.md": "Notes."}).commit(notes_app.FILES)


@pytest.fixture
def call(notes):
    with connected(build_server(notes.root)) as call:
        yield call


def test_the_brief_is_of_the_tree_as_it_is_and_the_gate_passes_the_fix(notes, call):
    assert call("get_brief", since="HEAD").content[0].text.startswith("Nothing to do")
    notes.replace(NOTES, "pinNote", "starNote")
    text = call("get_brief", only=["pin"]).content[0].text
    assert "error[missing-symbol]" in text and "execute: ({ id }) => pinNote(id)" in text
    assert "check_edits" in text and "eraseNote(id)" not in text
    untouched = answer(call("check_edits"))
    assert untouched["files"] == [] and untouched["findings"][0]["rule"] == "missing-symbol"

    notes.replace(PIN, "pinNote", "starNote")
    status = notes.status()
    judged = answer(call("check_edits"))
    assert (judged["passed"], judged["files"], judged["findings"]) == (True, [PIN], [])
    assert notes.status() == status


def test_a_lowered_level_and_a_deleted_tool_are_refused_even_when_staged(notes, call):
    notes.replace(PIN, "consequentialHint", "readOnlyHint").git("rm", ERASE)
    judged = answer(call("check_edits"))
    assert not judged["passed"] and judged["files"] == [ERASE, PIN]
    assert {refusal.partition(":")[0] for refusal in judged["refusals"]} == {ERASE, PIN}


def test_app_code_beside_a_tool_may_change(repo):
    repo.commit({"src/app.js": SHARED}).replace("src/app.js", "'Notes'", "'My notes'")
    with connected(build_server(repo.root)) as call:
        assert answer(call("check_edits"))["refusals"] == []
        repo.replace("src/app.js", "consequentialHint: true", "")
        assert "drops consequentialHint" in answer(call("check_edits"))["refusals"][0]


def test_the_gate_needs_a_commit(repo):
    with connected(build_server(repo.write({"src/app.js": SHARED}).root)) as call:
        assert "commit the app first" in call("check_edits").content[0].text


def test_tools_are_filtered(call):
    def names(**filters):
        return [tool["name"] for tool in answer(call("list_tools", **filters))["tools"]]

    assert names(search="ERASE note") == names(file=ERASE) == names(limit=1) == ["erase"]
    assert names(file=NOTES) == names(file="./src/", level="confirm") == ["erase", "pin"]
    assert names(level="read") == names(file="sr") == names(offset=9) == []
    assert "inputSchema" not in answer(call("list_tools", details=False))["tools"][0]


def test_a_long_list_comes_in_pages_that_add_up(notes, call):
    source = (notes.root / PIN).read_text()
    notes.write({f"{PIN}.{n}.js": source.replace("'pin'", f"'pin{n}'") for n in range(60)})
    names, offset = [], 0
    while offset is not None:
        result = call("list_tools", offset=offset)
        assert len(result.content[0].text) < 21_000
        names += [tool["name"] for tool in answer(result)["tools"]]
        offset = answer(result)["next_offset"]
    assert len(set(names)) == len(names) == answer(result)["total"] == 62


def test_init_renews_an_older_note_to_name_the_tools(notes):
    notes.write({"AGENTS.md": b"Ours.\n" + START + b"\nRun `edge-mcp check`.\n" + END + b"\n"})
    init(notes.root)
    text = (notes.root / "AGENTS.md").read_text()
    assert text.startswith("Ours.\n") and "`get_brief`" in text and "`check_edits`" in text
