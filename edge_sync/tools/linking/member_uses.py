"""The places where a tool spells a member, and nothing shows that it means another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.infer import bindings, calls
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import Const, Foreign, Input, Items, Missing, options, root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use

if TYPE_CHECKING:
    from edge_sync.tools.index import ToolIndex


def unexplained_uses(tool: Tool, member: Code, new_name: str, index: ToolIndex) -> Iterator[Code]:
    """`member` is one place where the tool spells a name that the app has changed to `new_name`."""
    if member.kind == "identifier" or bindings.import_source(member):
        return  # scopes tell where else a variable is meant
    uses = {site: use for use in tool.trace.uses for site in (use.origin, use.site)}
    for piece in tool.trace.pieces:
        for site in _spellings(piece, member.key):
            if _may_mean_it(site, uses.get(site), new_name, index):
                yield site


def _spellings(piece: Code, name: str) -> Iterator[Code]:
    for offset in piece.module.offsets(name):
        if piece.start <= offset < piece.end:
            site = piece.module.at(offset)
            site = site.parent if site.kind == "string_fragment" else site
            if site.key == name:
                yield site


def _may_mean_it(site: Code, use: Use | None, new_name: str, index: ToolIndex) -> bool:
    around = site.parent
    if site.kind == "identifier" or definitions.is_type(site):
        return False
    if site.kind == "shorthand_property_identifier":
        return _goes_to_the_app(around, new_name, index)
    if around.kind == "pair" and around.children[0] is site:
        return _goes_to_the_app(around.parent, new_name, index)
    if site.kind == "string" and around.kind != "subscript_expression":
        return around.has("in")
    return use is None or not _is_something_else(use)


def _is_something_else(use: Use) -> bool:
    if any(isinstance(one, Input) for one in options(use.value)):
        return True
    if use.member.code and not isinstance(use.value, Missing) and use.receiver:
        return True
    owner = use.receiver
    if isinstance(owner, Foreign):  # data can pass through a library, and a method cannot
        return not owner.package and (use.call is not None or owner.arguments is None)
    return isinstance(owner, Const | Items | Input)


def _goes_to_the_app(literal: Code, new_name: str, index: ToolIndex) -> bool:
    """Whether an object is made from another, or is handed to app code that knows the new name."""
    if literal.child("spread_element"):
        return True
    call = literal.enclosing(CALLS | FUNCTIONS)
    if call is None or call.kind not in CALLS:
        return False
    callee = resolve(calls.callee_of(call), root_env(index.project)).code
    return bool(callee and not index.is_own(callee) and callee.module.names(new_name))
