"""Values that a tool may send and the app refuses, and enums that offer less than the app takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from edge_sync.contract.diff import diff
from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import MEDIA, Contract, Field, Fields, Path
from edge_sync.history.remedies import Relisted
from edge_sync.infer import json_value
from edge_sync.report.difference import Difference
from edge_sync.report.text import some
from edge_sync.report.wording import dotted, gained_and_lost, lacking
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.enums import checked_enums, dead_values
from edge_sync.rules.facts.faults.expected import is_expected, only_validates
from edge_sync.rules.facts.faults.fault import Fault, input_at
from edge_sync.rules.facts.lost_strings import lost_strings
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool

_BOUNDS = ("enum", "min", "max", "exclusive")


def value_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    refused: dict[Path, list[Difference]] = {}
    unstated = []
    for one in _with_fallbacks(tool, exchange):
        if one.keyword in ("field", MEDIA) or _is_counted_on(one, tool, exchange):
            continue
        if _is_unstated(one, tool, exchange):
            unstated.append(one)
        elif one.breaking or _is_narrower(one, tool, exchange):
            refused.setdefault(one.path, []).append(one)
    for found in refused.values():
        if not _is_a_lost_string(found[0], exchange, facts):
            yield _fault(tool, exchange, found, facts)
    yield from _enum_faults(tool, exchange, facts)
    if unstated:
        at = _stated_at(unstated[0], tool, exchange, facts)
        yield Fault("unstated-bound", tool, exchange, tuple(unstated), at)


def _is_counted_on(one: Difference, tool: Tool, exchange: Exchange) -> bool:
    """Not a constant, which is refused every time."""
    given = input_at(exchange, one.path)
    return given is not None and _is_a_limit(one) and is_expected(given, tool, exchange)


def _is_a_limit(one: Difference) -> bool:
    return one.breaking is not False and one.keyword.startswith(_BOUNDS)


def _with_fallbacks(tool: Tool, exchange: Exchange) -> list[Difference]:
    """The `100` of `limit ?? 100` may break a bound, which says more than that it is unstated."""
    found = {(one.path, one.keyword, one.part): one for one in exchange.differences}
    for path in exchange.origins:
        for one in _refused_fallback(path, tool, exchange):
            if one.breaking and one.keyword.endswith("imum"):
                stated = found.get((path, one.keyword, one.part))
                found[path, one.keyword, one.part] = stated if stated and stated.breaking else one
    return [one for one in found.values() if one.part == "input"]


def _refused_fallback(path: Path, tool: Tool, exchange: Exchange) -> list[Difference]:
    origin, taken = exchange.origins[path], exchange.app.inputs.known.get(path)
    numbers = [one for one in origin.fallbacks if type(one) in (int, float) and one]
    spelled = tool.schema.fields.get(origin.input or ())
    if len(numbers) != 1 or not taken or not spelled or spelled.required:
        return []
    sent = Field({"enum": numbers}, None, exchange.tool.inputs.known[path].place)
    return diff(Contract(inputs=Fields({path: sent})), Contract(inputs=Fields({path: taken})))


def _enum_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    for one in checked_enums(tool, exchange):
        if _is_counted_on(one, tool, exchange) or _is_unstated(one, tool, exchange):
            continue
        if one.breaking or _is_narrower(one, tool, exchange):
            fault = _fault(tool, exchange, [one], facts)
            if not one.breaking or fault.hint:  # it was a copy, if it has a hint
                yield fault
    yield from dead_value_faults(tool, exchange, facts)


def dead_value_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    for one in dead_values(tool, exchange, facts):
        at = _stated_at(one, tool, exchange, facts)
        dead = some(list(map(str, lacking(one.old, one.new))))
        name = dotted(input_at(exchange, one.path) or ())
        said = (
            f"{tool.label} offers {dead} for {name}, which {exchange.app.address} has no case for"
        )
        yield Fault("schema-mismatch", tool, exchange, (one,), at, said=said)


def _is_a_lost_string(one: Difference, exchange: Exchange, facts: Facts) -> bool:
    """Then history explains it better."""
    if one.keyword != "enum" or input_at(exchange, one.path) is not None:
        return False
    lost = (found.message for found in lost_strings(facts))
    return any(exchange.site in sent.calls and sent.text in one.old for sent in lost)


def _is_unstated(one: Difference, tool: Tool, exchange: Exchange) -> bool:
    if input_at(exchange, one.path) is None:
        return False
    if one.keyword == "type":  # that a number must be whole is a bound too
        taken = kinds_of(exchange.app.inputs.known[one.path].schema) - {"null"}
        return one.old == "number" and taken == {"integer"}
    if one.breaking:  # the refusal may be just what the tool is to give
        return _is_a_limit(one) and only_validates(tool, exchange)
    is_not_empty = (one.keyword, one.new) == ("minLength", 1)  # which an agent takes for granted
    spelled = _input(one, tool, exchange)
    is_a_flag = spelled is not None and spelled.schema.get("type") == "boolean"
    return _is_a_limit(one) and not (is_not_empty or is_a_flag)


def _is_narrower(one: Difference, tool: Tool, exchange: Exchange) -> bool:
    spelled = _input(one, tool, exchange)
    if one.keyword != "enum" or not spelled or not spelled.enum or not one.old or not one.new:
        return False
    return bool(lacking(_real(one.new), spelled.schema.get("enum", ())))


def _real(values: list[Any]) -> list[Any]:
    """Less those that a guard lets pass because it takes them for a missing value."""
    blanks = (None, "", 0, "0", "false") if None in values and "" in values else (None,)
    return [value for value in values if value not in blanks]


def _input(one: Difference, tool: Tool, exchange: Exchange) -> json_value.Field | None:
    return tool.schema.fields.get(input_at(exchange, one.path) or ())


def _stated_at(one: Difference, tool: Tool, exchange: Exchange, facts: Facts) -> Code:
    spelled, origin = _input(one, tool, exchange), exchange.origins.get(one.path)
    places = [origin.key] if origin else []
    if spelled:
        keyword = spelled.enum if one.keyword == "enum" else spelled.places.get(one.keyword)
        places = [keyword, spelled.code, tool.member("inputSchema")]
    return next((code for code in places if code and facts.index.is_own(code)), exchange.site)


def _fault(tool: Tool, exchange: Exchange, found: list[Difference], facts: Facts) -> Fault:
    found = [one for one in found if one.breaking] or [
        replace(one, new=_real(one.new)) for one in found
    ]
    first = found[0]
    rule = "signature-mismatch" if input_at(exchange, first.path) is None else "schema-mismatch"
    if _is_an_actions_type(first, tool, exchange):
        rule = "missing-action"
    at = _stated_at(first, tool, exchange, facts)
    fault = Fault(rule if first.breaking else "narrow-enum", tool, exchange, tuple(found), at)
    spelled = _input(first, tool, exchange)
    return _following(fault, spelled) if spelled and _was_copy(fault, spelled, facts) else fault


def _is_an_actions_type(one: Difference, tool: Tool, exchange: Exchange) -> bool:
    sent = (message for message in tool.trace.messages if message.kind == "action")
    is_type = one.keyword == "enum" and one.path[-1] == "type"
    return is_type and any(exchange.site in message.calls for message in sent)


def _was_copy(fault: Fault, spelled: json_value.Field, facts: Facts) -> bool:
    """Whether the enum was all that the app took, at some time while it read as it does."""
    if fault.differences[0].keyword != "enum" or not spelled.enum:
        return False
    commit = facts.history.written_at(spelled.enum)
    if commit is None or not facts.history.snapshot(commit).changed:
        return False
    old, offered = facts.history.snapshot(commit).tool(fault.tool), spelled.schema.get("enum", ())
    given = input_at(fault.exchange, fault.differences[0].path)
    # The operation may have had another name then, or taken the input in another place.
    for one in exchanges_of(old) if old else ():
        paths = (path for path in one.origins if input_at(one, path) == given)
        if any(_takes_just(offered, path, one) for path in paths):
            return True
    return False


def _takes_just(offered: list[Any], path: Path, exchange: Exchange) -> bool:
    field = exchange.app.inputs.known.get(path)
    taken = _real(field.schema.get("enum", [])) if field else []
    return bool(taken) and not lacking(taken, offered) and not lacking(_real(offered), taken)


def _following(fault: Fault, spelled: json_value.Field) -> Fault:
    difference, offered = fault.differences[0], spelled.schema["enum"]
    gained, lost = lacking(_real(difference.new), offered), lacking(_real(offered), difference.new)
    name = dotted(input_at(fault.exchange, difference.path) or ())
    fault = fault.replace(
        rule=fault.rule if difference.breaking else "enum-behind",
        hint=f"the app's type for {name} {gained_and_lost(gained, lost)}",
    )
    # A default that is no longer allowed needs a new one, which takes judgement.
    defaults = (spelled.schema.get("default"), *fault.exchange.origins[difference.path].fallbacks)
    if fault.at is not spelled.enum or any(value in lost for value in defaults):
        return fault
    kept = [value for value in offered if value not in lost]
    return fault.replace(remedy=Relisted(fault.at, tuple(offered), (*kept, *gained)))
