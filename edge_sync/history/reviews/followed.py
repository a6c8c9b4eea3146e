"""Whether a change in the app is no more than what the repairs of a tool have followed."""

from __future__ import annotations

import re
from collections import Counter

from edge_sync.history.diff import AppDiff
from edge_sync.history.same_behaviour import Moves, moves_between
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.tokens import fingerprint

# Less the marks that part a list's items, a key from its value, and the segments of a path.
_WORDS = re.compile(rb"[\w$\x80-\xff]+|\|\||(?<=\0)[-/](?=\0)|[-+]{2}|[!%&*+<=>?^~]+")


class Repairs:
    """The edits that turned each old piece of a tool into today's."""

    def __init__(self, pairs: list[tuple[Code, Code]], diff: AppDiff) -> None:
        before = Counter(word for old, _ in pairs for word in _words_and_keys(old))
        now = Counter(word for _, new in pairs for word in _words_and_keys(new))
        self._lost, self._gained = set(before - now), set(now - before)
        self._diff = diff
        self._is_reordered = any(self._rest(old) != self._rest(new) for old, new in pairs)

    def follow(self, code: Code) -> bool:
        """Whether `code` only swapped the words that the tool did, or rearranged its parameters."""
        home = self._diff.before.module(code.file) or self._diff.origin(code.file)
        if home is None:
            return False
        rest = self._rest(code)
        alike = (old for old in home.root.walk() if old.kind == code.kind)
        return any(self._became(old, code, rest) for old in alike)

    def _became(self, old: Code, new: Code, rest: list[bytes]) -> bool:
        was, now = definitions.symbol(old), definitions.symbol(new)
        if was != now and self._lost.isdisjoint(_WORDS.findall(was.lower().encode())):
            return False
        if self._rest(old) == rest:
            return True
        is_function = definitions.function_in(old) and definitions.function_in(new)
        moves = moves_between(old, new, self._diff) if is_function and was else None
        return moves is not None and (self._is_reordered or not _swaps_positions(moves))

    def _rest(self, code: Code) -> list[bytes]:
        return [
            word for word in _words(code) if word not in self._lost and word not in self._gained
        ]


def _swaps_positions(moves: Moves) -> bool:
    return any(old != new and not old[1] and not new[1] for old, new in moves.items())


def _words(code: Code) -> list[bytes]:
    return _WORDS.findall(fingerprint(code).lower())


def _words_and_keys(code: Code) -> list[bytes]:
    """`{ note }` is a key and a value, and `{ remark: note }` has lost the key."""
    short = (one for one in code.walk() if one.kind.startswith("shorthand_property"))
    return [*_words(code), *(one.raw.lower() for one in short)]
