"""A user can do something new in the UI, and no tool does it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.report.operations import add_command
from edge_sync.routing import patterns
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.state import digest

if TYPE_CHECKING:
    from edge_sync.rules.operations import Found
    from edge_sync.rules.operations.forms import Form
    from edge_sync.rules.operations.model import Operation

RECENT_COMMITS = 20
_FEW_CONTROLS = 2


def check(facts: Facts) -> Iterator[Diagnosis]:
    snapshot = _recent(facts)
    if not snapshot or not snapshot.changed:
        return
    from edge_sync.rules.operations import find_operations  # only a change needs it

    new = partial(_new_among, facts.history, snapshot)
    found = find_operations(facts.index, facts.history.withheld, snapshot, new)
    for feature in _features(_worth_asking(found, facts, snapshot), snapshot):
        cause = digest(RULE.id, min(one.triggers[0].file for one in feature))[:8]
        for operation in feature:
            proposal = _propose(operation)
            yield proposal.replace(finding=replace(proposal.finding, cause=cause))


def _recent(facts: Facts) -> Snapshot | None:
    """The baseline, unless it lies far back and the user did not name it."""
    history = facts.history
    if not history.baseline or not history.repo or facts.answers.since:
        return history.at_baseline
    span = f"{history.baseline}..HEAD"
    later = history.repo.text("rev-list", "--first-parent", f"-{RECENT_COMMITS + 1}", span).split()
    return history.snapshot(later[-1]) if len(later) > RECENT_COMMITS else history.at_baseline


def _worth_asking(found: list[Found], facts: Facts, then: Snapshot) -> Iterator[Found]:
    """A mere setter counts beside a tool's operation, or in a new module with many controls."""
    from edge_sync.rules.operations.weights import SETS_A_VIEW

    links = chain.from_iterable(tool.links for tool in facts.index.tools)
    exposed = {link.place.file for link in links if link.is_operation}
    # A broken tool's operation has a tool, under its old name.
    followed = {place for gone in gone_names(facts) for place in gone.destination.places}
    for one in found:
        if one.left_out or one.place in followed or _serves_an_old_control(one, then):
            continue
        if one.weight > SETS_A_VIEW or one.place.file in exposed or _is_a_feature(one, then):
            yield one


def _is_a_feature(one: Found, then: Snapshot) -> bool:
    return one.place.file not in then.files.paths and len(one.triggers) > _FEW_CONTROLS


def _serves_an_old_control(one: Found, then: Snapshot) -> bool:
    """One more lookup behind a button that was there gives the user nothing new to do."""
    for trigger in one.triggers if one.level == "read" else ():
        data = then.now.project.files.read(trigger.file) or b""
        control = data[trigger.offset :].partition(b"\n")[0].strip()
        if not trigger.is_showing and control in (then.files.read(trigger.file) or b""):
            return True
    return False


def _new_among(history: History, then: Snapshot, found: list[Found]) -> list[Found]:
    from edge_sync.rules.operations.model import Operation

    changed = [one for one in found if one.site.file in then.files.changed]
    _prepare_search([one for one in changed if isinstance(one, Operation)], then)
    new = []
    for one in changed:
        is_new = (
            _is_new(one, history, then) if isinstance(one, Operation) else _is_new_form(one, then)
        )
        if is_new:
            new.append(one)
    return new


def _prepare_search(operations: list[Operation], then: Snapshot) -> None:
    """One pass over the old files serves all the requests."""
    unserved = [one.request.text for one in operations if one.request and not one.route]
    if unserved:
        then.project.search.prepare(word for path in unserved for word in patterns.words(path))


def _is_new_form(form: Form, then: Snapshot) -> bool:
    """Its file has one more form, and no form had its address."""
    before = (then.files.read(form.place.file) or b"").lower().count(b"<form")
    now = then.now.project.search.content[form.place.file].lower().count(b"<form")
    is_added = now > before and bool(form.action)
    return is_added and not then.project.search.files(f'action="{form.action}"')


def _is_new(operation: Operation, history: History, then: Snapshot) -> bool:
    """Neither there before, nor an old one under another name or in another file."""
    from edge_sync.history.diff import was_respelled

    code, message = operation.code, operation.target.message
    if code.surroundings in (then.files.read(code.file) or b""):
        return False
    old = then.project.module(code.file) or history.diff(then).origin(code.file)
    if message is None:
        return not _was_defined(code, old) and not history.is_known(code, then)
    if operation.route:
        return _is_new_endpoint(operation, then, old)
    return not _was_sent(message, then) and not (old and was_respelled(code, message.text, old))


def _was_defined(code: Code, old: Module | None) -> bool:
    namesakes = definitions.definitions(old, definitions.symbol(code)) if old else []
    now = definitions.definitions(code.module, definitions.symbol(code))
    if len(namesakes) >= len(now):
        return True
    return definitions.qualified(code) in map(definitions.qualified, namesakes)


def _was_sent(message: Message, then: Snapshot) -> bool:
    if not message.sure:  # the start of its path may stand in the constant that holds its host
        return message.method == "get" or bool(then.spelling(message.code.text[1:-1]))
    if message.kind == "request":
        return bool(paths.namings(then.project, message.text))
    return bool(then.spelling(message.text))


def _is_new_endpoint(operation: Operation, then: Snapshot, old: Module | None) -> bool:
    assert operation.route
    if old and old.path != operation.code.file:  # its handler has moved
        return False
    method, file = operation.method, operation.route.file
    before, now = (
        {route.path for route in paths.route_table(project).in_file(file) if route.handler(method)}
        for project in (then.project, operation.project)
    )
    is_renamed = bool(before - now)
    return operation.route.path not in before and not is_renamed


def _features(operations: Iterator[Found], then: Snapshot) -> list[list[Found]]:
    """Operations belong together if one component offers them, or one new module holds them."""
    features: list[tuple[set[str], list[Found]]] = []
    for operation in operations:
        files, members = {operation.triggers[0].file}, [operation]
        if operation.place.file not in then.files.paths:
            files.add(operation.place.file)
        for other in [one for one in features if one[0] & files]:
            features.remove(other)
            files, members = files | other[0], other[1] + members
        features.append((files, members))
    return [members for _, members in features]


def _propose(operation: Found) -> Diagnosis:
    place = operation.place
    message = f"{place.symbol} is new and has no tool: {operation.reason}"
    hint = f"to expose it, run `{add_command(place.file, place.symbol)}`"
    return RULE.diagnose(None, operation.site, message, [place], hint)


RULE = Rule("new-operation", "review", __doc__, check)
