"""What the app's own handlers ask before they run an operation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer.calls import call_of
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, is_top_level, references
from edge_sync.tools.guards.conditions import Term, conditions_on

_DIALOGS = ("confirm", "prompt")
_MAX_DEPTH = 3


class Guard(NamedTuple):
    code: Code
    words: frozenset[str]  # the members and functions that it asks about
    is_dialog: bool


def terms_before(call: Code, depth: int = 0) -> list[Term]:
    """Also those before the callback that holds it, or before its function's only call."""
    found = [term for one in conditions_on(call) for term in one if term.constant is None]
    function = call.enclosing(FUNCTIONS)
    caller = _only_caller(function) if function and depth < _MAX_DEPTH else None
    return found + (terms_before(caller, depth + 1) if caller else [])


def _only_caller(function: Code) -> Code | None:
    definition = definitions.named(function)
    name = definitions.name_of(definition)
    if name and definitions.function_in(definition) is function:
        is_method = definitions.is_member(definition)
        uses = name.module.names(name.key) if is_method else references(name)
        others = [use for use in uses if use is not name]
        return call_of(others[0]) if len(others) == 1 else None
    around = function.parent.parent
    outer = function.enclosing(FUNCTIONS)
    # What a component tests before it renders is mostly whether its data has come.
    is_callback = around.kind in CALLS and outer and not definitions.has_markup(outer)
    return around if is_callback else None


def guards_before(call: Code, project: Project) -> Iterator[Guard]:
    """Less the tests of what the call is given, and those that only keep a handler from running."""
    for term in terms_before(call):
        if _is_given(term.code, call):
            continue
        sources = list(_sources(term.code))
        is_dialog = any(_is_dialog(one, project) for one in sources)
        is_shared = any(_is_the_apps(one, project) for one in sources)
        if is_dialog or is_shared or _answers_a_no(term.code, call):
            yield Guard(term.code, words_of(term.code), is_dialog)


def words_of(test: Code) -> frozenset[str]:
    """The last name of each chain: `owner` for `session.owner`."""
    names = (code for code in test.walk(skip=("arguments",)) if code.is_name)
    return frozenset(name.text for name in names if not _leads_on(name))


def _leads_on(name: Code) -> bool:
    chain = name.parent if name.kind == "property_identifier" else name
    return chain.parent.kind == "member_expression" and chain.parent.children[0] is chain


def _is_given(test: Code, call: Code) -> bool:
    """Whether it looks only at values that the call is handed, or at the call's own result."""
    given = {code.raw for code in call.walk(skip=FUNCTIONS)}
    pending = [test]
    while pending:
        code = pending.pop()
        if code.raw in given:
            continue
        if code.kind in NAMES or code.kind == "this":
            return False
        is_member = code.kind == "member_expression"
        if is_member and not call_of(code) and code.children[-1].text != "length":
            return False
        pending += code.children[:1] if is_member else code.children
    return True


def _sources(test: Code, depth: int = 0) -> Iterator[Code]:
    """The names and members that it reads, also through the variables of a function."""
    for code in test.walk(skip=("arguments", *FUNCTIONS)):
        name = binding(code) if code.kind in NAMES else None
        declarator = name.enclosing(("variable_declarator", *FUNCTIONS)) if name else None
        value = declarator.field("value") if declarator else None
        if name and value and not is_top_level(name) and depth < _MAX_DEPTH:
            yield from _sources(value, depth + 1)
        elif code.kind in NAMES or code.kind == "member_expression":
            yield code


def _is_dialog(source: Code, project: Project) -> bool:
    is_global = source.text.removeprefix("window.") in _DIALOGS
    return is_global and resolve(source, root_env(project)).code is None


def _is_the_apps(source: Code, project: Project) -> bool:
    """State or a function that another of the app's files provides."""
    target = resolve(source, root_env(project)).code
    return target is not None and target.file != source.file and not definitions.is_type(target)


def _answers_a_no(test: Code, call: Code) -> bool:
    """Whether the handler does something in the call's place, such as to open a dialog."""
    branching = test.enclosing(("if_statement", *FUNCTIONS))
    if branching is None or branching.kind != "if_statement":
        return False
    refusal = branching.field("consequence")
    if refusal is None or branching.contains(call):
        return False
    return any(code.kind in CALLS for code in refusal.walk())
