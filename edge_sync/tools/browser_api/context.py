"""Which expressions are the browser's `modelContext`, and where the app looks for it."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import assignments, binding, declaration_of, references

NAME = "modelContext"
_GLOBAL_OBJECTS = ("window", "globalThis", "self")
_MOST_STEPS = 6


def member_name(code: Code) -> str | None:
    """`b` for `a.b` and `a["b"]`."""
    if code.kind == "member_expression":
        return code.children[-1].text
    return code.children[-1].string if code.kind == "subscript_expression" else None


def is_context(code: Code, project: Project, steps: int = _MOST_STEPS) -> bool:
    code = code.unwrapped()
    if NAME in (member_name(code), code.text):
        return True
    if not steps:
        return False
    return any(is_context(one, project, steps - 1) for one in _values(code, project))


def _values(code: Code, project: Project) -> Iterator[Code]:
    """The expressions whose value `code` may have."""
    if code.kind in ("binary_expression", "ternary_expression"):
        yield from code.children[-2:]
        return
    is_call = code.kind == "call_expression"
    for holder in _holders(calls.callee_of(code) if is_call else code, project):
        function = definitions.function_in(holder)
        if function and (is_call or function.has("get")):
            yield from calls.return_expressions(function)
        elif holder.kind == "pair_pattern":
            yield holder.children[0]
        elif value := holder.field("value") or holder.field("right"):
            yield value


def _holders(code: Code, project: Project) -> list[Code]:
    """What declares or assigns a variable, or a member of `this`."""
    if code.kind == "member_expression" and code.children[0].kind == "this":
        return definitions.definitions(code.module, code.children[-1].text)
    name = binding(code) if code.kind == "identifier" else None
    if name is None:
        return []
    statement = name.enclosing(("import_statement",))
    if statement and (source := statement.field("source")):
        module = project.module(project.resolve(code.file, source.key).path)
        return definitions.definitions(module, imported_as(name)) if module else []
    return [name.parent, *assignments(name)]


def is_a_parameter(code: Code) -> bool:
    name = binding(code.unwrapped()) if code.unwrapped().kind == "identifier" else None
    return bool(name and definitions.is_parameter(declaration_of(name)))


def lookups(module: Module, owner: str) -> list[Code]:
    """Each `navigator`, or each `document`, that is asked for its `modelContext`."""
    found = []
    for name in module.names(owner):
        code = _global(name)
        if code and any(map(asks_for_context, uses_of(code))):
            found.append(code)
    return found


def _global(name: Code) -> Code | None:
    if name.kind == "identifier":
        return None if binding(name) else name
    access = name.parent
    is_global = member_name(access) and access.children[0].unwrapped().text in _GLOBAL_OBJECTS
    return access if is_global else None


def uses_of(code: Code) -> list[Code]:
    """`code` in its casts, or else the uses of the variable that it is put in."""
    outer = code.wrapped()
    if outer.parent.kind == "variable_declarator" and outer.parent.children[0].is_name:
        return [use.wrapped() for use in references(outer.parent.children[0])]
    return [outer]


def asks_for_context(use: Code) -> bool:
    around, first = use.parent, use.parent.children[0]
    if around.kind == "variable_declarator":
        return bool(use.module.names(NAME, first))
    if around.has("in"):
        return first.string == NAME
    return first is use and member_name(around) == NAME


def installs_context(module: Module) -> bool:
    """Whether the file is a polyfill, which offers the old names on purpose."""
    for offset in module.offsets(NAME):
        code = module.at(offset).parent
        if code.parent.kind == "arguments" and b"definePropert" in code.parent.parent.raw[:40]:
            return True
        target = code.wrapped()
        is_assigned = target.parent.field("left") is target and "assignment" in target.parent.kind
        if is_assigned and member_name(code) and code.children[0].kind != "this":
            return True
    return False
