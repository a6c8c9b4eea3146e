"""Registrations that run more than once, and that nothing takes back in between."""

from __future__ import annotations

import re

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import text_of
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import binding, names_in, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.conditions import conditions_on
from edge_sync.tools.lifecycle.hooks import Hooks, dependencies, first_value, hook_call, is_written
from edge_sync.tools.lifecycle.mounts import remounted_at

_MAX_DEPTH = 4
_TAKERS = ("unregisterTool", "clearContext", "provideContext")
_LOOPS = ("forEach", "map")
_PICKS = (b".filter(", b".splice(")
_KEEPS = ("variable_declarator", "assignment_expression", "arguments")
_ASKS_FOR_SUPPORT = re.compile(
    r"(?:modelContext|registerTool|typeof (?:window|document|navigator))\W{0,3}"
    r"(?: ?[!=]==? ?\S{1,12}| in \w{1,12})?\Z",
    re.I,
)


class Repeat(Frozen):
    when: str
    evidence: Code


def repeat_of(tool: Tool, call: Code, hooks: Hooks) -> Repeat | None:
    """`call` hands the tool to the browser. Older hosts give back a way to unregister it."""
    if _may_be_aborted(call) or call.wrapped().parent.kind in _KEEPS:
        return None
    found = _Climb(tool, hooks).repeat(call, 0)
    if found is None or _may_be_unregistered(tool, hooks):
        return None
    # An app may expect the rejection. The first handler then stays, which only state can spoil.
    reads_state = any(next(hooks.states_read(code), None) for code in tool.handlers)
    return found if reads_state or not _is_caught(call) else None


def _is_caught(call: Code) -> bool:
    statement = call.enclosing(("expression_statement",)) or call
    after = statement.raw[call.end - statement.start :]
    return b".catch(" in after or call.enclosing(("try_statement",)) is not None


def _may_be_aborted(call: Code) -> bool:
    options = next(iter(calls.arguments_of(call)[1:]), None)
    if options is None or options.text.endswith(".signal"):  # the browser looks for `{ signal }`
        return False
    entries = options.children if options.kind == "object" else []
    signal = entries[0].field("value") if len(entries) == 1 else None
    if signal is None or signal.kind != "member_expression" or not signal.children[0].is_name:
        return True
    name = binding(signal.children[0])
    return name is None or not _is_an_idle_controller(name)


def _is_an_idle_controller(name: Code) -> bool:
    made = first_value(name)
    if made is None or made.text != "new AbortController()" or not name.enclosing(FUNCTIONS):
        return False
    return all(use.parent.text.endswith(".signal") for use in references(name))


def _may_be_unregistered(tool: Tool, hooks: Hooks) -> bool:
    for word in _TAKERS:
        for module in hooks.project.modules_with(word):
            for call in filter(None, map(calls.call_of, module.names(word))):
                named = [text_of(evaluate(one, hooks.env)) for one in calls.arguments_of(call)]
                if not named or named[0] in (None, tool.name):
                    return True
    return False


class _Climb:
    """From a registration up to what runs it."""

    def __init__(self, tool: Tool, hooks: Hooks) -> None:
        self._tool, self._hooks = tool, hooks

    def repeat(self, code: Code, depth: int) -> Repeat | None:
        if depth > _MAX_DEPTH or _may_be_skipped(code):
            return None
        function = code.enclosing(FUNCTIONS)
        if function is None:
            return self._on_mounting(code)
        if call := hook_call(function):
            return self._of_callback(function, call, depth)
        if state := self._renders_with(function):
            return Repeat(f"on each render, as when `{state.text}` changes", state)
        found = (self.repeat(call, depth + 1) for call in self._callers(function))
        return next(filter(None, found), None)

    def _callers(self, function: Code) -> list[Code]:
        at_once = calls.call_of(function)
        found = [at_once] if at_once else calls.callers(function, self._hooks.env)
        # A factory's other calls make other tools.
        is_a_factory = self._tool.site is not self._tool.code and function.contains(self._tool.code)
        return [call for call in found if not is_a_factory or call is self._tool.site]

    def _of_callback(self, function: Code, call: Code, depth: int) -> Repeat | None:
        role = self._hooks.role(call)
        if role is None:
            is_a_loop = calls.callee_of(call).text.rpartition(".")[2] in _LOOPS
            return self.repeat(call, depth + 1) if is_a_loop else None
        if role == "update":
            return Repeat("on each update", call)
        if role not in ("effect", "mount", "tracked", "watch"):
            return None
        if state := next(iter(self._triggers(role, function, call)), None):
            return Repeat(f"each time `{state.text}` changes", state)
        return self._on_mounting(call) if role != "watch" else None

    def _triggers(self, role: str, function: Code, call: Code) -> list[Code]:
        """The changing state that makes a hook run its callback again."""
        hooks, given = self._hooks, calls.arguments_of(call)
        if role == "tracked":
            read = hooks.states_read(function, skip=FUNCTIONS)
            return [one for one in read if not is_written(one) and not is_written(one.parent)]
        if role == "watch":
            return list(hooks.states_read(given[0])) if _starts_and_goes_on(call) else []
        return self._listed(call) if role == "effect" else []

    def _listed(self, effect: Code) -> list[Code]:
        if len(calls.arguments_of(effect)) == 1:  # with no list, it runs after each render
            return list(filter(None, [self._renders_with(effect.enclosing(FUNCTIONS))]))
        listed = [one for one in dependencies(effect) or () if one.kind == "identifier"]
        return [state for one in listed for state in self._hooks.states_read(one)]

    def _renders_with(self, function: Code | None) -> Code | None:
        """State whose change runs all of `function` again."""
        body = function.field("body") if function else None
        if body is None or body.kind != "statement_block":
            return None
        names = (name for found in names_in(body).values() for name in found)
        paired = (name for name in names if name.parent.kind == "array_pattern")
        return next((name for name in paired if self._hooks.changes(name)), None)

    def _on_mounting(self, code: Code) -> Repeat | None:
        place = remounted_at(code, self._hooks)
        return Repeat("each time its component is mounted", place) if place else None


def _starts_and_goes_on(watch: Code) -> bool:
    """Any other watcher may run just once."""
    options = "".join(one.text for one in calls.arguments_of(watch)[2:])
    is_never_stopped = watch.parent.kind == "expression_statement" and "once" not in options
    return is_never_stopped and "immediate: true" in options


def _may_be_skipped(code: Code) -> bool:
    """A condition, a filter or a `??=` may be there to make it run once."""
    loop = code.enclosing(("for_in_statement",))
    listed = (loop.field("right") if loop else None) or calls.callee_of(code)
    if code.enclosing(("augmented_assignment_expression",)) or _is_picked(listed):
        return True
    terms = (term for condition in conditions_on(code) for term in condition)
    return not all(_asks_for_support(term.code) for term in terms)


def _is_picked(listed: Code) -> bool:
    start = listed.children[0] if listed.kind == "member_expression" else listed
    name = binding(start) if start.kind == "identifier" else None
    value = (first_value(name) if name else None) or listed
    return value.kind != "array" and any(way in value.raw for way in _PICKS)


def _asks_for_support(code: Code) -> bool:
    name = binding(code) if code.kind == "identifier" else None
    value = first_value(name) if name else None
    return any(_ASKS_FOR_SUPPORT.search(one.text[-80:]) for one in (code, value) if one)
