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


def statements_in(code: Code | None) -> list[Code]:
    if code is None:
        return []
    if code.kind in ("statement_block", "else_clause"):
        return [one for child in code.children for one in statements_in(child)]
    return [code]


def returned_choice(statements: list[Code]) -> tuple[Code, Code, list[Code]] | None:
    """The `c` and `a` of `if (c) return a`, and what follows, if that is another such `return`."""
    first, *rest = statements
    if first.kind != "if_statement":
        return None
    then = statements_in(first.field("consequence"))
    others = statements_in(first.field("alternative")) + rest
    value = returned_value(then)
    if value and others and (returned_value(others) or returned_choice(others)):
        return first.children[0], value, others
    return None


def returned_value(statements: list[Code]) -> Code | None:
    """Where they are one `return` and nothing else."""
    is_lone = len(statements) == 1 and statements[0].kind == "return_statement"
    return next(iter(statements[0].children), None) if is_lone else None


def guards_a_missing_value(statement: Code) -> bool:
    """`if (x) { x.y … }`, for a variable of the function. Like `?.`, it only prevents a crash."""
    if statement.kind != "if_statement" or statement.field("alternative"):
        return False
    tested = statement.children[0].unwrapped()
    name = binding(tested) if tested.kind == "identifier" else None
    if name is None or name.parent.kind != "variable_declarator" or is_top_level(name):
        return False
    if name.enclosing(FUNCTIONS) is not statement.enclosing(FUNCTIONS):
        return False
    first = statements_in(statement.field("consequence"))[:1]
    for code in first[0].walk(skip=FUNCTIONS) if first else ():
        if code.kind == "member_expression" and code.children[0].raw == tested.raw:
            return not code.child("optional_chain") and _runs_with(code, first[0])
    return False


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
    return returned_value(body.children) if body.kind == "statement_block" else body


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
    if not isinstance(callee, Foreign):
        return False
    packages = (name for one in project.plugins.active(Plugin) for name in one.id_makers)
    return callee.name == "randomUUID" or callee.package in packages
