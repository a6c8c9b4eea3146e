"""What comes or goes with a tool outside its descriptor: a variable's upkeep, and a parameter.

Only what the file's other version lacks counts. What both have may decide who gets a tool.
"""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.exports import is_taken
from edge_sync.syntax.module import Module
from edge_sync.syntax.ownership import Ownership
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declared_names, references

_ACTS = CALLS | {"assignment_expression", "augmented_assignment_expression", "update_expression"}


def with_wiring(owned: Ownership, other: Module, project: Project, is_new: bool) -> Ownership:
    """`other` is the file's other version, which is the earlier one if `is_new`."""
    if owned.module.is_classic or not owned.module.is_all_script:
        return owned
    found = list(_last_parameters(owned, other))
    for code in definitions.top_level(owned.module):
        if code.kind == "variable_declarator" and not definitions.is_exported(code):
            found += _upkeep(code, owned, other)
    if is_new:
        functions = definitions.top_level(owned.module)
        setters = [code for code in functions if _is_new_setter(code, found, other, project)]
        found += map(definitions.statement_of, setters)
    return Ownership(owned.module, [*owned.roots, *found])


def _last_parameters(owned: Ownership, other: Module) -> Iterator[Code]:
    """Those that only tools use. At the end of the list, they move no other argument."""
    for parameters in owned.module.root.walk():
        if parameters.kind != "formal_parameters" or owned.owns(parameters):
            continue
        for parameter in reversed(parameters.children):
            if not _is_for_tools(parameter, owned):
                break
            if any(_is_parameter_in(other, n, parameters) for n in declared_names(parameter)):
                break
            yield parameter


def _is_for_tools(parameter: Code, owned: Ownership) -> bool:
    names = declared_names(parameter)
    if not names or parameter.field("value"):
        return False
    return all(references(name) and not owned.serves_others(name) for name in names)


def _is_parameter_in(other: Module, name: Code, parameters: Code) -> bool:
    function = definitions.symbol(parameters)
    lists = (code.enclosing({"formal_parameters"}) for code in other.names(name.text))
    return any(found and definitions.symbol(found) == function for found in lists)


def _upkeep(variable: Code, owned: Ownership, other: Module) -> Iterator[Code]:
    """For a variable that only tools read: what sets or aborts the parts that `other` lacks."""
    name = definitions.name_of(variable)
    statements = _statements_by_use(name, owned) if name else {}
    if not name or not statements:
        return
    elsewhere = set(map(_key, other.names(name.text)))
    for use, statement in statements.items():
        if _key(use) not in elsewhere:
            yield statement
    is_aborted = any(statement.children[0].kind in CALLS for statement in statements.values())
    if (is_aborted or not elsewhere) and not _acts(variable):
        yield definitions.statement_of(variable)


def _statements_by_use(name: Code, owned: Ownership) -> dict[Code, Code]:
    """Empty, unless tools use the variable and all its other uses are upkeep."""
    uses, found = references(name), {}
    for use in uses:
        if owned.owns(use):
            continue
        statement = _upkeep_statement(use)
        if statement is None:
            return {}
        found[use] = statement
    return found if len(found) < len(uses) else {}


def _key(use: Code) -> str:
    part = _part(use)
    return "" if part is use else part.children[-1].text


def _part(use: Code) -> Code:
    """`table.key`, for a use of `table` in that."""
    member = use.parent
    is_key = member.kind == "member_expression" and member.children[-1].text != "abort"
    return member if is_key else use


def _upkeep_statement(use: Code) -> Code | None:
    """`part = value;` or `part.abort();`, if it does nothing else."""
    part = _part(use)
    act = part.parent
    if act.kind == "assignment_expression":
        is_upkeep = act.children[0] is part and not _acts(act.children[-1])
    else:
        is_abort = act.kind == "member_expression" and act.children[-1].text == "abort"
        act = act.parent
        is_upkeep = is_abort and act.kind in CALLS and not _acts(act.children[-1])
    if not is_upkeep or act.parent.kind != "expression_statement":
        return None
    # As the whole body of an `if`, it would take the condition from the next statement.
    return act.parent if act.parent.parent.kind in ("statement_block", "program") else None


def _acts(code: Code) -> bool:
    return any(each.kind in _ACTS or each.has("delete") for each in code.walk(skip=FUNCTIONS))


def _is_new_setter(function: Code, upkeep: list[Code], other: Module, project: Project) -> bool:
    """Whether the app already calls for it, and it is nothing but upkeep."""
    name, body = definitions.name_of(function), definitions.body_of(function)
    if not name or not body or not body.children or other.names(name.text):
        return False
    parameters = function.child("formal_parameters") or body.parent.children[0]
    is_plain = all(statement in upkeep for statement in body.children) and not _acts(parameters)
    return is_plain and is_taken(project, name)
