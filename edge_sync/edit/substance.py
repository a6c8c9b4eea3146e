"""What is left of a tool's code without all that a repair or a formatter may rewrite.

Repairs rewrite names, imports, one-word strings such as routes, the keys and the order of
arguments, methods, enums and bounds. Comments and types are left out too.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code, unescape

_TYPES = frozenset(("type_annotation", "type_arguments", "type_parameters", "optional_chain"))
# They group other code, and what they hold says all.
_GROUPS = frozenset(
    ("parenthesized_expression", "formal_parameters", "required_parameter", "arguments", "object",
     "object_pattern", "empty_statement", "non_null_expression", "undefined")
)  # fmt: skip
_CASTS = ("as_expression", "satisfies_expression")
_PAIRS = ("pair", "pair_pattern")
_FOLLOWED_KEYS = re.compile(r"method|enum|(min|max|exclusiveM)(imum|inimum|aximum|Length|Items)")
_STATED_KEYS = frozenset(("name", "title", "description", "type", "required", "default", "format"))
_SCHEMA_PARTS = ("properties", "required")
_PROSE = re.compile(r"[^!-~]")
_WORD = re.compile(rb"(?<![\\\w])[A-Za-z]{3,}+")


class _Position(Frozen):
    runs: bool = False  # in a function, as opposed to a descriptor or a constant
    is_listed: bool = False  # among arguments or inputs, which a repair may reorder or drop
    is_stated: bool = False  # under a key whose value no repair changes


class Substance:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.ordered: list[str] = []
        self.listed: Counter[str] = Counter()
        self.words: set[bytes] = set()  # any other version with this substance spells them too
        pending = [(code, _Position())]
        while pending:
            pending += reversed(list(self._read(*pending.pop())))

    def may_come_from(self, old: Substance) -> bool:
        """Whether repairs and formatting could have made this of `old`."""
        return self.ordered == old.ordered and self.listed <= old.listed

    def __str__(self) -> str:
        return ascii((self.ordered, sorted(self.listed.items())))

    def _read(self, code: Code, at: _Position) -> Iterator[tuple[Code, _Position]]:
        """Note what the piece itself adds, and give the parts that are still to read."""
        if code.kind in _PAIRS:
            yield from self._read_pair(code, at)
        elif code.kind in STRINGS or code.kind == "number":
            self._read_literal(code, at)
            yield from ((c, at) for c in code.children if c.kind == "template_substitution")
        elif code.kind in _CASTS:
            yield code.children[0], at
        elif code.is_name:
            self._add("name" if code.text != "undefined" else "", at)
        elif code.kind not in _TYPES and (at.is_stated or not _is_list_of_values(code)):
            self._add(_mark(code, at), at)
            yield from ((child, _inside(code, at)) for child in code.children)

    def _read_pair(self, pair: Code, at: _Position) -> Iterator[tuple[Code, _Position]]:
        key, value = pair.children[0].key, pair.children[-1]
        if _FOLLOWED_KEYS.fullmatch(key) and value.kind != "object":
            return
        if not at.runs:
            self._add(key, at)
            at = _Position(False, at.is_listed or key in _SCHEMA_PARTS, key in _STATED_KEYS)
        yield value, at

    def _read_literal(self, code: Code, at: _Position) -> None:
        if code.kind == "number":
            self._add(code.text.lower() if at.runs or at.is_stated else "number", at)
            return
        parts = [c for c in code.children if c.kind != "template_substitution"]
        text = unescape("".join(part.text for part in parts))
        is_kept = at.is_stated or _PROSE.search(text)
        self._add(f'"{text}' if is_kept else '"', at)
        for part in parts if is_kept else ():
            self.words.update(_WORD.findall(part.raw))

    def _add(self, token: str, at: _Position) -> None:
        if token and at.is_listed:
            self.listed[token] += 1
        elif token:
            self.ordered.append(token)


def _inside(code: Code, at: _Position) -> _Position:
    if code.kind in FUNCTIONS:
        return _Position(runs=True)
    if code.kind in ("arguments", "object_pattern") and at.runs:
        return at.replace(is_listed=True)
    return at


def _mark(code: Code, at: _Position) -> str:
    if code.kind in _GROUPS:
        return ""
    if operator := code.node.child_by_field_name("operator"):
        return operator.type
    is_builder = not at.runs and code.kind == "member_expression" and code.parent.field("arguments")
    return code.children[-1].text if is_builder else code.kind  # the `number` of `z.number()`


def _is_list_of_values(code: Code) -> bool:
    return code.kind == "array" and all(c.kind in ("string", "number") for c in code.children)
