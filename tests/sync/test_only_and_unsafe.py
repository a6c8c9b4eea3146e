"""`--only` narrows a run, and `--unsafe` applies what is otherwise suggested."""

import json
import shlex
import subprocess
from textwrap import indent

import pytest

from edge_sync import EdgeError, check, generate
from tests.model_server import edit, finish, write
from tests.sync.notes_app import ERASE, FILES, NOTES, PIN, change_both, drop_parameters

REWORD, REWORD_ERASE = (edit(path, "Acts on", "Changes") for path in (PIN, ERASE))


@pytest.fixture
def notes(repo):
    return change_both(repo.commit(FILES)).commit()


@pytest.fixture
def guessable(repo):
    return drop_parameters(repo.commit(FILES)).commit()


@pytest.mark.parametrize(("name", "meant"), [("pinn", "pin"), ("code-change", "code-changed")])
def test_an_unknown_name_gives_the_nearest(notes, name, meant):
    with pytest.raises(EdgeError, match=f"--only {name} names no rule.*did you mean `{meant}`"):
        generate(notes.root, only=["erase", name])


def test_the_agent_is_shown_and_may_change_only_the_named_tool(notes, agent):
    agent.script(REWORD, REWORD_ERASE, finish(verdicts="fixed"))
    result = generate(notes.root, only=["pin"])
    assert (notes.status(), result.reviewed) == ([f" M {PIN}"], True)
    assert any(ERASE in notice and "--only" in notice for notice in result.notices)
    assert "days: 7" not in agent.sent
    assert generate(notes.root, only=["pin"]).usage is None
    assert [finding.tool for finding in check(notes.commit().root).findings] == ["erase"]
    assert [verdict.tool for verdict in generate(notes.root).verdicts] == ["erase"]


def test_a_rule_with_no_findings_calls_no_model(notes, agent):
    assert generate(notes.root, only=["missing-route"]).usage is None
    assert len(generate(notes.root, only=["code-changed"]).verdicts) == 2


def test_a_neighbour_in_the_same_file_and_a_new_tool_are_refused(repo, agent):
    both = FILES[PIN] + FILES[ERASE].replace("Acts on", "Erases")
    app = change_both(repo.commit({p: t for p, t in FILES.items() if p != ERASE} | {PIN: both}))
    agent.script(edit(PIN, "Erases", "Drops"), write(ERASE, app.read(PIN).replace("'pin'", "'p'")))
    refusals = "\n".join(generate(app.commit().root, only=["pin"]).refusals)
    assert "edits erase, which --only leaves out" in refusals
    assert "edits p, which --only leaves out" in refusals
    assert app.status() == []


def test_a_suggestion_shows_its_diff_and_the_command_that_applies_it(guessable):
    report = json.loads(guessable.cli("generate", "--format=json").stdout)
    one = next(each for each in report["suggestions"] if each["tool"] == "pin")
    assert (len(report["suggestions"]), one["file"], guessable.status()) == (2, PIN, [])
    assert "=> pinNote()" in one["diff"]
    text = guessable.cli("generate").stdout
    assert indent(one["diff"], "    ") in text
    assert one["command"] in text

    guessable.cli(*shlex.split(one["command"])[1:])
    assert guessable.status() == [f" M {PIN}"]
    assert "pinNote()" in guessable.read(PIN)


def test_unsafe_applies_every_suggestion(guessable):
    result = generate(guessable.root, unsafe=True)
    assert (result.exit_code, result.suggestions, len(result.files)) == (0, (), 2)


def test_the_agent_gets_suggestions_as_guesses_and_those_it_takes_up_go(guessable, agent):
    agent.script(write(PIN, guessable.read(PIN).replace("pinNote(id)", "pinNote()")))
    result = generate(guessable.root)
    assert "=> eraseNote()" in agent.sent.partition("## Guesses, not applied")[2]
    assert [one.tool for one in result.suggestions] == ["erase"]


def test_applying_a_dry_runs_output_leaves_the_suggestions_out(repo):
    app = repo.commit(FILES).replace(NOTES, "pinNote", "pinOne")
    app.replace(NOTES, "eraseNote(id)", "eraseNote()").replace(NOTES, "id, days", "days").commit()
    printed = app.cli("generate", "--dry-run").stdout
    assert "=> eraseNote()" in printed
    subprocess.run(["git", "apply"], cwd=app.root, input=printed, text=True, check=True)
    assert app.status() == [f" M {PIN}"]
