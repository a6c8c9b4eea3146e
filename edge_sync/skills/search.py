"""Searches the project's installed skills, the hub and the public catalog together."""

from __future__ import annotations

import os
import uuid
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from edge_sync.errors import EdgeError
from edge_sync.skills import cache, ranking, store
from edge_sync.skills.catalog import Catalog, Entry
from edge_sync.skills.deadline import Deadline
from edge_sync.skills.skill import INSTALL_FOLDERS, Snapshot, read_folder, tidy
from edge_sync.skills.sources import Folder, Remote, Source, hub, on_github
from edge_sync.workspace.app import App

SECONDS = 7.5  # leaves time to rank and reply within the promised 8
SHOWN = 5
AT_ONCE = 8
MAX_QUERY = 500
_PAGE_SECONDS = 2.5  # so that a few stalled pages cannot hold every slot

Origin = Literal["installed", "hub", "catalog"]


@dataclass(frozen=True)
class Candidate:
    source: str
    skill: str
    description: str
    origin: Origin
    opening: str = field(default="", repr=False, compare=False)  # for ranking alone


_Part = tuple[list[Candidate], list[str]]  # what one place offers, and its notices


@dataclass(frozen=True)
class Found:
    request_id: str
    candidates: tuple[Candidate, ...]
    notices: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if k != "opening"})


def find_skill(app: App, query: str, seconds: float = SECONDS) -> Found:
    """Returns within `seconds`, with what there is by then and a notice of what is missing."""
    query, deadline = tidy(query, MAX_QUERY), Deadline(seconds, AT_ONCE)
    if not query:
        raise EdgeError("the query is empty; say in a few words what the task is")
    from_hub = deadline.start(partial(_load_hub, app))
    parts = (
        *(_search_folder(folder) for folder in _install_folders(app)),
        _search_catalog(app, query, deadline),
        _search_hub(app, from_hub, deadline),
    )
    notices = [notice for _, notes in parts for notice in notes[:SHOWN]]
    best = _rank(query, [candidate for found, _ in parts for candidate in found])[:SHOWN]
    if not best:
        notices.append("no skill matches; carrying on without one is fine")
    return Found(uuid.uuid4().hex[:12], tuple(best), tuple(notices))


def _install_folders(app: App) -> list[Folder]:
    """The app's own, then those of the repository around it."""
    tops = (app.root, app.repo.top) if app.repo else (app.root,)
    paths = dict.fromkeys(top / name for top in tops for name in INSTALL_FOLDERS)
    labels = {path: Path(os.path.relpath(path, app.root)).as_posix() for path in paths}
    return [Folder(label, path) for path, label in labels.items() if path.is_dir()]


def _offered(source: Source, snapshot: Snapshot, origin: Origin) -> _Part:
    # Of several skills with one name, only the first can be loaded.
    first = {skill.name: skill for skill in reversed(snapshot.skills)}
    candidates = [
        Candidate(source.label, name, skill.description, origin, skill.text[: ranking.OPENING])
        for name, skill in sorted(first.items())
    ]
    # Stemming a large hub takes seconds; cached now, it does not fall after the deadline.
    for one in candidates:
        ranking.profile(one.skill, one.description, one.opening)
    return candidates, list(snapshot.notices)


def _search_folder(folder: Folder) -> _Part:
    try:
        return _offered(folder, read_folder(folder.path), "installed")
    except OSError as error:
        return [], [f"{folder.label} was not searched: {error}"]


def _load_hub(app: App) -> _Part:
    source = hub(app.settings, app.root)
    # A slow first fetch may outlast this search, and then serves the next.
    return _offered(source, store.load(source, max_age=cache.FRESH_SECONDS), "hub")


def _search_hub(app: App, loading: Future[_Part], deadline: Deadline) -> _Part:
    try:
        return deadline.result(loading)
    except (EdgeError, OSError) as error:
        with suppress(EdgeError):
            source = hub(app.settings, app.root)
            if isinstance(source, Remote) and (stale := store.at_hand(source)):
                notice = f"the hub's cached copy was searched: {error}"
                return _offered(source, replace(stale, notices=(notice,)), "hub")
        return [], [f"the hub was not searched: {error}"]


def _search_catalog(app: App, query: str, deadline: Deadline) -> _Part:
    if not app.settings.catalog:
        return [], []
    catalog = Catalog.named_by(app.settings.env)
    try:
        entries = deadline.result(deadline.start(partial(catalog.search, query, deadline.left())))
    except EdgeError as error:
        return [], [f"the catalog was not searched, so these results are local: {error}"]
    pending = [deadline.start(partial(_describe, catalog, entry, deadline)) for entry in entries]
    candidates = []
    for entry, future in zip(entries, pending, strict=True):
        description = ""
        with suppress(EdgeError, OSError):
            description = deadline.result(future)
        candidates.append(Candidate(entry.source, entry.skill, description, "catalog"))
    bare = sum(not candidate.description for candidate in candidates)
    notice = f"{bare} of the catalog's {len(entries)} results gave no description"
    return candidates, [f"{notice}, and are ranked by name"] if bare else []


def _describe(catalog: Catalog, entry: Entry, deadline: Deadline) -> str:
    """From the catalog's page for the skill, or failing that from the skill itself."""
    key = f"{catalog.origin}/{entry.source}/{entry.skill}"
    known = entry.description or cache.recall("descriptions", key, cache.FRESH_SECONDS)
    if isinstance(known, str):
        return known
    description = ""
    with suppress(EdgeError):
        description = catalog.description(entry, _PAGE_SECONDS)
    if not description and (seconds := deadline.left()):
        snapshot = store.load(on_github(entry.source), max_age=cache.FRESH_SECONDS, seconds=seconds)
        description = skill.description if (skill := snapshot.named(entry.skill)) else ""
    if description:
        cache.remember("descriptions", key, description)
    return description


def _rank(query: str, offered: list[Candidate]) -> list[Candidate]:
    """A tie goes to an installed skill, then the hub, then the catalog's own order."""
    profiles = {c: ranking.profile(c.skill, c.description, c.opening) for c in _distinct(offered)}
    background = [profile for c, profile in profiles.items() if c.origin != "catalog"]
    fits = ranking.scores(query, list(profiles.values()), background)
    ranked = sorted(zip(fits, profiles, strict=True), key=lambda pair: -pair[0])
    # The catalog also matches by meaning, so its results stay even with no word in common.
    return [c for fit, c in ranked if fit or c.origin == "catalog"]


def _distinct(offered: list[Candidate]) -> list[Candidate]:
    """Each skill once, with the catalog's last."""
    local = [c for c in offered if c.origin != "catalog"]
    in_hub = {(c.source.partition("#")[0].casefold(), c.skill) for c in local}
    listed = [
        c for c in offered if c.origin == "catalog" and (c.source.casefold(), c.skill) not in in_hub
    ]
    distinct: dict[object, Candidate] = {}
    for c in local + listed:
        distinct.setdefault((c.skill, c.description or c.source), c)
    return list(distinct.values())
