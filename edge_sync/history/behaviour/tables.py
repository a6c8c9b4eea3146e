"""A table of plain data that has gained rows. Whoever reads it gets them with no change."""

from __future__ import annotations

from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.module import strings_in
from edge_sync.syntax.tokens import fingerprint

_TABLES = frozenset(("object", "array"))


def only_grew(old: Code, new: Code) -> bool:
    """Whether every row is kept as it was, and each new one is shaped like one of those."""
    then, now = _table_in(old), _table_in(new)
    return bool(then and now and _has_grown(then, now))


def names_of_rows(definition: Code) -> list[str]:
    """A tool that spells one of these keys or texts may list the rows."""
    table = _table_in(definition)
    rows = table.children if table else []
    keys = [definitions.symbol(row) for row in rows if row.kind == "pair"]
    return keys + strings_in(definition)


def _table_in(definition: Code) -> Code | None:
    """Also where it is handed to one call, which may hold it as state."""
    value = None if definitions.function_in(definition) else definition.field("value")
    table = value.unwrapped() if value else None
    given = table.field("arguments") if table and table.kind in CALLS else None
    if given and len(given.children) == 1:
        table = given.children[0].unwrapped()
    if table is None or table.kind not in _TABLES:
        return None
    return None if any(one.kind in FUNCTIONS | CALLS for one in table.walk()) else table


def _has_grown(old: Code, new: Code) -> bool:
    rows = [fingerprint(row) for row in old.children]
    kept = [row for row in new.children if fingerprint(row) in rows]
    if [fingerprint(row) for row in kept] != rows or len(kept) == len(new.children):
        return False
    return len({_shape(row) for row in new.children}) == 1 and len(rows) > 1


def _shape(row: Code) -> tuple[str, ...]:
    """Of its value. Settings differ in this, and the rows of a table do not."""
    value = row.children[-1] if row.kind == "pair" else row
    keys = map(definitions.symbol, value.children) if value.kind == "object" else ()
    return "true" if value.kind == "false" else value.kind, *keys
