"""Other ways to write the same thing, as a linter, a compiler or a tidy mind asks for them."""

from __future__ import annotations

from edge_sync.infer.calls import arguments_of, callee_of, parameter_list, return_expressions
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Foreign, Function, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import assignments, binding, is_top_level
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


def branches_of(branching: Code) -> tuple[Code, Code | None, Code | None]:
    """The test of an `if`, and its two ways. With an `else`, a `!` only swaps them."""
    test, then = branching.children[0], branching.field("consequence")
    otherwise = branching.field("alternative")
    negation = test.unwrapped()
    if (
        otherwise
        and negation.kind == "unary_expression"
        and negation.has("!")
        and negation.children
    ):
        return negation.children[0], otherwise, then
    return test, then, otherwise


def parts_of_text(code: Code) -> list[bytes | Code] | None:
    """The fixed and the computed parts of a template, or of a sum that holds a text."""
    code = code.unwrapped() if code.kind == "parenthesized_expression" else code
    if code.kind in STRINGS and code.parent.kind != "call_expression":  # not a tagged one
        return [part.children[0] if part.children else _fixed(part) for part in code.children]
    if code.kind != "binary_expression" or not code.has("+"):
        return None
    left, right = map(parts_of_text, code.children)
    if left is None and right is None:
        return None
    return [*_or_itself(left, code.children[0]), *_or_itself(right, code.children[1])]


def _fixed(part: Code) -> bytes:
    return part.raw.replace(b"\r", b"")


def _or_itself(parts: list[bytes | Code] | None, code: Code) -> list[bytes | Code]:
    return [code] if parts is None else parts


def members_taken(declarator: Code) -> dict[Code, bytes]:
    """The keys of `const { a, b: c } = …`, by the names that they get. Not with a default."""
    pattern = declarator.children[0]
    if pattern.kind != "object_pattern" or not declarator.parent.has("const"):
        return {}
    ends = [(one.children or [one])[-1] for one in pattern.children]
    keys = [(one.children or [one])[0] for one in pattern.children]
    is_plain = not pattern.child("object_assignment_pattern", "rest_pattern")
    if not is_plain or not all(one.is_name for one in (*ends, *keys)):
        return {}
    return {name: key.raw for name, key in zip(ends, keys, strict=True)}


def may_be_assigned(definition: Code) -> bool:
    """Then its first value does not stand for it."""
    if definition.kind == "variable_declarator":
        return not definition.parent.has("const") and bool(assignments(definition.children[0]))
    is_a_field = definitions.is_member(definition) and not definitions.function_in(definition)
    return is_a_field and not definition.has("readonly")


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


def plain_parameters(helper: Code) -> list[Code] | None:
    """None unless it is a function whose parameters are all names."""
    function = definitions.function_in(helper)
    if function is None:
        return None
    names = _patterns(function)
    return names if all(name.is_name for name in names) else None


def place_of_parameter(name: Code) -> tuple[int, int] | None:
    """How many functions are around it, and its position. These outlast a rename."""
    functions = [one for one in name.ancestors() if one.kind in FUNCTIONS]
    names = _patterns(functions[0]) if functions else []
    return (len(functions), names.index(name)) if name in names else None


def _patterns(function: Code) -> list[Code]:
    return [one.field("pattern") or one for one in parameter_list(function)]


def is_called_by_its_class(method: Code) -> bool:
    """From another of its members."""
    callee = f"this.{definitions.symbol(method)}"
    others = (code for one in method.parent.children if one is not method for code in one.walk())
    return any(one.kind == "call_expression" and callee_of(one).text == callee for one in others)
