"""Other ways to write the same thing, as a linter, a compiler or a tidy mind asks for them."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of, callee_of, parameter_list, return_expressions
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Foreign, Function, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, is_top_level
from edge_sync.tools.guards.conditions import conditions_on
from edge_sync.tools.lifecycle.hooks import Hooks


def guards_a_missing_value(statement: Code) -> bool:
    """`if (x) { x.y … }`, for a variable of the function. Like `?.`, it only prevents a crash."""
    if statement.kind != "if_statement" or statement.field("alternative"):
        return False
    tested = statement.children[0].unwrapped()
    if not _is_a_local(tested):
        return False
    body = statement.children[-1]
    first = body.children[:1] if body.kind == "statement_block" else [body]
    for code in first[0].walk(skip=FUNCTIONS) if first else ():
        if code.kind == "member_expression" and code.children[0].raw == tested.raw:
            return not code.child("optional_chain") and _runs_with(code, first[0])
    return False


def _is_a_local(code: Code) -> bool:
    name = binding(code) if code.kind == "identifier" else None
    if name is None or name.parent.kind != "variable_declarator" or is_top_level(name):
        return False
    return name.enclosing(FUNCTIONS) is code.enclosing(FUNCTIONS)


def _runs_with(code: Code, statement: Code) -> bool:
    return len(conditions_on(code)) == len(conditions_on(statement))


def memoised(call: Code, project: Project) -> Code | None:
    """The function, or the expression, that a framework's call only remembers."""
    given = arguments_of(call)[:1]
    if not given or given[0].kind not in FUNCTIONS or project.once(Hooks).role(call) != "memo":
        return None
    value = evaluate(call, root_env(project))
    if isinstance(value, Function) and value.code is given[0]:
        return given[0]
    body = given[0].children[-1]
    is_one_step = body.kind != "statement_block" or len(body.children) == 1
    results = return_expressions(given[0]) if is_one_step else []
    return results[0] if len(results) == 1 and not conditions_on(results[0]) else None


def without_memo(definition: Code, project: Project) -> Code:
    """The function that a definition holds, however it is remembered; or else the definition."""
    value = definition.field("value")
    held = memoised(value, project) if value and not definitions.function_in(definition) else None
    return held if held and held.kind in FUNCTIONS else definition


def makes_an_id(call: Code, project: Project, may_enter: bool = True) -> bool:
    """By the browser, by a package, or by a function of the app's that gives one of theirs."""
    if call.kind != "call_expression" or arguments_of(call):
        return False
    callee = evaluate(callee_of(call), root_env(project))
    if isinstance(callee, Function) and callee.code and may_enter:
        results = [] if parameter_list(callee.code) else return_expressions(callee.code)
        return any(makes_an_id(one.unwrapped(), project, False) for one in results)
    return isinstance(callee, Foreign) and _is_an_id_maker(callee, project)


def _is_an_id_maker(callee: Foreign, project: Project) -> bool:
    packages = (name for one in project.plugins.active(Plugin) for name in one.id_makers)
    return callee.name == "randomUUID" or callee.package in packages
