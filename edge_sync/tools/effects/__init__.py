"""What code does when it runs: it reads, writes, deletes or navigates.

The evidence is a request's method, a call that a plug-in knows, or a change to something that
outlives the call. It is never a word in a name. Logging, a local copy, a cache in memory and a
flag that is put back are no effects, and neither is reading what is in memory.
"""

from __future__ import annotations

from edge_sync.contract.model import Effect, Effects
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import requests
from edge_sync.tools.effects.acts import Doings
from edge_sync.tools.effects.walk import Walk, doings_of
from edge_sync.tools.linking.linker import ToolLink
from edge_sync.tools.linking.trace import Use


def effects_of(project: Project, code: Code) -> Effects:
    """`code` is a function, its declaration, a reducer's case, or an expression that gives one."""
    return _summary(doings_of(project, code))


def effects_of_endpoint(project: Project, route: Route, method: str) -> Effects:
    """`method` is in lower case. Only a POST leaves it to the handler."""
    handler = route.handler(method)
    if method == "post" and handler and handler.code:
        return _summary(
            requests.of_post(handler.code, doings_of(project, handler.code), handler.code)
        )
    if method not in requests.BY_METHOD:
        return Effects()
    return Effects(
        {requests.BY_METHOD[method]: Place(route.file, route.line, route.path)}, method != "post"
    )


def effects_of_tool(tool: Tool) -> Effects:
    return Effects() if tool.is_form else _summary(doings_of_tool(tool))


def doings_of_tool(tool: Tool, is_brief: bool = False) -> Doings:
    return tool.made.env.project.once_for(_walked, tool, is_brief)


def _walked(tool: Tool, is_brief: bool) -> Doings:
    walk = Walk(_linked(tool), is_brief)
    for handler in tool.handlers:
        walk.start(handler, tool.made.env, tool.arguments)
    return walk.finish()


def _linked(tool: Tool) -> dict[Code, Code]:
    """By the call, the one piece of code that a name or an action's type ties to it."""
    found: dict[Code, set[Code]] = {}
    for link in tool.links:
        call = _call_behind(link)
        if call and link.code and not definitions.is_type(link.code):
            found.setdefault(call, set()).add(link.code)
    return {call: codes.pop() for call, codes in found.items() if len(codes) == 1}


def _call_behind(link: ToolLink) -> Code | None:
    cause = link.cause
    if isinstance(cause, Use):
        return cause.call if link.place.kind == "named" else None
    return cause.calls[-1] if cause.kind == "action" and cause.calls else None


def _summary(doings: Doings) -> Effects:
    known: dict[Effect, Place | None] = {}
    for act in sorted(doings.acts, key=lambda act: not act.is_telling):
        known.setdefault(act.effect, definitions.place_of(act.code))
    return Effects(known, doings.is_complete)
