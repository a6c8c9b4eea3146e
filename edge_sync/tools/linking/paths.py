"""The other end of a path that a tool requests or goes to: what serves it, and what names it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.infer import calls
from edge_sync.infer.values import HOLE
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.patterns import segments, words
from edge_sync.routing.route import Route
from edge_sync.routing.table import Address, Match, RouteTable
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.definitions import top_level
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.handlers import QUOTES, Mention, line_before, spelled
from edge_sync.tools.linking.messages import Message

PATH_KINDS = ("page", "request")

_LITERAL_TAIL = re.compile(rb"""(?:\$\{[^{}\n]*+\}|[^"'`\s]){0,400}+""")
_SUBSTITUTION = re.compile(r"\$\{[^{}]*+\}")


def route_table(project: Project) -> RouteTable:
    """It reads nothing until it is asked something."""
    return project.once(_new_table)


def _new_table(project: Project) -> RouteTable:
    return RouteTable(partial(_routes, project))


def _routes(project: Project) -> Iterator[Route]:
    for plugin in project.plugins.active(Plugin):
        if plugin.routes:
            yield from (one.replace(serving=plugin.serving) for one in plugin.routes(project))


def address(message: Message) -> Address:
    return Address(message.kind, message.text, message.method)


def served(project: Project, message: Message) -> list[Match]:
    """A string that only looks like a path needs a word in common with its route."""
    found = route_table(project).find(address(message))
    return [match for match in found if message.sure or match.shares_word]


def declaration(match: Match) -> Mention:
    route = match.route
    return Mention(route.file, _offset(route), route.path, True, match.is_guess)


def _offset(route: Route) -> int:
    return route.site.start + 1 if route.site else 0


def ends(project: Project, message: Message) -> list[Mention]:
    """What serves the path, then what else names it."""
    found = list(dict.fromkeys(map(declaration, served(project, message))))
    return found + namings(project, message.text)


def name_ends(project: Project, name: str) -> list[Mention]:
    named = (route for route in route_table(project).routes if route.name == name)
    return [Mention(route.file, _offset(route), name, True) for route in named]


def handling(project: Project, message: Message, end: Mention) -> Code | None:
    """The declaration or the file that answers a request at `end`."""
    for match in served(project, message):
        if (code := match.route.code) and declaration(match) == end:
            # A call in a chain holds all the calls before it.
            return match.route.site if calls.callee_of(code).child(*CALLS) else code
    module = project.module(end.file)
    if module is None or not module.is_script(0):
        return None
    return _for_method(module, served(project, message), message.method) or module.root


def _for_method(module: Module, matches: list[Match], method: str) -> Code | None:
    """The statement of a route's file that answers one method, with what wraps it."""
    handlers = (one.route.handler(method) for one in matches if one.route.file == module.path)
    handler = next(handlers, None) if method else None
    outermost = (*handler.middleware, handler.code)[0] if handler else None
    return next((one for one in top_level(module) if outermost and one.contains(outermost)), None)


def namings(project: Project, path: str) -> list[Mention]:
    """The strings that spell `path`, other than those that declare a route."""
    table, found = route_table(project), []
    for file, data, offset in spelled(project, "".join(words(path)[-1:])):
        start, text = _string_around(data, offset)
        named = as_path(text)
        if named and segments(named) == segments(path) and not _declares(table, file, start):
            found.append(Mention(file, start, named))
    return list(dict.fromkeys(found))


def _string_around(data: bytes, offset: int) -> tuple[int, str]:
    """Read from the bytes, as it may stand in markup."""
    before = line_before(data, offset)
    quote = max(map(before.rfind, QUOTES))
    start = offset - len(before) + quote + 1
    tail = _LITERAL_TAIL.match(data, start)
    if quote < 0 or not tail or tail.end() <= offset:
        return start, ""
    return start, _SUBSTITUTION.sub(HOLE, tail[0].decode(errors="replace"))


def _declares(table: RouteTable, file: str, offset: int) -> bool:
    """Whether the string at `offset` stands directly in a route's entry, element or call."""
    sites = {route.site for route in table.in_file(file) if route.site}
    if not sites:
        return False
    string = next(iter(sites)).module.at(offset).parent
    return string.parent in sites or string.parent.parent in sites
