"""All that an app offers to in-page agents, in one state of its files."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache, cached_property
from posixpath import dirname
from typing import TYPE_CHECKING

from edge_sync.edit import insert_beside
from edge_sync.plugins.table import TABLE
from edge_sync.syntax import definitions, ownership
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.ownership import Ownership
from edge_sync.syntax.parsing import TOO_LARGE
from edge_sync.syntax.parsing.versions import Versions
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.tools import discovery, registrations
from edge_sync.tools.descriptor import Resource, Tool
from edge_sync.tools.layout import Layout, editable, stated_layout
from edge_sync.tools.linking.linker import Linker
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.registrar import Registrar, registrars_of
from edge_sync.tools.shapes.declared import find_declared
from edge_sync.tools.shapes.tables import find_in_tables
from edge_sync.tools.shapes.unread import UNREAD, unread_calls
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Files

if TYPE_CHECKING:
    from edge_sync.tools.forms.tool import FormTool

_FORM_NAME = re.compile(rb"toolname|toolName=")
_PLUMBING = re.compile(r"(^|/)(web-?mcp|edge-mcp)/", re.I)
_NAMED_FOR_TOOLS = re.compile(r"(mcp|tools?)[^/]{0,255}+$|(^|/)(web-?mcp|edge-mcp|mcp)/", re.I)


class ToolIndex:
    def __init__(
        self,
        app: App,
        project: Project,
        only: Collection[str] | None = None,
        like: ToolIndex | None = None,
    ) -> None:
        """With `only`, tools are looked for in those files alone, and `like` gives the layout."""
        self.app, self.project = app, project
        self._stated: Layout = like._stated if like else stated_layout(app, project)
        stated, self._like = self._stated, like
        self.is_all_tools = cache(self._is_all_tools)
        self.apart = cache(self._apart)
        self._others: dict[str, ToolIndex] = {}
        self._ownership: dict[str, Ownership] = {}
        self._candidates = discovery.candidates(project) if only is None else only
        own = [path for path in self._candidates if not path.startswith("../")]
        if only is None:
            project.prepare_importers(path for path in own if not self.is_all_tools(path))
        found = discovery.find_tools(project, own, self._is_stated)
        self.script_tools = tuple(Tool(made, run, lambda: self.linker) for made, run in found)
        self._declarers: set[str] = set()  # the files that hand a library tools of other shapes
        self.script_tools += self._find_declared(only)
        project.tool_files |= _by_file(self.script_tools).keys() | stated.files
        self._in_tables: tuple[Tool, ...] = self._find_in_tables(only)
        self.script_tools += self._in_tables
        self.tools_in = _by_file(self.script_tools)  # a form has no code of its own
        self.form_files = discovery.form_candidates(project) if only is None else only
        self.forms = self._find_forms()
        self.tools: tuple[Tool, ...] = (*self.script_tools, *self.forms)

    def _find_declared(self, only: Collection[str] | None) -> tuple[Tool, ...]:
        paths = None if only is None else {*only, *(self._like._declarers if self._like else ())}
        taken, found = {tool.code for tool in self.script_tools}, []
        for path, tool in find_declared(self.project, paths, lambda: self.linker):
            if tool.code not in taken and (only is None or tool.file in only):
                self._declarers.add(path)
                found.append(tool)
        return tuple(found)

    def _find_in_tables(self, only: Collection[str] | None) -> tuple[Tool, ...]:
        names = {tool.name for tool in self.script_tools}
        found = find_in_tables(self.project, self._may_hold_tables(only), lambda: self.linker)
        return tuple(tool for tool in found if tool.name not in names)

    def _may_hold_tables(self, only: Collection[str] | None) -> Collection[str]:
        """The files that are named, or else those in a `webmcp` folder with the registration."""
        if self._like:
            return {tool.file for tool in self._like._in_tables}.intersection(only or ())
        if not self.unread_calls:
            return ()
        if self.app.settings.files:
            return self._stated.files
        folders = {dirname(one.file) for one in self.unread_calls if _PLUMBING.search(one.file)}
        return [path for path in self.project.sources if dirname(path) in folders]

    @cached_property
    def unread_calls(self) -> list[Code]:
        """The registrations whose descriptors we cannot read."""
        return list(unread_calls(self.project, self.script_tools))

    def _find_forms(self) -> list[FormTool]:
        read = self.project.files.read
        paths = [path for path in self.form_files if _FORM_NAME.search(read(path) or b"")]
        if not paths:
            return []
        from edge_sync.tools.forms.tool import find_forms  # few apps have one

        return find_forms(self.project, paths, lambda: self.linker)

    def _is_stated(self, path: str) -> bool:
        stated = self._stated
        return path in stated.files or (stated.folder_of(path) is not None and stated.allows(path))

    @cached_property
    def resources(self) -> tuple[Resource, ...]:
        found = [] if self._like else discovery.find_resources(self.project)
        return tuple(Resource(made, sources, lambda: self.linker) for made, sources in found)

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.project, self.is_own, self.tools)

    @cached_property
    def registrars(self) -> list[Registrar]:
        return registrars_of(self.project, self._stated, self.tools_in)

    @cached_property
    def layout(self) -> Layout:
        stated = self._stated
        is_stated = bool(stated.folders or stated.files)
        files = stated.files if is_stated else editable(self.tools_in.keys())
        used = (r for r in self.registrars if r.folder is not None or files & r.imports.keys())
        registrars = tuple(sorted(editable([registrar.path for registrar in used])))
        beside = frozenset(() if is_stated else map(dirname, files))
        paths = self.project.files.paths
        return Layout(stated.folders, files.union(registrars), registrars, beside, paths)

    @property
    def notices(self) -> tuple[str, ...]:
        project = self.project
        own = (path for path in self._candidates if not path.startswith("../"))
        paths = sorted({*self.tools_in, *self._stated.files, *own})
        modules = [module for path in paths if (module := project.module(path))]
        unread = project.skipped | dict.fromkeys(project.search.too_large, TOO_LARGE)
        for path in project.packages.unreadable:
            unread[path] = f"is not valid {'YAML' if path.endswith(('.yaml', '.yml')) else 'JSON'}"
        return (
            *(unparsed(module) for module in modules if module.syntax_errors),
            *(f"{path} {reason}, so it was not read" for path, reason in sorted(unread.items())),
            *map(self._unread_notice, self.unread_registrations),
        )

    @property
    def unread_registrations(self) -> list[Code]:
        return [] if UNREAD in self.app.settings.ignore else self.unread_calls

    def _unread_notice(self, call: Code) -> str:
        place = f"{call.file}:{call.line} is an unread registration"
        if self._in_tables:
            return f"{place}: its handlers are checked, but not its descriptions or schemas"
        return (
            f"{place}: its tools are not checked, as their descriptors cannot be read;"
            " name a table of their handlers under `files`, or run `edge-mcp verify`"
        )

    def is_own(self, code: Code) -> bool:
        """Whether `code` is a tool's, or its helpers', as opposed to the app's."""
        path = code.file
        if self.is_all_tools(path):
            return True
        if path in self.tools_in:
            return self.ownership(path).owns(code)
        if self._like and path in self._like.tools_in and path not in self._candidates:
            return self._other(path).is_own(code)
        if any(resource.code.contains(code) for resource in self.resources):
            return True
        return bool(_PLUMBING.search(path) and not definitions.is_type(code) and _in_function(code))

    def may_own(self, path: str) -> bool:
        """By the path alone: whether `is_own` can hold for any code in a file."""
        holders = self.tools_in, (self._like or self).tools_in
        if self.is_all_tools(path) or any(path in one for one in holders):
            return True
        return bool(_PLUMBING.search(path)) or any(one.code.file == path for one in self.resources)

    def _apart(self, text: str) -> list[str]:
        """The files that spell `text` and hold nothing of any tool."""
        return [path for path in self.project.search.files(text) if not self.may_own(path)]

    def _other(self, path: str) -> ToolIndex:
        """The index of a tool file that this one was not asked to look at."""
        if path not in self._others:
            self._others[path] = ToolIndex(self.app, self.project, [path], self._like)
        return self._others[path]

    def ownership(self, path: str) -> Ownership:
        if path not in self._ownership:
            module = self.project.module(path)
            assert module
            pieces = [*self._tool_pieces(path), *registrations.calls_in(module, self.project)]
            roots = list(map(ownership.entry_of, pieces))
            if _NAMED_FOR_TOOLS.search(path) and module.is_all_script:
                roots += map(ownership.whole_statement, roots[:])
            self._ownership[path] = Ownership(module, roots)
        return self._ownership[path]

    def _tool_pieces(self, path: str) -> list[Code]:
        """Where the file describes a tool or mentions one."""
        pieces = []
        for tool in self.tools_in.get(path, []):
            seat = insert_beside.seat_of(tool.site, self.project)
            pieces += [tool.code, tool.site, *tool.called_at]
            pieces += seat.mentions if seat.can_be_repeated else ()
        for found in self._tool_imports(path):
            for name in found.names:
                pieces += references(name)
        return [code for code in pieces if code.file == path]

    def _tool_imports(self, path: str) -> list[Import]:
        found = (r for r in self.registrars if r.path == path) if path not in self.tools_in else ()
        return [one for registrar in found for one in registrar.imports.values()]

    def app_code(self, path: str) -> bytes:
        """The file less descriptors, their registration and what feeds them."""
        if self.is_all_tools(path):
            return b""
        return self.ownership(path).rest() if self.project.module(path) else b""

    def _is_all_tools(self, path: str) -> bool:
        """Whether the file lies in a tools folder, where no app code is expected."""
        folder = self._stated.folder_of(path)
        return bool(folder and _NAMED_FOR_TOOLS.search(folder) and self._is_stated(path))

    def feeds_tools(self, name: Code) -> bool:
        """Whether the tools in a file depend on one of its imports."""
        if self.is_all_tools(name.file) or _NAMED_FOR_TOOLS.search(name.file):
            return True
        return name.is_name and any(map(self.ownership(name.file).owns, references(name)))

    def registrar_of(self, tool: Tool) -> Registrar | None:
        """The index of the tool's folder."""
        folder = None if tool.is_form else self._stated.folder_of(tool.file)
        return next((r for r in self.registrars if folder and r.folder == folder), None)

    def is_registered(self, tool: Tool) -> bool:
        registrar = self.registrar_of(tool)
        return registrar is None or registrar.takes(tool)

    def is_heard_by_tools(self, event: Message) -> bool:
        """Whether the event goes from one tool to another."""
        others = (s for tool in self.tools for s in tool.trace.messages if s.text == event.text)
        return any(other.method != event.method for other in others)


def _by_file(tools: tuple[Tool, ...]) -> dict[str, list[Tool]]:
    found: dict[str, list[Tool]] = {}
    for tool in tools:
        for path in {tool.file, tool.code.file}:
            found.setdefault(path, []).append(tool)
    return found


def _in_function(code: Code) -> bool:
    return bool(
        definitions.body_of(code) or definitions.body_of(definitions.enclosing_function(code))
    )


def index_tools(
    app: App, files: Files, base: ToolIndex | None = None, versions: Versions | None = None
) -> ToolIndex:
    """`base`, a survey of other files of the same app, saves parsing what they share."""
    return ToolIndex(app, Project(files, base.project if base else None, TABLE, versions))


def unparsed(module: Module) -> str:
    place = f"{module.path}:{module.first_error_line}"
    return f"{place} does not parse, so what the file holds is not fully known"
