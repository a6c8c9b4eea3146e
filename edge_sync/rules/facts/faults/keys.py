"""Keys that the app requires and the tool does not send, or the tool sends to no effect."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Field, Path
from edge_sync.history.contracts.renamed_keys import new_name
from edge_sync.history.contracts.steps import steps
from edge_sync.infer.calls import callee_of
from edge_sync.infer.values import Input
from edge_sync.report.difference import Difference
from edge_sync.report.text import some
from edge_sync.report.wording import field_name
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault, input_at
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.readers import exchanges_like, exchanges_of
from edge_sync.tools.descriptor import Tool

_SELECTS = (".filter", ".find", ".slice", ".sort", ".toSorted", ".some")


def key_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    """All in one, since a key that was renamed or moved is both not read and not sent."""
    unsent, unread = _keys_of_one_side(exchange)
    missing = [one for one in unsent if one.breaking and _has_its_holder(one.path, exchange)]
    unread = [one for one in unread if _was_needed(one, tool, exchange, facts)]
    if missing or unread:
        fault = _fault(tool, exchange, (*unread, *missing), facts)
        yield fault if missing else fault.replace(hint=_others(unsent))


def _keys_of_one_side(exchange: Exchange) -> tuple[list[Difference], list[Difference]]:
    """The app's, and the tool's."""
    keys = [one for one in exchange.differences if (one.part, one.keyword) == ("input", "field")]
    return [one for one in keys if one.old is None], [one for one in keys if one.new is None]


def _fault(tool: Tool, exchange: Exchange, found: tuple[Difference, ...], facts: Facts) -> Fault:
    key = exchange.origins.get(found[0].path, Origin()).key
    at = key if key and facts.index.is_own(key) else exchange.site
    # Where the input is passed on whole, its schema spells the keys.
    is_schemas = input_at(exchange, found[0].path[:-1]) is not None
    return Fault(
        "schema-mismatch" if is_schemas else "signature-mismatch", tool, exchange, found, at
    )


def _others(unsent: list[Difference]) -> str:
    return f"the app also takes {some(list(map(field_name, unsent)))}" if unsent else ""


def _has_its_holder(path: Path, exchange: Exchange) -> bool:
    """Nothing in a body is required if the body is optional, and none is sent."""
    holder = path[:-1]
    is_optional = exchange.app.inputs.known.get(holder, Field()).required is False
    return holder in exchange.tool.inputs.known or not is_optional


def _was_needed(unread: Difference, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    if unread.breaking:
        return True
    given = exchange.origins.get(unread.path, Origin()).input
    # Such as a cache-buster, or a key that may be passed along, unless the app used to read it.
    if given is None or unread.path[:-1] in exchange.handed_on:
        return _was_read(unread.path, tool, exchange, facts)
    is_passed_on = input_at(exchange, unread.path[:-1]) is not None
    if _arrives(given, tool, exchange) or _is_applied(given, tool, is_passed_on):
        return _was_renamed(unread.path, tool, exchange, facts)
    return True


def _was_renamed(path: Path, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    """Then the app still needs it there, wherever else the input goes."""
    unsent, _ = _keys_of_one_side(exchange)
    if not any(one.path[:-1] == path[:-1] for one in unsent):
        return False
    history = steps(tool, exchange, path[-1], facts.history)
    new = new_name("input", path, exchange, history)
    return new is not None and not new.doubt


def _arrives(given: Path, tool: Tool, unread_in: Exchange) -> bool:
    """Whether it also goes somewhere that may read it, as an id does in a path."""
    for exchange in exchanges_of(tool):
        # The app's function that sends the request is only on the way there.
        if exchange.site is unread_in.site and exchange.kind == "function" != unread_in.kind:
            continue
        for path, origin in exchange.origins.items():
            if origin.input == given and not _is_dropped(path, exchange):
                return True
    return False


def _is_dropped(path: Path, exchange: Exchange) -> bool:
    return any(exchange.app.inputs.lacks(path[:n]) for n in range(2, len(path) + 1))


def _is_applied(given: Path, tool: Tool, is_passed_on: bool) -> bool:
    """Whether the tool itself acts on the input, as by filtering the reply."""
    for use in tool.trace.uses:
        is_given = isinstance(use.value, Input) and use.value.path == given
        if is_given and (is_passed_on or any(map(_selects, use.site.ancestors()))):
            return True
    return False


def _selects(code: Code) -> bool:
    return code.kind == "arguments" and callee_of(code.parent).text.endswith(_SELECTS)


def _was_read(path: Path, tool: Tool, exchange: Exchange, facts: Facts) -> bool:
    """When the call was written, or the key: a later edit to the call need not be about it."""
    key = exchange.origins.get(path, Origin()).key
    pieces = [exchange.site]
    if key and facts.index.is_own(key):
        pieces.append(key.parent if key.parent.kind == "pair" else key)
    for snapshot in {s: None for code in pieces for s in facts.history.earlier(code, False)}:
        old = snapshot.tool(tool) if path[-1].isdecimal() or snapshot.spelling(path[-1]) else None
        if old and any(path in one.app.inputs.known for one in exchanges_like(exchange, old)):
            return True
    return False
