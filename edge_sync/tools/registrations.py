"""Which calls register a tool. Plug-ins know the APIs; an app's own wrappers go by their names."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import Function, options, root_env
from edge_sync.plugins import callees
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Registration
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references

WEBMCP = re.compile(rb"(?i)model_?context(?!protocol)|web[-_]?mcp|edge-?mcp")

_WRAPPER = re.compile(rb"(?:un)?registerTools?\b|useWebMCP\w*")
_COULD_BE_A_WRAPPER = re.compile(r"register|provideTools|web_?mcp", re.I)


def _table(project: Project) -> dict[Export, Registration]:
    plugins = project.plugins.active(Plugin)
    return {key: one for plugin in plugins for key, one in plugin.registers.items()}


def registration(callee: Code, project: Project) -> Registration | None:
    """What a function, a decorator or the name of a JSX element does with a tool."""
    if match := callees.look_up(project.once(_table), callee, root_env(project)):
        return match.entry
    if _WRAPPER.search(callee.raw):
        return Registration(takes_back=b"unregister" in callee.raw)
    return None


def is_a_librarys(callee: Code, project: Project) -> bool:
    """Whether it is an export that registers tools. A method's name alone may be a server's."""
    match = callees.look_up(project.once(_table), callee, root_env(project))
    return bool(match and match.steps and match.steps[0].package)


def may_register(callee: Code | None, project: Project) -> bool:
    """Also by a name that only suggests it, so this needs other evidence beside it."""
    if callee is None:
        return False
    return bool(_COULD_BE_A_WRAPPER.search(callee.text) or registration(callee, project))


def calls_in(module: Module, project: Project) -> dict[Code, Registration]:
    """The calls that register a tool or take one back."""
    names = list(module.spells(_WRAPPER))
    for _, path in project.once(_table):
        names += module.names(path.rpartition(".")[2])
    # `import { useWebMCP as useTool }`
    aliases = [name.parent.children[-1] for name in names if name.parent.kind == "import_specifier"]
    names += [use for alias in aliases for use in references(alias)]
    found = {}
    for call in filter(None, map(call_of, names)):
        if one := registration(callee_of(call), project):
            found[call] = one
    return found


def words(project: Project) -> set[str]:
    """A file that registers a tool spells one of these."""
    table = project.once(_table)
    return {path.rpartition(".")[2] for (_, path), one in table.items() if not one.takes_back}


def calls_in_app(project: Project) -> list[Code]:
    """The calls that hand tools to the browser or to a library. Not those of an app's wrapper."""
    paths = {path for word in words(project) for path in project.search.files(word)}
    found = []
    for path in sorted(paths):
        is_about = not path.startswith("../") and WEBMCP.search(project.search.content[path])
        module = project.module(path) if is_about else None
        for call, how in calls_in(module, project).items() if module else ():
            callee = callee_of(call)
            is_outward = is_a_librarys(callee, project) or _is_the_api(callee, project)
            if is_outward and not how.takes_back:
                found.append(call)
    return found


def _is_the_api(callee: Code, project: Project) -> bool:
    """Also on an object that we cannot tell, unless the method is the app's own."""
    if not callees.look_up(project.once(_table), callee, root_env(project)):
        return False
    if is_a_servers(callee.module, project) and not callee.module.names("modelContext"):
        return False
    for value in options(evaluate(callee, root_env(project))):
        if isinstance(value, Function) and value.code and value.code.field("body"):
            return False
    return callee.unwrapped().kind == "member_expression"


def is_a_servers(module: Module, project: Project) -> bool:
    return any(_imports(module, one.server_imports) for one in project.plugins.active(Plugin))


def calls_a_model(module: Module, project: Project) -> bool:
    return any(_imports(module, one.model_imports) for one in project.plugins.active(Plugin))


def _imports(module: Module, globs: tuple[str, ...]) -> bool:
    return any(fnmatchcase(one.specifier, glob) for glob in globs for one in module.imports)


def registers_in(module: Module, project: Project) -> bool:
    return any(not one.takes_back for one in calls_in(module, project).values())
