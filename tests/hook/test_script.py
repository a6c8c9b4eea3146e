"""When the installed script runs `generate`, and how."""

import shutil
import signal
import subprocess
from functools import partial

import pytest

from edge_sync.hook.install import install
from tests.scratch import PROJECT, Scratch

MARKED = "Add bulk remove [edge-mcp]"


@pytest.fixture
def hooked(bench):
    bench.install()
    return bench


def test_the_script_is_clean_under_shellcheck(hooked):
    for path in (PROJECT / "hooks/post-commit", hooked.repo.root / ".git/hooks/post-commit"):
        assert hooked.run("shellcheck", "--shell=sh", str(path)) == ""


@pytest.mark.parametrize(
    "message", [MARKED, "Subject\n\nIn the body: [edge-mcp].", "[edge-mcp] café `x` $(y) \\c"]
)
def test_the_marker_runs_plain_generate(hooked, message):
    assert hooked.commit(message) == ""
    assert hooked.runs() == [f"{hooked.repo.root} generate"]


@pytest.mark.parametrize("message", ["fix typo", "edge-mcp", "[EDGE-MCP]", "[edge-mcp ]"])
def test_other_messages_start_nothing(hooked, message):
    assert hooked.commit(message, GIT_AUTHOR_NAME="[edge-mcp]") == ""
    assert hooked.runs() == []


def test_an_amend_and_no_verify_run(hooked):
    hooked.commit(MARKED, "--no-verify")
    hooked.commit(MARKED, "--amend")
    assert len(hooked.runs()) == 2


def test_the_first_commit_runs(bench, tmp_path):
    fresh = Scratch.create(tmp_path / "fresh")
    install(fresh.root, program=bench.program)
    fresh.commit({"HEAD": "a file named like a ref"}, MARKED)
    assert len(bench.runs()) == 1


def test_the_skip_variable_turns_off_only_our_part(bench):
    bench.executable(".git/hooks/post-commit", f"#!/bin/sh\n{bench.theirs}\n")
    bench.install()
    assert bench.counts(EDGE_MCP_SKIP="1") == (0, 1)
    assert bench.counts(EDGE_MCP_SKIP="0") == (1, 1)


@pytest.mark.parametrize(
    "commands",
    [
        "git checkout -q topic && git rebase main",
        "git checkout -q topic && git rebase --apply main",
        "git cherry-pick topic",
        "git cherry-pick --edit topic",
        "git cherry-pick topic~1 topic",
        "git checkout -q topic && git revert --no-edit HEAD",
        "git checkout -q topic && git revert --edit HEAD",
        "git checkout -q topic && git revert -n HEAD && git commit --no-edit",
        "git commit --allow-empty --fixup topic",
        "git commit --allow-empty --fixup amend:topic",
        "git commit --allow-empty --squash topic",
        "git cherry-pick clash; git add -A && git cherry-pick --continue",
        "git cherry-pick clash; git commit -a --no-edit",
        "git merge clash; git commit -am 'Merge [edge-mcp]'",
    ],
)
def test_a_replayed_marker_is_idle_and_the_next_commit_is_not(bench, commands):
    repo = bench.repo
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a": "a"}, MARKED).commit({"b": "b"}, MARKED)
    repo.git("checkout", "-qb", "clash", "main")
    repo.commit({"c": "theirs"}, MARKED).git("checkout", "-q", "main")
    repo.commit({"c": "ours"})
    bench.install()
    bench.run("sh", "-c", commands, GIT_EDITOR="true")
    assert "[edge-mcp]" in repo.git("log", "-1", "--format=%B")
    assert bench.runs() == []
    assert bench.counts() == (1, 0)


def test_it_works_with_no_reflog_and_a_loud_git_config(hooked):
    for setting in ("core.logAllRefUpdates false", "log.showSignature true", "color.ui always"):
        hooked.repo.git("config", *setting.split())
    shutil.rmtree(hooked.repo.root / ".git/logs")
    assert hooked.commit() == ""
    assert len(hooked.runs()) == 1


def test_a_linked_worktree_runs_in_its_own_folder_with_git_variables_cleared(hooked, tmp_path):
    tree = tmp_path / "autre côté"
    hooked.repo.git("worktree", "add", "-qb", "other", str(tree))
    hooked.set_program(f"git init -q '{tmp_path}/other'; env | grep -E '^GIT_(DIR|INDEX_FILE)='")
    assert hooked.commit(cwd=tree) == ""
    assert hooked.runs() == [f"{tree} generate"]
    assert hooked.repo.git("config", "core.bare") == "false"


def test_installing_in_a_linked_worktree_serves_them_all(bench, tmp_path):
    bench.repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    bench.install(tmp_path / "tree")
    assert bench.counts() == bench.counts(cwd=tmp_path / "tree") == (1, 0)


def test_a_submodule_has_its_own_hook(bench, tmp_path):
    library = Scratch.create(tmp_path / "library").commit({"a": "a"})
    bench.repo.git("submodule", "add", "-q", str(library.root), "web")
    bench.install("web")
    bench.commit(cwd=bench.repo.root / "web")
    assert bench.runs() == [f"{bench.repo.root}/web generate"]
    assert bench.counts() == (0, 0)


def test_each_app_runs_in_its_folder_whatever_its_name_and_the_others_exit(bench):
    apps = ["-admin", "apps/l'été $(x) *", "商店"]
    bench.repo.commit({f"{app}/package.json": "{}" for app in apps})
    bench.set_program("exit 2")
    for app in apps:
        bench.install(app)
    bench.commit(cwd=bench.repo.root / "商店")
    assert bench.runs() == [f"{bench.repo.root}/{app} generate" for app in apps]


def test_an_app_that_this_branch_lacks_is_skipped_with_a_line(bench):
    bench.repo.write({"web/package.json": "{}"})
    bench.install("web")
    shutil.rmtree(bench.repo.root / "web")
    assert bench.commit() == "edge-mcp: web is not in this checkout, so it was skipped\n"


def test_a_bare_path_still_finds_the_program_and_node(hooked, tmp_path):
    (bare := tmp_path / "bare").mkdir()
    (bare / "git").symlink_to(shutil.which("git"))
    hooked.set_program("command -v node")
    assert hooked.commit(PATH=str(bare)).strip() == shutil.which("node")


def test_a_program_that_moved_is_named(hooked):
    hooked.program.unlink()
    [line] = hooked.commit().splitlines()
    assert f"has moved from {hooked.program}" in line
    assert hooked.commit("Unmarked") == ""


def test_a_program_that_moved_onto_path_still_runs(hooked, tmp_path):
    hooked.program.parent.rename(tmp_path / "new")
    assert "has moved" in hooked.commit(PATH=f"{tmp_path}/new:/usr/bin:/bin")
    assert len(hooked.runs()) == 1


def test_a_program_whose_python_is_gone_is_named(hooked):
    hooked.executable(hooked.program, "#!/gone/python\n")
    assert "no longer starts" in hooked.commit()


@pytest.mark.parametrize("ending", ["exit 2", "kill -KILL $$", "kill -INT 0"])
def test_a_failed_or_interrupted_run_harms_nothing(hooked, ending):
    repo = hooked.repo.write({"done": "1", "staged": "2", "README.md": "unstaged", "new": "3"})
    repo.git("add", "done", "staged")
    hooked.set_program(ending)
    # In a group of its own, so that the interrupt reaches what Ctrl-C would and no more.
    commit = ["git", "commit", "-qm", MARKED, "done"]
    # A suite that a shell starts in the background inherits an ignored interrupt.
    as_usual = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    done = subprocess.run(
        commit, cwd=repo.root, start_new_session=True, preexec_fn=as_usual, capture_output=True
    )
    assert done.returncode == (-signal.SIGINT if "INT" in ending else 0)
    assert len(hooked.runs()) == 1
    assert repo.git("show", "--name-only", "--format=%s").split("\n\n") == [MARKED, "done"]
    assert repo.status() == [" M README.md", "A  staged", "?? new"]
    assert not list(repo.root.glob(".git/*.lock"))
