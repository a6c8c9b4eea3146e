"""A function, an action or an endpoint is new beside one that a tool exposes."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.routing.table import RouteTable
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers, paths, usage
from edge_sync.tools.linking.linker import ToolLink, messages_of
from edge_sync.tools.linking.messages import Message

# Names that say "this computes or wires something", as opposed to "this does something for a user".
_HELPER = re.compile(
    r"[A-Z]|constructor$|ng[A-Z]|(use|is|has|can|should|to|as|on|handle|format|parse|normali[sz]e|validate"
    r"|build|make|render|init\w*|subscribe|assert|ensure|resolve|seriali[sz]e|saniti[sz]e|map)([A-Z_]|$)"
)


def check(facts: Facts) -> Iterator[Diagnosis]:
    snapshot = facts.history.at_baseline
    if not snapshot or not snapshot.changed:
        return
    tools = facts.index.tools
    covered = {link.code for tool in tools for link in tool.links}
    named = {handlers.needle(message) for tool in tools for message in messages_of(tool)}
    for tool, link, name, code in _new_siblings(snapshot, facts):
        if code not in covered and name not in named and not _is_withheld(name, code, facts):
            named.add(name)
            yield _propose(name, code, tool, link)


def _is_withheld(name: str, code: Code, facts: Facts) -> bool:
    withheld = facts.history.withheld
    return withheld.holds(code.file, name) or withheld.holds_code(code)


def _new_siblings(snapshot: Snapshot, facts: Facts) -> Iterator[tuple[Tool, ToolLink, str, Code]]:
    route_files = set()
    for tool, link, code in _operations(facts):
        found = []
        if isinstance(link.cause, Message) and link.cause.kind == "request":
            if link.place.file not in route_files:
                route_files.add(link.place.file)
                found = _endpoints(link, snapshot, facts)
        elif code.file in snapshot.files.changed and definitions.name_of(code):
            found = _functions(code, snapshot, facts)
        elif code.file in snapshot.files.changed:
            found = _actions(link, snapshot, facts)
        for name, sibling in found:
            yield tool, link, name, sibling


def _operations(facts: Facts) -> Iterator[tuple[Tool, ToolLink, Code]]:
    for tool in facts.index.tools:
        for link in tool.links:
            if link.is_operation and link.code:
                yield tool, link, link.code


def _propose(name: str, code: Code, tool: Tool, link: ToolLink) -> Diagnosis:
    message = (
        f"{name} is new beside {link.place.symbol}, which {tool.label} exposes, and has no tool"
    )
    target = shlex.quote(f"{code.file}:{definitions.addressed(code)}")
    addable = definitions.name_of(code) and definitions.body_of(code)
    hint = (
        f"to expose it: edge-mcp add {target}" if addable else "add a tool for it, or withhold it"
    )
    at = definitions.name_of(code) or code
    return RULE.diagnose(None, at, message, [Place(code.file, code.line, name)], hint)


def _functions(beside: Code, snapshot: Snapshot, facts: Facts) -> list[tuple[str, Code]]:
    old = snapshot.project.module(beside.file)
    if old is None or _HELPER.match(definitions.symbol(beside)):
        return []
    found = []
    for code in definitions.siblings(beside):
        name = definitions.symbol(code)
        if old.names(name) and definitions.definitions(old, name):
            continue
        is_public = (
            not definitions.is_private(code)
            if definitions.is_member(code)
            else definitions.is_exported(code)
        )
        if (
            is_public
            and definitions.function_in(code)
            and not _HELPER.match(name)
            and not _is_internal(code, facts)
            and not facts.history.is_known(code, snapshot)
        ):
            found.append((name, code))
    return found


def _is_internal(code: Code, facts: Facts) -> bool:
    """Called by its neighbours, and by no other file."""
    name = definitions.symbol(code)
    elsewhere = any(path != code.file for path, _, _ in handlers.spelled(facts.project, name))
    return not elsewhere and any(
        code.parent.parent.parent.contains(c) for c in usage.calls_named(code.module, name)
    )


def _actions(link: ToolLink, snapshot: Snapshot, facts: Facts) -> list[tuple[str, Code]]:
    from edge_sync.history.diff import was_respelled

    assert link.code
    old = snapshot.project.module(link.code.file)
    cases = handlers.sibling_cases(link.code).items() if old else ()
    new = [
        (name, label) for name, label in cases if old and not any(True for _ in old.offsets(name))
    ]
    # A case that reads like an old one under another label is a rename.
    return [
        (name, label) for name, label in new if old and not was_respelled(label.parent, name, old)
    ]


def _endpoints(link: ToolLink, snapshot: Snapshot, facts: Facts) -> list[tuple[str, Code]]:
    """New routes in the same file, and new route files that lie below it or that the UI calls."""
    table, home = facts.index.linker.routes, link.place.file
    for route in table.in_file(home):
        if route.kind == "endpoint" and route.code is None:
            return list(_new_route_files(route, snapshot, facts))
    old, new = (_declared(paths.route_table(p), home) for p in (snapshot.project, facts.project))
    is_rename = old.keys() - new.keys()
    return [] if is_rename or not old else [(k, c) for k, c in new.items() if k not in old]


def _declared(table: RouteTable, file: str) -> dict[str, Code]:
    """The endpoints that a server's file declares, as `POST /cart`."""
    found = {}
    for route in table.in_file(file):
        if route.kind == "endpoint" and route.code:
            found[f"{'|'.join(route.handlers).upper()} {route.path}"] = route.code
    return found


def _new_route_files(known: Route, snapshot: Snapshot, facts: Facts) -> Iterator[tuple[str, Code]]:
    table, diff = facts.index.linker.routes, facts.history.diff(snapshot)
    for path in snapshot.changed:
        routes = [] if path in snapshot.files.paths else table.in_file(path)
        for route in routes:
            module = facts.project.module(path) if _is_akin(route, known, facts) else None
            if module and not diff.origin(path):
                yield route.path, module.root


def _is_akin(route: Route, known: Route, facts: Facts) -> bool:
    own, other = ([segment.text for segment in one.pattern] for one in (route, known))
    if route.kind != "endpoint" or own[:1] != other[:1]:
        return False
    return own[: len(other)] == other or bool(paths.namings(facts.project, "/" + "/".join(own)))


RULE = Rule("new-operation", "review", __doc__, check)
