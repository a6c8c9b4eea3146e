import pytest

from tests.sync.gate.judging import ERASE, PIN, TOOLS, edited, notes, refusals, tool

POST = "return fetch('/api/%s', { method: 'POST' });"


def test_a_tool_whose_operation_the_app_has_may_not_be_removed(repo):
    assert refusals(notes(repo), {ERASE: None}) == (
        f"{ERASE}:3 removes erase, and the app still has eraseNote in src/notes.js;"
        " only a person may do that"
    )


@pytest.mark.parametrize("body", ["return window.elsewhere.erase(id);", POST % "erase"])
def test_an_unlinked_tool_may_be_renamed_and_not_removed(repo, body):
    notes(repo, {ERASE: tool("erase", body), PIN: tool("pin", POST % "pin")})
    assert "not known to be gone" in refusals(repo, {ERASE: None})
    assert not refusals(repo, edited(repo, ERASE, "name: 'erase'", "name: 'wipe'"))


def test_a_tool_goes_with_its_operation(repo):
    notes(repo).replace(
        "src/notes.js", "export function eraseNote(id) { return notes.delete(id); }", ""
    )
    assert not refusals(repo.commit(), {ERASE: None})


def test_a_tool_does_not_go_when_its_operation_is_renamed(repo):
    notes(repo).replace("src/notes.js", "eraseNote", "wipeNote").commit()
    assert "renamed or moved" in refusals(repo, {ERASE: None})


def test_tools_may_be_merged_if_each_operation_is_kept(repo):
    gone, path = {ERASE: None, PIN: None}, f"{TOOLS}/change.js"
    both = tool("change", "return n ? eraseNote(id) : pinNote(id);")
    assert not refusals(notes(repo), gone | {path: both})
    assert "removes erase" in refusals(repo, gone | {path: tool("change", "return pinNote(id);")})


@pytest.mark.parametrize(("value", "passes"), [("'a'", True), ("'b'", False)])
def test_only_a_second_tool_for_the_very_same_call_may_go(repo, value, passes):
    notes(repo, {ERASE: tool("erase", f"pinNote({value});"), PIN: tool("pin", "pinNote('a');")})
    assert (not refusals(repo, {ERASE: None})) == passes


@pytest.mark.parametrize("hint", ["consequentialHint", "untrustedContentHint"])
@pytest.mark.parametrize("now", ["", "HINT: false", "destructiveHint: true", "HINT: window.flag"])
@pytest.mark.parametrize("name", ["erase", "wipe"])
def test_a_warning_hint_may_not_be_dropped(repo, hint, now, name):
    notes(repo, {ERASE: tool("erase", "eraseNote(id);", f"annotations: {{ {hint}: true }},")})
    hints = f"annotations: {{ {now.replace('HINT', hint)} }},"
    assert f"{name} drops {hint}" in refusals(
        repo, {ERASE: tool(name, "eraseNote(id);", hints, "erase")}
    )
