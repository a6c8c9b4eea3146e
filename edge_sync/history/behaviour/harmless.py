"""Code that does nothing but compute a value, or write a log."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of, callee_of, return_expressions
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.values import Foreign, Function, Value, options, present, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES, binding

_ACTS = frozenset(("throw_statement", "await_expression", "yield_expression", "ERROR"))
_GLOBALS = frozenset(
    "Array Boolean Date Error Intl JSON Map Math Number Object Set String encodeURIComponent isNaN"
    " parseFloat parseInt performance".split()
)
_CHANGE_OR_THROW = frozenset(
    "assign defineProperties defineProperty freeze parse seal setPrototypeOf".split()
)
_TAKE_A_CALLBACK = frozenset("every filter find findIndex flatMap forEach map reduce some".split())
_METHODS = _TAKE_A_CALLBACK | frozenset(
    """
    at concat endsWith entries getTime includes indexOf join keys padEnd padStart repeat slice split
    startsWith substring toFixed toISOString toLocaleString toLocaleTimeString toLowerCase toString
    toUpperCase trim values
    """.split()
)
_CONSOLES = ("console", "performance")
_OUTPUTS = ("process.stdout.write", "process.stderr.write")
_MAX_DEPTH = 5  # of the app's functions, on the way to the console


class Harmless:
    """Judged by what each call leads to. Whatever cannot be followed may do anything."""

    def __init__(self, project: Project) -> None:
        self._env = root_env(project)
        self._functions: dict[Code, bool] = {}
        self._depth = 0
        plugins = project.plugins.active(Plugin)
        self._loggers = tuple(f"{name}/" for one in plugins for name in one.loggers)
        self._analytics = {name for one in plugins for name in one.analytics_globals}

    def is_harmless(self, code: Code) -> bool:
        """To make a function is not to run it."""
        if code.kind in FUNCTIONS:
            return True
        return not any(self._acts(one, code) for one in code.walk(skip=FUNCTIONS))

    def is_log(self, code: Code) -> bool:
        """A harmless call that gives nothing back."""
        call = code.unwrapped()
        if call.kind in WRITES:  # of the queue that an analytics script reads
            return self.is_analytics(call.children[0]) and self.is_harmless(call)
        if call.kind != "call_expression" or not self.is_harmless(call):
            return False
        callee = callee_of(call)
        return self.is_analytics(callee) or all(map(self._gives_nothing, self._callees(callee)))

    def is_analytics(self, callee: Code) -> bool:
        """A global that a script tag defines."""
        names = [code for code in callee.walk(skip=CALLS) if code.is_name]
        return any(one.text in self._analytics for one in names[:2]) and not binding(names[0])

    def _gives_nothing(self, callee: Value) -> bool:
        if isinstance(callee, Function) and callee.code:
            return all(map(self.is_log, return_expressions(callee.code)))
        return self._is_logger(callee)

    def _is_logger(self, value: Value) -> bool:
        if not isinstance(value, Foreign):
            return False
        if value.package:
            return f"{value.package}/".startswith(self._loggers)
        names = [one.name for one in reversed(value.chain)]
        return any(name in _CONSOLES for name in names) or ".".join(names) in _OUTPUTS

    def _acts(self, code: Code, within: Code) -> bool:
        if code.kind in CALLS:
            return not self._is_harmless_call(code)
        if code.kind in WRITES:
            target = code.children[0]
            name = binding(target) if target.kind in NAMES else None
            return not self.is_analytics(target) if name is None else not within.contains(name)
        return code.kind in _ACTS or (code.kind == "unary_expression" and code.has("delete"))

    def _is_harmless_call(self, call: Code) -> bool:
        callee = callee_of(call).unwrapped()
        method = callee.children[-1].text if callee.kind == "member_expression" else ""
        callbacks = [one for one in arguments_of(call) if one.kind in FUNCTIONS]
        if not all(map(self._is_harmless_function, callbacks)):
            return False
        if _is_pure_global(callee) or self.is_analytics(callee):
            return True
        values = self._callees(callee)
        if method in _METHODS and not any(map(_is_someones_own, values)):
            return method not in _TAKE_A_CALLBACK or bool(callbacks)
        # A lone function that is empty holds the place of one that is supplied later.
        return all(map(self._is_harmless_callee, values)) and not all(map(_is_empty, values))

    def _callees(self, callee: Code) -> list[Value]:
        return options(present(evaluate(callee, self._env)))

    def _is_harmless_callee(self, value: Value) -> bool:
        if isinstance(value, Function):
            return value.code is not None and self._is_harmless_function(value.code)
        return self._is_logger(value)

    def _is_harmless_function(self, function: Code) -> bool:
        body = function.field("body")
        if function not in self._functions and body and self._depth < _MAX_DEPTH:
            self._functions[function] = False  # for one that calls itself
            self._depth += 1
            self._functions[function] = self.is_harmless(body)
            self._depth -= 1
        return self._functions.get(function, False)


def _is_pure_global(callee: Code) -> bool:
    owner, name = callee.children[:1], callee.children[-1:]
    root = owner[0] if callee.kind == "member_expression" else callee
    if root.kind != "identifier" or root.text not in _GLOBALS or binding(root):
        return False
    return not name or name[0].text not in _CHANGE_OR_THROW


def _is_someones_own(callee: Value) -> bool:
    """The app's function or a package's, whatever built-in method it is named like."""
    return isinstance(callee, Function) or (isinstance(callee, Foreign) and bool(callee.package))


def _is_empty(callee: Value) -> bool:
    body = callee.code.field("body") if isinstance(callee, Function) and callee.code else None
    return body is not None and body.kind == "statement_block" and not body.children
