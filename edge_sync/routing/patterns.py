"""Route patterns, and the two ways in which routers write them: `/:id` and `/[id]`."""

from __future__ import annotations

import re
from urllib.parse import unquote

from edge_sync.frozen import Frozen
from edge_sync.infer.values import HOLE

_COLON_PART = re.compile(r"(?:[^/({]|\((?:[^()]|\([^()]*\))*+\)|\{[^{}]*\}|[({])++")
_COLON_PARAMETER = re.compile(r"(?::(\w+)|(?=\())(\((?:[^()]|\([^()]*\))*+\)|\{[^{}]*\})?([?*+]?)")
_OPTIONAL_GROUP = re.compile(r"\{/([^{}/]*)\}")
_WORDS = re.compile(r"[\w-]+(?:\|[\w-]+)*")
_BRACKETS = re.compile(r"(\[\[?)(\.\.\.)?([^\[\]]*)\]\]?")


class Segment(Frozen):
    text: str  # HOLE stands for a parameter, as in `HOLE.json`
    name: str = ""  # of the parameter
    optional: bool = False
    repeats: bool = False  # a catch-all
    choices: tuple[str, ...] = ()  # the only values that the parameter takes, where it lists them

    @property
    def is_fixed(self) -> bool:
        return HOLE not in self.text

    def __str__(self) -> str:
        mark = ("", "?", "+", "*")[self.optional + 2 * self.repeats]
        if self.repeats and not self.name:
            return "*"
        return self.text.replace(HOLE, f":{self.name}" if self.name else "*") + mark


Pattern = tuple[Segment, ...]
ANYTHING: Pattern = (Segment(HOLE, optional=True, repeats=True),)


def shown(pattern: Pattern) -> str:
    return "/" + "/".join(map(str, pattern))


def has_word(pattern: Pattern) -> bool:
    return any(segment.is_fixed for segment in pattern)


def is_fallback(pattern: Pattern) -> bool:
    """Whether it takes every address, as a "not found" page does."""
    return not has_word(pattern) and any(segment.repeats for segment in pattern)


def segments(path: str) -> tuple[str, ...]:
    """Of an address. Hosts serve `a.html` and `a/index.html` at `a` too, so these are alike."""
    parts = [unquote(part) for part in path.split("/") if part]
    if parts[-1:] == ["index.html"]:
        return tuple(parts[:-1])
    return (*parts[:-1], parts[-1].removesuffix(".html")) if parts else ()


def words(path: str) -> list[str]:
    """The segments of an address that are not computed."""
    return [part for part in segments(path) if HOLE not in part]


def fixed(path: str) -> Pattern:
    return tuple(map(Segment, segments(path)))


def one_of(name: str, values: list[str]) -> Pattern:
    """A prefix that may be left out, such as a locale. With no `values`, it is any segment."""
    return (Segment(HOLE, name, optional=True, choices=tuple(values)),)


def from_colons(path: str) -> Pattern:
    """`/a/:id`, `:id?`, `:id(\\d+)`, `:rest*`, `:rest+`, `*`, `**`, `*rest`, `{/:id}`, `(.*)`."""
    path = _OPTIONAL_GROUP.sub(r"/\1?", path).removesuffix("/index.html").removesuffix(".html")
    found: list[Segment] = []
    for part in _COLON_PART.findall(path):
        if part.endswith("*") and part.strip("*") and not _COLON_PARAMETER.search(part):
            found += [Segment(part.rstrip("*") + HOLE), *ANYTHING]  # `/api*`
        else:
            found.append(_colon_segment(part))
    return tuple(found)


def _colon_segment(part: str) -> Segment:
    if part.startswith(("*", "{*")):
        name = part.strip("{}*:?")
        return Segment(HOLE, name, optional=part != f"*{name}" or not name, repeats=True)
    found = _COLON_PARAMETER.search(part)
    if not found or not found[0]:
        return Segment(unquote(part.removesuffix("?")), optional=part.endswith("?"))
    return _parameter(_COLON_PARAMETER.sub(HOLE, part), *found.groups(""))


def _parameter(text: str, name: str, rule: str, mark: str) -> Segment:
    rule = rule[1:-1]
    repeats = ".*" in rule or ".+" in rule or mark in ("*", "+")
    if text != HOLE:
        return Segment(text, name, repeats=repeats)
    choices = tuple(rule.split("|")) if _WORDS.fullmatch(rule) else ()
    return Segment(text, name, mark in ("?", "*") or ".*" in rule, repeats, choices)


def from_brackets(parts: list[str], *, rest_may_be_empty: bool) -> Pattern:
    """The names of folders: `[id]`, `[[id]]`, `[...rest]`, `[[...rest]]` and `post-[id]`."""
    found: list[Segment] = []
    for part in parts:
        first = _BRACKETS.search(part)
        if first is None:
            found += fixed(part)
            continue
        text, repeats = _BRACKETS.sub(HOLE, part), bool(first[2])
        optional = text == HOLE and (first[1] == "[[" or (repeats and rest_may_be_empty))
        found.append(Segment(text, first[3].partition("=")[0], optional, repeats))
    return tuple(found)


def below(path: str) -> Pattern:
    """All that a path can be when only its start is known."""
    known, hole, _ = path.partition(HOLE)
    return from_colons(known.rpartition("/")[0] if hole else known) + ANYTHING


def stem(pattern: Pattern) -> Pattern:
    """What children add to: `/shop/*` less its catch-all."""
    return pattern[:-1] if pattern and pattern[-1].repeats else pattern
