"""The one mask that every output passes through."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

import msgspec

from edge_sync.config import CLOUD_PREFIXES, ENGINE_PREFIXES
from edge_sync.frozen import Frozen
from edge_sync.report.results import Excerpt

MASK = "[edge-mcp:secret]"

Span = tuple[int, int]
_T = TypeVar("_T")

_HELD = ENGINE_PREFIXES + sum(CLOUD_PREFIXES.values(), ())
_SECRET_WORDS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "HEADERS")
_SHORTEST_SECRET = 8


def held_secrets(env: Mapping[str, str]) -> frozenset[str]:
    """The values of the engines' credentials in `env`."""
    names = (n for n in env if n.startswith(_HELD) and any(word in n for word in _SECRET_WORDS))
    values = (env[name].strip() for name in names)
    return frozenset(value for value in values if len(value) >= _SHORTEST_SECRET)


class Secrets:
    """Masks the credentials in `env`, and text that reads as one. Mask first and cut after:
    half of a secret is not recognised."""

    def __init__(self, env: Mapping[str, str], more: Iterable[str] = ()) -> None:
        self._held = [os.fsencode(value) for value in held_secrets(env)]
        self._held += (v.encode(errors="replace") for v in more if len(v) >= _SHORTEST_SECRET)

    def mask(self, value: _T) -> _T:
        """Text, or a result with the text at any depth in it masked. Bytes stay as they are."""
        result: Any = value
        if isinstance(value, str):
            result = self.mask_parts(value)[0]
        elif isinstance(value, Excerpt):
            text, start, end = value.text, value.column, value.column + value.width
            before, marked, after = self.mask_parts(text[:start], text[start:end], text[end:])
            result = Excerpt(before + marked + after, len(before), max(1, len(marked)), value.span)
        elif isinstance(value, tuple | list):
            build: Any = getattr(value, "_make", type(value))  # `_make` builds a named tuple
            result = build(map(self.mask, value))
        elif isinstance(value, dict):
            result = {key: self.mask(item) for key, item in value.items()}
        elif is_dataclass(value) and not isinstance(value, type):
            parts = {each.name: self.mask(getattr(value, each.name)) for each in fields(value)}
            result = replace(value, **parts)
        elif isinstance(value, Frozen):
            result = value.replace(**self.mask(msgspec.structs.asdict(value)))
        return cast(_T, result)

    def mask_bytes(self, content: bytes, path: str = "") -> bytes:
        """Every line keeps its number. `path` tells whether values may stand without quotes."""
        return _replaced(content, self._spans(content, path), 0, len(content))

    def mask_parts(self, *parts: str) -> list[str]:
        """Pieces of one text, each masked by what the whole shows to be secret."""
        pieces = [part.encode(errors="surrogatepass") for part in parts]
        whole = b"".join(pieces)
        spans = self._spans(whole, "")
        results, start = [], 0
        for piece in pieces:
            content = _replaced(whole, spans, start, start + len(piece))
            results.append(content.decode(errors="surrogatepass"))
            start += len(piece)
        return results

    def _spans(self, content: bytes, path: str) -> list[Span]:
        """In order, with those that touch joined."""
        if len(content) < _SHORTEST_SECRET:
            return []
        from edge_sync.secrets.find import find_secrets  # a run with nothing to say skips it

        found = find_secrets(content, path)
        for value in self._held:
            if value in content:
                found += (match.span() for match in re.finditer(re.escape(value), content))
        spans: list[Span] = []
        for start, end in sorted(found):
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans


def masked(value: _T) -> _T:
    """For where no app is open, as in an error handler."""
    return Secrets(os.environ).mask(value)


def _replaced(content: bytes, spans: list[Span], start: int, end: int) -> bytes:
    """`content[start:end]`, with the mask for each line of each span."""
    pieces: list[bytes] = []
    for first, last in spans:
        if last <= start or first >= end:
            continue
        lines = re.sub(rb"[^\r\n]+", MASK.encode(), content[max(first, start) : min(last, end)])
        # The piece before this one has the mask of a line that began there.
        pieces += content[start:first], lines.removeprefix(MASK.encode() if first < start else b"")
        start = last
    return b"".join([*pieces, content[start:end]])
