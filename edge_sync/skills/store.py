"""The skills of a source: from the disk, the cache or the network, whichever is due."""

from __future__ import annotations

import math
from dataclasses import asdict, replace

import msgspec

from edge_sync.errors import EdgeError
from edge_sync.skills import cache
from edge_sync.skills.fetch import fetch
from edge_sync.skills.skill import Snapshot, read_folder
from edge_sync.skills.sources import Folder, Remote, Source

FETCH_SECONDS = 15.0


def load(source: Source, *, max_age: float, seconds: float = FETCH_SECONDS) -> Snapshot:
    """A pinned commit is fetched once. If a fetch fails, an older copy serves, with a notice."""
    if isinstance(source, Folder):
        return read_folder(source.path)
    if fresh := at_hand(source, math.inf if source.pinned else max_age):
        return fresh
    try:
        snapshot = fetch(source, seconds)
    except EdgeError as error:
        failure = f"could not fetch skills from {source.label} ({error})"
        if not (stale := at_hand(source)):
            raise EdgeError(failure) from None
        return replace(stale, notices=(f"{failure}; using the cached copy", *stale.notices))
    cache.remember("sources", _key(source), asdict(snapshot))
    return _within(snapshot, source)


def at_hand(source: Source, max_age: float = math.inf) -> Snapshot | None:
    """What can be had with no network."""
    if isinstance(source, Folder):
        return read_folder(source.path)
    entry = cache.recall("sources", _key(source), max_age)
    try:
        return _within(msgspec.convert(entry, Snapshot), source)
    except ValueError:
        return None


def _key(source: Remote) -> str:
    # What the user's credentials fetched is not served to a source that may not use them.
    return f"{source.url}#{source.ref} {source.trusted}"


def _within(snapshot: Snapshot, source: Remote) -> Snapshot:
    prefix = f"{source.subfolder}/".lstrip("/")
    return replace(snapshot, skills=tuple(s for s in snapshot.skills if s.path.startswith(prefix)))
