"""Telling the filling of a cache from other writes."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import WRITES, binding
from edge_sync.tools.effects.acts import Frame
from edge_sync.tools.effects.state import appended


def is_for_a_cache(site: Code, frame: Frame) -> bool:
    """In its own function, or by way of a helper in one of those that called it."""
    if site.kind in WRITES and (site.has("??=") or site.has("||=")):
        return True
    for one in frame.stack():
        if appended(site):  # to add an entry unless it is there is no caching
            return False
        if one.code.kind in FUNCTIONS and _fills(site, one.code):
            return True
        site = one.call or site
    return False


def _fills(site: Code, function: Code) -> bool:
    """It stores what the function gives back, and is skipped once that is there."""
    stored, returns = _names(site), calls.return_expressions(function)
    if not any(one.start > site.start and _names(one) & stored for one in returns):
        return False
    for one in returns:
        test = (site if one.start > site.start else one).enclosing(("if_statement",))
        if test and function.contains(test) and _asks_for(test.children[0], one, function):
            return True
    return False


def _asks_for(condition: Code, returned: Code, function: Code) -> bool:
    if returned.unwrapped().kind in ("object", "template_string"):
        return False
    given = {name for one in calls.parameter_list(function) for name in _names(one)}
    return bool(_names(condition) & _names(returned) - given)


def _names(code: Code) -> set[str]:
    found = set()
    for one in code.walk():
        is_field = one.kind == "member_expression" and one.children[0].kind == "this"
        if is_field or (one.kind in NAMES and binding(one)):
            found.add(one.text)
    return found
