"""Refusals that a tool counts on, so that a value which the app refuses is no fault."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.model import Contract, Path
from edge_sync.infer.calls import parameter_list
from edge_sync.infer.guards.paths import rejection_handlers
from edge_sync.infer.values import Function
from edge_sync.syntax.code import CALLS, FUNCTIONS, STRINGS, Code
from edge_sync.syntax.definitions import named, symbol
from edge_sync.syntax.scopes import binding, declared_names
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.passing import around_in_function, condition_around, holders
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool
from edge_sync.tools.effects import effects_of, effects_of_tool

_WENT_WELL = re.compile(r"(?:[\w?]++\.)?(?:ok|success)|(?!err|isErr)\w++|!(?:[\w?]++\.)?errors?")
_OF_FAILURE = re.compile(
    r"^!\w++$|\b(?:ok|success|errors?|isError|status(?! ===? (?!4(?:00|13|22))))\b"
)
_IN_A_VERDICT = frozenset("ok success valid data value error errors issues message reason".split())
_EMPTY = re.compile(r"return(?:[\s\[\]{}(),;]|\w++:|(?:null|undefined)\b)*+")
_CHOICES = ("if_statement", "ternary_expression", "switch_body", "object")


def is_expected(given: Path, tool: Tool, exchange: Exchange) -> bool:
    way = _way(tool, exchange)
    others = [one for one in exchanges_of(tool) if one.site not in way]
    if any(_recovers(call, [one.site for one in others]) for call in way):
        return True
    if any(_exclude(call, site) for site in _takers(given, others) for call in way):
        return True
    return tool.annotations.get("readOnlyHint") is True and only_validates(tool, exchange)


def _recovers(call: Code, sites: list[Code]) -> bool:
    """`sites` are the tool's other calls of the app."""
    if not all(_only_reports(handler, sites) for handler in _handlers(call)):
        return True
    return any(_does_other_work(branch, sites) for branch in _after_failure(call))


def _way(tool: Tool, exchange: Exchange) -> list[Code]:
    """The calls that a refusal passes on its way out of the tool."""
    found = list(exchange.calls or [exchange.site])
    for call in found:
        helper = call.enclosing(FUNCTIONS)
        for use in tool.trace.uses:
            is_helper = use.call and isinstance(use.value, Function) and use.value.code is helper
            if is_helper and use.call and use.call not in found:
                found.append(use.call)
    return found


def _handlers(call: Code) -> Iterator[Code]:
    """What runs when it throws or rejects."""
    for around in around_in_function(call):
        handler = around.field("handler")
        if handler and around.children[0].contains(call):
            yield handler
    is_awaited = any(around.kind == "await_expression" for around in around_in_function(call))
    for promise in [call] if is_awaited else holders(call):
        for around in takewhile(
            lambda one: one.kind != "await_expression", around_in_function(promise)
        ):
            yield from rejection_handlers(around) if around.kind in CALLS else ()


def _only_reports(handler: Code, sites: list[Code]) -> bool:
    """It ends by throwing, or by returning words about the failure, or nothing of use."""
    body = handler.field("body")
    if body is None or _does_other_work(handler, sites):
        return False
    if body.kind != "statement_block":
        return _tells(body, handler)
    returns = (code for code in body.walk() if code.kind == "return_statement")
    return ends_early(body) and all(_tells(code, handler) or _is_empty(code) for code in returns)


def _is_empty(code: Code) -> bool:
    """Such as `[]` or `{ items: [] }`, from the tool itself. `false` would be a verdict."""
    is_last = symbol(named(code.enclosing(FUNCTIONS) or code)) in HANDLER_KEYS
    return is_last and bool(_EMPTY.fullmatch(code.text))


def _does_other_work(branch: Code, sites: list[Code]) -> bool:
    return any(branch.contains(site) and not _tells(site, branch) for site in sites)


def _tells(code: Code, handler: Code) -> bool:
    """Whether it holds a sentence, or the error that was caught."""
    for part in code.walk():
        if part.kind in STRINGS and " " in part.text:
            return True
        name = binding(part) if part.kind.endswith("identifier") else None
        if part.text in ("error", "isError") or (name and _is_the_error(name, handler)):
            return True
    return False


def _is_the_error(name: Code, handler: Code) -> bool:
    """Or a variable that is worked out from it."""
    given = name.parent.field("value") if handler.contains(name) else None
    caught = [handler.field("parameter"), *parameter_list(handler)]
    words = {word.text for one in caught if one for word in declared_names(one)}
    return not words.isdisjoint(part.text for part in (given or name).walk())


def _after_failure(call: Code) -> Iterator[Code]:
    """The branches that a test such as `!reply.ok` leads to."""
    for branch in filter(None, map(condition_around, holders(call))):
        test = branch.children[0].unwrapped().text.replace(call.wrapped().text, "result")
        if _WENT_WELL.fullmatch(test):
            yield from branch.children[2:]
            if ends_early(branch.children[1]):
                yield from (one for one in branch.parent.children if one.start >= branch.end)
        elif _OF_FAILURE.search(test):
            yield branch.children[1]


def _takers(given: Path, exchanges: list[Exchange]) -> set[Code]:
    """The calls that are given the input, and are not known to refuse any of its values."""
    taking, refusing = set(), set()
    for one in exchanges:
        paths = {path for path, origin in one.origins.items() if origin.input == given}
        if paths:
            taking.add(one.site)
        if any(found.breaking and found.path in paths for found in one.differences):
            refusing.add(one.site)
    return taking - refusing


def _exclude(one: Code, other: Code) -> bool:
    """Whether they are in two branches, as those of a tool's two modes are."""
    first, second = sorted((one, other), key=lambda code: code.start)
    for around in first.ancestors():
        if around.contains(second):
            is_tested = around.kind in _CHOICES[:2] and around.children[0].contains(first)
            return around.kind in _CHOICES and not is_tested
        if ends_early(around) and around.enclosing(FUNCTIONS) is second.enclosing(FUNCTIONS):
            return not around.kind.startswith("throw")
    return False


def only_validates(tool: Tool, exchange: Exchange) -> bool:
    """Nothing is done, and nothing is asked for but a verdict."""
    is_dropped = exchange.site.wrapped().parent.kind == "expression_statement"
    is_tried = is_dropped and exchange.site.enclosing(("try_statement",)) is not None
    if exchange.code is None or not (is_tried or _gives_a_verdict(exchange.app)):
        return False
    effects = effects_of(tool.made.env.project, exchange.code)
    is_idle = effects.complete and not effects.known
    return is_idle and effects_of_tool(tool).known.keys() <= {"reads"}


def _gives_a_verdict(app: Contract) -> bool:
    """And at most the data that it was given."""
    names = _IN_A_VERDICT.union(*app.inputs.known)
    for path, field in app.result.known.items():
        kinds = kinds_of(field.schema) - {"null"}
        if path in ((), ("data",), ("value",)) and kinds - {"object", "boolean"}:
            return False
        if (
            len(path) == 1
            and path[0] not in names
            and kinds != {"boolean"}
            and field.required is not False
        ):
            return False
    return any(kinds_of(field.schema) - {"null"} for field in app.result.known.values())
