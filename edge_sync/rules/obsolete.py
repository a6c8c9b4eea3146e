"""Whether all that a tool did is gone, so that the tool should go too."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Obsolete
from edge_sync.infer.calls import arguments_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import Event
from edge_sync.infer.foreign import is_validation
from edge_sync.infer.values import Const, Foreign, Function, Input, Missing, Unknown, present
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.lost_strings import lost_strings, shown
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, PURE
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Use


def mark_obsolete(diagnoses: list[Diagnosis], facts: Facts) -> Iterator[Diagnosis]:
    """Give each error of such a tool the same suggestion."""
    obsolete = {}
    for tool, gone in _removed(facts).items():
        if _has_nothing_left(tool, [cause for _, cause in gone], facts):
            names = dict.fromkeys(name for name, cause in gone if _acts(cause))
            obsolete[tool] = Obsolete(tuple(names))
    for one in diagnoses:
        if one.tool and one.tool in obsolete and one.finding.severity == "error":
            yield one.replace(remedy=obsolete[one.tool], doubt="it deletes the tool")
        else:
            yield one


def _removed(facts: Facts) -> dict[Tool, list[tuple[str, Use | Message]]]:
    """For each tool, what it uses that is gone with nothing in its place."""
    found: dict[Tool, list[tuple[str, Use | Message]]] = {}
    for lost, destination in gone_names(facts):
        if destination.removed and lost.tool:
            found.setdefault(lost.tool, []).append((lost.name, lost.use))
    for string in lost_strings(facts):
        if string.outcome.proved and string.outcome.removed and not string.tool.is_form:
            found.setdefault(string.tool, []).append((shown(string.message), string.message))
    return found


def _acts(cause: Use | Message) -> bool:
    return isinstance(cause, Message) or (cause.arguments is not None and not cause.only_formats)


def _has_nothing_left(tool: Tool, gone: list[Use | Message], facts: Facts) -> bool:
    lost = list(filter(_acts, gone)) if tool.can_be_removed else []
    if not lost or any(message.sure and message not in gone for message in messages_of(tool)):
        return False
    # Uncommitted work on the tool shows that someone has plans for it.
    if not facts.history.is_committed(tool.site) or not _takes_the_input(tool, lost):
        return False
    if _reports_more(tool, lost):
        return False
    return not any(_does_more(use, tool, facts) for use in _other_uses(tool, gone))


def _reports_more(tool: Tool, lost: list[Use | Message]) -> bool:
    """Whether the lost calls only work out a part of a result that has other data of the app's."""
    calls = [cause for cause in lost if isinstance(cause, Use) and _gives_a_value(cause)]
    if len(calls) < len(lost):
        return False
    outside = (use for use in tool.trace.uses if _is_from_outside(tool, use))
    events = (event for use in outside for event in follow_expression(use.site, use.env).events)
    return any(_is_reported(event, calls) for event in events)


def _gives_a_value(use: Use) -> bool:
    return use.call is not None and use.call.wrapped().parent.kind != "expression_statement"


def _is_reported(event: Event, lost: list[Use]) -> bool:
    if event.kind not in ("return", "escape", "use") or not event.path:
        return False
    return not any(
        one.member.name in event.path or (one.call or one.site).contains(event.code) for one in lost
    )


def _is_from_outside(tool: Tool, use: Use) -> bool:
    """A variable that the tool closes over or imports, and that holds data."""
    code = use.member.code
    if use.receiver or code is None or tool.site.contains(code) or not tool.site.contains(use.site):
        return False
    return not use.is_type and not isinstance(use.value, Const | Input | Missing | Function)


def _other_uses(tool: Tool, gone: list[Use | Message]) -> Iterator[Use]:
    """What the tool does as it runs, other than reach for what is gone."""
    origins = {cause.origin for cause in gone if isinstance(cause, Use)}
    # What the tool closes over was computed before it ran, so is not its doing.
    running = [tool.site, *filter(definitions.function_in, tool.trace.pieces)]
    for use in tool.trace.uses:
        is_passive = use.is_type or use.only_formats or use.leads_on
        if is_passive or use.origin in origins or _only_serves(use, gone):
            continue
        if any(code.contains(use.site) for code in running):
            yield use


def _only_serves(use: Use, gone: list[Use | Message]) -> bool:
    """Whether it sends a lost operation on, or fetches what that was called on."""
    fetched = present(evaluate(use.call, use.env)) if use.call else use.value
    for cause in filter(_acts, gone):
        site = cause.site if isinstance(cause, Use) else cause.code
        if use.call and use.call.contains(site):
            return True
        if isinstance(cause, Use) and fetched is cause.receiver:
            return True
    return False


def _does_more(use: Use, tool: Tool, facts: Facts) -> bool:
    """Whether it acts on or reads the app, the page or a library."""
    value, code = use.value, use.member.code
    if isinstance(value, Foreign) and value.name == "setState":
        return True
    if use.is_written:
        return not (code and tool.site.contains(code))
    if code:
        return _is_the_apps(use, code, facts)
    return use.call is not None and _calls_out(use)


def _is_the_apps(use: Use, declaration: Code, facts: Facts) -> bool:
    is_own = facts.index.is_own(declaration)
    if definitions.is_parameter(declaration) or (definitions.is_type(declaration) and is_own):
        return use.call is not None and not use.is_handed_in
    is_data = definitions.is_member(declaration) and use.call is None
    return not is_own and not is_data


def _calls_out(use: Use) -> bool:
    value = use.value
    if isinstance(value, Foreign):
        is_pure = value.root.name in PURE or value.name.startswith("use")
        return not is_pure and not is_validation(value, use.env) and not _reads_result(use)
    return isinstance(value, Unknown | Function) and use.member.name not in BUILT_IN_METHODS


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
