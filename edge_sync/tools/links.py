"""Ties from a tool to the app code behind it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from edge_sync.report.results import Link, LinkKind
from edge_sync.source import mentions, namesakes, routes, symbols
from edge_sync.source.code import Code
from edge_sync.source.mentions import Mention
from edge_sync.source.platform import BUILT_IN_METHODS
from edge_sync.source.project import Project
from edge_sync.source.signals import Signal, as_path
from edge_sync.source.trace import Use, target_of
from edge_sync.source.values import Foreign, Function, Missing, Unknown, options
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.reach import Lead, Reach, everywhere

_MAX_NAMED = 4
_MAX_STRING_LINKS = 3


class Tie(NamedTuple):
    link: Link
    code: Code | None  # the app code whose change can affect the tool
    cause: Use | Signal
    is_operation: bool = False  # the tool makes the app do something here

    @property
    def is_incidental(self) -> bool:
        """A field of some data, or what only leads on to a member."""
        use = self.cause
        if self.is_operation or not isinstance(use, Use) or not self.code:
            return False
        return use.leads_on or symbols.is_member(self.code)


class Linker:
    def __init__(
        self, project: Project, is_own: Callable[[Code], bool], subjects: Iterable[Subject]
    ) -> None:
        self.project, self.is_own, self._subjects = project, is_own, subjects
        self.routes = routes.Routes(project)
        self._named: dict[str, list[Code] | None] = {}
        self._ends: dict[tuple[str, str, str], list[Mention]] = {}
        self._reach = Reach(project, is_own)

    @cached_property
    def _prepared(self) -> bool:
        """One pass over the app finds what all tools will ask for."""
        wanted = []
        for subject in self._subjects:
            wanted += [use.member.name for use in subject.trace.uses if self.needs_name(use)]
            for signal in signals_of(subject):
                is_route = signal.kind in ("page", "request")
                wanted += routes.words(signal.text) if is_route else [mentions.needle(signal)]
        self.project.search.prepare(wanted)
        return True

    @cached_property
    def vocabulary(self) -> set[str]:
        """The names and strings of the app's that the tools use, to be searched for in one pass."""
        found = set()
        for tool in self._subjects:
            found |= {
                tie.link.symbol
                for tie in tool.ties
                if isinstance(tie.cause, Use) and not tie.is_incidental
            }
            for signal in signals_of(tool):
                found.update(routes.words(signal.text) or [mentions.needle(signal)])
        return found

    def ties(self, subject: Subject) -> list[Tie]:
        assert self._prepared
        found = [tie for use in subject.trace.uses for tie in self.of_use(use)]
        found += [tie for signal in signals_of(subject) for tie in self._of_signal(signal)]
        return sorted(found, key=lambda tie: not tie.is_operation)

    def needs_name(self, use: Use) -> bool:
        """Whether following it gave out before it reached the code that runs."""
        name = use.member.name
        if use.is_type or not name or name in BUILT_IN_METHODS:
            return False
        values = options(use.value)
        if use.arguments is not None:
            return all(isinstance(v, Unknown) or _is_signature(v) for v in values)
        if use.is_written and use.member.code:  # whatever else sets it shares the tool's job
            return symbols.is_distinctive(name) and not self.is_own(use.member.code)
        lost = use.member.code is None and all(isinstance(value, Unknown) for value in values)
        return lost and use.receiver is not None and symbols.is_distinctive(name)

    def of_use(self, use: Use) -> Iterator[Tie]:
        if use.is_type:
            return
        called = use.arguments is not None and not use.only_formats
        target = target_of(use)
        if target and not self.is_own(target) and not _is_borrowed(use, target):
            kind: LinkKind = "named" if use.member.guessed else "resolved"
            name = symbols.symbol(target) if symbols.name_of(target) else use.member.name
            yield Tie(Link(target.file, target.line, name, kind), target, use, called)
        if self.needs_name(use) and not (target and symbols.body_of(target)):
            for code in self.named(use):
                if code is not target:
                    link = Link(code.file, code.line, use.member.name, "named")
                    watched = symbols.enclosing_function(code) if symbols.is_write(code) else code
                    yield Tie(link, watched, use, called)

    def definitions(self, name: str) -> list[Code] | None:
        """Where app code defines `name`; None if it is too common to tell."""
        if name not in self._named:
            found = namesakes.defined_anywhere(self.project, name)
            self._named[name] = found and [code for code in found if not self.is_own(code)]
        return self._named[name]

    def named(self, use: Use) -> list[Code]:
        value, name = use.value, use.member.name
        if isinstance(value, Missing) and value.kind != "member":
            return []
        found = [code for code in self.definitions(name) or () if not code.contains(use.site)]
        if use.arguments is not None:
            found = self._implementing(use, found)
            found = [c for c in found if symbols.body_of(c)] or [
                c for c in found if symbols.may_be_called(c)
            ]
        elif use.is_written:
            found = [code for code in found if not symbols.is_type(code)]
        else:
            found = [
                code for code in found if symbols.is_member(code) and not symbols.is_write(code)
            ]
        most = _MAX_NAMED if symbols.is_distinctive(name) else 1
        return found if len({code.file for code in found}) <= most else []

    def _implementing(self, use: Use, found: list[Code]) -> list[Code]:
        """Of several methods with an interface member's name, those in files that name the type."""
        declared = use.member.code
        owner = (
            symbols.qualified(declared).partition(".")[0]
            if declared and symbols.is_type(declared)
            else ""
        )
        return [
            code
            for code in found
            if owner and code.module.names(owner) and not symbols.is_type(code)
        ] or found

    def ends(self, signal: Signal) -> list[Mention]:
        """Where app code spells the signal's string."""
        key = signal.kind, signal.text, signal.method
        if key not in self._ends:
            if signal.kind in ("page", "request"):
                found = self.routes.mentions(signal.text, signal.kind)
                found = [
                    end for end in found if not end.methods or signal.method in (*end.methods, "")
                ]
            else:
                found = mentions.mentions(self.project, signal)
            self._ends[key] = [mention for mention in found if not self._is_tools(mention)]
        return self._ends[key]

    def _is_tools(self, mention: Mention) -> bool:
        if mention.file not in self.project.tool_files or not mention.offset:
            return False
        code = mention.code(self.project)
        return code is not None and self.is_own(code)

    def _of_signal(self, signal: Signal) -> Iterator[Tie]:
        project = self.project
        if signal.kind == "file":
            target = project.resolve(signal.code.file, signal.text)
            if target.kind == "file":
                module = project.module(target.path)
                link = Link(target.path, 1, signal.text.rpartition("/")[2], "resolved")
                yield Tie(link, module.root if module else None, signal, True)
            return
        ends = self.ends(signal)
        acting = [(end, code) for end in ends if (code := self._acts(signal, end))]
        serving = [end for end in ends if end.serves]
        first_in_file = {
            e.file: e for e in reversed(serving or ends) if e.serves or not e.is_partial
        }
        others = [(end, None) for end in sorted(first_in_file.values())[:_MAX_STRING_LINKS]]
        chosen: Sequence[tuple[Mention, Code | None]] = acting or others
        for end, code in chosen:
            link = Link(end.file, end.line(project), signal.text.replace("\0", "*"), "string")
            yield Tie(link, code, signal, signal.sure and signal.kind in OPERATION_KINDS)

    def _acts(self, signal: Signal, end: Mention) -> Code | None:
        """The code at `end` that runs when the signal arrives."""
        if signal.kind == "request" and end.serves:
            code = end.code(self.project)
            return code and (mentions.sending_call(code) if end.offset else code.module.root)
        if signal.kind in ("action", "event") and (code := end.code(self.project)):
            return mentions.handler(code, self.project)
        return None

    def reach(self, ties: list[Tie], leads: Lead = everywhere) -> list[Code]:
        linked = [tie.code for tie in ties if tie.code and not _only_dispatches(tie)]
        return self._reach.beyond(linked, leads)


OPERATION_KINDS = ("page", "request", "action", "event")


def signals_of(subject: Subject) -> list[Signal]:
    """Its signals, once each, with the values of an enum that is sent as a path."""
    found: dict[tuple[str, str, Code], Signal] = {}
    for signal in sorted(subject.trace.signals, key=lambda signal: not signal.sure):
        for one in _spelled_out(subject, signal):
            if one.sure or ("request", one.text, one.code) not in found:
                found.setdefault((one.kind, one.text, one.code), one)
    return list(found.values())


def _spelled_out(subject: Subject, signal: Signal) -> list[Signal]:
    if signal.input is None:
        return [signal] if signal.text else []
    field = subject.schema.fields.get(signal.input) if isinstance(subject, Tool) else None
    items = field.enum.children if field and field.enum else []
    paths = ((as_path(item.string or ""), item) for item in items)
    return [Signal(signal.kind, path, item) for path, item in paths if path]


def _is_signature(value: object) -> bool:
    return isinstance(value, Function) and value.code is not None and not value.code.field("body")


def _is_borrowed(use: Use, target: Code) -> bool:
    """A parameter, or a variable that only holds something of a library's, such as a router."""
    value = use.value
    if isinstance(value, Foreign) and target.module is use.site.module:
        return value.name != "setState" and value.package != ""
    return symbols.is_parameter(target)


def _only_dispatches(tie: Tie) -> bool:
    """React's `dispatch` and state setters are no code of the app's."""
    value = tie.cause.value if isinstance(tie.cause, Use) else None
    is_setter = isinstance(value, Foreign) and value.name == "setState"
    return is_setter or (isinstance(value, Function) and value.code is None)
