"""Which files run on a page, by the imports that lead to them."""

from __future__ import annotations

from functools import cached_property
from itertools import chain, islice
from typing import Literal, get_args

from edge_sync.routing.route import Route
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.tools.linking.paths import route_table

# A `shared` file may run on any page, as a layout or a component that no file imports does.
Standing = Literal["own", "shared", "apart"]

_MAX_FILES = 60  # above one file


class PageFiles:
    def __init__(self, project: Project, page: Route) -> None:
        self._project, self._page = project, page
        self._table = route_table(project)
        self._by_stem: dict[str, list[Route]] = {}
        for route in self._table.routes:
            if route.serves and (route.code is None or _is_alone_in_file(route, project)):
                self._by_stem.setdefault(_stem(route.file), []).append(route)

    def is_page(self, path: str) -> bool:
        return self._page in self._routes_of(path)

    def _routes_of(self, path: str) -> list[Route]:
        """A plain HTML page names its scripts in tags."""
        module = self._project.module(self._page.file) if self._page.kind == "file" else None
        if module and module.has_in_markup(path.rpartition("/")[2]):
            return [self._page]
        return self._by_stem.get(_stem(path), [])

    def is_near(self, path: str) -> bool:
        """Whether it is the page, or what the page's file imports."""
        return self.is_page(path) or path in self._imported

    @cached_property
    def _imported(self) -> set[str]:
        module, resolve = self._project.module(self._page.file), self._project.resolve
        return (
            {resolve(module.path, one.specifier).path for one in module.imports}
            if module
            else set()
        )

    def standing(self, path: str) -> Standing:
        files = [path]
        found: set[Standing] = set()
        for file in islice(files, _MAX_FILES):
            routes = self._routes_of(file)
            importers = [] if self.is_page(file) else self._project.importers(file)
            found |= set(map(self._of_route, routes))
            is_used_unseen = self._page.serving.imports_by_itself or not importers
            if is_used_unseen and not routes:
                found.add("shared")
            for module, one in importers:
                if views := self._shown_by(module, one):
                    found |= set(map(self._of_route, views))
                elif module.path not in files:
                    files.append(module.path)
        if len(files) > _MAX_FILES:
            found.add("shared")
        return min(found, key=get_args(Standing).index, default="shared")

    def _of_route(self, route: Route) -> Standing:
        if route is self._page:
            return "own"
        # A layout's address starts the page's, and that of a slot beside it may be less exact.
        pairs = zip(route.pattern, self._page.pattern, strict=False)
        fits = all(one.name or one == own for one, own in pairs)
        is_around = route.floats or (fits and len(route.pattern) <= len(self._page.pattern))
        return "shared" if route.kind == "page" and is_around else "apart"

    def _shown_by(self, module: Module, one: Import) -> list[Route]:
        """The entries of a route table, if the import serves nothing else."""
        pages = [route for route in self._table.in_file(module.path) if route.kind == "page"]
        if not pages:
            return []
        each = [_holders(pages, use) for use in _uses(one)]
        return _holders(pages, one.source) or list(chain(*each) if all(each) else ())


def _holders(pages: list[Route], code: Code) -> list[Route]:
    return [page for page in pages if any(part.contains(code) for part in page.body)]


def _uses(one: Import) -> list[Code]:
    """Of what it binds; for `const Page = lazy(() => import("./Page"))`, of that variable."""
    variable = one.source.enclosing(("variable_declarator",))
    names = variable.children[:1] if variable else one.names
    return [use for name in names for use in references(name)]


def _is_alone_in_file(route: Route, project: Project) -> bool:
    """As one is that a file of its own declares by a call."""
    is_call = route.kind == "page" and route.code and route.code.kind == "call_expression"
    return bool(is_call) and len(route_table(project).in_file(route.file)) == 1


def _stem(path: str) -> str:
    """A page's loader is named as the page is, but for the endings."""
    folder, _, name = path.rpartition("/")
    return f"{folder}/{name.partition('.')[0]}"
