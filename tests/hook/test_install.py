"""Installing, refreshing, removing, and the state that `doctor` reports."""

import shutil
import sys
from pathlib import Path

import pytest

from edge_sync.errors import EdgeError
from edge_sync.hook.install import install, uninstall
from edge_sync.hook.state import hook_state

HOOK = ".git/hooks/post-commit"


def test_the_commands_install_this_program_and_remove_it(repo):
    done = repo.cli("install-hook")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f"Installed {HOOK}.")
    assert repo.git("config", "edge-mcp.program") == str(Path(sys.executable).parent / "edge-mcp")
    assert repo.cli("uninstall-hook").stdout == "Removed the hook.\n"
    assert not (repo.root / HOOK).exists()


def test_a_step_that_is_left_is_printed_and_is_no_success(repo):
    done = repo.write({".simple-git-hooks.json": "{}"}).cli("install-hook")
    assert done.returncode == 2
    assert done.stdout.endswith('\n"preserveUnused": ["post-commit"]\n')


def test_installing_twice_changes_nothing(bench, monkeypatch):
    bench.install()
    before = bench.snapshot()
    monkeypatch.setenv("PATH", "/another/shell", prepend=":")
    assert bench.install().message.startswith("Already installed")
    assert bench.snapshot() == before


def test_uninstalling_leaves_no_trace(bench):
    before = bench.snapshot()
    bench.install()
    uninstall(bench.repo.root)
    assert bench.snapshot() == before
    assert uninstall(bench.repo.root).message == "The hook is not installed."


def test_an_older_script_is_refreshed(bench):
    bench.install()
    current = bench.snapshot()
    bench.repo.replace(HOOK, " generate)", " generate --old)")
    assert hook_state(bench.repo.root).status == "outdated"
    bench.install()
    assert bench.snapshot() == current


def test_lines_added_to_our_script_run_and_outlive_it(bench):
    bench.install()
    bench.executable(HOOK, f"{bench.repo.read(HOOK)}{bench.theirs}\n")
    bench.install()
    assert bench.counts() == (1, 1)
    uninstall(bench.repo.root)
    assert bench.counts() == (0, 1)


def test_added_lines_are_not_lost_to_restoring_an_earlier_hook(bench):
    bench.executable(HOOK, "#!/bin/sh\n")
    bench.install()
    bench.executable(HOOK, f"{bench.repo.read(HOOK)}{bench.theirs}\n")
    before = bench.snapshot()
    with pytest.raises(EdgeError, match="lines of your own"):
        uninstall(bench.repo.root)
    assert bench.snapshot() == before


def test_a_full_disk_leaves_the_existing_hook_running(bench, monkeypatch):
    bench.executable(HOOK, f"#!/bin/sh\n{bench.theirs}\n")

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", full)
        bench.install()
    assert bench.counts() == (0, 1)


def test_apps_are_removed_one_by_one_or_all_from_the_top(bench):
    root = bench.repo.write({f"{app}/src/a.ts": "" for app in ("a", "ab", "c")}).root
    for app in ("a", "ab", "c"):
        bench.install(app)
    with pytest.raises(EdgeError, match="installed for a, ab, c, not for a/src"):
        uninstall(root / "a/src")
    uninstall(root / "a")
    bench.commit()
    assert bench.runs() == [f"{root}/ab generate", f"{root}/c generate"]
    uninstall(root)
    assert not (root / HOOK).exists()


def test_a_deleted_hook_is_reported_and_comes_back_for_every_app(bench):
    bench.repo.write({"a/a.ts": "", "b/b.ts": ""})
    bench.install("a"), bench.install("b")
    (bench.repo.root / HOOK).unlink()
    state = hook_state(bench.repo.root / "a")
    assert state.is_problem and "your hook manager removed it" in state.message
    bench.install("a")
    assert bench.counts() == (2, 0)


def test_the_state_follows_the_hook(bench, tmp_path):
    assert hook_state(tmp_path).status == hook_state(bench.repo.root).status == "absent"
    bench.install()
    assert hook_state(bench.repo.root).status == "installed"
    bench.program.unlink()
    assert hook_state(bench.repo.root).status == "moved"
    bench.repo.git("config", "core.hooksPath", str(tmp_path / "shared"))
    assert hook_state(bench.repo.root).status == "removed"


def test_a_missing_hooks_folder_is_created(bench):
    shutil.rmtree(bench.repo.root / ".git/hooks")
    bench.install()
    assert bench.counts() == (1, 0)


def test_outside_a_repository_it_names_the_fix(tmp_path):
    with pytest.raises(EdgeError, match="git init"):
        install(tmp_path)


@pytest.mark.parametrize("how", ["global", "local", "link", "global, inside this repository"])
def test_a_shared_folder_is_refused_and_the_way_round_works(bench, tmp_path, how):
    shared = (bench.repo.root if "inside" in how else tmp_path) / "shared"
    hook = bench.executable(shared / "post-commit", f"#!/bin/sh\n{bench.theirs}\n")
    if how == "link":
        shutil.rmtree(bench.repo.root / ".git/hooks")
        (bench.repo.root / ".git/hooks").symlink_to(shared)
    else:
        bench.repo.git("config", f"--{how.split(',')[0]}", "core.hooksPath", str(shared))
    before = bench.snapshot(), hook.read_text()
    with pytest.raises(EdgeError, match="other repositories may share") as refusal:
        bench.install()
    assert (bench.snapshot(), hook.read_text()) == before
    hook.write_text(hook.read_text() + str(refusal.value).splitlines()[-1])
    assert bench.commit() == ""
    bench.install()
    assert bench.counts() == (1, 1)
    assert list(shared.iterdir()) == [hook]


def test_hooks_that_are_turned_off_are_named(bench):
    bench.repo.git("config", "core.hooksPath", "/dev/null")
    with pytest.raises(EdgeError, match="turns hooks off"):
        bench.install()
