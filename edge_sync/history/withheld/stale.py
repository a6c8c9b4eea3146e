"""The entries of `withhold` that no longer name all that they were written for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from edge_sync.frozen import Frozen
from edge_sync.history.timeline import History
from edge_sync.history.withheld.entry import Entry
from edge_sync.history.withheld.step import targets
from edge_sync.history.withheld.trail import Trail
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.project import Project

_MOSTLY_ALIKE = 0.85


class Stale(Frozen):
    entry: Entry
    matches: bool  # it still names something
    moved: tuple[Entry, ...]  # where its code went
    guessed: tuple[Entry, ...]  # what it may mean, where the history does not tell


def stale_entries(entries: list[Entry], history: History) -> Iterator[Stale]:
    project = history.now.project
    trail = Trail(history) if history.repo else None
    is_blind = not history.repo or history.repo.shallow
    for entry in entries:
        matches = _names_something(entry, project)
        names = trail.follow(entry, matches) if trail else []
        moved = _present(names, project)
        if not matches:
            guesses = [] if moved else _guesses([entry, *names][-1], project, is_blind)
            yield Stale(entry, False, moved, _present(guesses, project))
        elif unlisted := _unlisted(moved, entries):
            yield Stale(entry, True, unlisted, ())


def _present(entries: list[Entry], project: Project) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if _names_something(entry, project))


def _unlisted(moved: tuple[Entry, ...], entries: list[Entry]) -> tuple[Entry, ...]:
    return tuple(one for one in moved if not _is_listed(one, entries))


def _is_listed(one: Entry, entries: list[Entry]) -> bool:
    path = one.file.lstrip("/")
    return any(e.matches(p, one.symbol) for e in entries for p in (path, f"{path}/any-file.ts"))


def _names_something(entry: Entry, project: Project) -> bool:
    folder = "" if entry.folder == "." else entry.folder
    near = (path for path in project.files.paths if path.startswith(folder))
    paths = filter(entry.matches_file, near)
    if entry.is_whole_file:
        return any(paths) or project.files.is_hidden(entry.folder)
    return any(_has_symbol(entry, path, project) for path in paths)


def _has_symbol(entry: Entry, path: str, project: Project) -> bool:
    if _is_route(entry.symbol):
        return True  # the file's path may be all that spells it
    if not entry.may_be_in(project.files.read(path) or b""):
        return False
    module = project.module(path)
    if module is None or module.syntax_errors:
        return True
    # An action or an event is a string.
    return bool(targets(entry, module)) or any(map(entry.matches_symbol, _labels(module.strings())))


def _is_route(symbol: str) -> bool:
    return symbol.rpartition(" ")[2].startswith("/")


def _labels(strings: Iterable[str]) -> Iterator[str]:
    return (text for text in strings if text and " " not in text)


def _guesses(entry: Entry, project: Project, is_blind: bool) -> list[Entry]:
    """Without a history it may be any function of its file, or a file of its name elsewhere."""
    paths = sorted(filter(entry.matches_file, project.sources))
    if is_blind and paths:
        return [Entry(entry.file)]
    name = entry.file.replace("\\", "/").rstrip("/*").rpartition("/")[2]
    found = [Entry(f"**/{name}")] if is_blind and name else []
    if entry.is_whole_file:
        # `deleteAccount` alone reads as a file's name, but is likely a function's.
        return [*found, Entry.of("**/*", name)] if name == entry.text else found
    if definitions.is_distinctive(entry.symbol.strip("*")):
        found.append(Entry.of("**/*", entry.symbol))
    return [*found, *_misspelt(entry, paths, project)]


def _misspelt(entry: Entry, paths: list[str], project: Project) -> Iterator[Entry]:
    module = project.module(paths[0]) if len(paths) == 1 else None
    names = map(definitions.addressed, compare.all_definitions(module) if module else [])
    for name in get_close_matches(entry.symbol, sorted(set(names)), cutoff=_MOSTLY_ALIKE):
        yield Entry.of(paths[0], name)
