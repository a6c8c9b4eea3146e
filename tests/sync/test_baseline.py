import pytest

from edge_sync.errors import EdgeError
from edge_sync.history.baseline import find_baseline, is_cut_short
from edge_sync.history.reviews.review_log import AgentRun, ReviewLog, read_log, write_log
from edge_sync.workspace.app import open_app
from edge_sync.workspace.state import state_folder
from tests.scratch import Scratch


@pytest.fixture
def app(repo):
    repo.commit({"app.ts": "1"}, "first").commit({"tools/[a].ts": "1\n"}, "tools")
    return repo.commit({"app.ts": "2"}, "second").commit({"app.ts": "3"}, "third")


def baseline(scratch, since=None, folder="."):
    commit = find_baseline(open_app(scratch.root / folder), since, ["tools/[a].ts"])
    return commit and scratch.git("log", "-1", "--format=%s", commit)


def review(scratch, edits=None):
    app = open_app(scratch.root)
    run = AgentRun.of(app, app.repo.head, [], edits or {})
    write_log(app, ReviewLog([run, *read_log(app).runs]))
    scratch.write(edits or {})


def test_with_no_review_it_is_the_parent_of_the_last_tool_commit(app):
    assert baseline(app) == "first"


def test_a_review_moves_it_and_since_overrides_that(app):
    review(app)
    app.commit({"app.ts": "4"})
    assert (baseline(app), baseline(app, "HEAD~2")) == ("third", "second")


def test_a_review_on_another_branch_counts_from_the_merge_base(app):
    review(app)
    app.git("checkout", "-q", "-b", "other", "HEAD~1")
    assert baseline(app.commit({"other.ts": "1"})) == "second"


def test_a_review_stands_once_its_edits_are_committed_or_built_upon(app):
    review(app, {"tools/[a].ts": b"2\n"})
    assert baseline(app.commit()) == "third"
    assert baseline(app.write({"tools/[a].ts": b"3\n"})) == "third"


def test_a_review_is_void_once_git_restores_its_edits(app):
    app.git("config", "core.autocrlf", "true")
    app.write({"tools/[a].ts": b"uncommitted\n"})
    review(app, {"tools/[a].ts": b"2\n", "tools/new.ts": b"1\n"})
    app.git("restore", ".")
    assert baseline(app) == "first"


def test_a_void_review_gives_way_to_the_one_before(app):
    review(app)
    review(app.commit({"app.ts": "4"}), {"tools/new.ts": b"1\n"})
    assert baseline(app.write({"tools/new.ts": None})) == "third"


def test_a_review_belongs_to_one_app_and_one_worktree(app, tmp_path):
    review(app)
    app.git("worktree", "add", "-q", str(tmp_path / "linked"))
    app.commit({"web/tools/[a].ts": "1"}, "web").commit(message="later")
    review(app)
    assert baseline(Scratch(tmp_path / "linked")) == "first"
    assert baseline(app, folder="web") == "third"


@pytest.mark.parametrize(
    "record",
    ["{", "[]", '{"version": 1, "reviews": [{"commit": "0badc0de", "seen": [], "discarded": {}}]}'],
)
def test_a_damaged_record_or_a_lost_commit_is_passed_over(app, record):
    review(app)
    (state_folder(open_app(app.root)) / "reviews.json").write_text(record)
    assert baseline(app) == "first"


def test_a_shallow_clone_starts_at_its_edge_and_says_so(app, tmp_path):
    app.git("clone", "-q", "--depth=2", app.root.as_uri(), str(tmp_path / "shallow"))
    shallow = Scratch(tmp_path / "shallow")
    assert baseline(shallow) == "second"
    assert is_cut_short(open_app(shallow.root), "HEAD~1")
    assert not is_cut_short(open_app(app.root), "HEAD~3")
    with pytest.raises(EdgeError, match="--unshallow"):
        baseline(shallow, "HEAD~3")


def test_a_repository_with_no_commit_has_none(repo):
    review(repo)
    assert baseline(repo) is None
