"""The import maps of the app's HTML pages."""

from __future__ import annotations

import json
import re
from functools import cached_property
from posixpath import commonprefix, dirname
from typing import Any

from edge_sync.frozen import Frozen
from edge_sync.syntax.parsing import import_map_texts
from edge_sync.syntax.resolution.aliases import Alias, best_match
from edge_sync.syntax.resolution.packages import Packages, table
from edge_sync.workspace.file_kinds import PAGES, TEMPLATES, is_app_file

_MARKUP = PAGES + TEMPLATES
_URL = re.compile(r"\w+:|//")


class _Scope(Frozen):
    page: str
    folders: tuple[str, ...]  # whose scripts it is for; ("",) is for all
    aliases: list[Alias]  # one that leads to another host has no target


class ImportMaps:
    def __init__(self, packages: Packages) -> None:
        self.packages, self.files = packages, packages.files

    @property
    def aliases(self) -> list[Alias]:
        return [alias for scope in self._scopes for alias in scope.aliases]

    def matching(self, importer: str, specifier: str) -> list[Alias]:
        """The entry for `specifier` on each of the pages that lie nearest to `importer`."""
        by_page: dict[str, Alias] = {}
        for scope in self._scopes:
            alias = best_match(scope.aliases, specifier)
            if alias and importer.startswith(scope.folders):
                by_page.setdefault(scope.page, alias)
        if importer.endswith(PAGES):
            return [by_page[importer]] if importer in by_page else []
        shared = {page: _closeness(page, importer) for page in by_page}
        return [alias for page, alias in by_page.items() if shared[page] == max(shared.values())]

    @cached_property
    def _scopes(self) -> list[_Scope]:
        """For each page, the narrowest first."""
        found = []
        for page in self._pages():
            for content in _maps_in(self.files.read(page) or b""):
                scopes = table(content.get("scopes"))
                for prefix in sorted(scopes, key=len, reverse=True):
                    aliases = self._aliases(page, scopes[prefix])
                    found.append(_Scope(page, self._places(page, prefix), aliases))
                found.append(_Scope(page, ("",), self._aliases(page, content.get("imports"))))
        return found

    def _pages(self) -> list[str]:
        pages = (path for path in self.files.paths if path.endswith(_MARKUP))
        return sorted(page for page in pages if not page.startswith("../") and is_app_file(page))

    def _aliases(self, page: str, entries: object) -> list[Alias]:
        found = []
        for name, address in table(entries).items():
            star = "*" if name.endswith("/") else ""
            places = self._places(page, str(address))
            found.append(Alias(name + star, tuple(place + star for place in places)))
        return found

    def _places(self, page: str, address: str) -> tuple[str, ...]:
        if _URL.match(address):
            return ()
        folders = [dirname(page)]
        if address.startswith("/"):  # the site's root is the page's folder, or one above it
            folders = list(self.packages.folders_up(dirname(page)))
        paths = [self.files.join(folder, f"./{address}") for folder in folders]
        if address.endswith("/"):
            return tuple(f"{path}/".removeprefix("./") for path in paths)
        return tuple(paths)


def _closeness(page: str, importer: str) -> tuple[int, int]:
    """The folders that the two share, and then how few the page lies below those."""
    shared = commonprefix([page, importer]).count("/")
    return shared, shared - page.count("/")


def _maps_in(data: bytes) -> list[dict[str, Any]]:
    found = []
    for text in import_map_texts(data):
        try:
            found.append(table(json.loads(text)))
        except (ValueError, RecursionError):
            continue  # a browser ignores it too
    return found
