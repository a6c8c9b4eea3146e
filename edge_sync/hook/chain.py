"""Moving the hook that was there first out of our way, and back. The script runs it."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path

from edge_sync.hook import script


def chained(slot: Path) -> Path:
    return slot.parent.with_name("edge-mcp-hooks") / "post-commit"


def set_aside(slot: Path) -> Path | None:
    """Returns the new place of a hook chained earlier, where another has since overwritten ours."""
    kept, displaced = chained(slot), None
    if os.path.lexists(kept) and script.read(kept) != script.read(slot):
        names = (slot.with_name(f"post-commit-displaced-{number}") for number in count(1))
        displaced = kept.rename(next(name for name in names if not os.path.lexists(name)))
    kept.parent.mkdir(exist_ok=True)
    slot.replace(kept)
    return displaced


def restore(slot: Path) -> None:
    """Put the chained hook in `slot`, over our script, and remove its folder."""
    kept = chained(slot)
    kept.replace(slot)
    for path in kept.parent.iterdir():
        if path.is_symlink() or path.suffix == ".lnk":  # Git for Windows makes the latter
            path.unlink()
        else:  # the hook wrote it beside itself
            path.replace(slot.with_name(path.name))
    kept.parent.rmdir()
