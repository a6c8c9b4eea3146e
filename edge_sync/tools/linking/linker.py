"""Ties from a tool to the app code behind it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Foreign, Function, Missing, Unknown, options, root_env
from edge_sync.plugins.plugin import declared_by
from edge_sync.report.results import Link, LinkKind
from edge_sync.routing import patterns
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import is_top_level
from edge_sync.syntax.search import defined_anywhere
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.linking import handlers, paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.messages import Message, messages
from edge_sync.tools.linking.reach import Lead, Reach, everywhere
from edge_sync.tools.linking.trace import Use, target_of

_MAX_NAMED = 4
_MAX_STRING_LINKS = 3


class ToolLink(Frozen):
    place: Link
    code: Code | None  # the app code whose change can affect the tool
    cause: Use | Message
    is_operation: bool = False  # the tool makes the app do something here

    @property
    def is_incidental(self) -> bool:
        """A field of some data, or what only leads on to a member."""
        use = self.cause
        if self.is_operation or not isinstance(use, Use) or not self.code:
            return False
        return use.leads_on or definitions.is_member(self.code)


class Linker:
    def __init__(
        self, project: Project, is_own: Callable[[Code], bool], subjects: Iterable[Subject]
    ) -> None:
        self.project, self.is_own, self._subjects = project, is_own, subjects
        self.routes = paths.route_table(project)
        self._named: dict[str, list[Code] | None] = {}
        self._ends: dict[tuple[str, str, str, bool], list[Mention]] = {}
        self._reach = Reach(project, is_own, self._cases_of)

    @cached_property
    def _prepared(self) -> bool:
        """One pass over the app finds what all tools will ask for."""
        wanted = []
        for subject in self._subjects:
            wanted += [use.member.name for use in subject.trace.uses if self.needs_name(use)]
            for message in (*messages_of(subject), *subject.trace.requests_behind):
                is_route = message.kind in paths.PATH_KINDS
                wanted += patterns.words(message.text) if is_route else [handlers.needle(message)]
        self.project.search.prepare(wanted)
        return True

    @cached_property
    def vocabulary(self) -> set[str]:
        """The names and strings of the app's that the tools use, to be searched for in one pass."""
        found = set()
        for tool in self._subjects:
            for link in tool.links:
                is_exported = link.code and definitions.is_exported(link.code)
                if isinstance(link.cause, Use) and (is_exported or not link.is_incidental):
                    found.add(link.place.symbol)
            for message in (*messages_of(tool), *tool.trace.requests_behind):
                found.update(patterns.words(message.text) or [handlers.needle(message)])
        return found

    def links(self, subject: Subject) -> list[ToolLink]:
        assert self._prepared
        found = [link for use in subject.trace.uses for link in self.of_use(use)]
        found += [link for message in messages_of(subject) for link in self._of_message(message)]
        found += self._endpoints_behind(subject)
        return sorted(found, key=lambda link: not link.is_operation)

    def _endpoints_behind(self, subject: Subject) -> Iterator[ToolLink]:
        """What serves the requests that the app's own functions send for a tool."""
        unique = {(one.text, one.method): one for one in subject.trace.requests_behind}
        for message in unique.values():
            for end in self.ends(message) if message.sure else ():
                if code := self._acts(message, end):
                    yield ToolLink(self._place(message, end), code, message)

    def _place(self, message: Message, end: Mention) -> Link:
        return Link(end.file, end.line(self.project), message.text.replace("\0", "*"), "string")

    def needs_name(self, use: Use) -> bool:
        """Whether following it gave out before it reached the code that runs."""
        name = use.member.name
        if use.is_type or not name or _may_be_built_in(use):
            return False
        if use.arguments is not None:
            return all(map(_has_no_body, options(use.value)))
        if use.is_written and use.member.code:  # whatever else sets it shares the tool's job
            return definitions.is_distinctive(name) and not self.is_own(use.member.code)
        return _is_lost_member(use) and definitions.is_distinctive(name)

    def of_use(self, use: Use) -> Iterator[ToolLink]:
        if use.is_type:
            return
        called = use.arguments is not None and not use.only_formats
        target = target_of(use)
        if target and not self.is_own(target) and not _is_borrowed(use, target):
            kind: LinkKind = "named" if use.member.guessed else "resolved"
            name = definitions.symbol(target) if definitions.name_of(target) else use.member.name
            yield ToolLink(Link(target.file, target.line, name, kind), target, use, called)
        if called and (code := _runs_too(use, target)) and not self.is_own(code):
            place = Link(code.file, code.line, definitions.symbol(code), "resolved")
            yield ToolLink(place, code, use)
        yield from self._by_name(use, target, called)

    def _by_name(self, use: Use, target: Code | None, called: bool) -> Iterator[ToolLink]:
        if not self.needs_name(use) or (target and definitions.body_of(target)):
            return
        for code in self.named(use):
            if code is not target:
                place = Link(code.file, code.line, use.member.name, "named")
                is_write = definitions.is_write(code)
                watched = definitions.enclosing_function(code) if is_write else code
                yield ToolLink(place, watched, use, called)

    def definitions(self, name: str) -> list[Code] | None:
        """Where app code defines `name`; None if it is too common to tell."""
        if name not in self._named:
            found = defined_anywhere(self.project, name)
            self._named[name] = found and [code for code in found if not self.is_own(code)]
        return self._named[name]

    def named(self, use: Use) -> list[Code]:
        value, name = use.value, use.member.name
        if isinstance(value, Missing) and value.kind != "member":
            return []
        found = [code for code in self.definitions(name) or () if not code.contains(use.site)]
        if use.arguments is not None:
            found = self._implementing(use, found)
        found = _usable_as(use, found)
        most = _MAX_NAMED if definitions.is_distinctive(name) else 1
        return found if len({code.file for code in found}) <= most else []

    def _implementing(self, use: Use, found: list[Code]) -> list[Code]:
        """Of several methods with an interface member's name, those in files that name the type."""
        declared = use.member.code
        owner = (
            definitions.qualified(declared).partition(".")[0]
            if declared and definitions.is_type(declared)
            else ""
        )
        return [
            code
            for code in found
            if owner and code.module.names(owner) and not definitions.is_type(code)
        ] or found

    def ends(self, message: Message) -> list[Mention]:
        """Where app code spells the message's string."""
        key = message.kind, message.text, message.method, message.sure
        if key not in self._ends:
            if message.kind in paths.PATH_KINDS:
                found = paths.ends(self.project, message)
            elif message.kind == "route name":
                found = paths.name_ends(self.project, message.text)
            else:
                found = handlers.mentions(self.project, message)
            self._ends[key] = [mention for mention in found if not self._is_tools(mention)]
        return self._ends[key]

    def _is_tools(self, mention: Mention) -> bool:
        if mention.file not in self.project.tool_files or not mention.offset:
            return False
        code = mention.code(self.project)
        return code is not None and self.is_own(code)

    def _of_message(self, message: Message) -> Iterator[ToolLink]:
        if message.kind == "file":
            yield from self._of_file(message)
            return
        ends = self.ends(message)
        is_operation = message.sure and message.kind in OPERATION_KINDS
        acting = [(end, code) for end in ends if (code := self._acts(message, end))]
        for end, code in acting:
            yield ToolLink(self._place(message, end), code, message, is_operation)
        for end in () if acting else _best_ends(ends):
            yield ToolLink(self._place(message, end), None, message, is_operation)

    def _of_file(self, message: Message) -> Iterator[ToolLink]:
        target = self.project.resolve(message.code.file, message.text)
        if target.kind == "file":
            module = self.project.module(target.path)
            place = Link(target.path, 1, message.text.rpartition("/")[2], "resolved")
            yield ToolLink(place, module.root if module else None, message, True)

    def _acts(self, message: Message, end: Mention) -> Code | None:
        """The code at `end` that runs when the message arrives."""
        if message.kind == "request" and end.serves:
            return paths.handling(self.project, message, end)
        if message.kind in ("action", "event") and (code := end.code(self.project)):
            return handlers.handler(code, self.project)
        return None

    def _cases_of(self, call: Code) -> Iterator[Code]:
        for message in messages(call, root_env(self.project)).spelled:
            ends = self.ends(message) if message.kind == "action" and message.text else []
            cases = filter(None, (self._acts(message, end) for end in ends))
            yield from filterfalse(definitions.is_type, cases)

    def reach(self, links: list[ToolLink], leads: Lead = everywhere) -> list[Code]:
        linked = [link.code for link in links if link.code and not _only_dispatches(link)]
        return self._reach.beyond(linked, leads)

    def uses(self, code: Code) -> dict[Code, list[Code]]:
        """What `reach` has found `code` to use, and where."""
        return self._reach.uses.get(code, {})


OPERATION_KINDS = ("page", "request", "action", "event")


def messages_of(subject: Subject) -> list[Message]:
    """Its messages, once each, with the values of an enum that is sent as a path."""
    found: dict[tuple[str, str, Code], Message] = {}
    requested = {one.code for one in subject.trace.messages if one.kind == "request" and one.text}
    for message in sorted(subject.trace.messages, key=lambda message: not message.sure):
        for one in _spelled_out(subject, message):
            if one.sure or one.kind == "request" or one.code not in requested:
                found.setdefault((one.kind, one.text, one.code), one)
    return list(found.values())


def _spelled_out(subject: Subject, message: Message) -> list[Message]:
    if message.input is None:
        return [message] if message.text else []
    field = subject.schema.fields.get(message.input) if isinstance(subject, Tool) else None
    items = field.enum.children if field and field.enum else []
    paths = ((as_path(item.string or ""), item) for item in items)
    return [Message(message.kind, path, item) for path, item in paths if path]


def _best_ends(ends: list[Mention]) -> list[Mention]:
    """The first in each of a few files; only those that serve the string, if any do."""
    first_in_file: dict[str, Mention] = {}
    for end in [end for end in ends if end.serves] or ends:
        if end.serves or not end.is_partial:
            first_in_file.setdefault(end.file, end)
    return sorted(first_in_file.values())[:_MAX_STRING_LINKS]


def _usable_as(use: Use, found: list[Code]) -> list[Code]:
    """The definitions that can be called, written or read, as `use` does."""
    if use.arguments is not None:
        with_body = list(filter(definitions.body_of, found))
        return with_body or list(filter(definitions.may_be_called, found))
    if use.is_written:
        return [code for code in found if not definitions.is_type(code)]
    return [c for c in found if definitions.is_member(c) and not definitions.is_write(c)]


def _may_be_built_in(use: Use) -> bool:
    """Not a function that is called by itself, nor a method that a type of the app's declares."""
    is_the_apps = use.arguments is not None and (use.member.code or use.receiver is None)
    return use.member.name in BUILT_IN_METHODS and not is_the_apps


def _runs_too(use: Use, target: Code | None) -> Code | None:
    """What a call runs behind a library, or behind a wrapper such as `withUser(() => …)`."""
    if declared := declared_by(use.value, use.env):
        return declared.definition
    written = use.member.code
    if written is None or written is target or written.kind != "variable_declarator":
        return None
    is_wrapped = written.children[-1].unwrapped().kind == "call_expression"
    return written if is_wrapped and is_top_level(written.children[0]) else None


def _is_lost_member(use: Use) -> bool:
    is_unknown = all(isinstance(value, Unknown) for value in options(use.value))
    return use.member.code is None and is_unknown and use.receiver is not None


def _has_no_body(value: object) -> bool:
    if isinstance(value, Unknown):
        return True
    return isinstance(value, Function) and value.code is not None and not value.code.field("body")


def _is_borrowed(use: Use, target: Code) -> bool:
    """A parameter, or a variable that only holds something of a library's, such as a router."""
    value = use.value
    if isinstance(value, Foreign) and target.module is use.site.module:
        return value.name != "setState" and value.package != ""
    return definitions.is_parameter(target)


def _only_dispatches(link: ToolLink) -> bool:
    """A hook's `dispatch` and state setters are no code of the app's."""
    value = link.cause.value if isinstance(link.cause, Use) else None
    is_setter = isinstance(value, Foreign) and value.name == "setState"
    return is_setter or (isinstance(value, Function) and value.code is None)
