"""What changed in a function's parameters since a tool's call was written. It needs no types."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.history.remedies import Rearranged
from edge_sync.history.successors import argument_plans
from edge_sync.history.successors.argument_plans import Plan, Source, keys_of
from edge_sync.history.timeline import History
from edge_sync.infer import calls
from edge_sync.infer.values import Function, Parameter, Struct, root_env
from edge_sync.syntax import compare, definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.tokens import same_code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import arguments
from edge_sync.tools.linking.trace import Use

if TYPE_CHECKING:
    from edge_sync.history.same_behaviour import Moves


class ParameterChange(Frozen):
    before: list[Parameter]
    lacking: str = ""  # a new parameter that the call does not pass, if that is all
    remedy: Rearranged | None = None
    doubt: str = ""


class _Versions(NamedTuple):
    """A function when the call was written, and today."""

    commit: str
    old: Code
    new: Code
    before: list[Parameter]
    now: list[Parameter]


def change_since_written(
    tool: Tool, use: Use, callee: Function, history: History
) -> ParameterChange | None:
    versions = _versions(tool, use, callee, history)
    if versions is None or use.call is None or _takes_any_number(versions):
        return None
    plan, doubt = _plan(versions, history)
    written = calls.arguments_of(use.call)
    sources = plan.for_call(len(written))
    dropped = _dropped(sources, versions, use, written)
    if sources == [*range(len(sources))] and not dropped:
        return _lacking(plan, versions, use, callee, history)
    if _already_follows(written, versions.now, sources):
        return None
    remedy = Rearranged(use.call, tuple(sources), tuple(dropped), _inputs_in(dropped, tool))
    if dropped:
        doubt = "it drops an argument"
    return ParameterChange(versions.before, "", None if plan.new else remedy, doubt)


def _versions(tool: Tool, use: Use, callee: Function, history: History) -> _Versions | None:
    now = callee.parameters or []
    if not history.head or not callee.code or not use.call:
        return None
    for commit in _when_written(use.call, now, history):
        if _is_header_unchanged(callee.code, now, commit, history):
            return None
        then = _callee_at(commit, tool, use, history)
        if then and then.code and then.parameters is not None:
            return _Versions(commit, then.code, callee.code, then.parameters, now)
    return None


def _when_written(call: Code, now: list[Parameter], history: History) -> Iterator[str]:
    """The commit that wrote the call, then those that wrote the variables which it passes."""
    written = calls.arguments_of(call)
    if _names(written) == [parameter.name.lower() for parameter in now]:
        return  # each argument is called as its parameter is, which makes history moot
    if commit := history.written_at(call):
        yield commit
        variables = (one for code in written for one in arguments.variables_in(code))
        yield from filter(None, map(history.written_at, variables))


def _is_header_unchanged(code: Code, now: list[Parameter], commit: str, history: History) -> bool:
    if history.is_unchanged_since(code.file, commit):
        return True
    old = None if any(map(keys_of, now)) else _function_at(commit, code, history)
    return old is not None and same_code(signatures.header(old), signatures.header(code))


def _callee_at(commit: str, tool: Tool, use: Use, history: History) -> Function | None:
    old = history.snapshot(commit).tool(tool)
    for one in old.trace.uses if old else ():
        is_the_call = one.call and use.call and same_code(one.call, use.call)
        if is_the_call and one.callee:
            return None if _may_have_followed(one, use) else one.callee
    return None


def _may_have_followed(old: Use, new: Use) -> bool:
    """By what the arguments hold, and not by the call. Among several, that takes two changes."""
    before, now = arguments.provenance(old), arguments.provenance(new)
    return sum(a != b for a, b in zip(before, now, strict=False)) >= max(min(len(now), 2), 1)


def _takes_any_number(versions: _Versions) -> bool:
    body = definitions.body_of(versions.new)
    has_rest = any(parameter.rest for parameter in (*versions.before, *versions.now))
    return has_rest or bool(body and body.module.names("arguments", body))


def _plan(versions: _Versions, history: History) -> tuple[Plan, str]:
    """The plan, and why it is only a guess if it is."""
    from edge_sync.history import same_behaviour  # only drift needs these
    from edge_sync.history.successors.moved_files import CHANGED_TOO

    commit, old, new, before, now = versions
    in_place = Plan([*range(len(now))], [])
    if same_code(signatures.header(old), signatures.header(new)):
        return in_place, CHANGED_TOO
    if not definitions.body_of(old) or not definitions.body_of(new):
        plan = (
            in_place if _only_names_changed(before, now) else argument_plans.by_names(before, now)
        )
        return plan, _doubt_by_types(plan, before)
    overall = same_behaviour.moves_between(old, new, history.diff(history.snapshot(commit)))
    moves = overall if overall is not None else _moves_in_one_commit(versions, history)
    if moves is not None and (found := argument_plans.by_use(before, now, moves)):
        return found, ""
    is_relabelled = len(before) == len(now) and same_behaviour.keeps_positions(old, new)
    if is_relabelled or _only_names_changed(before, now):
        return in_place, CHANGED_TOO
    return argument_plans.by_names(before, now), CHANGED_TOO


def _moves_in_one_commit(versions: _Versions, history: History) -> Moves | None:
    """Edits to the body in other commits than the one that changed the parameters do not count."""
    from edge_sync.history.same_behaviour import moves_between

    commits = [versions.commit, *history.commits_since(versions.commit, versions.new.file)[::-1]]
    states = [*_at_each_header(commits, versions.new, history), (None, versions.new)]
    changes = []
    for (start, old), (end, new) in pairwise(states):
        if old is None or new is None or start is None:
            return None
        if not same_code(signatures.header(old), signatures.header(new)):
            changes.append((old, new, history.snapshot(start), end and history.snapshot(end)))
    if len(changes) != 1:
        return None
    old, new, before, after = changes[0]
    return moves_between(old, new, history.diff(before, after or None))


def _at_each_header(
    commits: list[str], function: Code, history: History
) -> Iterator[tuple[str, Code | None]]:
    """The function at the first and the last of each run of commits that keep its header."""
    last: Code | None = None
    kept: list[str] = []
    for commit in commits:
        module = history.module(commit, function.file)
        if last and module and module.data.count(_opening(last)) == 1:
            kept.append(commit)
            continue
        yield from ((one, _function_at(one, function, history)) for one in kept[-1:])
        last, kept = _function_at(commit, function, history), []
        yield commit, last
    yield from ((one, _function_at(one, function, history)) for one in kept[-1:])


def _opening(function: Code) -> bytes:
    """From its name to its body."""
    body = function.field("body")
    start = definitions.named(function).start
    return function.module.data[start : body.start if body else function.end]


def _function_at(commit: str, function: Code, history: History) -> Code | None:
    module, today = history.module(commit, function.file), definitions.named(function)
    for code in compare.counterparts(today, module) if module else ():
        if compare.same_place(code, today):
            return definitions.function_in(code)
    return None


def _types(parameters: list[Parameter]) -> list[str]:
    return [signatures.type_text(one.code) if one.code else "" for one in parameters]


def _only_names_changed(before: list[Parameter], now: list[Parameter]) -> bool:
    """Whether the names moved and their types, which differ, did not."""
    old, new = _types(before), _types(now)
    by_name = {one.name: kind for one, kind in zip(before, old, strict=True)}
    return old == new and any(by_name.get(p.name, k) != k for p, k in zip(now, new, strict=True))


def _doubt_by_types(plan: Plan, before: list[Parameter]) -> str:
    """With no body to read, only differing types show that parameters moved with their names."""
    types = _types(before)
    moved = [types[s] for at, s in enumerate(plan.sources) if isinstance(s, int) and s != at]
    return "" if len(set(moved)) == len(moved) else "only the parameters' names show the new order"


def _dropped(
    sources: list[Source], versions: _Versions, use: Use, written: list[Code]
) -> list[Code]:
    kept = argument_plans.taken(sources)
    found = [code for at, code in enumerate(written[: len(versions.before)]) if at not in kept]
    for parameter, source in zip(versions.now, sources, strict=False):
        if isinstance(source, int):
            old, new = set(keys_of(versions.before[source])), set(keys_of(parameter))
            if new and new < old:
                found += _entries(use, source, old - new)
    return found


def _entries(use: Use, position: int, keys: set[str]) -> list[Code]:
    """Those entries of an object argument, where the call itself spells them."""
    given = use.arguments[position]() if use.arguments else None
    if not isinstance(given, Struct) or use.call is None:
        return []
    entries = (given.members[key].code for key in sorted(keys & given.members.keys()))
    return [entry for entry in entries if entry and use.call.contains(entry)]


def _inputs_in(dropped: list[Code], tool: Tool) -> tuple[str, ...]:
    reads = (use for use in tool.trace.uses if any(code.contains(use.site) for code in dropped))
    return tuple(dict.fromkeys(name for use in reads for name in arguments.carried(use.value)))


def _lacking(
    plan: Plan, versions: _Versions, use: Use, callee: Function, history: History
) -> ParameterChange | None:
    for position in range(len(use.arguments or ()), len(versions.now)):
        parameter = versions.now[position]
        if parameter.name in plan.new and arguments.is_required(parameter):
            is_needed = callee.exact or _others_pass(versions.new, position, history)
            return ParameterChange(versions.before, parameter.name) if is_needed else None
    return None


def _others_pass(function: Code, position: int, history: History) -> bool:
    """Plain JavaScript marks no parameter as required, but the app's own calls show it."""
    found = calls.callers(function, root_env(history.now.project))
    others = [call for call in found if not history.now.is_own(call)]
    return bool(others) and all(len(calls.arguments_of(call)) > position for call in others)


def _already_follows(written: list[Code], now: list[Parameter], sources: list[Source]) -> bool:
    """Whether the tool was changed ahead of the app, going by the names of its arguments."""
    names = _names(written)
    wanted = [parameter.name.lower() for parameter in now]
    as_is = sum(a == b for a, b in zip(names, wanted, strict=False))
    moved = sum(isinstance(s, int) and names[s] == w for s, w in zip(sources, wanted, strict=False))
    return as_is > moved


def _names(written: list[Code]) -> list[str]:
    return [code.unwrapped().text.rpartition(".")[2].lower() for code in written]
