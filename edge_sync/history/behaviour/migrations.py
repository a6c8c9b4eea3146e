"""Code that brings a database's schema up to date. It runs once, whichever call comes first."""

from __future__ import annotations

import re

from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.definitions import body_of

_SQL = re.compile(rb"\s*+(?:CREATE|ALTER)\s++(?:UNIQUE\s++)?(?:TABLE|INDEX)\s", re.I)
_STORES = re.compile(rb"\.(?:create|delete)ObjectStore\(")
_BLOCKS = ("statement_block", "else_clause")


def is_migration(code: Code) -> bool:
    """A statement, an entry of a list or of options, or the number of the schema's version."""
    if code.kind == "expression_statement":
        value = code.children[0].unwrapped()
        return _runs_sql(value) or _is_upgrade(value)
    if code.kind == "if_statement":
        return all(map(is_migration, code.children[1:]))
    if code.kind in _BLOCKS:
        return bool(code.children) and all(map(is_migration, code.children))
    if code.parent.kind == "arguments":
        return _is_version(code)
    return _is_sql(code) if code.parent.kind == "array" else _is_upgrade(code)


def _is_sql(code: Code) -> bool:
    return code.kind in STRINGS and bool(_SQL.match(code.module.data, code.start + 1, code.end))


def _runs_sql(call: Code) -> bool:
    if call.kind != "call_expression":
        return False
    callee = callee_of(call)
    if callee.kind == "member_expression" and _runs_sql(callee.children[0]):  # prepared, then run
        return True
    return any(map(_is_sql, (call.children[-1], *arguments_of(call)[:1])))


def _is_upgrade(code: Code) -> bool:
    """A handler that makes object stores, which the browser allows only during an upgrade."""
    is_handler = code.kind == "assignment_expression" or code.parent.kind == "object"
    body = body_of(code) if is_handler and _STORES.search(code.raw) else None
    if body is None:
        return False
    calls = (one for one in body.walk(skip=FUNCTIONS) if one.kind == "call_expression")
    return any(_STORES.search(callee_of(call).raw + b"(") for call in calls)


def _is_version(argument: Code) -> bool:
    given = argument.parent.children
    if len(given) < 2 or given[1] is not argument:
        return False
    is_upgraded = any(_is_upgrade(entry) for options in given[2:] for entry in options.children)
    return is_upgraded or callee_of(argument.parent.parent).raw.endswith(b"indexedDB.open")
