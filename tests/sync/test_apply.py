import errno
import itertools
import os
import signal
import subprocess
import sys
import threading

import pytest

from edge_sync.errors import EdgeError
from edge_sync.sync import apply as applying
from edge_sync.sync.apply import apply, exclusive
from edge_sync.sync.undo import undo
from edge_sync.workspace.app import open_app
from edge_sync.workspace.state import state_folder

BEFORE = {"tools/a.ts": b"a\r\n", "tools/é b.ts": b"b\n", "app.ts": b"app\n"}
EDITS = {"tools/a.ts": b"A\r\n", "tools/é b.ts": None, "tools/new/c.ts": b"c\n"}
AFTER = {"tools/a.ts": b"A\r\n", "tools/new/c.ts": b"c\n", "app.ts": b"app\n"}
DISK_STEPS = ("fsync", "replace", "unlink", "chmod", "mkdir")


@pytest.fixture
def app(repo):
    return repo.commit(BEFORE)


def on_disk(scratch):
    found = (p for p in scratch.root.rglob("*") if p.is_file() and ".git" not in p.parts)
    return {p.relative_to(scratch.root).as_posix(): p.read_bytes() for p in found}


def at_disk_step(patch, number, act, steps=DISK_STEPS):
    """Call `act` before the `number`th operation on the disk."""
    calls = itertools.count()

    def watched(real):
        def step(*args, **options):
            if next(calls) == number:
                act()
            return real(*args, **options)

        return step

    for name in steps:
        patch.setattr(os, name, watched(getattr(os, name)))


def killed_at(number, work):
    """Whether a process that does `work` was killed outright before it had finished."""
    child = os.fork()
    if not child:
        try:
            at_disk_step(pytest.MonkeyPatch(), number, lambda: os.kill(os.getpid(), signal.SIGKILL))
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def recover(scratch):
    with exclusive(open_app(scratch.root)) as notices:
        return notices


def test_edits_are_left_uncommitted_and_unstaged(app):
    head = app.git("rev-parse", "HEAD")
    apply(open_app(app.root), EDITS)
    assert on_disk(app) == AFTER
    assert (app.git("rev-parse", "HEAD"), app.git("diff", "--cached")) == (head, "")


def test_undo_restores_content_and_modes_and_removes_new_folders(app):
    for name in ("tools/a.ts", "tools/é b.ts"):
        (app.root / name).chmod(0o750)
    apply(open_app(app.root), EDITS)
    assert (app.root / "tools/a.ts").stat().st_mode & 0o777 == 0o750
    result = undo(open_app(app.root))
    assert on_disk(app) == BEFORE
    assert (app.root / "tools/é b.ts").stat().st_mode & 0o777 == 0o750
    assert not (app.root / "tools/new").exists()
    assert [each.action for each in result.files] == ["changed", "removed", "added"]


def test_undo_returns_to_uncommitted_work_and_only_once(app):
    app.write({"tools/a.ts": b"mine\n"})
    apply(open_app(app.root), EDITS)
    apply(open_app(app.root), {})
    undo(open_app(app.root))
    assert app.read("tools/a.ts") == "mine\n"
    with pytest.raises(EdgeError, match="nothing to undo"):
        undo(open_app(app.root))


def test_undo_refuses_whole_where_a_file_was_edited_since(app):
    apply(open_app(app.root), EDITS)
    app.write({"tools/new/c.ts": b"mine\n"})
    with pytest.raises(EdgeError, match=r"tools/new/c\.ts has been edited since"):
        undo(open_app(app.root))
    assert on_disk(app) == AFTER | {"tools/new/c.ts": b"mine\n"}


def test_undo_finishes_what_git_restore_began(app):
    apply(open_app(app.root), EDITS)
    app.git("restore", ".")
    undo(open_app(app.root))
    assert on_disk(app) == BEFORE


def test_undo_works_outside_git(tmp_path):
    (tmp_path / "a.ts").write_text("old")
    apply(open_app(tmp_path), {"a.ts": b"new"})
    undo(open_app(tmp_path))
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.ts", "old")]


def test_an_undo_record_of_version_1_opens(app):
    record = state_folder(open_app(app.root)) / "undo.json"
    record.parent.mkdir(parents=True)
    record.write_text(
        '{"version": 1, "folders": [], "undo": false,'
        ' "files": [{"path": "app.ts", "before": "b2xkCg==", "after": "YXBwCg==", "mode": 420}]}'
    )
    undo(open_app(app.root))
    assert app.read("app.ts") == "old\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"version": 2}', "newer edge-mcp"), ('{"vers', "damaged"), ('{"version": 1}', "damaged")],
)
def test_an_unreadable_undo_record_is_named(app, content, message):
    apply(open_app(app.root), EDITS)
    (state_folder(open_app(app.root)) / "undo.json").write_text(content)
    with pytest.raises(EdgeError, match=rf"undo\.json .*{message}"):
        undo(open_app(app.root))
    assert on_disk(app) == AFTER


@pytest.mark.parametrize("name", list(EDITS))
def test_a_file_edited_during_the_run_stops_every_edit(app, name):
    run = open_app(app.root)
    for path in EDITS:
        run.tree.read(path)
    app.write({name: b"mine\n"})
    with pytest.raises(EdgeError, match="changed during the run"):
        apply(run, EDITS)
    assert on_disk(app) == BEFORE | {name: b"mine\n"}


def test_a_file_edited_between_two_renames_is_kept(app, monkeypatch):
    run = open_app(app.root)
    at_disk_step(monkeypatch, 1, lambda: app.write({"tools/é b.ts": b"mine\n"}), ["replace"])
    with pytest.raises(EdgeError, match="changed during the run"):
        apply(run, EDITS)
    assert on_disk(app) == BEFORE | {"tools/é b.ts": b"mine\n"}


@pytest.mark.parametrize("path", ["tools/ignored.ts", "link.ts", "linked/x.ts", "../x.ts"])
def test_nothing_is_written_over_an_ignored_file_or_through_a_link(app, tmp_path, path):
    app.write({".gitignore": "ignored.ts", "tools/ignored.ts": "mine"})
    (app.root / "link.ts").symlink_to("app.ts")
    (app.root / "linked").symlink_to(tmp_path)
    with pytest.raises(EdgeError, match="nothing was changed"):
        apply(open_app(app.root), {path: b"x"})
    assert (app.read("tools/ignored.ts"), app.read("app.ts")) == ("mine", "app\n")
    assert not (tmp_path / "x.ts").exists()


def test_a_disk_that_fills_at_any_write_and_stays_full_changes_nothing(app, monkeypatch):
    real = os.fsync
    for room in itertools.count():
        writes = itertools.count()

        def fsync(descriptor, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")
            real(descriptor)

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            apply(open_app(app.root), EDITS)
            break
        except EdgeError as error:
            assert "No space left" in str(error)
            assert on_disk(app) == BEFORE
            assert not (app.root / "tools/new").exists()
    assert room > len(EDITS)
    assert on_disk(app) == AFTER


@pytest.mark.parametrize("number", range(4))
def test_a_rename_that_fails_takes_the_others_back(app, monkeypatch, number):
    def fail():
        raise PermissionError(errno.EACCES, "in use")

    at_disk_step(monkeypatch, number, fail, ["replace"])
    with pytest.raises(EdgeError, match="nothing was changed"):
        apply(open_app(app.root), EDITS)
    assert on_disk(app) == BEFORE


def test_after_a_kill_at_any_step_the_next_run_finds_all_or_nothing(app):
    recover(app)
    half_written = 0
    for number in itertools.count():
        killed = killed_at(number, lambda: apply(open_app(app.root), EDITS))
        half_written += on_disk(app) not in (BEFORE, AFTER)
        recover(app)
        if not killed or on_disk(app) == AFTER:
            break
        assert on_disk(app) == BEFORE
    assert half_written > len(EDITS)
    assert on_disk(app) == AFTER
    for number in itertools.count():
        killed = killed_at(number, lambda: undo(open_app(app.root)))
        recover(app)
        if not killed or on_disk(app) == BEFORE:
            break
        assert on_disk(app) == AFTER
    assert on_disk(app) == BEFORE


def test_recovery_keeps_a_file_edited_after_the_kill(app):
    for number in itertools.count():
        recover(app)
        assert killed_at(number, lambda: apply(open_app(app.root), EDITS))
        if (app.root / "tools/new/c.ts").exists():
            break
    app.write({"tools/a.ts": b"mine\n"})
    assert "except in tools/a.ts" in undo(open_app(app.root)).notices[0]
    assert on_disk(app) == BEFORE | {"tools/a.ts": b"mine\n"}


def test_ctrl_c_during_the_write_lets_it_finish(app, monkeypatch):
    at_disk_step(monkeypatch, 2, lambda: signal.raise_signal(signal.SIGINT), ["replace"])
    apply(open_app(app.root), EDITS)
    assert on_disk(app) == AFTER


def test_a_second_run_is_turned_away_while_the_first_holds_the_lock(app, monkeypatch):
    monkeypatch.setattr(applying, "LOCK_WAIT_SECONDS", 0.05)
    hold = (
        "from edge_sync.workspace.app import open_app\n"
        "from edge_sync.sync.apply import exclusive\n"
        "with exclusive(open_app('.')): input('held\\n')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], cwd=app.root, **pipes) as first:
        first.stdout.readline()
        with pytest.raises(EdgeError, match="another edge-mcp run"):
            apply(open_app(app.root), EDITS)
        first.kill()
    apply(open_app(app.root), EDITS)
    assert on_disk(app) == AFTER


def test_two_threads_that_made_the_same_edits_leave_one_run_to_undo(app):
    runs = [open_app(app.root), open_app(app.root)]
    for run, path in itertools.product(runs, EDITS):
        run.tree.read(path)
    threads = [threading.Thread(target=apply, args=(run, EDITS)) for run in runs]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert on_disk(app) == AFTER
    undo(open_app(app.root))
    assert on_disk(app) == BEFORE
