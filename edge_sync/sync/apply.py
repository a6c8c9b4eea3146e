"""Writing edits to the user's files: all of them or none, whatever stops the run.

The journal is saved first. Then each file's new and old content is written beside it, so a full
disk stops the run before any file has changed, and going back needs no space. Then the new files
are renamed into place. Renaming the journal to the undo record is what makes the run count.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from edge_sync.errors import EdgeError
from edge_sync.report.generated import Edits
from edge_sync.report.text import some
from edge_sync.sync import journal
from edge_sync.sync.journal import Journal, Origin, Swap
from edge_sync.sync.signals import uninterrupted
from edge_sync.workspace.app import App
from edge_sync.workspace.state import digest, state_folder, write_durably

JOURNAL_FILE = "journal.json"
UNDO_FILE = "undo.json"
LOCK_WAIT_SECONDS = 5


@contextmanager
def exclusive(app: App) -> Iterator[tuple[str, ...]]:
    """Keep other runs out, and take back a write that was killed. Yields notices; may be nested."""
    from filelock import FileLock, Timeout

    folder = state_folder(app)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / "lock", is_singleton=True).acquire(LOCK_WAIT_SECONDS)
    except Timeout:
        raise EdgeError("another edge-mcp run is working on this app; wait for it to end") from None
    with held:
        unfinished = journal.load(folder / JOURNAL_FILE)
        yield _roll_back(app, unfinished) if unfinished else ()


def was_cut_short(app: App) -> bool:
    return (state_folder(app) / JOURNAL_FILE).exists()


def apply(app: App, edits: Edits) -> None:
    """Write `edits`, which were made from the files as `app.tree` read them."""
    if edits:
        with exclusive(app):
            write(app, [Swap(path, app.tree.read(path), edits[path]) for path in sorted(edits)])


def write(app: App, swaps: Sequence[Swap], *, is_undo: bool = False) -> None:
    """The caller holds `exclusive`."""
    swaps = [_with_mode(app, swap) for swap in swaps if not holds(app, swap.path, swap.after)]
    if not swaps:
        return
    _require_unedited(app, swaps)
    origin = Origin.of(app.repo) if app.repo else None
    plan = Journal(swaps, _missing_folders(app, swaps), is_undo, origin)
    folder = state_folder(app)
    with uninterrupted():
        try:
            journal.save(folder / JOURNAL_FILE, plan)
            _swap_in(app, swaps)
            (folder / JOURNAL_FILE).replace(folder / UNDO_FILE)
        except OSError as error:
            _roll_back(app, plan)
            raise EdgeError(f"could not write the edits, so nothing was changed: {error}") from None
        except BaseException:
            _roll_back(app, plan)
            raise


def holds(app: App, path: str, content: bytes | None) -> bool:
    """Whether `path` is, right now, a regular file inside the app with this content, or absent."""
    full = app.root / path
    if not full.is_relative_to(app.root) or Path(os.path.realpath(full)) != full:
        return False
    if content is None:
        return not full.exists()
    return full.is_file() and full.read_bytes() == content


def remove_empty(app: App, folders: Sequence[str]) -> None:
    for folder in folders:
        with suppress(OSError):
            (app.root / folder).rmdir()


def _swap_in(app: App, swaps: Sequence[Swap]) -> None:
    for swap in swaps:
        _write_spare(app, swap, "new", swap.after)
        _write_spare(app, swap, "old", swap.before)
    for swap in swaps:
        _require_unedited(app, [swap])  # an editor takes no lock, so look at the last moment
        _put(app, swap, "new", swap.after)
    _remove_spares(app, swaps)


def _roll_back(app: App, plan: Journal) -> tuple[str, ...]:
    for swap in plan.swaps:
        # A file that holds anything else was never written, or has been edited since.
        if holds(app, swap.path, swap.after):
            if not holds(app, _spare(swap, "old"), swap.before):
                _write_spare(app, swap, "old", swap.before)
            _put(app, swap, "old", swap.before)
    _remove_spares(app, plan.swaps)
    remove_empty(app, plan.folders)
    (state_folder(app) / JOURNAL_FILE).unlink(missing_ok=True)
    notice = "an earlier run was stopped while it wrote its edits; they have been taken back"
    if kept := [swap.path for swap in plan.swaps if not holds(app, swap.path, swap.before)]:
        notice += f", except in {some(kept)}, edited since"
    return (notice,)


def _require_unedited(app: App, swaps: Sequence[Swap]) -> None:
    if edited := [swap.path for swap in swaps if not holds(app, swap.path, swap.before)]:
        raise EdgeError(
            f"{some(edited)} changed during the run, or is a link or an ignored file;"
            " nothing was changed, so run again"
        )


def _with_mode(app: App, swap: Swap) -> Swap:
    full = app.root / swap.path
    mode = stat.S_IMODE(full.stat().st_mode) if full.exists() else swap.mode
    return Swap(swap.path, swap.before, swap.after, mode)


def _missing_folders(app: App, swaps: Sequence[Swap]) -> list[str]:
    parents = {str(parent) for swap in swaps for parent in PurePosixPath(swap.path).parents}
    return sorted((p for p in parents if not (app.root / p).exists()), reverse=True)


def _spare(swap: Swap, kind: str) -> str:
    """Beside the file, because only a rename within one file system is atomic."""
    return str(PurePosixPath(swap.path).with_name(f".edge-mcp-{digest(swap.path)}.{kind}"))


def _write_spare(app: App, swap: Swap, kind: str, content: bytes | None) -> None:
    if content is not None:
        spare = app.root / _spare(swap, kind)
        write_durably(spare, content)
        if swap.mode is not None:
            spare.chmod(swap.mode)


def _put(app: App, swap: Swap, kind: str, content: bytes | None) -> None:
    if content is None:
        (app.root / swap.path).unlink()
    else:
        (app.root / _spare(swap, kind)).replace(app.root / swap.path)


def _remove_spares(app: App, swaps: Sequence[Swap]) -> None:
    spares: list[Path] = [app.root / _spare(s, kind) for s in swaps for kind in ("new", "old")]
    for spare in filter(Path.exists, spares):
        spare.unlink()
