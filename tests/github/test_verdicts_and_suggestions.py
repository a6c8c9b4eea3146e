"""Verdicts, suggestions and the choice of provider in the Action."""

import json

import pytest

from tests.model_server import KEY, edit, finish, say
from tests.sync.notes_app import FILES, PIN, change_both, drop_parameters

OURS, RECORD = "edge-mcp/pr-7", "refs/edge-mcp/reviews/pr-7"
# As 0.1.0 stored its review of the change in `notes`.
FORMAT_1 = """{"format": 1, "key": "d7a3a84067d687b8a575", "key_after": "d7a3a84067d687b8a575",
"patch": "", "changes": "", "remarks": "", "report": {"engine": "anthropic", "changes": [],
"findings": [], "usage": {"input_tokens": 1000, "output_tokens": 50, "cost_usd": 0.00625},
"files": [], "diff": "", "dry_run": true, "reviewed": true, "flags": [], "dropped": [],
"refusals": [], "patch": null, "next_step": null, "prompt": null, "seconds": 5.15, "notices": []}}"""


@pytest.fixture
def notes(open_pull, repo):
    pull = open_pull(repo.commit(FILES))
    change_both(pull.author)
    return pull.push()


def reviews(job):
    return sorted(f["tool"] for f in job.report["findings"] if f["severity"] == "review")


def test_the_comment_has_the_verdicts_and_only_the_unanswered_is_asked_again(notes, model):
    model.script(finish(verdicts={"pin": "holds"}), finish(verdicts={"erase": "stale"}))
    assert reviews(notes.run(env=model.env())) == ["erase"]
    assert "**holds** `pin`: I read pin." in notes.github.comments[0]["body"]

    assert reviews(notes.run(env=model.env())) == ["erase"]
    assert "of pin:" not in json.dumps(model.requests[-1])
    assert reviews(notes.run(env=model.env())) == ["erase"]
    assert "**stale** `erase`" in notes.github.comments[0]["body"]
    assert len(model.requests) == 2


def test_merging_an_edit_that_came_with_no_verdict_closes_nothing(notes, model):
    model.script(edit(PIN, "Acts on", "Pins"), say("Done."), say("Done."))
    notes.run(env=model.env())
    notes.author.git("pull", "-q", "--ff-only", "origin", OURS)
    assert reviews(notes.push().run(env=model.env())) == ["erase", "pin"]


def test_a_review_ref_of_the_first_release_still_counts(notes, model):
    tree = notes.remote.git("mktree")
    notes.remote.git("update-ref", RECORD, notes.remote.git("commit-tree", tree, "-m", FORMAT_1))
    job = notes.run(env=model.env())
    assert (job.code, model.requests, notes.github.writes) == (0, [], [])
    assert "reviewed in an earlier run" in job.summary


def test_a_suggestion_is_shown_and_unsafe_proposes_it(notes):
    drop_parameters(notes.author)
    assert notes.push().run().outputs["changed"] == "false"
    comment = notes.github.comments[0]["body"]
    assert "=> pinNote()" in comment.partition("```diff")[2]
    assert "--unsafe --only pin" in comment

    assert notes.run({"unsafe": "true"}).outputs["changed"] == "true"
    assert "pinNote()" in notes.remote.git("show", f"{OURS}:{PIN}")
    assert "`unsafe` must be true or false" in notes.run({"unsafe": "ture"}).commands[0]


def test_a_copilot_token_does_not_outrank_a_clouds_switch(notes, model):
    env = model.env("copilot") | {"EDGE_MCP_ENGINE": ""}
    inputs = {"copilot-token": "github_pat_dummy"}
    job = notes.run(inputs, env=env | {"CLAUDE_CODE_USE_MANTLE": "1"})
    assert (job.code, model.requests) == (2, [])
    env |= {"CLAUDE_CODE_USE_FOUNDRY": "1", "ANTHROPIC_FOUNDRY_API_KEY": KEY}
    notes.run(inputs, env=env | {"ANTHROPIC_FOUNDRY_BASE_URL": f"{model.url}/azure"})
    assert set(model.paths) == {"/azure/v1/messages"}
