"""Which changes and which tools matter most to a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

from edge_sync.history.changed_symbols import IMPORTS, MOST_FILES_PARSED, Change, ChangedCode
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Finding, Place
from edge_sync.rules.run import Analysis
from edge_sync.sync.agent.brief.words import Rarity, Words, changed_words, words_in
from edge_sync.sync.agent.scope import Scope
from edge_sync.syntax.definitions import is_distinctive
from edge_sync.tools.descriptor import Tool

_REACHED = 2.5  # how much more a change counts when a tool reaches it, or a finding names its file
_ONLY_IMPORTS = 0.1
_LEADING_CHANGES = 8
_MOST_BYTES_PARSED = 3_000_000
_MOST_BYTES_RANKED = 200_000  # of one file


@dataclass(frozen=True)
class Ranked:
    change: Change
    cited: tuple[Place, ...]  # by the findings
    words: Words
    score: float
    is_used: bool = False  # by a cited symbol


class Ranking:
    def __init__(self, analysis: Analysis, scope: Scope) -> None:
        self._analysis, self._scope = analysis, scope
        self.findings: list[Finding] = scope.findings(analysis)
        self.rarity = Rarity(analysis.index)
        self.words_of = {tool: _words_of(tool) for tool in scope.tools(analysis)}
        self.tool_words: Words = frozenset().union(*self.words_of.values())
        self._messages = " ".join(finding.message for finding in self.findings)
        self._cited: dict[str, list[Place]] = {}
        for finding in self.findings:
            for place in finding.evidence:
                self._cited.setdefault(place.file, []).append(place)

    @cached_property
    def files(self) -> list[str]:
        """The changed ones, best first. Only the first are parsed."""
        changed = self._analysis.changes
        if changed is None:
            return []

        def rank(path: str) -> tuple[bool, bool, float]:
            old, new = ((side or b"")[:_MOST_BYTES_RANKED] for side in changed.contents(path))
            words = changed_words(old.decode(errors="replace"), new.decode(errors="replace"))
            score = self.rarity.shared(words, self.tool_words)
            return path not in self._cited, path not in changed.reached, -score

        return sorted(changed.files, key=rank)

    @cached_property
    def parsed(self) -> list[str]:
        changed, size = self._analysis.changes, 0
        for position, path in enumerate(self.files[:MOST_FILES_PARSED]):
            assert changed
            size += sum(len(side or b"") for side in changed.contents(path))
            if size > _MOST_BYTES_PARSED:
                return self.files[: position + 1]
        return self.files[:MOST_FILES_PARSED]

    @cached_property
    def changes(self) -> list[Ranked]:
        """Those that findings cite, what those now use, and the rest by what tools share."""
        changed = self._analysis.changes
        since = [one for path in self.parsed for one in changed.in_file(path)] if changed else []
        by_place = {(one.file, one.symbol): one for one in (*since, *self._earlier_changes())}
        found = _marked_as_used(list(map(self._ranked, by_place.values())))
        found = _spread_over_files(sorted(found, key=_order))
        return list(filter(self._is_in_scope, found))

    def _earlier_changes(self) -> Iterator[Change]:
        """A review reaches back to the last look at its tool, which may be before the baseline."""
        analysis = self._analysis
        wanted: dict[Snapshot, set[str]] = {}
        for one in analysis.diagnoses:
            then = one.tool and analysis.facts.compared_with(one.tool)
            is_asked = one.finding.severity != "warning" and self._scope.covers(one.finding)
            if then and is_asked and then.commit != analysis.baseline:
                wanted.setdefault(then, set()).update(at.file for at in one.finding.evidence)
        for snapshot, paths in wanted.items():
            changed = ChangedCode(snapshot, paths)
            for path in changed.files:
                yield from filter(self._citations, changed.in_file(path))

    def _citations(self, change: Change) -> tuple[Place, ...]:
        return tuple(filter(change.holds, self._cited.get(change.file, ())))

    def _ranked(self, change: Change) -> Ranked:
        words = changed_words(change.before, change.after) | words_in(change.symbol)
        score = 1 + self.rarity.shared(words, self.tool_words)
        if change.symbol == IMPORTS:
            score *= _ONLY_IMPORTS
        elif change.tools or change.file in self._messages:
            score *= _REACHED
        return Ranked(change, self._citations(change), words, score)

    def _is_in_scope(self, one: Ranked) -> bool:
        if not self._scope.names or one.cited or one.is_used:
            return True
        return any(tool.label in one.change.tools for tool in self.words_of)

    @property
    def unchanged_places(self) -> list[Place]:
        """Where the findings about tools point, and what they cite outside the changes."""
        in_changes = {place for one in self.changes for place in one.cited}
        places = [Place(one.file, one.line, "") for one in self.findings if one.tool]
        return places + [at for one in self.findings for at in one.evidence if at not in in_changes]

    @cached_property
    def change_words(self) -> Words:
        return frozenset().union(*(one.words for one in self.changes[:_LEADING_CHANGES]))

    @cached_property
    def with_findings(self) -> list[Tool]:
        """Those with errors first, and then the nearest."""
        analysis = self._analysis
        pairs = zip(analysis.diagnoses, analysis.findings, strict=True)
        asked = set(self.findings)
        found = [one for one, finding in pairs if finding in asked]
        tools = {one.tool for one in found}
        broken = {one.tool for one in found if one.finding.severity == "error"}
        return sorted((t for t in self.nearest if t in tools), key=lambda tool: tool not in broken)

    @cached_property
    def nearest(self) -> list[Tool]:
        """Every tool, by what it shares with the leading changes. Those in tool files go first."""
        leading, files = self.changes[:_LEADING_CHANGES], self._analysis.index.layout.files
        return sorted(
            self.words_of, key=lambda tool: (tool.file not in files, -self._affinity(tool, leading))
        )

    def _affinity(self, tool: Tool, changes: Sequence[Ranked]) -> float:
        own, total = self.words_of[tool], 0.0
        linked = {link.place.file for link in tool.links}
        for position, one in enumerate(changes, 1):
            shared = 1 + self.rarity.shared(own, one.words)
            is_near = tool.label in one.change.tools or one.change.file in linked
            total += shared * (_REACHED if is_near else 1) / position
        return total


def _order(one: Ranked) -> tuple[bool, bool, float]:
    return not one.cited, not one.is_used, -one.score


def _marked_as_used(changes: list[Ranked]) -> list[Ranked]:
    """What a cited symbol has in its signature, and the new code that its changed lines name."""
    cited = [one for one in changes if one.cited]
    in_lines = frozenset().union(*(one.words for one in cited))
    in_heads = words_in(" ".join((one.change.after or "").partition("\n")[0] for one in cited))
    marked = []
    for one in changes:
        name = one.change.symbol.rpartition(".")[2]
        named = in_lines if one.change.before is None else in_heads
        is_telling = is_distinctive(name) or name[:1].isupper()
        marked.append(replace(one, is_used=is_telling and words_in(name) <= named))
    return marked


def _spread_over_files(changes: list[Ranked]) -> list[Ranked]:
    """Each further change in a file counts for less, so that no file takes all the room."""
    seen: Counter[str] = Counter()
    spread = []
    for one in changes:
        seen[one.change.file] += 1
        spread.append(replace(one, score=one.score / sqrt(seen[one.change.file])))
    return sorted(spread, key=_order)


def _words_of(tool: Tool) -> Words:
    pieces = dict.fromkeys((tool.site, *tool.trace.pieces, *tool.described.pieces))
    return words_in("\n".join(piece.text for piece in pieces))
