"""Forms that the browser submits itself: to an action of the page, or to an address."""

from __future__ import annotations

import re
from collections.abc import Iterator

import msgspec

from edge_sync.infer.values import HOLE
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.report.results import Level, Place
from edge_sync.rules.operations.reads import gives_a_result
from edge_sync.rules.operations.sent import Target
from edge_sync.rules.operations.targets import Follower
from edge_sync.rules.operations.triggers import ACTION, WAITS, Trigger
from edge_sync.rules.operations.weights import CHANGES_THE_SERVER, LOOKS_UP
from edge_sync.syntax import definitions, markup
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup.element import Element
from edge_sync.syntax.project import Project
from edge_sync.tools.forms import submission
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.workspace.file_kinds import SCRIPTS

_PARAMETER = re.compile(r"[:*][^/]*")
_MACRO = re.compile(rb" macro (\w{1,80})\([^%]{0,400}")


class Form(msgspec.Struct, eq=False):
    place: Place
    trigger: Trigger
    element: Element
    action: str  # as it is written
    method: str
    left_out: str = ""
    by_hand: str | None = None  # why it cannot be given the attributes of a tool

    @property
    def markup(self) -> bytes:
        return self.element.code.raw

    @property
    def is_tool(self) -> bool:
        return "toolname" in self.element.attributes

    @property
    def site(self) -> Place:
        return self.place

    @property
    def triggers(self) -> list[Trigger]:
        return [self.trigger]

    @property
    def path(self) -> str | None:
        return as_path(self.element.get("action"))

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
    """Less those that a script handles, and those with nothing to send."""
    for number, element in enumerate(markup.forms_in(project, path), 1):
        code, method = element.code, element.get("method", "get").lower()
        if _is_scripted(element):
            continue
        if is_in_macro(element):
            yield from _written_by_macro(project, element)
        elif method == "post" or (method == "get" and _is_search(element)):
            place = Place(path, code.line, markup.symbol_of(element, number))
            action = element.attributes["action"].source if "action" in element.attributes else ""
            yield Form(place, Trigger(path, code.start + 1, "submit"), element, action, method)


def _is_scripted(form: Element) -> bool:
    action = form.attributes.get("action")
    is_function = action is not None and action.script is not None and not action.is_literal
    has_listener = "onsubmit" in form.attributes or b"{..." in form.opening.raw
    is_routers = form.tag.endswith("Form") and form.get("method").lower() == "post"
    return is_function or has_listener or is_routers


def _is_search(form: Element) -> bool:
    may_send = any("name" in one.attributes or one.has_unknown_content for one in form.walk())
    return may_send and "action" in form.attributes


def is_in_macro(form: Element) -> bool:
    data, offset = form.code.module.data, form.code.start
    start = data.rfind(b" macro ", 0, offset)
    return start >= 0 and data.find(b"endmacro", start) > offset


def _written_by_macro(project: Project, form: Element) -> Iterator[Form]:
    """One for each template that calls the macro, if that posts."""
    data = form.code.module.data
    head = _MACRO.match(data, data.rfind(b" macro ", 0, form.code.start))
    if head is None or b"post" not in (head[0] + form.opening.raw).lower():
        return
    name = head[1].decode()
    why = f"the macro {name} writes this form; let it take `toolname` and `tooldescription`"
    for path in project.search.files(f"{name}("):
        if path != form.code.file and not path.endswith(SCRIPTS):
            page = project.search.content[path]
            offset = page.find(head[1] + b"(")
            place = Place(path, page.count(b"\n", 0, offset) + 1, name)
            yield Form(place, Trigger(path, offset, "submit"), form, "", "post", by_hand=why)


def page_action(project: Project, path: str) -> Follower | None:
    """What a page exports for its forms to post to, in a router whose pages do that."""
    code = _exported_action(project, path) if path.endswith((".jsx", ".tsx")) else None
    if code is None:
        return None
    pages = paths.route_table(project).in_file(path)
    follower = Follower(project, Trigger(path, code.start, "submit", (code,)))
    if not any("post" in one.handlers for one in pages):
        follower.start()  # it runs in the browser, as a handler does
    elif any(one.kind == "page" or project.search.files(f'action="{one.path}"') for one in pages):
        follower.targets.append(Target(code, declared=Declared(code, is_query=False)))
    return follower


def page_loaders(project: Project) -> Iterator[Follower]:
    for plugin in project.plugins.active(Plugin):
        for page, code in plugin.loaders(project) if plugin.loaders else ():
            if WAITS.search(code.raw) and gives_a_result(code):
                follower = Follower(project, Trigger(page.file, 0, ""))
                declared = Declared(code, True, "get", _PARAMETER.sub(HOLE, page.path))
                follower.targets.append(Target(code, declared=declared))
                yield follower


def _exported_action(project: Project, path: str) -> Code | None:
    found = ACTION.search(project.search.content.get(path, b""))
    module = project.module(path) if found else None
    name = module.at(found.start(1)) if found and module else None
    return name.parent if name and name.is_name else None


def actions_of(project: Project, form: Form) -> Iterator[Target]:
    """The actions that the form and its buttons run, where a framework has those."""
    for code in map(definitions.named, submission.actions_of(project, form.element)):
        yield Target(code, declared=Declared(code, is_query=False))
