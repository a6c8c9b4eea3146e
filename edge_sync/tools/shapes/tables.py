"""A table of handlers, where the descriptors come at run time. Its keys name the tools."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from edge_sync.frozen import Frozen
from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    Const,
    Env,
    Input,
    Lazy,
    Member,
    Struct,
    as_function,
    ready,
    root_env,
    unknown,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import top_level
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.find_objects import FoundObject
from edge_sync.tools.linking.trace import Trace

if TYPE_CHECKING:
    from edge_sync.tools.linking.linker import Linker

# A key that is put together, as `${tool}:${action}` is.
_TWO_PARTS = re.compile(f"{HOLE}([^{HOLE}]+){HOLE}")


class Table(Frozen):
    code: Code
    entries: dict[str, Member]
    key: Code  # what it is looked up by
    call: Code  # of the handler that was looked up


class TableTool(Tool):
    """It has one handler for each of its actions, and no description or schema that we can see."""

    can_be_removed = False

    def __init__(
        self, name: str, entries: list[Member], table: Table, env: Env, linker: Callable[[], Linker]
    ) -> None:
        site = entries[0].code or table.code
        members = (
            Member("name", site, ready(Const(name, site))),
            Member("annotations", site, unknown),
        )
        struct = Struct({one.name: one for one in members}, False, site)
        super().__init__(FoundObject(struct, table.code, site, env), entries[0], linker)
        self.handlers = [one.code for one in entries if one.code]
        self._entries, self.called_at = entries, (table.call,)

    @property
    def arguments(self) -> list[Lazy]:
        given = calls.given(self.called_at[0], self.made.env)
        return given if len(given) > 1 else [ready(Input())]

    @cached_property
    def trace(self) -> Trace:
        trace, env = Trace(self.owns), self.made.env
        for entry, code in zip(self._entries, self.handlers, strict=True):
            function = as_function(entry.load())
            if function and function.code and code.contains(function.code):
                trace.of(function.code, calls.entered(function, self.arguments))
            else:
                trace.of_handler(code, env)
        return trace

    @cached_property
    def described(self) -> Trace:
        return Trace(self.owns)

    @cached_property
    def definition(self) -> list[Code]:
        return self.handlers

    @cached_property
    def fingerprint(self) -> bytes:
        return b"".join(map(fingerprint, self.handlers))


def find_in_tables(
    project: Project, paths: Collection[str], linker: Callable[[], Linker]
) -> Iterator[TableTool]:
    env = root_env(project)
    tables = [table for path in sorted(paths) for table in _tables(project, path)]
    for table in tables:
        if any(other.code.contains(table.call) for other in tables):  # a handler's own table
            continue
        key = evaluate(table.key, env)
        parts = _TWO_PARTS.fullmatch(str(key.value)) if isinstance(key, Const) else None
        by_tool: dict[str, list[Member]] = {}
        for name, entry in table.entries.items():
            by_tool.setdefault(name.partition(parts[1])[0] if parts else name, []).append(entry)
        for name, entries in by_tool.items():
            yield TableTool(name, entries, table, env, linker)


def _tables(project: Project, path: str) -> Iterator[Table]:
    """The objects from which a function is picked by a computed key, and called."""
    module, env = project.module(path), root_env(project)
    for definition in top_level(module) if module else ():
        value = definition.field("value") if definition.kind == "variable_declarator" else None
        if value and value.unwrapped().kind == "object":
            yield from islice(_lookups(value.unwrapped(), env), 1)


def _lookups(code: Code, env: Env) -> Iterator[Table]:
    struct = objects.literal(code, env)
    for use in calls.mentions(code, env) if _holds_functions(struct) else ():
        access = use.wrapped().parent
        if access.kind == "subscript_expression" and (call := _call_of(access)):
            yield Table(code, struct.members, access.children[-1], call)


def _holds_functions(table: Struct) -> bool:
    return any(as_function(one.load()) for one in table.members.values())


def _call_of(access: Code) -> Code | None:
    """Of `table[key](…)`, also by way of a variable."""
    if access.children[-1].string is not None:
        return None
    holder = access.wrapped().parent
    uses = references(holder.children[0]) if holder.kind == "variable_declarator" else [access]
    return next(filter(None, map(calls.call_of, uses)), None)
