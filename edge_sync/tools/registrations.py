"""Which calls register a tool. Plug-ins know the APIs; an app's own wrappers go by their names."""

from __future__ import annotations

import re

from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import root_env
from edge_sync.plugins import callees
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Registration
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references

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


def registers_in(module: Module, project: Project) -> bool:
    return any(not one.takes_back for one in calls_in(module, project).values())
