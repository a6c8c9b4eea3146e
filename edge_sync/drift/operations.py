"""A new sibling of code that already has tools."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, drift
from edge_sync.drift.history import Past
from edge_sync.report.results import Place
from edge_sync.source import mentions, routes, symbols, usage
from edge_sync.source.code import Code
from edge_sync.source.signals import Signal
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.links import Tie, signals_of

# Names that say "this computes or wires something", as opposed to "this does something for a user".
_HELPER = re.compile(
    r"[A-Z]|constructor$|ng[A-Z]|(use|is|has|can|should|to|as|on|handle|format|parse|normali[sz]e|validate"
    r"|build|make|render|init\w*|subscribe|assert|ensure|resolve|seriali[sz]e|saniti[sz]e|map)([A-Z_]|$)"
)


def new_operations(context: Context) -> Iterator[Drift]:
    past = context.history.at_baseline
    if not past or not past.changed:
        return
    tools = context.surface.tools
    covered = {tie.code for tool in tools for tie in tool.ties if tie.code}
    sent = {mentions.needle(signal) for tool in tools for signal in signals_of(tool)}
    seen: set[object] = set()
    for tool in tools:
        for tie in tool.ties:
            if not tie.is_operation or not tie.code:
                continue
            if isinstance(tie.cause, Signal) and tie.cause.kind == "request":
                found = _endpoints(tie, past, context) if (tie.link.file,) not in seen else []
                seen.add((tie.link.file,))
            elif tie.code.file not in past.files.changed:
                continue
            elif symbols.name_of(tie.code):
                found = _functions(tie.code, past, context)
            else:
                found = _actions(tie, past, context)
            for name, code in found:
                is_withheld = any(
                    context.settings.withholds(code.file, n)
                    for n in (name, symbols.qualified(code))
                )
                if (
                    code not in covered
                    and name not in sent
                    and name not in seen
                    and not is_withheld
                ):
                    seen.add(name)
                    yield _propose(name, code, tool, tie)


def _propose(name: str, code: Code, tool: Tool, tie: Tie) -> Drift:
    message = f"{name} is new beside {tie.link.symbol}, which {tool.label} exposes, and has no tool"
    target = shlex.quote(f"{code.file}:{symbols.addressed(code)}")
    addable = symbols.name_of(code) and symbols.body_of(code)
    hint = (
        f"to expose it: edge-mcp add {target}" if addable else "add a tool for it, or withhold it"
    )
    at = symbols.name_of(code) or code
    return drift("new-operation", None, at, message, [Place(code.file, code.line, name)], hint)


def _functions(beside: Code, past: Past, context: Context) -> list[tuple[str, Code]]:
    old = past.project.module(beside.file)
    if old is None or _HELPER.match(symbols.symbol(beside)):
        return []
    found = []
    for code in symbols.siblings(beside):
        name = symbols.symbol(code)
        if old.names(name) and symbols.definitions(old, name):
            continue
        is_public = (
            not symbols.is_private(code) if symbols.is_member(code) else symbols.is_exported(code)
        )
        if (
            is_public
            and symbols.function_in(code)
            and not _HELPER.match(name)
            and not _is_internal(code, context)
            and not context.is_known(code, past)
        ):
            found.append((name, code))
    return found


def _is_internal(code: Code, context: Context) -> bool:
    """Called by its neighbours, and by no other file."""
    name = symbols.symbol(code)
    elsewhere = any(path != code.file for path, _, _ in mentions.spelled(context.project, name))
    return not elsewhere and any(
        code.parent.parent.parent.contains(c) for c in usage.calls_named(code.module, name)
    )


def _actions(tie: Tie, past: Past, context: Context) -> list[tuple[str, Code]]:
    from edge_sync.drift.step import was_respelled

    assert tie.code
    old = past.project.module(tie.code.file)
    cases = mentions.sibling_cases(tie.code).items() if old else ()
    new = [
        (name, label) for name, label in cases if old and not any(True for _ in old.offsets(name))
    ]
    # A case that reads like an old one under another label is a rename.
    return [
        (name, label) for name, label in new if old and not was_respelled(label.parent, name, old)
    ]


def _endpoints(tie: Tie, past: Past, context: Context) -> list[tuple[str, Code]]:
    """New routes in the same table, and new route files that lie below it or that the UI calls."""
    table, home = context.surface.linker.routes, tie.link.file
    route = table.files.get(home, ())
    if not route:
        old, new = (routes.handled_in(p.module(home)) for p in (past.project, context.project))
        is_rename = old.keys() - new.keys()
        return [] if is_rename or not old else [(k, c) for k, c in new.items() if k not in old]
    found = []
    for path in past.changed:
        other = table.files.get(path, ())
        if other[:1] == route[:1] and path not in past.files.paths:
            text, module = "/" + "/".join(other), context.project.module(path)
            callers = (end for end in table.mentions(text, "request") if not end.serves)
            is_akin = other[: len(route)] == route or any(callers)
            if module and is_akin and not context.step(past).origin(path):
                found.append((text, module.root))
    return found
