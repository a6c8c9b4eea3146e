"""Where a text holds secrets.

One pass finds every rule's keywords, and a rule reads a bounded stretch at each. So the time is
linear in any text, and a rule whose keyword is absent is never compiled or imported.
"""

from __future__ import annotations

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from edge_sync.secrets import named, shapes
from edge_sync.secrets.mask import Span

_RULES = {**dict.fromkeys(named.KEYWORDS, named.value_after), **shapes.RULES}
_KEYWORDS = list(_RULES)
_SEARCH = BytesAhoCorasick([word.lower() for word in _KEYWORDS], MatchKind.LeftmostLongest)


def find_secrets(content: bytes, path: str) -> list[Span]:
    spans, done = [], 0
    for index, start, end in _SEARCH.find_matches_as_indexes(content.lower()):
        if start < done:
            continue
        keyword = _KEYWORDS[index]
        span = _RULES[keyword](shapes.Hit(content, start, end, keyword, path))
        if span:
            spans.append(span)
            done = span[1]
    return spans
