"""Living with the real hook managers."""

import json
import sys
from pathlib import Path

import pytest

from edge_sync.errors import EdgeError
from edge_sync.hook.install import uninstall
from edge_sync.hook.state import hook_state


def lines_of(outcome):
    return outcome.step.split("\n\n")[1]


def status(bench):
    return hook_state(bench.repo.root).status


@pytest.mark.parametrize("text", ["RAN\nexit 1\n", "#!/usr/bin/env sh\nRAN", "RAN #\r\n", None])
def test_husky_runs_both_after_its_reinstall(bench, text):
    bench.run("husky")
    if text:
        bench.repo.write({".husky/post-commit": text.replace("RAN", bench.theirs).encode()})
    before = bench.snapshot()
    bench.install()
    assert bench.install().message.startswith("Already installed")
    bench.run("husky")
    assert bench.counts() == (1, bool(text))
    assert bench.counts("Unmarked") == (0, bool(text))
    assert status(bench) == "installed"
    uninstall(bench.repo.root)
    assert bench.snapshot() == before


def test_a_teammate_gets_one_line_without_the_program_and_a_run_with_it(bench, tmp_path):
    bench.run("husky")
    bench.repo.write({".husky/post-commit": bench.theirs, "web/package.json": "{}"})
    bench.install("web")
    bench.repo.commit()
    assert str(tmp_path) not in bench.repo.read(".husky/edge-mcp-hook")
    clone = tmp_path / "clone"
    bench.repo.git("clone", "-q", ".", str(clone))
    bench.run("husky", cwd=clone)
    [line] = bench.commit(cwd=clone).splitlines()
    assert line.startswith("edge-mcp: not installed")
    assert bench.commit("Unmarked", cwd=clone) == ""
    assert bench.counts(cwd=clone) == (0, 1)
    bench.commit(cwd=clone, PATH=f"{bench.program.parent}:/usr/bin:/bin")
    assert bench.runs() == [f"{clone}/web generate"]


def test_husky_that_is_not_set_up_yet_is_the_step_left(bench):
    bench.repo.write({".husky/pre-commit": "", "package.json": '{"scripts": {"prepare": "husky"}}'})
    assert lines_of(bench.install()) == "npx husky"
    bench.run("husky")
    assert bench.counts() == (1, 0)


def test_husky_added_later_is_reported_and_joined(bench):
    bench.install()
    bench.run("husky")
    assert hook_state(bench.repo.root).message.startswith("husky removed it")
    bench.install()
    assert bench.counts() == (1, 0)
    uninstall(bench.repo.root)
    assert not (bench.repo.root / ".git/hooks/post-commit").exists()


@pytest.fixture
def team_folder(bench):
    bench.repo.git("config", "core.hooksPath", ".githooks")
    return bench


def test_a_tracked_hook_that_restarts_itself_as_husky_8_does_runs_ours_once(team_folder):
    bench = team_folder
    bench.repo.write({".githooks/_/husky.sh": '[ -n "$in" ] || { in=1 sh -e "$0"; exit; }'})
    text = f'#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n{bench.theirs}\n'
    bench.executable(".githooks/post-commit", text)
    bench.install()
    assert bench.counts() == (1, 1)


def test_a_tracked_hook_in_another_language_is_not_edited(team_folder):
    bench = team_folder
    text = f"#!{sys.executable}\nimport os\n"
    hook = bench.executable(".githooks/post-commit", text)
    command = lines_of(bench.install())
    assert hook.read_text() == text
    hook.write_text(f"{text}os.system({command!r})\n")
    assert bench.counts() == (1, 0)
    assert status(bench) == "installed"


def test_a_tracked_hook_that_is_off_is_not_switched_on(team_folder):
    team_folder.repo.write({".githooks/post-commit": team_folder.theirs})
    with pytest.raises(EdgeError, match="switched off"):
        team_folder.install()


def lefthook(bench, event="post-commit", name="lefthook.yml"):
    config = json.dumps({event: {"commands": {"theirs": {"run": bench.theirs}}}}, indent=1)
    bench.repo.commit({name: config})
    bench.run("lefthook", "install")


@pytest.mark.parametrize("name", ["lefthook.yml", ".lefthook.json"])
def test_lefthook_runs_both_after_its_reinstall(bench, name):
    lefthook(bench, name=name)
    before = bench.snapshot()
    assert not bench.install().step
    assert bench.counts() == (1, 1)
    bench.run("lefthook", "install", "--force")
    assert bench.counts() == (1, 1)
    assert bench.repo.status() == []
    uninstall(bench.repo.root)
    bench.run("lefthook", "install")
    assert bench.snapshot().keys() == before.keys()
    assert bench.snapshot()[".git/info/exclude"] == before[".git/info/exclude"]


def test_lefthook_runs_ours_in_a_linked_worktree(bench, tmp_path):
    lefthook(bench)
    bench.repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    bench.install()
    assert bench.counts(cwd=tmp_path / "tree") == (1, 1)
    bench.repo.git("worktree", "add", "-q", str(tmp_path / "later"))
    assert hook_state(tmp_path / "later").is_problem
    bench.install(tmp_path / "later")
    assert bench.counts(cwd=tmp_path / "later") == (1, 1)


@pytest.mark.parametrize(
    ("name", "form"),
    [("lefthook-local.yml", "%s"), ("lefthook-local.toml", "%s"), ("lefthook-local.json", "{%s}")],
)
def test_the_users_own_lefthook_file_is_left_to_them_with_lines_that_work(bench, name, form):
    lefthook(bench)
    bench.repo.write({name: form % ""})
    lines = lines_of(bench.install())
    assert (bench.repo.read(name), status(bench)) == (form % "", "unfinished")
    bench.repo.write({name: form % lines})
    assert (bench.counts(), status(bench)) == ((1, 1), "installed")


def test_lefthook_taking_over_later_is_reported_and_joined(bench):
    lefthook(bench, event="pre-push")
    bench.install()
    bench.run("lefthook", "install")
    assert bench.counts() == (1, 0)
    lefthook(bench)
    assert hook_state(bench.repo.root).message.startswith("lefthook removed it")
    bench.install()
    assert bench.counts() == (1, 1)


def simple_git_hooks(bench, config):
    manifest = {"devDependencies": {"simple-git-hooks": "2"}, "simple-git-hooks": config}
    bench.repo.write({"package.json": json.dumps(manifest, indent=2)})
    bench.run("simple-git-hooks")


@pytest.mark.parametrize("event", ["pre-commit", "post-commit"])
def test_simple_git_hooks_runs_both_once_the_printed_line_is_set(bench, event):
    config = {event: f'{bench.theirs}; echo "${{HOME}}"; exit', "preserveUnused": ["pre-push"]}
    simple_git_hooks(bench, config)
    line = lines_of(bench.install())
    assert status(bench) == "unfinished"
    config |= json.loads(f"{{{line}}}")
    assert "pre-push" in config["preserveUnused"]
    simple_git_hooks(bench, config)
    assert (bench.counts(), status(bench)) == ((1, 1), "installed")


def test_simple_git_hooks_deleting_ours_is_reported(bench):
    bench.install()
    simple_git_hooks(bench, {"pre-commit": "true"})
    assert status(bench) == "removed"


def test_a_javascript_config_is_read_and_not_run(bench):
    config = "throw 1\nexport default {\n  // 'post-commit': 'old',\n  'post-commit': 'make',\n}"
    bench.repo.write({".simple-git-hooks.mjs": config})
    assert lines_of(bench.install()) == "\"post-commit\": 'sh .edge-mcp-hook; make'"


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
def test_pre_commit_runs_all_three_after_its_reinstall(bench, manager, ours_first):
    managed = {"id": "a", "name": "a", "language": "system", "entry": f'sh -c "{bench.theirs}"'}
    managed |= {"stages": ["post-commit"], "always_run": True}
    config = {"repos": [{"repo": "local", "hooks": [managed]}]}
    bench.repo.commit({".pre-commit-config.yaml": json.dumps(config)})
    older = bench.executable(".git/hooks/post-commit", f"#!/bin/sh\n{bench.theirs}\n").read_text()
    reinstall = (Path(sys.executable).with_name(manager), "install", "-t", "post-commit")
    bench.set_program("echo repaired > README.md")
    bench.install() if ours_first else bench.run(*reinstall)
    bench.run(*reinstall) if ours_first else bench.install()
    bench.run(*reinstall)
    assert (bench.counts(), status(bench)) == ((1, 2), "installed")
    assert bench.repo.read("README.md") == "repaired\n"
    uninstall(bench.repo.root)
    # From git 2.54, prek hooks in through git's config and moves nothing to `.legacy`.
    assert older in [path.read_text() for path in bench.repo.root.glob(".git/hooks/post-commit*")]
    assert bench.counts() == (0, 2)


def test_git_lfs_is_chained_and_survives_its_reinstall(bench, tmp_path):
    bench.run("git", "lfs", "install", "--local")
    before = bench.snapshot()

    def counts():
        bench.commit(GIT_TRACE=str(trace := tmp_path / "trace"))
        calls = trace.read_text().count("trace: exec: git-lfs post-commit")
        trace.unlink()
        return len(bench.runs()), calls

    bench.install()
    bench.run("git", "lfs", "install", "--local", check=False)
    assert counts() == (1, 1)
    bench.run("git", "lfs", "update", "--force")
    assert status(bench) == "removed"
    bench.install()
    assert counts() == (1, 1)
    uninstall(bench.repo.root)
    assert bench.snapshot() == before
