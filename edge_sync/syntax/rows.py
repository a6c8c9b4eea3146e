"""Lists of values in any notation: options in markup, a column of a table, a switch's cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

Row = dict[str, int]  # the values in order, each with its offset

_QUOTED = re.compile(rb"""(\w{0,20}+\s?[^\w\s'"]?\s?)(?:'([^'\n]{1,100}+)'|"([^"\n]{1,100}+)")""")
_WORDS = re.compile(rb"""'[^'\n]*+'|"[^"\n]*+"|[\w\s\x80-\xff.-]++""")
_WIDEST_GAP = 600  # bytes


def lists_in(data: bytes) -> Iterator[Row]:
    """Each run of strings that have the same marks between them."""
    found = list(_QUOTED.finditer(data))
    by_lead: dict[bytes, list[re.Match[bytes]]] = {}
    for match in found:
        by_lead.setdefault(match[1].strip(), []).append(match)
    for strings in (found, *by_lead.values()):
        for marks, pairs in groupby(pairwise(strings), lambda pair: _marks_between(*pair)):
            if marks is not None:
                yield {_value(one): one.end(1) for pair in pairs for one in pair}


def _marks_between(one: re.Match[bytes], following: re.Match[bytes]) -> bytes | None:
    gap = one.string[one.end() : following.end(1)]
    return _WORDS.sub(b"", gap) if len(gap) <= _WIDEST_GAP else None


def _value(match: re.Match[bytes]) -> str:
    return (match[2] or match[3]).decode(errors="replace")
