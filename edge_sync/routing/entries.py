"""Route tables that are written as nested objects: `[{ path, children: [...] }]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Env, Foreign, Struct, Value, root_env
from edge_sync.routing import patterns
from edge_sync.routing.patterns import ANYTHING, Pattern
from edge_sync.routing.reading import all_texts, items, member, texts, written
from edge_sync.routing.route import Route, unread
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project

_MAX_NESTING = 12
_PATH_KEY = re.compile(rb"\bpath\s*:")


class Dialect(Frozen):
    """How one router reads its entries."""

    views: tuple[str, ...]  # the keys that say what a page shows
    children: Callable[[Struct, Env], list[Value]]
    redirect: str = ""  # the key that says where an entry leads instead
    alias: str = ""  # the key that gives it more paths
    generated: tuple[str, ...] = ()  # modules whose routes a plug-in reads from file names
    name: str = ""  # the key that names an entry


class Parent(Frozen):
    code: Code  # where to point when a child cannot be read
    pattern: Pattern = ()
    floats: bool = False
    above: tuple[Code, ...] = ()

    def joined(self, path: str) -> Pattern:
        """A child's path starts from its parent's, unless it starts with `/`."""
        own = patterns.below(path) if HOLE in path else patterns.from_colons(path)
        return own if path.startswith("/") else self.pattern + own


def table(entries: list[Value], parent: Parent, dialect: Dialect, env: Env) -> Iterator[Route]:
    for entry in entries:
        if isinstance(entry, Struct) and entry.code:
            if entry.code not in parent.above and len(parent.above) < _MAX_NESTING:
                yield from _entry(entry, entry.code, parent, dialect, env)
        elif not (isinstance(entry, Foreign) and entry.root.package in dialect.generated):
            yield unread(parent.code, parent.pattern + ANYTHING, "page")


def _entry(
    entry: Struct, code: Code, parent: Parent, dialect: Dialect, env: Env
) -> Iterator[Route]:
    paths = all_texts(member(entry, "path"), env) + all_texts(_own(entry, dialect.alias), env)
    redirect = _own(entry, dialect.redirect)
    target = "".join(texts(redirect)[:1]) if redirect else None
    children = dialect.children(entry, env)
    for path in paths or [""]:
        if paths or "index" in entry.members:
            found = page(code, path, parent, written(entry, dialect.views), target)
            yield from (route.replace(name=_name(entry, dialect)) for route in found)
        if HOLE not in path:
            inner = Parent(
                code, patterns.stem(parent.joined(path)), parent.floats, (*parent.above, code)
            )
            yield from table(children, inner, dialect, env)


def _name(entry: Struct, dialect: Dialect) -> str:
    names = texts(member(entry, dialect.name)) if dialect.name else [HOLE]
    return HOLE if len(names) > 1 else "".join(names)


def _own(entry: Struct, key: str) -> Value | None:
    return entry.members[key].load() if key in entry.members else None


def page(
    code: Code, path: str, parent: Parent, body: tuple[Code, ...], redirect: str | None = None
) -> Iterator[Route]:
    pattern = parent.joined(path)
    if HOLE in path:
        yield Route("unread", pattern, code.file, code, floats=parent.floats, only="page")
    elif patterns.is_fallback(pattern):
        return  # the "not found" page
    elif redirect is None:
        yield Route("page", pattern, code.file, code, floats=parent.floats, body=body)
    else:
        yield Route(
            "redirect", pattern, code.file, code, floats=parent.floats, target=redirect, only="page"
        )


def loose_entries(project: Project, dialect: Dialect) -> Iterator[Route]:
    """Entries wherever they stand: some reach the router in a way that we cannot follow."""
    env, search = root_env(project), project.search
    keys = {*dialect.views, dialect.redirect} - {""}
    has_key = re.compile(rb"\b(?:%s)\s*:" % "|".join(sorted(keys)).encode())
    for path in search.files("path:"):
        module = project.module(path) if has_key.search(search.content[path]) else None
        for key in module.spells(_PATH_KEY) if module else ():
            code = key.parent.parent
            entry = evaluate(code, env) if code.kind == "object" else None
            if isinstance(entry, Struct) and _is_entry(entry, keys):
                yield from table([entry], Parent(code, floats=True), dialect, env)


def _is_entry(entry: Struct, keys: set[str]) -> bool:
    return not keys.isdisjoint(entry.members) or "children" in entry.members


def listed_children(entry: Struct, env: Env) -> list[Value]:
    return items(_own(entry, "children"), env)
