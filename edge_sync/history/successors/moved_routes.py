"""What became of a page or an endpoint that a tool's path no longer leads to."""

from __future__ import annotations

from itertools import takewhile
from operator import eq

from edge_sync.history.diff import AppDiff
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.successors import removal_checks
from edge_sync.history.successors.moved_files import CHANGED_TOO, is_pure_move
from edge_sync.history.successors.renamed_strings import Outcome, left_nothing
from edge_sync.history.timeline import History
from edge_sync.routing.patterns import Pattern, words
from edge_sync.routing.route import Route
from edge_sync.routing.table import Match
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message


def outcome(message: Message, snapshot: Snapshot, had: list[Match], history: History) -> Outcome:
    """`had` is what served the path in `snapshot`."""
    change = _Change(message, snapshot, [match.route for match in had], history)
    successor = change.successor()
    if other := change.lands_on(successor):
        return Outcome(False, successor.path if successor else "", lands_on=other)
    if successor:
        return change.renamed_to(successor)
    is_proved = not change.is_in_doubt([]) and not change.may_have_moved()
    return Outcome(is_proved, removed=is_proved and change.is_removed())


class _Change:
    def __init__(
        self, message: Message, snapshot: Snapshot, old: list[Route], history: History
    ) -> None:
        self.message, self.snapshot, self.old, self.history = message, snapshot, old, history
        self.diff, self.homes = history.diff(snapshot), {route.file for route in old}
        self.project = history.now.project
        self.table = paths.route_table(self.project)
        self.now = paths.served(self.project, message)
        known = set(map(_identity, paths.route_table(snapshot.project).routes))
        self.new = [route for route in self.table.routes if _identity(route) not in known]

    def successor(self) -> Route | None:
        """The new route that runs the old one's code, if each that served the path agrees."""
        found = [[new for new in self.new if _is_same(old, new, self.diff)] for old in self.old]
        agree = all(found) and len({new.path for some in found for new in some}) == 1
        return found[0][0] if agree else None

    def renamed_to(self, new: Route) -> Outcome:
        old = self.old[0]
        dropped = [word for word in _words(old) if word not in _words(new)]
        has_moved = old.code is None and old.file != new.file
        is_same = not has_moved or is_pure_move(old.file, self.snapshot, self.history)
        return Outcome(
            not self.is_in_doubt(dropped, new),
            new.path,
            _parts(old.base + old.pattern, new.base + new.pattern),
            doubt="" if is_same else CHANGED_TOO,
        )

    def lands_on(self, successor: Route | None) -> Route | None:
        """The other route or the redirect that takes the path today."""
        for match in self.now:
            if self._may_take_over(match, successor):
                return match.route
        diversions = self.table.diversions(paths.address(self.message))
        return next((route for route in diversions if route.kind == "redirect"), None)

    def _may_take_over(self, match: Match, successor: Route | None) -> bool:
        """Whether what the path leads to today may be meant to answer it."""
        if not match.is_guess:
            return successor is None or match.route in self.new
        if match.added and not match.added[0].is_fixed:  # a locale, which a router may supply
            return True
        return match.route in self.new and (match.route.floats or match.route is not successor)

    def is_in_doubt(self, dropped: list[str], successor: Route | None = None) -> bool:
        """Whether config or code that we cannot follow may still answer the path."""
        if any(map(self._applies, self.table.diversions(paths.address(self.message)))):
            return True
        if not self.message.sure and self._is_named():
            return True
        word = "".join((dropped or words(self.message.text))[-1:])
        is_page = all(route.kind == "page" for route in self.old)
        moved_to = successor.path.partition("/:")[0] if successor else ""
        return removal_checks.may_be_served(
            self.diff, word, self.homes, is_page, moved_to, self._read_lines()
        )

    def _read_lines(self) -> set[bytes]:
        """Those that declare an endpoint whose whole path we know, and so hide no other."""
        routes = [route for file in self.homes for route in self.table.in_file(file)]
        found = set()
        for route in routes:
            if route.kind == "endpoint" and route.code and not route.floats:
                found.add(route.code.module.data.split(b"\n")[route.line - 1].strip())
        return found

    def _applies(self, diversion: Route) -> bool:
        """A proxy that already stood before a server of the app's only ever led to that server."""
        old = self.old[0]
        is_own_server = old.kind == "endpoint" and old.code is not None
        is_proxy = diversion.is_for_development or (is_own_server and diversion.kind == "rewrite")
        return not is_proxy or diversion in self.new

    def _is_named(self) -> bool:
        ends = self.history.now.linker.ends(self.message)
        return any(not end.serves for end in ends)

    def may_have_moved(self) -> bool:
        """The app itself still uses the path, or takes routes from somewhere new."""
        return self._is_named() or removal_checks.has_new_sources(self.diff, self.homes)

    def is_removed(self) -> bool:
        """With nothing in its place, not even another method."""
        if any(route.serves for route in self.new):
            return False
        if self.old[0].kind == "endpoint" and any(map(self.diff.gained_lines, self.homes)):
            return False
        places = [(route.file, route.code) for route in self.old]
        word = "".join(words(self.message.text)[-1:])
        return left_nothing(word, places, self.snapshot, self.history)


def _identity(route: Route) -> tuple[object, ...]:
    return route.kind, route.file, route.path, route.target


def _words(route: Route) -> list[str]:
    return [segment.text for segment in route.base + route.pattern if segment.is_fixed]


def _is_same(old: Route, new: Route, diff: AppDiff) -> bool:
    if old.kind != new.kind or old.path == new.path or bool(old.code) != bool(new.code):
        return False
    if old.code is None:
        return new.file in (old.file, diff.moved(old.file))
    is_alike = list(map(fingerprint, old.body)) == list(map(fingerprint, new.body))
    return bool(old.body) and is_alike and old.handlers.keys() == new.handlers.keys()


def _parts(old: Pattern, new: Pattern) -> tuple[tuple[str, str], ...]:
    """The runs of fixed segments that differ, each as short as it can be."""
    before, after = _runs(old), _runs(new)
    if len(before) != len(after):
        return ()
    pairs = []
    for one, other in zip(before, after, strict=True):
        if one == other:
            continue
        if not one or not other:
            return ()
        # One segment at least stays on each side, to be found and replaced.
        shared = len(list(takewhile(bool, map(eq, one[:-1], other[:-1]))))
        pairs.append(("/".join(one[shared:]), "/".join(other[shared:])))
    return tuple(pairs)


def _runs(pattern: Pattern) -> list[list[str]]:
    """The fixed segments before, between and after its parameters."""
    found: list[list[str]] = [[]]
    for segment in pattern:
        if segment.is_fixed:
            found[-1].append(segment.text)
        else:
            found.append([])
    return found
