"""What a run leaves for the next: versioned JSON files, for each app and worktree."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.workspace.app import App

VERSION = 1


def digest(*parts: str | bytes | None) -> str:
    hashed = [sha256(part).digest() if isinstance(part, bytes) else part for part in parts]
    return sha256(ascii(hashed).encode()).hexdigest()[:20]


def content_digest(content: bytes | None) -> str:
    """The same whatever a checkout has done to the line ends."""
    return digest(content and content.replace(b"\r\n", b"\n"))


def state_folder(app: App) -> Path:
    if app.repo:
        return app.repo.git_dir / "edge-mcp" / "apps" / digest(app.repo.prefix)
    from platformdirs import user_state_path

    return user_state_path("edge-mcp") / "apps" / digest(str(app.root))


def read_state(path: Path) -> dict[str, Any] | None:
    try:
        state: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = state["version"] > VERSION
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise EdgeError(f"{path} is damaged; delete it") from None
    if is_newer:
        raise EdgeError(f"{path} was written by a newer edge-mcp; upgrade, or delete it")
    return state


def write_state(path: Path, state: dict[str, Any]) -> None:
    """The file is whole or as it was, whenever this is cut short."""
    draft = path.with_suffix(".draft")
    try:
        write_durably(draft, json.dumps({"version": VERSION, **state}).encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_durably(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # never write through a link
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
