"""Tools in a hook or a component that nothing mounts.

The search goes upwards by names, so a namesake or a mention that we cannot place counts as a use.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from edge_sync.plugins.mounting import HOOK
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import exported_as, name_of, top_level
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.paths import route_table
from edge_sync.workspace.file_kinds import COMPONENTS, PAGES, SOURCES, stem

_MAX_DEPTH = 2
_MAX_MENTIONING_FILES = 3
_LISTED = ("import_specifier", "import_clause")
# A framework may load a file, and take its exports, by its place or by its name.
_LOADED_BY_PLACE = re.compile(r"(?:^|/)(?:pages/|routes/|layouts/|root\.|entry[.-]|\+)")
_LOADED_BY_IMPORT = re.compile(r"(?:^|/)(?:components|hooks|composables|views)/")
_FOUND = ("file", "package")
_LOADS_MANY = ("import.meta.glob", "require.context", "import(`")
_IMPORT = re.compile(
    rb"""(?m)(?:^import (?!type )[^"';]{0,500}+|\bimport\()["']([^"'\n]{1,300})["']"""
)


def unmounted(project: Project, tools: Collection[Tool]) -> list[tuple[str, list[Tool]]]:
    """Each such hook or component by its name, with its tools."""
    holding: dict[Code, list[Tool]] = {}
    for tool in tools:
        if holder := _holder(tool.site):
            holding.setdefault(holder, []).append(tool)
    wanted = [one for one in holding if HOOK.match(_name(one)) or _name(one)[:1].isupper()]
    project.search.prepare(map(_name, wanted))
    found: dict[Code, list[Tool]] = {}
    for holder in wanted:
        if _is_unused(holder, project, 0) and project.once(_is_all_in_sight):
            found.setdefault(_hook_around(holder, project), []).extend(holding[holder])
    return [(_name(holder), own) for holder, own in found.items()]


def _hook_around(holder: Code, project: Project) -> Code:
    """Where one hook calls it, that is the one to mount."""
    modules = filter(None, map(project.module, project.search.files(_name(holder))))
    users = {_holder(use) for module in modules for use in module.names(_name(holder))}
    others = [one for one in users if one and one is not holder]
    return others[0] if len(others) == 1 and HOOK.match(_name(others[0])) else holder


def _holder(code: Code) -> Code | None:
    """The single-file component, or the top-level function, that `code` runs with."""
    if code.file.endswith(COMPONENTS):
        return code.module.root
    if not code.module.is_all_script or not code.enclosing(FUNCTIONS):
        return None
    for one in top_level(code.module):
        if one.contains(code) and name_of(one) and (one.field("value") or one).kind in FUNCTIONS:
            return one
    return None


def _name(holder: Code) -> str:
    name = name_of(holder)
    return name.text if name else stem(holder.file)


def _is_unused(holder: Code, project: Project, depth: int) -> bool:
    name, path = _name(holder), holder.file
    is_the_file = holder is holder.module.root or exported_as(holder) == "default"
    if depth > _MAX_DEPTH or (_LOADED_BY_PLACE.search(path) and not HOOK.match(name)):
        return False
    if is_the_file and not _is_file_unused(path, project):
        return False
    paths = project.search.files(name)
    if len(paths) > _MAX_MENTIONING_FILES:
        return False
    return all(_is_idle_in(one, holder, project, depth) for one in paths)


def _is_file_unused(path: str, project: Project) -> bool:
    name = stem(path)
    if not _LOADED_BY_IMPORT.search(path) or name == "index":
        return False
    dashed = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return all(set(project.search.files(text)) <= {path} for text in (name, dashed))


def _is_idle_in(path: str, holder: Code, project: Project, depth: int) -> bool:
    """Whether a file's mentions of `holder` only import it, or lie in what is itself unused."""
    module, name = project.module(path), _name(holder)
    if module is None or module.syntax_errors or (module.is_classic and module is holder.module):
        return False
    if not module.is_all_script:
        is_itself = module.root is holder
        return is_itself or (
            path.endswith(COMPONENTS) and _is_unused(module.root, project, depth + 1)
        )
    uses = module.names(name)
    return not _is_quoted(name, module.data) and all(
        _is_idle(u, holder, project, depth) for u in uses
    )


def _is_quoted(name: str, data: bytes) -> bool:
    return f'"{name}"'.encode() in data or f"'{name}'".encode() in data


def _is_idle(use: Code, holder: Code, project: Project, depth: int) -> bool:
    if holder.contains(use) or _only_lists(use):
        return True
    user = _holder(use)
    return user is not None and _is_unused(user, project, depth + 1)


def _only_lists(name: Code) -> bool:
    """In an import or an export, under the same name."""
    is_listed = name.parent.kind in (*_LISTED, "export_specifier", "export_statement")
    return is_listed and (len(name.parent.children) == 1 or name.parent.kind == "import_clause")


def _is_all_in_sight(project: Project) -> bool:
    """Whether the app has an entry point that we know, and each of its imports leads somewhere."""
    search = project.search
    if any(map(search.files, _LOADS_MANY)) or any(p.endswith(".mdx") for p in project.files.paths):
        return False
    has_a_page = any(path.endswith(PAGES) for path in search.files('type="module"'))
    has_an_entry = has_a_page or not all(route.code for route in route_table(project).pages)
    return has_an_entry and all(_has_all_imports(path, project) for path in search.content)


def _has_all_imports(path: str, project: Project) -> bool:
    found = _IMPORT.findall(project.search.content[path]) if path.endswith(SOURCES) else ()
    return all(project.resolve(path, one.decode(errors="replace")).kind in _FOUND for one in found)
