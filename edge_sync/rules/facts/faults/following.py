"""The remedy for a fault that history explains: a renamed key, a new method, a tighter bound."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from edge_sync.edit import keys
from edge_sync.edit.editor import quoted
from edge_sync.history.contracts.changed_methods import WITH_A_BODY, new_method
from edge_sync.history.contracts.renamed_keys import NewName, new_name
from edge_sync.history.contracts.steps import Step, request_of, steps
from edge_sync.history.remedies import Renamed, Rewritten
from edge_sync.infer.calls import callee_of
from edge_sync.infer.values import is_nothing
from edge_sync.report.difference import Difference
from edge_sync.report.wording import as_change, dotted
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault, input_at
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.linking.messages import Message

_BOUNDS = ("min", "max", "exclusive")


def with_remedy(fault: Fault, facts: Facts) -> Fault:
    first = fault.differences[0]
    if first.part == "address":
        return _follow_method(fault, facts) or fault
    if first.keyword == "field":
        follow = _follow_keys if first.part == "input" else _follow_member
        return follow(fault, facts) or fault
    is_bound = first.part == "input" and first.keyword.startswith(_BOUNDS)
    return (_follow_bounds(fault, facts) if is_bound else None) or fault


def _steps(fault: Fault, word: str, facts: Facts) -> Iterator[Step]:
    return steps(fault.tool, fault.exchange, word, facts.history)


def _new_names(fault: Fault, facts: Facts) -> dict[Difference, NewName]:
    """Empty unless renames explain the whole fault."""
    found = {}
    for one in fault.differences:
        if one.keyword == "field" and one.new is None:
            history = _steps(fault, one.path[-1], facts)
            if name := new_name(one.part, one.path, fault.exchange, history):
                found[one] = name
    explained = {
        path for one, new in found.items() for path in (one.path, (*one.path[:-1], new.name))
    }
    return found if all(one.path in explained for one in fault.differences) else {}


def _explained(fault: Fault, names: dict[Difference, NewName]) -> Fault:
    hint = ", ".join(f"{one.path[-1]} was renamed to {new.name}" for one, new in names.items())
    return fault.replace(hint=hint, doubt=max(new.doubt for new in names.values()))


def _follow_keys(fault: Fault, facts: Facts) -> Fault | None:
    names = _new_names(fault, facts)
    if not names:
        return None
    fault, exchange = _explained(fault, names), fault.exchange
    by_key: dict[Code, dict[str, str]] = {}
    for one, new in names.items():
        key = exchange.origins.get(one.path, Origin()).key
        is_sent_too = (*one.path[:-1], new.name) in exchange.tool.inputs.known
        if key is None or is_sent_too or not _serves_only(key, one.path[-1], fault, facts):
            return fault
        by_key.setdefault(key, {})[one.path[-1]] = new.name
    texts = [(key, text) for key, new in by_key.items() if (text := keys.rekeyed(key, new))]
    return fault.replace(remedy=Rewritten(tuple(texts))) if len(texts) == len(by_key) else fault


def _serves_only(key: Code, name: str, fault: Fault, facts: Facts) -> bool:
    """Whether the key is the tool's to change, and nothing else counts on its old name."""
    trace, own = fault.tool.trace, fault.exchange
    if not facts.index.is_own(key) or keys.is_declared_in(key, trace.pieces):
        return False
    if any(use.member.code in (key, key.parent) and use.site is not key for use in trace.uses):
        return False
    elsewhere = (one for one in exchanges_of(fault.tool) if one.site is not own.site)
    known = {key, *(origin.key for one in elsewhere for origin in one.origins.values())}
    if known.issuperset(keys.rivals(name, trace.pieces)):
        return not _is_shared(key, name, own, facts)
    return False


def _is_shared(key: Code, name: str, own: Exchange, facts: Facts) -> bool:
    for other in (one for tool in facts.index.tools for one in exchanges_of(tool)):
        is_elsewhere = str(other.app.address) != str(own.app.address)
        is_on_the_way = other.site is own.site and other.kind != own.kind
        for path, origin in other.origins.items():
            is_needed = path in other.app.inputs.known or (is_elsewhere and not is_on_the_way)
            if origin.key is key and path[-1] == name and is_needed:
                return True
    return False


def _follow_member(fault: Fault, facts: Facts) -> Fault | None:
    """One member at a time. The next round of repairs takes the next."""
    names = _new_names(fault, facts)
    if not names:
        return None
    fault = _explained(fault, names)
    one, new = next(iter(names.items()))
    sites = list(dict.fromkeys(fault.exchange.reads[one.path]))
    sites += _declarations(sites, fault)
    if not all(map(facts.index.is_own, sites)) or not new.name.isidentifier():
        return fault
    if _is_read_elsewhere(sites, fault, facts):
        return fault
    return fault.replace(remedy=Renamed(sites[0], new.name, None, tuple(sites[1:])))


def _declarations(sites: list[Code], fault: Fault) -> list[Code]:
    """The member's name in a type that the tool gives the result."""
    members = (use.member.code for use in fault.tool.trace.uses if use.origin in sites)
    names = (definitions.name_of(code) for code in members if code and definitions.is_type(code))
    return list(dict.fromkeys(filter(None, names)))


def _is_read_elsewhere(sites: list[Code], fault: Fault, facts: Facts) -> bool:
    """As by a helper, or through a type, that also serves for another operation's result."""
    address = str(fault.exchange.app.address)
    members = {site.parent for site in sites if definitions.is_type(site)}
    for tool in facts.index.tools:
        mended = set()
        for other in exchanges_of(tool):
            reads = {site for each in other.reads.values() for site in each}
            if str(other.app.address) == address:
                mended |= reads
            elif other.site is not fault.exchange.site and not reads.isdisjoint(sites):
                return True
        if any(use.member.code in members and use.origin not in mended for use in tool.trace.uses):
            return True
    return False


def _follow_method(fault: Fault, facts: Facts) -> Fault | None:
    message, difference = request_of(fault.tool, fault.exchange), fault.differences[0]
    if message is None:
        return None
    served = difference.new.lower().split(", ")
    new = new_method(message, served, _steps(fault, difference.old, facts))
    if new is None:
        return None
    fault = fault.replace(hint=f"{difference.old} became {new.name.upper()}", doubt=new.doubt)
    spelled = _method_as(message, new.name)
    drops_the_body = new.name in ("get", "delete") and not is_nothing(message.body())
    if spelled is None or drops_the_body or not facts.index.is_own(spelled[0]):
        return fault
    return fault.replace(remedy=Rewritten((spelled,)))


def _method_as(message: Message, method: str) -> tuple[Code, str] | None:
    """In the call that spells the address: a string, or a library's function of that name."""
    call = next((call for call in message.calls if call.contains(message.code)), message.calls[0])
    strings = keys.strings_in(call, message.method)
    if len(strings) == 1:
        is_lower = strings[0].string == message.method
        return strings[0], quoted(method if is_lower else method.upper(), strings[0])
    name = callee_of(call).children[-1:]
    takes_the_same = {method, message.method} <= WITH_A_BODY
    is_a_library = call is message.calls[-1] and not message.guessed
    if name and name[0].text == message.method and takes_the_same and is_a_library:
        return name[0], method
    return None


def _follow_bounds(fault: Fault, facts: Facts) -> Fault | None:
    exchange, path = fault.exchange, fault.differences[0].path
    given = input_at(exchange, path) or ()
    spelled = fault.tool.schema.fields.get(given)
    if spelled is None:
        return None
    texts = []
    for one in fault.differences:
        place = spelled.places.get(one.keyword)
        number = keys.number_in(place, one.old) if place and one.breaking else None
        if not number or not _was_copy(one, fault, facts) or not _binds_only(number, fault, facts):
            return None
        texts.append((number, json.dumps(one.new)))
    hint = "; ".join(as_change(one, dotted(given)) for one in fault.differences)
    doubt = _other_mention(fault, spelled.schema)
    return fault.replace(hint=hint, remedy=Rewritten(tuple(texts)), doubt=doubt)


def _was_copy(one: Difference, fault: Fault, facts: Facts) -> bool:
    if fault.exchange.app.inputs.known[one.path].schema.get(one.keyword) != one.new:
        return False  # the app states it in another form
    for step in _steps(fault, str(one.old), facts):
        field = step.before.app.inputs.known.get(one.path)
        if field and field.schema.get(one.keyword) == one.old:
            return True
    return False


def _binds_only(number: Code, fault: Fault, facts: Facts) -> bool:
    """A part of a schema may be shared by inputs that go to different operations."""
    wanted = str(fault.exchange.app.address), fault.differences[0].path
    for tool in facts.index.tools:
        for name, field in tool.schema.fields.items():
            if any(place and place.contains(number) for place in field.places.values()):
                bound = (one for one in exchanges_of(tool) if input_at(one, wanted[1]) == name)
                if not any(str(one.app.address) == wanted[0] for one in bound):
                    return False
    return facts.index.is_own(number)


def _other_mention(fault: Fault, schema: dict[str, object]) -> str:
    """Why changing the number alone would leave the tool at odds with itself."""
    for one in fault.differences:
        words = f"{schema.get('description', '')} {fault.tool.description or ''}"
        if str(one.old) in re.findall(r"\d+(?:\.\d+)?", words):
            return "a description states the old bound too"
        low, high = sorted((one.old, one.new))
        defaults = (schema.get("default"), *fault.exchange.origins[one.path].fallbacks)
        if any(isinstance(v, int | float) and low <= v <= high and v != one.new for v in defaults):
            return "the input's default is past the new bound"
    return ""
