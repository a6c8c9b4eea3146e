"""Functions that a component writes only to hand them to tools. To edit one is to edit its tool."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from edge_sync.edit.substance import Substance
from edge_sync.history.behaviour.changes import Changed
from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import root_env
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changed_code import ChangeBehind
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.ownership import is_injected
from edge_sync.syntax.scopes import binding, is_top_level, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.conditions import value_of
from edge_sync.tools.linking.trace import Use


def unanswered(tool: Tool, changes: list[ChangeBehind], facts: Facts) -> list[ChangeBehind]:
    """Less the edits to the tool's adapters, and the changes that came with or before one."""
    edits = list(_adapter_edits(tool, changes, facts))
    looks = list(filter(_is_more_than_a_repair, edits))

    def is_open(one: Changed) -> bool:
        return one not in edits and not any(_came_by(one, look, facts) for look in looks)

    left = (change.replace(pieces=list(filter(is_open, change.pieces))) for change in changes)
    return [change for change in left if change.pieces]


def _adapter_edits(tool: Tool, changes: Iterable[ChangeBehind], facts: Facts) -> Iterator[Changed]:
    for change in changes:
        for one in change.pieces:
            if _is_adapter(one.code, tool, facts) and not _is_stub(one.code):
                yield one


def _is_adapter(code: Code, tool: Tool, facts: Facts) -> bool:
    if not definitions.is_member(code) or not definitions.body_of(code):
        return False
    causes = (link.cause for link in tool.links if link.code is code)
    if not any(isinstance(use, Use) and _is_on_a_parameter(use.site.parent) for use in causes):
        return False
    return _is_handed_over(code, facts) and not _is_taken_by_the_app(code, facts)


def _is_on_a_parameter(access: Code) -> bool:
    """Also by way of a helper or a variable, as in `actionsOf(box).save`."""
    owner = value_of(_root_of(access)) or access
    names = (binding(code) for code in owner.walk() if code.kind == "identifier")
    return any(map(is_injected, filter(None, names)))


def _root_of(code: Code) -> Code:
    """The `a` of `a.b.c`."""
    while code.unwrapped().kind == "member_expression":
        code = code.unwrapped().children[0]
    return code.unwrapped()


def _is_handed_over(member: Code, facts: Facts) -> bool:
    """It is put into a box that a function holds, or its object is given to the tools' code."""
    holder = member
    while holder.parent.kind == "object":
        holder = holder.parent.wrapped().parent
    if holder.kind == "arguments":
        return _calls_tool_code(holder.parent, facts)
    if holder.kind not in ("assignment_expression", "variable_declarator"):
        return False
    name = binding(_root_of(holder.children[0]))
    if name is None or is_top_level(name):
        return False
    calls = (use.parent.parent for use in references(name) if use.parent.kind == "arguments")
    return is_injected(name) or any(_calls_tool_code(call, facts) for call in calls)


def _calls_tool_code(call: Code, facts: Facts) -> bool:
    callee = resolve(callee_of(call), root_env(facts.project)).code if arguments_of(call) else None
    return callee is not None and any(callee.contains(tool.site) for tool in facts.index.tools)


def _is_taken_by_the_app(member: Code, facts: Facts) -> bool:
    name = definitions.symbol(member)
    for module in facts.project.modules_with(name):
        if not module.is_all_script and module.has_in_markup(name):
            return True
        for use in filter(definitions.is_taken, module.names(name)):
            is_defined = definitions.name_of(use.parent.parent) is use
            if not is_defined and not facts.index.is_own(use):
                return True
    return False


def _is_stub(adapter: Code) -> bool:
    """One that was emptied, to satisfy its type, has left its tool with nothing behind it."""
    body = definitions.body_of(adapter)
    parts = body.walk(skip=("nested_type_identifier",)) if body else ()
    return not any(code.kind in NAMES or code.kind == "this" for code in parts)


def _is_more_than_a_repair(edit: Changed) -> bool:
    return edit.old is None or not Substance(edit.code).may_come_from(Substance(edit.old))


def _came_by(change: Changed, look: Changed, facts: Facts) -> bool:
    made, seen = (facts.causes.commit(one.revision) for one in (change, look))
    if made is None or seen is None:
        return seen is None
    return made == seen or facts.answers.merge_base(made, seen) == made
