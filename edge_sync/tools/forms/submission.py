"""Where a form's data goes: to a function of the app's, or to a route."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Const, Function, Value, root_env
from edge_sync.routing.route import Route
from edge_sync.routing.table import Address
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup.element import Attribute, Element
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.routes.stages import picker, with_one_action
from edge_sync.tools.forms import listeners
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.messages import Message

_MAX_PARENTS = 3  # from a component up to the pages that show it
# With one of these, a library sends the form in its own way.
_TAKEN_OVER = ("onsubmit", "hx-", "data-hx-", "x-target", "formgroup", "phx-")


def value_of(attribute: Attribute, project: Project) -> Value:
    if attribute.script and not attribute.is_literal:
        return evaluate(attribute.script, root_env(project))
    return Const(attribute.value, attribute.code)


class Submission:
    def __init__(self, form: Element, project: Project) -> None:
        self.form, self.project = form, project
        self.method = form.get("method", "get").lower()
        stated = form.attributes.get("action")
        self.site = stated.code if stated else form.opening
        address = value_of(stated, project) if stated else Const("")
        self.address = str(address.value) if isinstance(address, Const) else HOLE

    @cached_property
    def listener(self) -> Function | None:
        if attribute := self.form.attributes.get("onsubmit"):
            return listeners.function_in(attribute, self.project)
        return listeners.added_listener(self.form, self.project)

    @cached_property
    def action(self) -> Function | None:
        """A function in place of an address, which is given the form's data."""
        attribute = self.form.attributes.get("action")
        if attribute and attribute.script and self.address == HOLE:
            return listeners.function_in(attribute, self.project)
        return None

    @cached_property
    def is_plain(self) -> bool:
        """Whether the browser itself sends it, by the form's own method and to its own address."""
        return self.is_written_plainly and not listeners.scripts_near(self.form, self.project)

    @property
    def is_written_plainly(self) -> bool:
        """Whether the markup says so. A script elsewhere may still take it over."""
        if self.method not in ("get", "post") or self.form.has_unknown_attributes:
            return False
        is_addressed = "action" in self.form.attributes or "method" in self.form.attributes
        if not is_addressed or any(map(_may_divert, self.form.walk())):
            return False
        return not any(name.startswith(_TAKEN_OVER) for name in self.form.attributes)

    @cached_property
    def request(self) -> Message | None:
        """None where it goes to the form's own page, or to an address that we cannot tell."""
        path = as_path(self.address) if self.is_plain else None
        if path is None:
            return None
        return Message("request", path, self.site, self.method, calls=(self.site,))

    @cached_property
    def own_page(self) -> Route | None:
        if not self.is_plain or self.address.partition("?")[0]:
            return None
        pages = [one for one in _pages(self.project, self.form.code.file, "") if one.kind != "file"]
        return pages[0] if len(pages) == 1 else None

    def narrowed(self, route: Route) -> Route | None:
        """The route with the one of its actions that the form runs. None if it lacks that one."""
        query = self.address.partition("?")[2]
        if self.method != "post" or HOLE in query:
            return route
        return with_one_action(self.project, route, query)


def _may_divert(element: Element) -> bool:
    if element.get("name") == "_method" or {"formaction", "formmethod"} & element.attributes.keys():
        return True
    usual = "submit" if element.tag.lower() == "button" else ""
    return element.get("type", usual) == "submit" and "onclick" in element.attributes


def actions_of(project: Project, form: Element) -> Iterator[Code]:
    """The actions that a form and its buttons run, where a framework has those."""
    others = [one.get("formaction") for one in form.walk() if "formaction" in one.attributes]
    for action in [form.get("action"), *others] if form.get("method").lower() == "post" else ():
        address, _, query = action.partition("?")
        for page in _pages(project, form.code.file, address):
            yield from _picked(project, page, query)


def _picked(project: Project, page: Route, query: str) -> Iterator[Code]:
    pick, handler = picker(project, page), page.handlers.get("post")
    if pick and handler and handler.code and (found := pick(handler.code, query)):
        yield found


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
