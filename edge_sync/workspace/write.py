"""Writing a file so that no reader, and no run that is cut short, leaves or sees half of it."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes, mode: int | None = None) -> None:
    """A link at `path` is replaced, never written through."""
    draft = path.with_name(f".edge-mcp-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(content)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
