"""Whether all that a tool did is gone, so that the tool should go too."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Foreign, Function, Unknown, present
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Obsolete
from edge_sync.syntax import definitions
from edge_sync.syntax.globals import BUILT_IN_METHODS, PURE
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Use


def mark_obsolete(diagnoses: list[Diagnosis], facts: Facts) -> list[Diagnosis]:
    """Give each error of such a tool the same repair."""
    obsolete = {
        tool: Obsolete(tuple(dict.fromkeys(name for name, cause in gone if _acts(cause))))
        for tool, gone in facts.removed.items()
        if _has_nothing_left(tool, [cause for _, cause in gone], facts)
    }
    return [
        one._replace(remedy=obsolete[one.tool])
        if one.tool in obsolete and one.finding.severity == "error"
        else one
        for one in diagnoses
    ]


def _acts(cause: Use | Message) -> bool:
    return isinstance(cause, Message) or (cause.arguments is not None and not cause.only_formats)


def _has_nothing_left(tool: Tool, gone: list[Use | Message], facts: Facts) -> bool:
    lost = [cause for cause in gone if _acts(cause)]
    others = (s for s in messages_of(tool) if s.sure and s not in gone)
    # Uncommitted work on the tool shows that someone has plans for it.
    if not lost or any(others) or not facts.history.is_committed(tool.site):
        return False
    sites = [cause.site if isinstance(cause, Use) else cause.code for cause in lost]
    origins = {cause.origin for cause in gone if isinstance(cause, Use)}
    receivers = [cause.receiver for cause in lost if isinstance(cause, Use)]
    if not _takes_the_input(tool, lost):
        return False
    senders = [use for use in tool.trace.uses if use.call and any(map(use.call.contains, sites))]
    # What the tool closes over was computed before it ran, so is not its doing.
    running = [tool.site, *filter(definitions.function_in, tool.trace.pieces)]
    for use in (use for use in tool.trace.uses if any(code.contains(use.site) for code in running)):
        if (
            use.is_type
            or use.origin in origins
            or use.only_formats
            or use.leads_on
            or use in senders
        ):
            continue
        # What only fetched the receiver of the lost call does nothing alone.
        fetched = present(evaluate(use.call, use.env)) if use.call else use.value
        if fetched not in receivers and _does_more(use, tool, facts):
            return False
    return True


def _does_more(use: Use, tool: Tool, facts: Facts) -> bool:
    """Whether it acts on or reads the app, the page or a library."""
    value, code = use.value, use.member.code
    if isinstance(value, Foreign) and value.name == "setState":
        return True
    if use.is_written:
        return not (code and tool.site.contains(code))
    if code:
        is_data = definitions.is_member(code) and use.call is None
        if definitions.is_parameter(code) or (
            definitions.is_type(code) and facts.index.is_own(code)
        ):
            return use.call is not None and not use.is_handed_in
        return not (facts.index.is_own(code) or is_data)
    if isinstance(value, Foreign):
        is_pure = value.root.name in PURE or value.name.startswith("use") or "zod" in value.package
        return not is_pure and use.call is not None and not _reads_result(use)
    is_unknown_call = use.call is not None and isinstance(value, Unknown | Function)
    return is_unknown_call and use.member.name not in BUILT_IN_METHODS


def _reads_result(use: Use) -> bool:
    return use.member.name in ("json", "text", "then", "catch", "finally")


def _takes_the_input(tool: Tool, lost: list[Use | Message]) -> bool:
    """A tool that has a use for its input, and none in the lost calls, was not there for them."""
    reads = [
        use.site
        for use in tool.trace.uses
        if arguments.carried(use.value) and not definitions.is_declaration(use.site)
    ]
    calls = [cause.call for cause in lost if isinstance(cause, Use) and cause.call]
    named = (code for call in calls for argument in arguments_of(call) for code in argument.walk())
    return not reads or len(calls) < len(lost) or any(code.is_name for code in named)
