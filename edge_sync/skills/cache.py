"""What was fetched, as one JSON file an entry. An entry that cannot be read is a miss."""

from __future__ import annotations

import hashlib
import json
import math
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from edge_sync.workspace.write import write_whole

FRESH_SECONDS = 6 * 3600
_FORMAT = "v1"
_MAX_ENTRIES = 2000  # of each kind


def _file(kind: str, key: str) -> Path:
    from platformdirs import user_cache_path

    digest = hashlib.sha256(ascii(key).encode()).hexdigest()[:32]
    return user_cache_path("edge-mcp", appauthor=False) / "skills" / _FORMAT / kind / digest


def recall(kind: str, key: str, max_age: float = math.inf) -> Any:
    file = _file(kind, key)
    with suppress(OSError, ValueError):
        if abs(time.time() - file.stat().st_mtime) < max_age:
            return json.loads(file.read_bytes())
    return None


def remember(kind: str, key: str, value: object) -> None:
    """Where the cache cannot be written, the only cost is another fetch."""
    file = _file(kind, key)
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(file, json.dumps(value).encode())
        entries = list(file.parent.iterdir())
        if len(entries) > _MAX_ENTRIES:
            entries.sort(key=lambda entry: entry.stat().st_mtime)
            for oldest in entries[: _MAX_ENTRIES // 10]:
                oldest.unlink()
