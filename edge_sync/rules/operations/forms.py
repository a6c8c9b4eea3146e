"""Forms that the browser submits itself: to an action of the page, or to an address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from edge_sync.infer.values import HOLE
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.report.results import Level, Place
from edge_sync.routing.route import Route
from edge_sync.routing.table import Address
from edge_sync.rules.operations.sent import Target
from edge_sync.rules.operations.triggers import Trigger, is_commented_out
from edge_sync.rules.operations.weights import CHANGES_THE_SERVER, LOOKS_UP
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.addresses import as_path

_MAX_PARENTS = 3  # from a component up to the pages that show it
_MAX_TAG_BYTES = 4000
_OPENING = re.compile(rb"<[fF]orm(?=[\s>])")
_TAG_PART = re.compile(rb""""[^"\n]*+"|%>|[{}>]""")
_CLOSING = re.compile(rb"</[fF]orm>")
_STATED = re.compile(rb"""(?i)\s(action|method|id|toolname)=(?:"([^"]*+)"|'([^']*+)')""")
_SCRIPTED = re.compile(rb"(?i)submit[\w.|]{0,40}+\)?[=}]|action=\{|\{\.\.\.")
_OTHER_ACTION = re.compile(rb"""(?i)\sformaction=["']([^"']*+)["']""")
_FIELD = re.compile(rb"\sname=|\{\{|<%")
_INTERPOLATION = re.compile(r"\$?\{{1,2}[^{}]*+\}{1,2}|<%[^%]*+%>")


@dataclass(eq=False)
class Form:
    place: Place
    trigger: Trigger
    markup: bytes
    action: str  # as it is written
    method: str
    is_tool: bool
    left_out: str = ""

    @property
    def site(self) -> Place:
        return self.place

    @property
    def triggers(self) -> list[Trigger]:
        return [self.trigger]

    @property
    def path(self) -> str | None:
        return as_path(_INTERPOLATION.sub(HOLE, self.action))

    @property
    def weight(self) -> int:
        return CHANGES_THE_SERVER if self.method == "post" else LOOKS_UP

    @property
    def level(self) -> Level:
        return "reversible" if self.method == "post" else "read"

    @property
    def reason(self) -> str:
        return f"a form that sends a {self.method.upper()} request to {self.action or 'its page'}"


def forms_in(project: Project, path: str) -> Iterator[Form]:
    """Less those that a script handles, those with nothing to send, and a macro's."""
    data = project.search.content.get(path, b"")
    for number, match in enumerate(_OPENING.finditer(data), 1):
        start = match.start()
        tag = _tag_at(data, start)
        if _SCRIPTED.search(tag) or is_commented_out(data, start) or _is_in_macro(data, start):
            continue
        stated = _attributes(tag)
        closing = _CLOSING.search(data, start)
        markup = data[start : closing.end()] if closing else tag
        method = stated.get("method", "get").lower()
        if _sends_something(method, stated, markup):
            symbol = f"form#{stated['id']}" if stated.get("id") else f"form@{number}"
            place = Place(path, data.count(b"\n", 0, start) + 1, symbol)
            trigger, action = Trigger(path, start + 1, "submit"), stated.get("action", "")
            yield Form(place, trigger, markup, action, method, "toolname" in stated)


def _sends_something(method: str, stated: dict[str, str], markup: bytes) -> bool:
    is_search = method == "get" and "action" in stated and bool(_FIELD.search(markup))
    return is_search or method == "post"


def _tag_at(data: bytes, start: int) -> bytes:
    """A `>` in a string or in braces does not end it."""
    depth = 0
    for part in _TAG_PART.finditer(data, start, start + _MAX_TAG_BYTES):
        depth += (part[0] == b"{") - (part[0] == b"}")
        if part[0] == b">" and not depth:
            return data[start : part.end()]
    return b""


def _attributes(tag: bytes) -> dict[str, str]:
    found = _STATED.findall(tag)
    return {key.decode().lower(): (a or b).decode(errors="replace") for key, a, b in found}


def _is_in_macro(data: bytes, offset: int) -> bool:
    start = data.rfind(b" macro ", 0, offset)
    return start >= 0 and data.find(b"endmacro", start) > offset


def actions_of(project: Project, form: Form) -> Iterator[Target]:
    """The actions that the form and its buttons run, where a framework has those."""
    pickers = [one.form_action for one in project.plugins.active(Plugin) if one.form_action]
    for pick in pickers:
        for handler, query in _posts(project, form):
            if found := pick(handler, query):
                code = definitions.named(found)
                yield Target(code, declared=Declared(code, is_query=False))


def _posts(project: Project, form: Form) -> Iterator[tuple[Code, str]]:
    """Each handler that it posts to, with the query of the address."""
    others = [one.decode(errors="replace") for one in _OTHER_ACTION.findall(form.markup)]
    for action in [form.action, *others] if form.method == "post" else ():
        address, _, query = _INTERPOLATION.sub(HOLE, action).partition("?")
        for page in _pages(project, form.place.file, address):
            handler = page.handlers.get("post")
            if handler and handler.code:
                yield handler.code, query


def _pages(project: Project, file: str, address: str) -> list[Route]:
    table = paths.route_table(project)
    if path := as_path(address):
        return [match.route for match in table.find(Address("request", path, "post"))]
    files = [file]
    for _ in range(_MAX_PARENTS):
        if pages := [route for one in files for route in table.in_file(one)]:
            return pages
        files = [module.path for one in files for module, _ in project.importers(one)]
    return []
