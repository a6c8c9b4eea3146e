"""The three skills that guide an agent's run: the hub's, else the cached ones, else our own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from edge_sync.config import Settings
from edge_sync.errors import EdgeError
from edge_sync.skills import store
from edge_sync.skills.skill import MAX_TEXT, Skill, Snapshot, read_folder
from edge_sync.skills.sources import Source, hub

NAMES = ("edge-mcp-sync", "edge-mcp-plan", "edge-mcp-implement")
BUILT_IN = "the built-in methodology"


@dataclass(frozen=True)
class Methodology:
    task: Skill
    references: tuple[Skill, ...]
    origin: str  # for a report
    commit: str | None = None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outlook:
    ok: bool  # False where the `skills` setting cannot work as it stands
    summary: str


def load_methodology(settings: Settings, root: Path) -> Methodology:
    """May go to the network. A source that fails is a notice, never an error."""
    try:
        source = hub(settings, root)
        return _choose(source, store.load(source, max_age=0))
    except (EdgeError, OSError) as error:
        task, *references = map(_built_in, NAMES)
        return Methodology(task, tuple(references), BUILT_IN, None, (f"{error}; using {BUILT_IN}",))


def outlook(settings: Settings, root: Path) -> Outlook:
    """What a run would use, worked out with no network."""
    try:
        source = hub(settings, root)
        if not (snapshot := store.at_hand(source)):
            return Outlook(True, f"{source.label}, not fetched yet; if that fails, {BUILT_IN}")
        chosen = _choose(source, snapshot)
    except (EdgeError, OSError) as error:
        return Outlook(False, f"{error}; a run would use {BUILT_IN}")
    state = ", cached" if chosen.commit else ""
    return Outlook(True, "; ".join((chosen.origin + state, *chosen.notices)))


def _choose(source: Source, snapshot: Snapshot) -> Methodology:
    found = {name: s for name in NAMES if (s := snapshot.named(name)) and s.text.strip()}
    if not found:
        lack = f"{source.label} has no skills/{NAMES[0]}/SKILL.md"
        raise EdgeError("; ".join((*snapshot.notices, lack)))
    notices = (*snapshot.notices, *_shortcomings(source, found))
    # Callers name files after these skills, so the names are ours and not the hub's.
    task, *references = (replace(found.get(n) or _built_in(n), name=n) for n in NAMES)
    origin = source.label
    if snapshot.commit:
        origin = f"{origin.removesuffix(f'#{snapshot.commit}')} at {snapshot.commit[:7]}"
    return Methodology(task, tuple(references), origin, snapshot.commit, notices)


def _shortcomings(source: Source, found: dict[str, Skill]) -> Iterator[str]:
    for name in NAMES:
        if name not in found:
            yield f"{source.label} has no {name}; using the built-in one"
        elif found[name].truncated:
            yield f"{name} is cut to {MAX_TEXT:,} characters"


def _built_in(name: str) -> Skill:
    return read_folder(Path(__file__).parent / "builtin" / name).skills[0]
