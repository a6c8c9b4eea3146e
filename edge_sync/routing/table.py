"""All routes of an app, and where an address leads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from edge_sync.frozen import Frozen
from edge_sync.infer.values import HOLE
from edge_sync.routing.matching import FIXED, GUESSED, MIXED, PatternTree, Rank
from edge_sync.routing.patterns import Pattern, from_colons, has_word, segments
from edge_sync.routing.route import ANY_METHOD, Route
from edge_sync.syntax.code import Code

_LONGEST_PREFIX = 3  # in segments, that a client or a proxy is taken to add or to remove
_LONGEST_MOUNT = 8


class Address(Frozen):
    kind: str  # "page" for going there, "request" for fetching it
    path: str  # HOLE stands for a computed part
    method: str = ""  # in lower case; empty where it is not known


class Match(Frozen):
    route: Route
    rank: Rank
    added: Pattern = ()  # the start of the route, which the address lacks
    removed: int = 0  # how many segments at the start of the address the route lacks
    lacks_base: bool = False

    @property
    def is_guess(self) -> bool:
        """It holds only if something that we did not read supplies the difference."""
        return bool(self.added or self.removed) or GUESSED in self.rank

    @property
    def shares_word(self) -> bool:
        return FIXED in self.rank or MIXED in self.rank or not self.rank


class RouteTable:
    def __init__(self, read: Callable[[], Iterable[Route]]) -> None:
        """`read` is called when the table is first asked something."""
        self._read = read
        self._found: dict[Address, list[Match]] = {}

    @cached_property
    def routes(self) -> list[Route]:
        return _best_placed(list(self._read()))

    @cached_property
    def pages(self) -> list[Route]:
        return [route for route in self.routes if route.kind == "page"]

    def names(self, path: str | None = None) -> set[str]:
        """Of all pages, or of those at `path`. HOLE stands for any that are not known."""
        pages = (r for r in self.routes if r.only == "page" or r.kind in ("page", "unread"))
        return {r.name for r in pages if r.only != "endpoint" and path in (None, r.path)}

    def in_file(self, path: str) -> list[Route]:
        return self._by_file.get(path, [])

    def find(self, address: Address) -> list[Match]:
        """What serves `address`: the best fit, with any that are as good."""
        if address not in self._found:
            found = self._exact(address) or self._rewritten(address)
            if not any(match.shares_word for match in found):
                found = self._partial(address) or found
            self._found[address] = [] if self._is_redirected(address.path) else found
        return self._found[address]

    def diversions(self, address: Address) -> list[Route]:
        """The redirects, rewrites and unread parts that may answer `address`."""
        wanted = ("", "page" if address.kind == "page" else "endpoint")
        routes = (match.route for match in self._matches(address.path))
        return list(dict.fromkeys(r for r in routes if not r.serves and r.only in wanted))

    def is_rewritten(self, address: Address) -> bool:
        rules = self.diversions(address)
        return any(one.kind == "rewrite" and not one.is_for_development for one in rules)

    def methods(self, path: str) -> frozenset[str] | None:
        """The only methods that are served at `path`; None unless that is proved."""
        matches = list(filter(_takes_requests, self._matches(path)))
        if self._is_diverted(path) or not any(map(_is_certain, matches)):
            return None
        found = {method for match in matches for method in match.route.handlers}
        if not found or ANY_METHOD in found:
            return None
        return frozenset(found | {"head"} if "get" in found else found)

    def _is_redirected(self, path: str) -> bool:
        """Only by a rule that spells the whole path: one with parameters may exclude it."""
        matches = self._matches(path)
        return any(m.route.comes_first and set(m.rank) <= {FIXED} for m in matches)

    def _is_diverted(self, path: str) -> bool:
        return any(not one.is_for_development for one in self.diversions(Address("request", path)))

    def _matches(self, path: str) -> list[Match]:
        return [
            Match(route, rank, lacks_base=lacks_base)
            for rank, (route, lacks_base) in self._whole.find(segments(path))
        ]

    def _exact(self, address: Address) -> list[Match]:
        return _best(m for m in self._matches(address.path) if _answers(m, address))

    def _rewritten(self, address: Address) -> list[Match]:
        for route in self.diversions(address):
            path = _destination(route, address.path)
            if path and (found := self._exact(address.replace(path=path))):
                return found
        return []

    def _partial(self, address: Address) -> list[Match]:
        """A base address, a locale, a proxy or a mount that we did not find may explain these."""
        parts = segments(address.path)
        found = [Match(route, rank, added) for rank, (route, added) in self._ends.find(parts)]
        for count in range(1, min(len(parts), _LONGEST_MOUNT + 1)):
            for rank, (route, _) in self._whole.find(parts[count:]):
                if _may_lie_below(route, count):
                    found.append(Match(route, rank, removed=count))
        return _best(m for m in found if FIXED in m.rank and _answers(m, address))

    @cached_property
    def _by_file(self) -> dict[str, list[Route]]:
        found: dict[str, list[Route]] = {}
        for route in self.routes:
            found.setdefault(route.file, []).append(route)
        return found

    @cached_property
    def _whole(self) -> PatternTree[tuple[Route, bool]]:
        tree: PatternTree[tuple[Route, bool]] = PatternTree()
        for route in self.routes:
            tree.add(route.base + route.pattern, (route, False))
            if route.base:
                tree.add(route.pattern, (route, True))
        return tree

    @cached_property
    def _ends(self) -> PatternTree[tuple[Route, Pattern]]:
        tree: PatternTree[tuple[Route, Pattern]] = PatternTree()
        for route in self.routes:
            for count in _prefix_lengths(route):
                tree.add(route.pattern[count:], (route, route.pattern[:count]))
        return tree


def _prefix_lengths(route: Route) -> Iterator[int]:
    """A client may add the fixed start of an endpoint, and a router the locale of a page."""
    if route.kind == "page" and route.pattern and not route.pattern[0].is_fixed:
        yield 1
    elif route.kind == "endpoint":
        for count, segment in enumerate(route.pattern[:_LONGEST_PREFIX], 1):
            if not segment.is_fixed:
                return
            yield count


def _may_lie_below(route: Route, depth: int) -> bool:
    """A proxy may take a prefix off the requests for a server of its own."""
    is_servers = route.kind == "endpoint" and route.code is not None
    return route.floats or (is_servers and depth <= _LONGEST_PREFIX)


def _is_certain(match: Match) -> bool:
    return not match.is_guess and not match.route.floats


def _takes_requests(match: Match) -> bool:
    return match.route.kind == "endpoint" or _is_plain(match)


def _is_plain(match: Match) -> bool:
    """The address starts as the route does, and is not just swallowed by a parameter."""
    return match.rank[:1] in ((), (FIXED,)) and not match.is_guess


def _answers(match: Match, address: Address) -> bool:
    route = match.route
    if not route.serves or (GUESSED in match.rank and not match.shares_word):
        return False
    if address.kind == "page":  # a browser can also be sent to what a server answers
        return route.kind != "endpoint" or (_is_plain(match) and bool(route.handler("get")))
    if not _takes_requests(match):
        return False
    return bool(route.handler(address.method) if address.method else route.handlers)


def _best(matches: Iterable[Match]) -> list[Match]:
    def order(match: Match) -> tuple[object, ...]:
        skipped = sum(segment.repeats and segment.optional for segment in match.route.pattern)
        distance = len(match.added) + match.removed
        return match.lacks_base, distance, match.rank, skipped, match.route.kind == "file"

    ranked = sorted(matches, key=order)
    return [match for match in ranked if order(match) == order(ranked[0])]


def _destination(rewrite: Route, path: str) -> str:
    """Where in the app a rewrite sends `path`; empty where we cannot tell."""
    source, target = rewrite.pattern, rewrite.target.partition("?")[0]
    if rewrite.kind != "rewrite" or not _is_own_address(target) or not has_word(source):
        return ""
    if any(s.optional or s.repeats for s in source[:-1]):
        return ""
    parts, values = segments(path), {}
    for index, segment in enumerate(source):
        values[segment.name] = "/".join(parts[index : None if segment.repeats else index + 1])
    filled = (s.text.replace(HOLE, values.get(s.name, HOLE)) for s in from_colons(target))
    return "/" + "/".join(filled)


def _is_own_address(target: str) -> bool:
    return target.startswith("/") and not target.startswith("//") and HOLE not in target


def _best_placed(routes: list[Route]) -> list[Route]:
    """A declaration may be read alone and as part of its parents. The fullest reading stands."""

    def is_better(route: Route, other: Route) -> bool:
        return other.floats and (not route.floats or len(route.pattern) > len(other.pattern))

    best: dict[Code, Route] = {}
    for route in routes:
        if route.code and (route.code not in best or is_better(route, best[route.code])):
            best[route.code] = route
    kept = (r for r in routes if not r.code or not is_better(best[r.code], r))
    return list({(r.kind, r.code or r.file, r.base, r.pattern): r for r in kept}.values())
