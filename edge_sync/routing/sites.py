"""A folder that a framework serves: its files, and the settings in its config file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname
from typing import Literal

from edge_sync.infer import calls
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Env,
    Foreign,
    Struct,
    Value,
    options,
    present,
    root_env,
)
from edge_sync.routing import patterns
from edge_sync.routing.reading import argument, called, export, member, texts, written
from edge_sync.routing.route import Route, unread
from edge_sync.syntax.code import CALLS
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS

_MAX_WRAPPERS = 8


class Listing:
    """The app's files by folder. All plug-ins share one."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.paths = sorted(project.files.paths)

    def under(self, folder: str) -> Iterator[tuple[str, str]]:
        """Each file below `folder`, with its path from there."""
        start = "" if folder == "." else f"{folder}/"
        for index in range(bisect_left(self.paths, start), len(self.paths)):
            path = self.paths[index]
            if not path.startswith(start):
                return
            if not path.startswith("../", len(start)):
                yield path, path[len(start) :]

    @cached_property
    def markers(self) -> list[str]:
        """The manifests and config files."""
        own = (p for p, _ in self.under(".") if p.endswith("package.json") or ".config." in p)
        return list(filter(self.project.covers, own))


def sites(project: Project, config: str, *packages: str) -> list[Site]:
    """The folders that hold the config file, or whose manifest names one of `packages`.

    With no such folder, it is the app's own.
    """
    folders = set()
    for path in project.once(Listing).markers:
        folder, name = dirname(path) or ".", basename(path)
        if name == "package.json":
            is_site = not project.packages.dependencies(folder).isdisjoint(packages)
        else:
            is_site = name.startswith(f"{config}.")
        if is_site:
            folders.add(folder)
    return [Site(project, folder, config) for folder in sorted(folders) or ["."]]


class Site:
    def __init__(self, project: Project, root: str = ".", config: str = "") -> None:
        """`config` is the name of the config file, less its extension."""
        self.project, self.root = project, root
        self.config = self.script(config) if config else ""

    def path(self, *relative: str) -> str:
        return self.project.files.join(self.root, "/".join(relative))

    def script(self, *names: str) -> str:
        """The first of these scripts that is there, with any extension; else an empty text."""
        paths = (self.path(name + extension) for name in names for extension in SCRIPTS)
        return next((path for path in paths if path in self.project.files.paths), "")

    def files(self, *folder: str) -> Iterator[tuple[str, str]]:
        return self.project.once(Listing).under(self.path(*folder))

    def folder(self, *names: str) -> str:
        """The first of these folders that holds a file; else the last."""
        return next((name for name in names if any(self.files(name))), names[-1])

    @cached_property
    def settings(self) -> Value | None:
        """The object that the config file exports; None where there is no such file."""
        if not self.config:
            return None
        found, module = (
            export(self.project, self.config, "default"),
            self.project.module(self.config),
        )
        if not found or not module or module.syntax_errors:
            return UNKNOWN
        return unwrapped_settings(found.load(), root_env(self.project))

    def setting(self, *keys: str) -> Value | None:
        """None where it is certainly not set."""
        value = self.settings
        for key in keys:
            value = member(value, key)
        module = self.project.module(self.config)
        for name in module.names(keys[-1]) if module else ():
            if name.parent.kind == "member_expression" and name.parent.parent.has("="):
                return UNKNOWN  # `config.basePath = …`
        return value

    def text(self, *keys: str, default: str = "") -> str:
        """A setting that is a string. Of several that it can be, the longest that is known."""
        known = [text for text in texts(self.setting(*keys)) if HOLE not in text]
        return max(known, key=len, default=default)

    def doubts(self, *settings: tuple[str, ...]) -> Iterator[Route]:
        """The mark of an unread table, if one of these settings is computed."""
        if any(HOLE in "".join(texts(self.setting(*keys))) for keys in settings):
            yield unread(self.config)

    def based(self, routes: Iterator[Route], *keys: str) -> Iterator[Route]:
        """`routes` under the base path that a setting gives."""
        return under_base(routes, self.setting(*keys))


def under_base(routes: Iterator[Route], setting: Value | None) -> Iterator[Route]:
    spelled = texts(setting)
    known = max((text for text in spelled if HOLE not in text), key=len, default="")
    base, floats = patterns.fixed(known.lstrip(".")), HOLE in "".join(spelled)
    for route in routes:
        yield route.replace(base=base, floats=floats or route.floats) if base or floats else route


def unwrapped_settings(value: Value, env: Env) -> Value:
    """The object in `define({…})`, `wrap(options)({…})` or `() => ({…})`."""
    for _ in range(_MAX_WRAPPERS):
        choices = options(present(called(value) or value))
        for one in choices:
            if isinstance(one, Struct):
                return one
        value = choices[0]
        if isinstance(value, Foreign) and value.arguments:
            value = value.arguments[0]()
        elif value.code and value.code.kind in CALLS:
            value = argument(value.code, env)
    return UNKNOWN


def route_names(relative: str, extensions: tuple[str, ...]) -> list[str] | None:
    """`a/index.js` is `[a]`, and `a/b.js` is `[a, b]`. None for a file of another kind."""
    extension = max(filter(relative.endswith, extensions), key=len, default="")
    if not extension or relative.endswith(".d.ts"):
        return None
    *folders, name = relative.removesuffix(extension).split("/")
    return folders if name == "index" else [*folders, name]


def ungrouped(names: list[str]) -> list[str]:
    """Less folders such as `(shop)`, which only group routes."""
    return [name for name in names if not (name.startswith("(") and name.endswith(")"))]


def listed_diversions(
    kind: Literal["redirect", "rewrite"], rules: list[Value], file: str
) -> Iterator[Route]:
    """Of rules in the common form, `{ source, destination }`."""
    for rule in rules:
        targets = texts(member(rule, "destination"))
        comes_first = kind == "redirect" and not written(rule, ("has", "missing"))
        for source in texts(member(rule, "source")):
            for route in diversion(kind, source, targets[0] if len(targets) == 1 else "", file):
                yield route.replace(comes_first=comes_first and route.kind == kind)


def diversion(
    kind: Literal["redirect", "rewrite"], source: str, target: str, file: str
) -> Iterator[Route]:
    """A rule that hands every address to the app's own router serves none by itself."""
    pattern = patterns.from_colons(source)
    if HOLE in source:
        yield unread(file, patterns.below(source))
    elif not (patterns.is_fallback(pattern) and target in ("/", "/index.html", "/index")):
        yield Route(kind, pattern, file, target=target)


def middleware(project: Project, path: str, rewrites: str = "") -> Iterator[Route]:
    """It may answer a path that it names, or any if it calls `rewrites`."""
    if not path:
        return
    module = project.module(path)
    if module is None or any(map(calls.call_of, module.names(rewrites))):
        yield unread(path)
        return
    for text in module.strings():
        if text.startswith("/") and not any(mark in text for mark in ":*($"):
            yield unread(path, patterns.fixed(text))
