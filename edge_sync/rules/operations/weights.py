"""How much a piece of code matters to a user, by the most that it does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.history.behaviour.harmless import Harmless
from edge_sync.infer import calls
from edge_sync.infer.values import Foreign, Function, root_env
from edge_sync.plugins.callees import origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.rules.operations import reads
from edge_sync.rules.operations.glance import glance_at
from edge_sync.rules.operations.triggers import WAITS
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declared_names, references
from edge_sync.tools.effects import state
from edge_sync.tools.effects.acts import Act

NOTHING, SUMS_UP, READS_STATE, SETS_A_VIEW = range(4)
LOOKS_UP, CHANGES_THE_BROWSER, CHANGES_THE_SERVER = range(4, 7)
READS = (SUMS_UP, READS_STATE, LOOKS_UP)
_MANY_LABELS = 6
_BEACON = re.compile(rb"\bkeepalive: ?true|\.sendBeacon\b")
_FORGETS = re.compile(rb"\bvoid [^;\n]{0,200}\.catch\(\(\) => (?:undefined|\{\})\)[;\s]*+\}\Z")
_CLOSES = re.compile(rb"""[\w.]++(?:\((?:\{ ?\w++: )?| = )(?:false|null|undefined|""|'')[ })]*+""")
# Drawing, what a component keeps without showing it, and the queue that analytics scripts read.
_INCIDENTAL = re.compile(
    rb"\.(?:classList|className|style|dataset|innerHTML|innerText|textContent|dataLayer)\b"
    rb"|Ref\.current\b"
)


def of_act(act: Act) -> int:
    changed = act.code.raw.partition(b"(")[0].partition(b"=")[0]
    if act.medium == "page" or _INCIDENTAL.search(changed):
        return NOTHING
    if act.effect == "reads":
        return NOTHING if _reads_a_setting(act) else LOOKS_UP
    if act.medium in ("request", "database") or act.request:
        return CHANGES_THE_SERVER
    is_data = act.is_telling and changed.strip() != b"document.cookie"  # that holds a choice
    return CHANGES_THE_BROWSER if is_data else SETS_A_VIEW


def _reads_a_setting(act: Act) -> bool:
    """One key of the browser's storage, as opposed to a query that is waited for."""
    reader = act.code.enclosing(FUNCTIONS)
    return act.medium == "storage" and bool(act.target) and not (reader and reader.has("async"))


def most_with_labels(labels: set[str]) -> int:
    """A tracker is given a word of its own at each of many places, and a message a sentence."""
    if len(labels) < _MANY_LABELS:
        return CHANGES_THE_SERVER
    return NOTHING if any(" " in label for label in labels) else SETS_A_VIEW


def without_acts(project: Project, definition: Code) -> int:
    if definitions.is_private(definition):
        return NOTHING
    if any(_goes_to_a_client(use, project) for use in _uses_of_the_first(definition)):
        return CHANGES_THE_BROWSER
    return _by_its_result(project, definition)


def _goes_to_a_client(use: Code, project: Project) -> bool:
    """A statement hands it to what the app has made once with a library that no plug-in knows."""
    statement = use.enclosing(("expression_statement", "await_expression"))
    call = statement.children[0].unwrapped() if statement else None
    if call is None or call.kind != "call_expression" or project.once(Harmless).is_log(call):
        return False
    return any(_is_a_client(one, project) for one in origins(call.children[0], root_env(project)))


def _is_a_client(callee: Foreign, project: Project) -> bool:
    made = [one.code for one in callee.chain[1:] if one.arguments is not None and one.code]
    is_unknown = bool(callee.package) and not project.plugins.of_package(callee.package, Plugin)
    return is_unknown and any(not code.enclosing(FUNCTIONS) for code in made)


def _by_its_result(project: Project, definition: Code) -> int:
    if not reads.gives_a_result(definition):
        return SETS_A_VIEW if _is_called_for_an_effect(definition) else NOTHING
    text = "boolean" if WAITS.search(definition.raw) else "string"  # such as an address or a label
    if reads.gives_only(project, definition, "boolean", text):
        return NOTHING
    if reads.gives_data(project, definition):
        is_seen = not definitions.body_of(definition) or glance_at(project, definition).is_complete
        return READS_STATE if is_seen else SUMS_UP
    return SUMS_UP if reads.sums_up_records(project, definition) else NOTHING


def _is_called_for_an_effect(definition: Code) -> bool:
    """Though we cannot read which: a method, or a hook's function that is given something."""
    is_given = definitions.is_local(definition) and bool(_uses_of_the_first(definition))
    return is_given or definitions.is_member(definition)


def is_plumbing(project: Project, definition: Code, point: Act | None) -> bool:
    if _needs_a_callback(project, definition) or _is_a_tracker(project, definition):
        return True
    if point is None:
        return False
    if point.medium == "state":
        return b"clipboard." in definition.raw or _only_closes(project, definition)
    is_all = all(one.medium != "state" for one in glance_at(project, definition).acts)
    is_forgotten = is_all and bool(_FORGETS.search(definition.raw))
    return is_forgotten or is_a_beacon(definition) or _is_a_bare_client(definition, point)


def is_a_beacon(code: Code) -> bool:
    """It is sent so that it outlives the page, and nobody learns the answer."""
    return bool(_BEACON.search(code.raw)) and not WAITS.search(code.wrapped().raw)


def _only_closes(project: Project, definition: Code) -> bool:
    """All that it does is put one thing away, such as a dialog or an error."""
    acts = glance_at(project, definition).acts
    return 0 < len(acts) <= 2 and all(
        _CLOSES.fullmatch(a.code.raw) and not a.is_telling for a in acts
    )


def _is_a_bare_client(definition: Code, point: Act) -> bool:
    """Its caller chooses the whole address, or the key in web storage."""
    given = calls.arguments_of(point.code)[:1]
    if not given or b"/" in given[0].raw:
        return False
    if point.medium != "request" and not calls.callee_of(point.code).text.endswith("Item"):
        return False
    return any(given[0] in (use, use.parent.parent) for use in _uses_of_the_first(definition))


def _uses_of_the_first(definition: Code) -> list[Code]:
    """Of its parameters."""
    function = definitions.function_in(definition)
    first = calls.parameter_list(function)[:1] if function else []
    return [use for one in first for name in declared_names(one) for use in references(name)]


def _needs_a_callback(project: Project, definition: Code) -> bool:
    """No agent can give it a function."""
    code = definitions.function_in(definition)
    parameters = calls.function(code, root_env(project)).parameters if code else None
    return any(not one.optional and isinstance(one.type(), Function) for one in parameters or ())


def _is_a_tracker(project: Project, definition: Code) -> bool:
    """It reports an event to analytics under a name that its caller gives."""
    return any(_names_an_event(use, project) for use in _uses_of_the_first(definition))


def _names_an_event(use: Code, project: Project) -> bool:
    listed = use.parent
    if listed.kind != "arguments":
        return False
    is_first = all(one.string == "event" for one in listed.children if one.start < use.start)
    return is_first and project.once(Harmless).is_analytics(calls.callee_of(listed.parent))


def acts_of_reducer(reducer: Code) -> Iterator[Act]:
    """What a reducer is handed is the state, whether it changes that or gives a new one."""
    yield Act("writes", "state", reducer, False)
    yield from state.reduction(definitions.body_of(reducer) or reducer)
    for code in reducer.walk():
        if code.kind == "assignment_expression":
            yield state.assignment(code)
        elif code.kind == "member_expression" and code.children[-1].text in state.MUTATORS:
            yield state.mutation(code, code.children[-1].text, code.children[0])
