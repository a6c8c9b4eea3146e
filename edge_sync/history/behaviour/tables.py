"""A table of plain data that has gained rows. Whoever reads it gets them with no change."""

from __future__ import annotations

from collections import Counter

from edge_sync.history.behaviour.shared import spells_any
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.module import strings_in
from edge_sync.syntax.tokens import fingerprint, same_code

_LISTS = frozenset(("object", "array"))
_RUNS = FUNCTIONS | CALLS


def grown_lists(old: Code, new: Code) -> list[Code]:
    """The lists in a definition that gained rows. There are none if anything else changed."""
    then, now = _table_in(old), _table_in(new)
    return (_grown(then, now) if then and now else None) or []


def is_listed_in(tool_text: bytes, table: Code) -> bool:
    """Whether a tool spells half of the rows, each by its key or a text that is its alone."""
    rows = [{*strings_in(row), *_key_of(row)} for row in table.children]
    counts = Counter(text for row in rows for text in row)
    own = ([text for text in row if counts[text] == 1] for row in rows)
    return 2 * sum(spells_any(tool_text, texts) for texts in own) >= len(rows)


def _key_of(row: Code) -> list[str]:
    return [definitions.symbol(row)] if row.kind == "pair" else []


def _table_in(definition: Code) -> Code | None:
    """Also where it is handed to one call, which may hold it as state."""
    value = definition.field("value")
    table = value.unwrapped() if value else None
    given = table.field("arguments") if table and table.kind in CALLS else None
    if given and len(given.children) == 1:
        table = given.children[0].unwrapped()
    if table is None or table.kind not in _LISTS:
        return None
    return None if any(one.kind in _RUNS for one in table.walk()) else table


def _grown(old: Code, new: Code) -> list[Code] | None:
    """None where they differ in more than new rows."""
    if same_code(old, new):
        return []
    if old.kind != new.kind or (old.kind not in _LISTS and old.kind != "pair"):
        return None
    if len(old.children) != len(new.children):
        return [old] if _has_more_of_the_same(old, new) else None
    found: list[Code] = []
    for then, now in zip(old.children, new.children, strict=True):
        inner = _grown(then, now)
        if inner is None:
            return None
        found += inner
    return found


def _has_more_of_the_same(old: Code, new: Code) -> bool:
    rows = list(map(fingerprint, old.children))
    known = set(rows)
    kept = [row for row in map(fingerprint, new.children) if row in known]
    return kept == rows and len(rows) > 1 and len(set(map(_shape, new.children))) == 1


def _shape(row: Code) -> str:
    """Of its value. Settings differ in this, and the rows of a table do not."""
    value = row.children[-1] if row.kind == "pair" else row
    return "true" if value.kind == "false" else value.kind
