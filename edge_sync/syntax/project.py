"""One state of the app's files, read lazily: modules, imports and searches."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from edge_sync.secrets.files import is_secret_file
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.parsing import TOO_DEEP, is_too_deep, reason_to_skip
from edge_sync.syntax.parsing.versions import Versions
from edge_sync.syntax.plugins import Entry, Plugins
from edge_sync.syntax.resolution.importers import Importers
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.syntax.resolution.resolver import Resolver, Target
from edge_sync.syntax.search import Search
from edge_sync.workspace.file_kinds import (
    LARGEST_CONTENT,
    SOURCES,
    TEMPLATES,
    is_app_file,
    is_content,
)
from edge_sync.workspace.files import Files

T = TypeVar("T")


class Project:
    def __init__(
        self,
        files: Files,
        base: Project | None = None,
        table: Sequence[Entry] = (),
        versions: Versions | None = None,
    ) -> None:
        """`base` is another state of the same app. What the two share is parsed once.

        `table` lists the plug-ins. It is the same as that of `base`, if there is one.
        """
        self.files, self.base = files, base
        self.plugins: Plugins = Plugins(base.plugins.table if base else table, self)
        self.packages = Packages(files)
        self.resolver = Resolver(self.packages, self.plugins.import_rules)
        self._importers = Importers(self)
        self._results: dict[object, Any] = {}
        self.skipped: dict[str, str] = {}  # files that we needed and could not read, with why
        # Callers are looked for only for these, which keeps the search to a few files.
        self.tool_files: set[str] = set(base.tool_files) if base else set()
        self._modules: dict[str, Module | None] = {}
        self._is_code: dict[str, bool] = base._is_code if base else {}  # by the path alone
        self.versions: Versions = base.versions if base else versions or Versions()

    def once(self, compute: Callable[[Project], T]) -> T:
        """`compute(self)`, kept for as long as the project is."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        found: T = self._results[compute]
        return found

    def once_for(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(*arguments)`, kept likewise."""
        key = compute, *arguments
        if key not in self._results:
            self._results[key] = compute(*arguments)
        found: T = self._results[key]
        return found

    def module(self, path: str) -> Module | None:
        if path not in self._modules:
            self._modules[path] = self._load(path)
        return self._modules[path]

    def _load(self, path: str) -> Module | None:
        if not (
            path.endswith(SOURCES) or self._is_data(path) or self._is_a_template_with_tools(path)
        ):
            return None
        data = self.files.read(path)
        if data is None:
            if path in self.files.paths:
                self.skipped[path] = "is not checked out"
            return None
        if self.base and self.base.files.read(path) == data and (same := self.base.module(path)):
            return same
        module = self.versions.of(path, data)
        if module.reason_to_skip or is_too_deep(module.root.node):
            self.skipped[path] = module.reason_to_skip or TOO_DEEP
            return None
        return module

    def _is_data(self, path: str) -> bool:
        """JSON that code may import. What is read can reach a report, so none that is private."""
        if not is_content(path) or is_secret_file(path) or path in self.files.untracked:
            return False
        data = self.files.read(path)
        return bool(data and len(data) <= LARGEST_CONTENT and not reason_to_skip(data))

    def _is_a_template_with_tools(self, path: str) -> bool:
        return path.endswith(TEMPLATES) and b"modelContext" in (self.files.read(path) or b"")

    def resolve(self, importer: str, specifier: str) -> Target:
        return self.resolver.resolve(importer, specifier)

    def workspace_folders(self) -> list[str]:
        return self.resolver.workspaces.used_folders()

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        return tuple(f"{folder}/" for folder in self.workspace_folders())

    def covers(self, path: str) -> bool:
        """Whether `path` is the app's own or a workspace package's that it uses."""
        if path.startswith("../") and not path.startswith(self._folders):
            return False
        if path not in self._is_code:
            self._is_code[path] = is_app_file(path) and not self.plugins.is_output(path)
        return self._is_code[path]

    @cached_property
    def sources(self) -> list[str]:
        paths, kept = set(self.files.paths), []
        if self.base:
            kept = [path for path in self.base.sources if path in paths]
            paths.difference_update(self.base.files.paths)
        return sorted(
            kept + [p for p in paths if p.endswith(SOURCES + TEMPLATES) and self.covers(p)]
        )

    @cached_property
    def search(self) -> Search[str]:
        content = {path: self.files.read(path) for path in self.sources}
        return Search(content, self.base.search if self.base else None)

    def modules_with(self, text: str) -> list[Module]:
        return [module for path in self.search.files(text) if (module := self.module(path))]

    def prepare_importers(self, paths: Iterable[str]) -> None:
        self._importers.prepare(paths)

    def importers(self, path: str, spelling: str = "") -> list[tuple[Module, Import]]:
        """With `spelling`, only those whose file has that text, which spares parsing the rest."""
        return self._importers.of(path, spelling)

    def users_of(self, module: Module, name: str) -> Iterator[Module]:
        """The file itself, then those that may take `name` from it, each parsed when it is due."""
        yield module
        yield from (one for one, _ in self._importers.each(module.path, name))
