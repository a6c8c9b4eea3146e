"""`undo` follows a run's edits, and leaves other branches alone."""

import pytest

from edge_sync import EdgeError, undo
from edge_sync.sync.apply import apply
from edge_sync.workspace.app import open_app
from edge_sync.workspace.state import state_folder


@pytest.fixture
def app(repo):
    """The branch `theirs` has deleted, by hand, the file that a run is about to delete."""
    repo.commit({"tool.ts": "tool\n", "app.ts": "app\n"})
    repo.git("switch", "-qc", "theirs")
    repo.commit({"tool.ts": None}, "By hand").git("switch", "-q", "main")
    return repo


def run(app, *steps):
    apply(open_app(app.root), {"tool.ts": None})
    for step in steps:
        app.git(*step.split())


COMMIT = "commit -qam Mine"


@pytest.mark.parametrize(
    "steps",
    [
        [COMMIT, "switch -q theirs"],
        [COMMIT, "switch -q --detach theirs"],
        [COMMIT, "switch -qc later"],
        [COMMIT, "switch -q theirs", "branch -qD main"],
        [COMMIT, "switch -qc again HEAD~1", "rm -q tool.ts"],
        ["restore .", "switch -q theirs"],
    ],
)
def test_it_refuses_on_another_branch(app, steps):
    run(app, *steps)
    with pytest.raises(EdgeError, match=r"made on the branch main.*switch back"):
        undo(app.root)
    assert not (app.root / "tool.ts").exists()


@pytest.mark.parametrize(
    "steps",
    [
        [COMMIT, "switch -q theirs", "switch -q main"],
        ["commit -qa --amend -m Amended"],
        ["switch -qc carried"],
        ["switch -qc carried", COMMIT],
        ["switch -q --detach"],
        ["branch -m trunk"],
        [COMMIT, "branch -m trunk"],
    ],
)
def test_it_follows_the_edits(app, steps):
    run(app, *steps)
    undo(app.root)
    assert app.read("tool.ts") == "tool\n"


@pytest.mark.parametrize("steps", [[], [COMMIT], ["switch -qc named"]])
def test_a_run_on_a_detached_head_is_undone_there(app, steps):
    app.git("switch", "-q", "--detach")
    run(app, *steps)
    undo(app.root)
    assert app.read("tool.ts") == "tool\n"


def test_one_detached_head_is_not_another(app):
    app.git("switch", "-q", "--detach")
    run(app, COMMIT, "switch -q --detach theirs")
    with pytest.raises(EdgeError, match=f"made on commit {app.git('rev-parse', 'main')[:7]}"):
        undo(app.root)


@pytest.mark.parametrize("name", ["undo.json", "journal.json"])
def test_a_record_of_the_first_release_names_no_branch_and_still_opens(app, name):
    record = state_folder(open_app(app.root)) / name
    record.parent.mkdir(parents=True)
    record.write_text(
        '{"version": 1, "files": [{"path": "tool.ts", "before": "dG9vbAo=", "after": null,'
        ' "mode": 420}], "folders": [], "undo": false}'
    )
    undo(app.write({"tool.ts": None}).root)
    assert app.read("tool.ts") == "tool\n"
