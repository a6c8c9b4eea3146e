"""Names that their file does not declare: the platform's, another script's, or auto-imported."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import bindings, evaluate, objects, types
from edge_sync.infer.hooks import Export, InferPlugin
from edge_sync.infer.values import Env, Foreign, Member, Unknown, Value, ready, unknown
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS, WINDOWS
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import names_in
from edge_sync.workspace.file_kinds import COMPONENTS

_DECLARING = (b"function ", b"const ", b"let ", b"var ", b"class ")
_IS_ASSIGNED = re.compile(rb"\s*+=[^=]")
_MODULE_LINE = re.compile(rb"""\n(?:import|export) [\w{*"']""")


def global_member(name: str, site: Code, env: Env, as_type: bool = False) -> Member:
    if name in GLOBALS:
        return Member(name, None, ready(Foreign(name, code=site)))
    export = auto_import(name, env.project)
    if not as_type:
        for module in _sharing(name, env, is_a_librarys=export is not None):
            if found := _shared_by(module, name, env.root):
                return found
    if export:
        return Member(name, None, ready(Foreign(export[1], export[0], code=site)))
    return Member(name, None, ready(Foreign(name, code=site) if as_type else Unknown(site)))


def auto_import(name: str, project: Project) -> Export | None:
    """What a plug-in says that `name` stands for where nothing imports it."""
    for plugin in project.plugins.active(InferPlugin):
        if name in plugin.auto_imports:
            return plugin.auto_imports[name]
    return None


def _sharing(name: str, env: Env, is_a_librarys: bool) -> list[Module]:
    """The files that may give the name to others. Most files only use it, and are not parsed."""
    project, known = env.project, env.progress.declarers
    if name not in known:
        may_share = _declares if is_a_librarys else _may_share
        known[name] = [path for path in project.search.files(name) if may_share(path, name, env)]
    return [module for path in known[name] if (module := project.module(path))]


def _declares(path: str, name: str, env: Env) -> bool:
    data = env.project.search.content[path]
    return any(data.endswith(_DECLARING, 0, offset) for offset in whole_offsets(data, name))


def _may_share(path: str, name: str, env: Env) -> bool:
    data, size = env.project.search.content[path], len(name.encode())
    offsets = list(whole_offsets(data, name))
    for offset in offsets:
        if data.endswith(b".", 0, offset) and _IS_ASSIGNED.match(data, offset + size):
            return True
    if not offsets or path.endswith(COMPONENTS):
        return False
    return not _MODULE_LINE.search(b"\n" + data) or _is_auto_imported(path, env)


def _shared_by(module: Module, name: str, env: Env) -> Member | None:
    is_exported = name in module.exports and _is_auto_imported(module.path, env)
    if (module.is_classic or is_exported) and (names := names_in(module.root).get(name)):
        return bindings.declared(names, env).replace(guessed=True)
    for code in module.names(name):
        access, write = code.parent, code.parent.parent
        is_target = write.kind == "assignment_expression" and write.children[0] is access
        if is_target and access.children[0].unwrapped().text in WINDOWS:
            return Member(name, write, partial(_published, write, env), guessed=True)
    return None


def _is_auto_imported(path: str, env: Env) -> bool:
    folders = set(path.split("/")[:-1])
    plugins = env.project.plugins.active(InferPlugin)
    return any(not folders.isdisjoint(plugin.auto_import_folders) for plugin in plugins)


def _published(write: Code, env: Env) -> Value:
    # Any script may add to a global.
    return types.annotated(objects.widened(evaluate.evaluate(write, env)), unknown)
