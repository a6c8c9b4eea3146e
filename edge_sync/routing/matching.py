"""Which patterns an address fits, and how well. All are tried at once, in one pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from edge_sync.infer.values import HOLE
from edge_sync.routing.patterns import Pattern, Segment

# How a segment of an address was taken, best first. GUESSED: it is computed, and may be that word.
FIXED, MIXED, PARAMETER, CATCH_ALL, GUESSED = range(5)
Rank = tuple[int, ...]
T = TypeVar("T")


class _Node(Generic[T]):
    def __init__(self, segment: Segment | None = None) -> None:
        self.segment = segment
        self.words: dict[str, _Node[T]] = {}
        self.others: dict[Segment, _Node[T]] = {}
        self.values: list[T] = []


class PatternTree(Generic[T]):
    def __init__(self) -> None:
        self._root: _Node[T] = _Node()

    def add(self, pattern: Pattern, value: T) -> None:
        node = self._root
        for segment in pattern:
            if segment.is_fixed and not segment.optional:
                node = node.words.setdefault(segment.text, _Node())
            else:
                node = node.others.setdefault(segment.replace(name=""), _Node(segment))
        node.values.append(value)

    def find(self, parts: Sequence[str]) -> list[tuple[Rank, T]]:
        """What each pattern that fits was added with. Of equal ranks, the shorter is first."""
        reached: dict[_Node[T], Rank] = {}
        _enter(reached, self._root, ())
        for part in parts:
            before, reached = reached, {}
            for node, rank in before.items():
                for following, grade in _steps(node, part):
                    _enter(reached, following, (*rank, grade))
        return [(rank, value) for node, rank in reached.items() for value in node.values]


def _enter(reached: dict[_Node[T], Rank], node: _Node[T], rank: Rank) -> None:
    """Note `node`, and those beyond it that need no further segment."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node not in reached or rank < reached[node]:
            reached[node] = rank
            pending += [child for segment, child in node.others.items() if segment.optional]


def _steps(node: _Node[T], part: str) -> Iterator[tuple[_Node[T], int]]:
    spelled = part.replace(HOLE, "")  # in `items${query}`, the computed part is no part of the path
    if spelled in node.words:
        yield node.words[spelled], FIXED
    if HOLE in part:
        yield from ((child, GUESSED) for word, child in node.words.items() if _fits(part, word))
    if node.segment and node.segment.repeats:
        yield node, CATCH_ALL
    for segment, child in node.others.items():
        if (grade := _grade(segment, part)) is not None:
            yield child, grade


def _grade(segment: Segment, part: str) -> int | None:
    if segment.is_fixed:
        return FIXED if segment.text == part else None
    if segment.repeats:
        return CATCH_ALL
    if segment.choices:
        return MIXED if HOLE in part or part in segment.choices else None
    if segment.text == HOLE:
        return PARAMETER
    if _fits(segment.text, part):
        return MIXED
    return GUESSED if HOLE in part else None


def _fits(template: str, text: str) -> bool:
    """Whether `text` is `template` with anything in place of each HOLE."""
    first, *middle, last = template.split(HOLE)
    position = len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text[position:].endswith(last)
