"""A review stays open until it is answered, and stays answered until its code changes."""

import json
import re

import pytest

from edge_sync import EdgeError, check, generate, undo
from edge_sync.workspace.app import open_app
from edge_sync.workspace.state import state_folder
from tests.model_server import edit, finish, say, stop
from tests.sync.notes_app import ERASE, FILES, NOTES, PIN, change_both

REWORD = edit(PIN, "Acts on a note.", "Pins a note twice.")
REWORD_ERASE = edit(ERASE, "Acts on a note.", "Erases a note after a week.")
LOWER = edit(PIN, "consequentialHint: true", "readOnlyHint: true")


@pytest.fixture
def notes(repo):
    return change_both(repo.commit(FILES)).commit()


def reviews(result):
    return sorted(f.tool or f.rule for f in result.findings if f.severity == "review")


def still_open(app, **options):
    return reviews(check(app.root, **options))


def said(result):
    return {verdict.tool: verdict.verdict for verdict in result.verdicts}


@pytest.mark.parametrize("engine", ["anthropic", "copilot"])
def test_verdicts_are_printed_and_only_a_stale_review_stays_open(notes, model, engine):
    causes = {finding.tool: finding.cause for finding in check(notes.root).findings}
    model.script(REWORD, finish(verdicts={"pin": "fixed", "erase": "stale"}))
    report = json.loads(notes.cli("generate", "--format=json", env=model.env(engine)).stdout)
    assert report["verdicts"] == [
        {"tool": "erase", "cause": causes["erase"], "verdict": "stale", "reason": "I read erase."},
        {"tool": "pin", "cause": causes["pin"], "verdict": "fixed", "reason": "I read pin."},
    ]
    assert [finding["tool"] for finding in report["findings"]] == still_open(notes) == ["erase"]

    again = notes.cli("generate", env=model.env(engine)).stdout
    assert "stale: erase: I read erase." in again
    assert "no model ran" in again


def test_only_what_is_unanswered_is_asked_again(notes, agent):
    agent.script(finish(verdicts={"pin": "holds"}))
    first = generate(notes.root)
    assert (reviews(first), first.reviewed, still_open(notes)) == (["erase"], False, ["erase"])
    assert any("1 review left open" in notice for notice in first.notices)

    assert said(generate(notes.root)) == {"erase": "holds"}
    assert (generate(notes.root).usage, still_open(notes)) == (None, [])


def test_an_answer_lasts_until_the_code_behind_it_changes(notes, agent):
    agent.script(finish(verdicts={"pin": "holds"}))
    generate(notes.root)
    notes.replace(
        NOTES, "export function pinNote(id) {", "// Pins.\n\nexport function pinNote(id)\n{"
    )
    assert still_open(notes.replace(NOTES, "days: 7", "days: 8").commit()) == ["erase"]
    assert still_open(notes.replace(NOTES, "pinned: 2", "pinned: 3")) == ["erase", "pin"]


def test_uncommitted_code_that_holds_is_not_raised_again(repo, agent):
    app = change_both(repo.commit(FILES))
    generate(app.root)
    assert [still_open(app), still_open(app.commit())] == [[], []]


@pytest.mark.parametrize("ending", [say("Done."), finish(verdicts="stale")])
def test_an_agents_edit_is_applied_and_answers_nothing(notes, agent, ending):
    agent.script(REWORD, ending)
    assert reviews(generate(notes.root)) == still_open(notes) == ["erase", "pin"]
    assert "twice" in notes.read(PIN)
    notes.commit().commit({"README.md": "Later."})
    assert still_open(notes) == ["erase", "pin"]
    assert still_open(notes.replace(PIN, "twice", "two times").commit()) == ["erase"]


def test_a_review_that_an_edit_left_open_can_be_answered_later(notes, agent):
    agent.script(REWORD, say("Done."))
    generate(notes.root)
    assert said(generate(notes.commit().root)) == {"erase": "holds", "pin": "holds"}
    assert still_open(notes) == []


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [REWORD, LOWER, finish(verdicts="fixed")],
        [LOWER, finish(verdicts="fixed"), edit(PIN, "readOnlyHint", "consequentialHint")],
    ],
    ids=["never made", "refused", "withdrawn"],
)
def test_a_fix_that_is_not_in_the_files_leaves_its_review_open(notes, agent, steps):
    agent.script(*steps, finish(verdicts={"pin": "fixed", "erase": "holds"}))
    result = generate(notes.root)
    assert said(result) == {"pin": "stale", "erase": "holds"}
    assert (reviews(result), still_open(notes), notes.status()) == (["pin"], ["pin"], [])
    assert said(generate(notes.root)) == {"pin": "holds"}


def test_a_fix_that_is_thrown_away_opens_its_review_again(notes, agent):
    agent.script(REWORD, REWORD_ERASE, finish(verdicts="fixed"))
    generate(notes.root)
    assert still_open(notes) == []
    notes.git("restore", PIN)
    assert still_open(notes) == ["pin"]
    assert generate(notes.root, dry_run=True).usage
    undo(notes.root)
    assert still_open(notes) == ["erase", "pin"]


def test_a_proposal_stays_open_when_the_tools_are_committed(notes, agent):
    share = "export const shareNote = (id) => fetch(`/shared/${id}`, { method: 'PUT' });\n"
    button = "import { shareNote } from './notes.js';\nbutton.onclick = () => shareNote(1);"
    notes.commit({NOTES: notes.read(NOTES) + share, "src/ui.js": button})
    agent.script(REWORD, finish(verdicts={"pin": "fixed", "erase": "holds"}))
    generate(notes.root)
    assert still_open(notes.commit()) == ["new-operation"]
    agent.script(finish(verdicts="fixed"))
    assert said(generate(notes.root)) == {None: "stale"}
    assert said(generate(notes.root)) == {None: "holds"}
    assert still_open(notes) == []


def test_since_does_not_close_the_reviews_that_it_hides(notes, agent):
    notes.replace(NOTES, "days: 7", "days: 8").commit()
    assert said(generate(notes.root, since="HEAD~1")) == {"erase": "holds"}
    assert still_open(notes) == ["pin"]


@pytest.mark.parametrize("engine", ["anthropic", "copilot"])
def test_a_failed_engines_edits_are_saved_as_a_patch(notes, model, monkeypatch, engine):
    model.script(REWORD, stop("max_tokens", "I have")).use(monkeypatch, engine)
    with pytest.raises(EdgeError, match="cut off") as raised:
        generate(notes.root)
    assert (notes.status(), still_open(notes)) == ([], ["erase", "pin"])
    notes.git("apply", re.search("saved in (.+)", str(raised.value))[1])
    assert "twice" in notes.read(PIN)


def test_a_record_of_the_first_release_still_counts(notes, agent):
    """It answers committed code by its commit, and uncommitted code by its digests."""
    notes.replace(NOTES, "days: 7", "days: 8")
    record = state_folder(open_app(notes.root)) / "reviews.json"
    record.parent.mkdir(parents=True)
    record.write_text(
        f'{{"version": 1, "reviews": [{{"commit": "{notes.git("rev-parse", "HEAD")}",'
        ' "seen": ["4f53cda18c2baa0c0354", "60db2b4dd4189eccf060", "649f952ab6738e40b2c0",'
        ' "d7ff8823f9ee352f70ea", "e5a76d190879a6b93ea3"], "discarded": {}}]}'
    )
    result = generate(notes.root)
    assert (agent.requests, result.reviewed, reviews(result)) == ([], True, [])
    assert "pin" not in still_open(notes)
    assert said(generate(notes.replace(NOTES, "days: 8", "days: 9").root)) == {"erase": "holds"}


def test_a_repair_answers_nothing(notes):
    generate(notes.replace(NOTES, "pinNote", "pinOne").commit().root, unsafe=True)
    assert "pinOne" in notes.read(PIN)
    assert [still_open(notes), still_open(notes.commit())] == [["erase", "pin"]] * 2
