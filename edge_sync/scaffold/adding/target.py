"""An operation of the app, as a new tool needs it: how to call it, and what it takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from edge_sync.infer import call_path, calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Function, Items
from edge_sync.plugins.calling import (
    ARGUMENTS,
    Call,
    Subject,
    callers_of,
    holds_server_actions,
    is_state,
    loaded_fields,
    plain_call,
    reading_call,
    with_state,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.report.results import Level
from edge_sync.rules.operations import model
from edge_sync.rules.operations.sent import Target
from edge_sync.scaffold.adding import limits, lookup, names
from edge_sync.scaffold.adding.arguments import Argument, arguments_of, copied, fields, untyped
from edge_sync.scaffold.adding.returned import Returned, returned_by_call
from edge_sync.syntax import definitions, jsdoc
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.effects.walk import doings_of

_REMOTE = ("request", "database")


@dataclass(frozen=True)
class Operation:
    subject: Subject
    name: str  # `addLine`, or `cart.add`
    title: names.Title
    call: Call
    is_reachable: bool  # False where it lives in a component or the like, and `call` works there
    doc: jsdoc.Doc
    arguments: list[Argument]
    returned: Returned
    level: Level  # by its effects
    notices: tuple[str, ...] = ()

    @property
    def definition(self) -> Code:
        return self.subject.definition

    @property
    def description(self) -> str:
        """Generated clients put it in a tag."""
        tags = {tag.name: tag.text for tag in self.doc.tags}
        return self.doc.text or tags.get("description") or tags.get("summary", "")

    @property
    def access(self) -> Access:
        return self.call.imports[0] if self.call.imports else Access("")


def find_operation(project: Project, path: str, symbol: str) -> Operation:
    if lookup.is_request(symbol):
        found = lookup.request_named(project, path, symbol)
        if isinstance(found, Subject):
            return _defined(found, definitions.addressed(found.definition))
        return _sent(found, symbol)
    if action := lookup.action_named(project, path, symbol):
        return _sent(action, symbol)
    return _defined(lookup.subject_named(project, path, symbol), symbol)


def _sent(found: model.Operation, symbol: str) -> Operation:
    """An endpoint or a reducer's case, which the tool reaches as a component does."""
    subject, site = Subject(found.project, found.code, None, None, symbol), copied.site_of(found)
    call, arguments = copied.call_like(subject, site, found)
    title = names.title_of_message(symbol, found.code, found.code is not found.target.code)
    returned = returned_by_call(call, None)
    doc = jsdoc.doc_of(definitions.named(found.code)) if found.route else jsdoc.Doc()
    operation = Operation(subject, symbol, title, call, True, doc, arguments, returned, found.level)
    return _finished(operation, found, [site])


def _defined(subject: Subject, symbol: str) -> Operation:
    project, definition = subject.project, subject.definition
    call = _library_call(subject) or _reading(subject)
    is_reachable = call is not None or subject.access is not None
    if call is None:
        limits.refuse_uncallable(subject)
        assert subject.function
        call = plain_call(subject.access or call_path.in_place(definition), subject.function)
    call = _with_what_it_loads(call, definition)
    doc, callers = _doc(definition, call.function), call.callers or callers_of(subject)
    title = names.title_of(symbol, definition, call, is_reachable)
    call, arguments = _taken(subject, call, doc, callers)
    returned = returned_by_call(call, lookup.own_function(project, definition))
    target = Target(definition, is_dispatched=call.is_dispatched, declared=call.declared)
    found = model.Operation(project, target)
    level = "read" if call.reads else found.level
    operation = Operation(
        subject, symbol, title, call, is_reachable, doc, arguments, returned, level
    )
    mentions = calls.mentions(call.function.code, subject.env) if call.function.code else []
    return _finished(operation, found, [*callers, *mentions])


def _with_what_it_loads(call: Call, definition: Code) -> Call:
    found = re.search(rf"(?<![\w$.)])([\w$.]++(?:\(\)[\w$.]++)?)\({ARGUMENTS}\)", call.expression)
    owner = found[1].rpartition(".")[0] if found and not call.gives_data else ""
    keys = loaded_fields(definition) if owner else []
    return with_state(call, {key: f"{owner}.{key}" for key in keys}) if keys else call


def _library_call(subject: Subject) -> Call | None:
    for plugin in subject.project.plugins.active(Plugin):
        if plugin.runs and (call := plugin.runs(subject)):
            return call
    return None


def _reading(subject: Subject) -> Call | None:
    """For a table that its file exports, or a field or a getter of an exported instance."""
    code, project = subject.definition, subject.project
    if (subject.function and not code.has("get")) or definitions.is_private(code):
        return None
    access, value = subject.access, evaluate(code.field("value"), subject.env)
    if code.parent.kind == "class_body":
        access = _beside_a_method(code, project)
        is_data = code.has("get") or is_state(subject, value)
    else:
        is_data = isinstance(value, Items)
    return reading_call(subject, access.callee, value, access) if access and is_data else None


def _beside_a_method(member: Code, project: Project) -> Access | None:
    """It is reached as the methods of its class are, where that has one instance."""
    for other in filter(definitions.body_of, member.parent.children):
        ways = call_path.ways_to(other, project)
        if len(ways) == 1 and other.has("static") == member.has("static"):
            access = ways[0][0]
            return access.replace(steps=(*access.steps[:-1], definitions.symbol(member)))
    return None


def _doc(definition: Code, function: Function) -> jsdoc.Doc:
    """The JSDoc of the definition, of the function that it names, or of that one's signature."""
    signatures = [one.code.parent.parent for one in function.parameters or () if one.code]
    homes = map(definitions.named, filter(None, (function.code, *signatures)))
    for doc in map(jsdoc.doc_of, (definition, *homes)):
        if doc.code:
            return doc
    return jsdoc.Doc()


def _taken(
    subject: Subject, call: Call, doc: jsdoc.Doc, callers: Sequence[Code]
) -> tuple[Call, list[Argument]]:
    if call.posts_to:
        return fields.posted(subject, call, call.posts_to)
    arguments, form = arguments_of(call.function, doc), None
    for index, one in enumerate(arguments):
        if index in call.fixed:
            continue
        if form is None and fields.is_form_data(one):
            form = index
        elif untyped.is_untyped(one):
            arguments[index] = untyped.inferred(one, index, call, callers) or _left(subject, one)
    if form is not None:
        return fields.with_form_data(subject, call, arguments, form)
    return call, arguments


def _left(subject: Subject, no_data: Argument) -> Argument:
    if no_data.input.optional:
        return no_data
    raise subject.declined(
        f"takes `{no_data.input.name}`, which is a function or has methods; wrap it in a function"
        " that takes plain data"
    )


def _finished(operation: Operation, found: model.Operation, users: Sequence[Code]) -> Operation:
    """With what makes the page show a change that the server has made."""
    call, project = operation.call, found.project
    limits.refuse_server_code(operation.subject, call)
    if not _leaves_the_page_behind(found, call):
        return operation
    for plugin in project.plugins.active(Plugin):
        if plugin.refreshes:
            call = plugin.refreshes(project, call, {one.file for one in users})
    if call.after or any(act.medium == "state" for act in doings_of(project, found.code).acts):
        return replace(operation, call=call)
    notice = f"the page shows what {operation.name} changes only when it next loads that data"
    return replace(operation, notices=(notice,))


def _leaves_the_page_behind(found: model.Operation, call: Call) -> bool:
    """It writes to a server, and no library that runs it also updates the page."""
    if call.reads or call.declared or call.is_dispatched or holds_server_actions(found.code.module):
        return False
    return found.level != "read" and found.act is not None and found.act.medium in _REMOTE
