"""What two pieces of code have in common, told from their words and with no parsing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from math import fsum, log, sqrt

from edge_sync.tools.index import ToolIndex

Words = frozenset[str]

_NAME = re.compile(r"[^\W\d]\w{2,60}")
_PART = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{3,}")
_SAMPLED_FILES = 150
_SAMPLED_BYTES = 8000


def words_in(text: str) -> Words:
    """Each name, whole and in its parts: `addLine` gives `addline`, `add` and `line`."""
    return frozenset(word for name in set(_NAME.findall(text)) for word in _forms(name))


@lru_cache(maxsize=50_000)
def _forms(name: str) -> tuple[str, ...]:
    forms = (name.replace("_", ""), *_PART.findall(name))
    return tuple(form.lower().removesuffix("s") for form in forms)


def changed_words(before: str | None, after: str | None) -> Words:
    """Those on the lines that only one side has."""
    old, new = (set(map(str.strip, (side or "").splitlines())) for side in (before, after))
    return words_in("\n".join(old ^ new))


class Rarity:
    """A word that most of the app's files hold, such as `return`, says next to nothing."""

    def __init__(self, index: ToolIndex) -> None:
        paths = [path for path in index.project.sources if path not in index.tools_in]
        sample = paths[:: len(paths) // _SAMPLED_FILES + 1]
        holders: Counter[str] = Counter()
        for path in sample:
            start = (index.project.files.read(path) or b"")[:_SAMPLED_BYTES]
            holders.update(words_in(start.decode(errors="replace")))
        self._weight = cache(lambda word: log((len(sample) + 2) / (holders[word] + 1)) ** 2)

    def weight(self, words: Iterable[str]) -> float:
        return fsum(map(self._weight, words))  # unlike `sum`, the same in any order

    def shared(self, words: Words, other: Words) -> float:
        """A long text shares more by chance, so each word of it counts for less."""
        return self.weight(words & other) / sqrt(1 + self.weight(words))
