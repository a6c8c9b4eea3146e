"""What a tool makes the app do, in a form that can be compared across an edit."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import arguments_of
from edge_sync.infer.values import Foreign, Unknown
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, PURE
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.linker import OPERATION_KINDS, messages_of
from edge_sync.tools.linking.trace import Use

# A file and a symbol; or a kind of message with its method, and its text.
Operation = tuple[str, str]

_LITERALS = ("string", "number", "true", "false", "null")


def operations_of(tool: Tool, with_unlinked_calls: bool = False) -> dict[Operation, list[Code]]:
    """Each with the places that call it."""
    sites = dict.fromkeys([*_linked_calls(tool), *_messages(tool)])
    if with_unlinked_calls:
        linked = {site for _, site in sites}
        for use in filter(_is_unlinked_call, tool.trace.uses):
            if use.site not in linked:
                sites[("", use.site.text), use.site] = None
    found: dict[Operation, list[Code]] = {}
    for key, site in sites:
        found.setdefault(key, []).append(site)
    return found


def _linked_calls(tool: Tool) -> Iterator[tuple[Operation, Code]]:
    for link in tool.links:
        use = link.cause
        if isinstance(use, Use) and (link.is_operation or use.is_written) and not use.leads_on:
            yield (link.place.file, link.place.symbol), use.site


def _messages(tool: Tool) -> Iterator[tuple[Operation, Code]]:
    for message in messages_of(tool):
        if message.sure and message.kind in OPERATION_KINDS:
            yield (f"{message.kind} {message.method}", message.text), _sender(tool, message.code)


def _sender(tool: Tool, text: Code) -> Code:
    """A message's text may be a constant that stands elsewhere."""
    for use in tool.trace.uses:
        if use.member.code and use.member.code.contains(text) and not use.call:
            return use.site
    return text


def _is_unlinked_call(use: Use) -> bool:
    """A call of the page, of a library, or of something that cannot be followed."""
    value = use.value
    if not use.call or use.call.kind != "call_expression" or use.only_formats:
        return False
    if isinstance(value, Foreign):
        return value.root.name not in PURE and use.site.text not in (
            "json",
            "text",
            "then",
            "catch",
        )
    return isinstance(value, Unknown) and use.site.text not in BUILT_IN_METHODS


def calls_of(tool: Tool) -> set[tuple[str, ...]]:
    """Its operations with the values written into their calls: `set(true)` is not `set(false)`."""
    calls = {use.site: use.call for use in tool.trace.uses if use.call}
    found = set()
    for key, sites in operations_of(tool, with_unlinked_calls=True).items():
        for site in sites:
            given = arguments_of(calls[site]) if site in calls else []
            values = (code.key for one in given for code in one.walk() if code.kind in _LITERALS)
            found.add((*key, *values))
    return found


def work_of(tool: Tool) -> set[Operation]:
    """What an in-page agent would lose with it. For a tool that calls nothing, what it reads."""
    calls = operations_of(tool) or operations_of(tool, with_unlinked_calls=True)
    acts = {key for key, sites in calls.items() if not all(map(_is_tested, sites))}
    return acts or set(calls) or {(link.file, link.symbol) for link in tool.info.links}


def _is_tested(site: Code) -> bool:
    """Whether it is called in a condition, as a permission check is."""
    return any(around.parent.field("condition") is around for around in site.ancestors())


def offered_by(tool: Tool) -> set[Operation]:
    reached = {(place.file, place.symbol) for place in tool.reach}
    return reached | set(operations_of(tool, with_unlinked_calls=True))


def takes_over(new: Tool, old: Tool) -> bool:
    """Whether `new` does all that `old` did, as after a rename or a merge."""
    if work := work_of(old):
        return work <= offered_by(new)
    return _handler_tokens(new) == _handler_tokens(old)


def _handler_tokens(tool: Tool) -> list[bytes]:
    return [fingerprint(handler) for handler in tool.handlers]
