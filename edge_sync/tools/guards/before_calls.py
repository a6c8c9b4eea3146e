"""What the app's own handlers ask before they run an operation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of, call_of, callee_of, parameter_list
from edge_sync.infer.evaluate import NAMES, evaluate, resolve
from edge_sync.infer.json_value import as_json
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, references
from edge_sync.tools.guards.conditions import (
    Condition,
    Term,
    conditions_on,
    split,
    statements_before,
)
from edge_sync.tools.guards.providers import is_a_gate, providers_of, sign_in_library_of, sources_of

DIALOGS = ("confirm", "prompt")
# How a component, its event or its method is spelled that stands in for the browser's `confirm`.
CONFIRMS = re.compile(r"(?i)confirm(?:ation)?-?(?:dialog|modal|button)|confirm$|alert-?dialog")
_CHOICES = ("ternary_expression", "binary_expression", "parenthesized_expression")
_TAG_PARTS = ("jsx_opening_element", "jsx_self_closing_element", "jsx_attribute")
# What an event, a ref or a list has, and a record does not.
_OF_ANY_HOLDER = ("target", "currentTarget", "key", "current", "value", "length")
_NAVIGATES = re.compile(rb"<(?:Navigate|Redirect)\w*\b|\bredirect\(")
_MAX_DEPTH = 3


class Guard(Frozen):
    code: Code
    words: frozenset[str]  # the members and functions that it asks about
    is_dialog: bool


def terms_before(call: Code, project: Project, depth: int = 0) -> list[Term]:
    """Also those before the callback that holds it, or before its function's only use."""
    found = _varying(conditions_on(call)) + list(_dialogs_awaited(call))
    function = call.enclosing(FUNCTIONS)
    use = _only_use(function) if function and depth < _MAX_DEPTH else None
    if use is None:
        return found
    if attribute := _attribute_given(use):
        found += _varying(_to_be_offered(use, attribute)) + _to_stay(attribute, project)
        return found + _wrappers(attribute, project)
    if use.parent.kind == "arguments":
        found += _varying(_before_callback(use, project))
    caller = use.parent.parent if use.parent.kind == "arguments" else call_of(use)
    # What a component tests before it renders is mostly whether its data has come.
    if caller is None or definitions.has_markup(caller.enclosing(FUNCTIONS) or caller):
        return found
    return found + terms_before(caller, project, depth + 1)


def _varying(conditions: list[Condition]) -> list[Term]:
    return [term for one in conditions for term in one if term.constant is None]


def _only_use(function: Code) -> Code | None:
    """A function with no name is used where it stands."""
    definition = definitions.named(function)
    name = definitions.name_of(definition)
    if not name or definition.kind == "jsx_attribute":
        return function
    if definitions.function_in(definition) is not function:
        return function
    uses = name.module.names(name.key) if definitions.is_member(definition) else references(name)
    others = [use for use in uses if use is not name]
    return others[0] if len(others) == 1 else None


def _attribute_given(handler: Code) -> Code | None:
    while handler.parent.kind in _CHOICES:
        handler = handler.parent
    holder = handler.parent.parent
    return holder if holder.kind == "jsx_attribute" else None


def _dialogs_awaited(call: Code) -> Iterator[Term]:
    """Some reject on a no, so nothing tests what they give."""
    for statement in statements_before(definitions.statement_of(call)):
        waits = statement.child("await_expression")
        if waits and CONFIRMS.search(callee_of(waits.unwrapped()).text):
            yield Term(waits.unwrapped(), True)


def _wrappers(listener: Code, project: Project) -> list[Term]:
    """The dialogs and the gates around a control, outermost first."""
    tags = list(_tags_around(listener))
    dialogs = [name for name in (listener.children[0], *tags) if CONFIRMS.search(name.text)]
    outer = (name for name in tags if name.parent is not listener.parent)
    gates = [name for name in outer if name.text[0].isupper() and is_a_gate(name, project)]
    return [Term(name, True) for name in (dialogs + gates)[::-1]]


def _tags_around(listener: Code) -> Iterator[Code]:
    for around in takewhile(lambda code: code.kind not in FUNCTIONS, listener.ancestors()):
        tag = around.child("jsx_opening_element") or around
        if tag.kind.startswith("jsx_") and (name := tag.field("name")):
            yield name


def _to_be_offered(handler: Code, listener: Code) -> list[Condition]:
    """What must hold for an element to be in its component's markup, enabled, and given it."""
    tag = listener.parent
    statement = tag.enclosing(("return_statement", *FUNCTIONS)) or tag
    found = [one for one in conditions_on(handler) if statement.contains(one[0].code)]
    for attribute in tag.children:
        value = attribute.child("jsx_expression")
        if value and value.children and attribute.children[0].raw == b"disabled":
            found += split(value.children[0], False)
    return found


def _to_stay(listener: Code, project: Project) -> list[Term]:
    """The tests after which a component shows a sign-in in the place of its markup.

    Its other early returns are mostly for data that has not come.
    """
    statement = listener.enclosing(("return_statement", *FUNCTIONS))
    terms = _varying(conditions_on(statement)) if statement else []
    return [term for term in terms if _leads_to_sign_in(term.code, project)]


def _leads_to_sign_in(test: Code, project: Project) -> bool:
    branch = test.enclosing(("if_statement",))
    shown = branch.children[1].raw if branch else b""
    if _NAVIGATES.search(shown):
        return bool(providers_of(test, project))
    is_waiting = not test.wrapped().parent.has("!") or b"null" in shown
    return not is_waiting and any(sign_in_library_of(one, project) for one in sources_of(test))


def _before_callback(callback: Code, project: Project) -> list[Condition]:
    """What the app's function that is handed it tests before it calls it."""
    taker = resolve(callee_of(callback.parent.parent), root_env(project)).code
    function = definitions.function_in(taker) if taker else None
    parameters = parameter_list(function) if function else []
    position = callback.parent.children.index(callback)
    if position >= len(parameters):
        return []
    name = parameters[position].field("pattern") or parameters[position]
    calls = [call for use in references(name) if (call := call_of(use))]
    return conditions_on(calls[0]) if len(calls) == 1 else []


def guards_before(call: Code, project: Project) -> Iterator[Guard]:
    """Less the tests of what the call is given, and those that only keep a handler from running."""
    own = providers_of(callee_of(call), project)
    for term in terms_before(call, project):
        if term.code.parent.kind in _TAG_PARTS:
            yield Guard(term.code, words_of(term.code), bool(CONFIRMS.search(term.code.text)))
            return
        if _is_given(term.code, call):
            continue
        is_dialog = _asks_someone(term.code, list(sources_of(term.code)), project)
        origins = providers_of(term.code, project) - {call.file}
        # A control is often disabled by the operation's own store, while that is under way.
        is_shared = bool(origins - own if _is_in_markup(term.code) else origins)
        if (
            is_dialog
            or is_shared
            or _answers_a_no(term.code, call)
            or _is_of_the_record(term, call)
        ):
            yield Guard(term.code, words_of(term.code), is_dialog)


def limits_before(call: Code, project: Project) -> dict[float, Code]:
    """The numbers above one that an argument is held to, each with its test."""
    found = {}
    for test in (term.code for term in terms_before(call, project)):
        sides = test.children if any(map(test.has, ("<", "<=", ">", ">="))) else []
        for side, other in zip(sides, sides[::-1], strict=True):
            limit = as_json(evaluate(other, root_env(project)))
            if isinstance(limit, int | float) and limit > 1 and _is_given(side, call):
                found[limit] = test
    return found


def _is_of_the_record(term: Term, call: Code) -> bool:
    """As `post.locked` is before `remove(post.id)`."""
    given = (code for argument in arguments_of(call) for code in argument.walk(skip=FUNCTIONS))
    records = {binding(code.children[0]) for code in given if _is_a_field(code)} - {None}
    tested = (code for code in sources_of(term.code) if _is_a_field(code))
    return any(binding(code.children[0]) in records for code in tested)


def _is_a_field(code: Code) -> bool:
    is_access = code.kind == "member_expression" and code.children[0].kind == "identifier"
    return is_access and not call_of(code) and code.children[-1].text not in _OF_ANY_HOLDER


def _is_in_markup(test: Code) -> bool:
    around = test.enclosing(("jsx_expression", *FUNCTIONS))
    return around is not None and around.kind == "jsx_expression"


def words_of(test: Code) -> frozenset[str]:
    """The last name of each chain: `owner` for `session.owner`, and for a selector of it."""
    given = arguments_of(test) if test.kind == "call_expression" else []
    if len(given) == 1 and given[0].kind == "arrow_function":
        test = given[0].child("member_expression") or test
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


def _asks_someone(test: Code, sources: list[Code], project: Project) -> bool:
    """By the browser's own dialog, or by waiting for a yes or a no."""
    is_awaited = test.parent.kind == "await_expression" or _is_an_answer(test)
    return is_awaited or any(_is_dialog(one, project) for one in sources)


def _is_an_answer(test: Code) -> bool:
    """The `yes` of `.then((yes) => …)`, where nothing but the test looks at it."""
    name = binding(test) if test.kind == "identifier" else None
    callback = name.enclosing(FUNCTIONS) if name else None
    if not name or not callback or callback.parent.kind != "arguments":
        return False
    is_waiting = callee_of(callback.parent.parent).text.endswith((".then", ".subscribe"))
    return is_waiting and not callback.children[-1].contains(name) and references(name) == [test]


def _is_dialog(source: Code, project: Project) -> bool:
    is_global = source.text.removeprefix("window.") in DIALOGS
    return is_global and resolve(source, root_env(project)).code is None


def _answers_a_no(test: Code, call: Code) -> bool:
    """Whether the handler does something in the call's place, such as to open a dialog."""
    branching = test.enclosing(("if_statement", *FUNCTIONS))
    if branching is None or branching.kind != "if_statement":
        return False
    refusal = branching.field("consequence")
    if refusal is None or branching.contains(call):
        return False
    return any(code.kind in CALLS for code in refusal.walk())
