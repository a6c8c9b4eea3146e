"""What the names in a component's template stand for."""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.infer import bindings, calls, classes, objects
from edge_sync.infer.values import Class, Env, Member
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CLASSES
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import names_in
from edge_sync.workspace.file_kinds import stem


def script_path(project: Project, path: str) -> str:
    """The file itself, or that of the class that names it as its template."""
    folder, _, name = path.rpartition("/")
    beside = project.files.join(folder, f"{stem(path)}.ts")
    return beside if name.encode() in project.search.content.get(beside, b"") else path


def script_of(project: Project, path: str) -> Module | None:
    return project.module(script_path(project, path))


def look_up(module: Module, chain: Sequence[str], env: Env) -> Member | None:
    member = _in_scope(module, chain[0], env)
    for name in chain[1:]:
        member = member and objects.member(member.load(), name, module.root, env)
    return member


def _in_scope(module: Module, name: str, env: Env) -> Member | None:
    """A template sees its script's top level, and the members of its class or its options."""
    if declared := names_in(module.root).get(name):
        return bindings.declared(declared, env)
    for code in definitions.top_level(module):
        if code.kind in CLASSES:
            instance = classes.of_class(Class(code, env))
            if name in instance.members:
                return instance.members[name]
    for code in filter(definitions.is_member, definitions.definitions(module, name)):
        if function := definitions.function_in(code):
            return Member(name, code, lambda: calls.function(function, env))
    return None
