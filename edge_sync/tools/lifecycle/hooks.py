"""A component's hooks and state, as the plug-ins describe them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import root_env
from edge_sync.plugins import callees
from edge_sync.plugins.lifecycle import Role
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import Code
from edge_sync.syntax.ownership import is_dependency
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES, binding, declaration_of, is_top_level, references

_MAX_DEPTH = 4
_SET_IN_MARKUP = re.compile(
    rb"""(?:@[\w.:-]{1,40}="|=> ?\(?)(\w{1,80})(?:\+\+|--| ?[-+]?=(?!=))"""
    rb"""|(?:v-model="|bind:\w{1,40}=\{)(\w{1,80})["}]"""
)


def _roles(project: Project) -> dict[Export, Role]:
    plugins = project.plugins.active(Plugin)
    return {key: role for plugin in plugins for key, role in plugin.lifecycle.items()}


class Hooks:
    def __init__(self, project: Project) -> None:
        self.project, self.env = project, root_env(project)
        self._table = project.once(_roles)

    def role(self, call: Code | None) -> Role | None:
        if call is None or call.kind != "call_expression" or not self._table:
            return None
        callee = calls.callee_of(call)
        if ("", callee.text) in self._table and not binding(callee):
            return self._table["", callee.text]
        match = callees.look_up(self._table, callee, self.env)
        return match.entry if match else None

    def made_by(self, name: Code) -> Role | None:
        """The role of the call that starts the variable `name`."""
        return self.role(first_value(name))

    def runs_once(self, call: Code, depth: int = 0) -> bool:
        """Whether a hook lists only what never changes."""
        listed = dependencies(call)
        if listed is None or depth > _MAX_DEPTH:
            return False
        return all(self._is_stable(one, depth) for one in listed)

    def _is_stable(self, code: Code, depth: int) -> bool:
        name = binding(code) if code.kind == "identifier" else None
        if name is None:
            return False
        role, value = self.made_by(name), first_value(name)
        if role == "memo" and value:
            return self.runs_once(value, depth + 1)
        return is_top_level(name) or role == "stable" or (role == "pair" and not _is_first(name))

    def changes(self, name: Code) -> list[Code]:
        """Where the state that `name` declares is changed. Nowhere, unless it is state."""
        role = self.made_by(name)
        if role == "pair" and _is_first(name):
            return _uses_of_setter(name)
        if role not in ("box", "variable"):
            return []
        targets = references(name)
        if role == "box":
            targets = [one.parent for one in targets if one.parent.text == f"{name.text}.value"]
        return list(filter(is_written, targets)) or [name] * _is_set_in_markup(name)

    def states_read(self, code: Code, skip: frozenset[str] = frozenset()) -> Iterator[Code]:
        """The mentions in `code` of state that changes."""
        for one in code.walk(skip=skip):
            name = binding(one) if one.kind in NAMES else None
            if name and name is not one and self.changes(name):
                yield one


def hook_call(function: Code) -> Code | None:
    """The call that `function` is written as an argument of."""
    return function.parent.parent if function.parent.kind == "arguments" else None


def dependencies(call: Code) -> list[Code] | None:
    given = calls.arguments_of(call)
    return given[1].children if len(given) > 1 and given[1].kind == "array" else None


def first_value(name: Code) -> Code | None:
    holder = declaration_of(name)
    value = holder.field("value") if holder.kind == "variable_declarator" else None
    return value.unwrapped() if value else None


def is_written(code: Code) -> bool:
    return code.parent.kind in WRITES and code.parent.children[0] is code


def _is_first(name: Code) -> bool:
    pattern = name.parent
    return pattern.kind == "array_pattern" and b"," not in pattern.raw[: name.start - pattern.start]


def _uses_of_setter(state: Code) -> list[Code]:
    setters = state.parent.children[1:2]
    return [use for one in setters for use in references(one) if not is_dependency(use)]


def _is_set_in_markup(name: Code) -> bool:
    module = name.module
    if module.is_all_script or not is_top_level(name):
        return False
    found = (one for one in _SET_IN_MARKUP.finditer(module.data) if name.raw in one.groups())
    return any(not module.is_script(one.start()) for one in found)
