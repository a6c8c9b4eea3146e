"""Names that their file does not declare: the platform's, another script's, or auto-imported."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import bindings, evaluate, objects, types
from edge_sync.infer.hooks import Export, InferPlugin
from edge_sync.infer.values import Env, Foreign, Member, Unknown, Value, ready, unknown
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS, WINDOWS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import names_in


def global_member(name: str, site: Code, env: Env, as_type: bool = False) -> Member:
    if name in GLOBALS:
        return Member(name, None, ready(Foreign(name, code=site)))
    export = auto_import(name, env.project)
    if not as_type:
        modules = _declaring(name, env) if export else env.project.modules_with(name)
        for module in modules:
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


def _declaring(name: str, env: Env) -> list[Module]:
    """The files that may replace a library's name. Most files only use it, and are not parsed."""
    pattern = re.compile(rb"(?:function|const|let|var|class) %s\b" % re.escape(name.encode()))
    project, known = env.project, env.progress.declarers
    if name not in known:
        search = project.search
        known[name] = [path for path in search.files(name) if pattern.search(search.content[path])]
    return [module for path in known[name] if (module := project.module(path))]


def _shared_by(module: Module, name: str, env: Env) -> Member | None:
    is_shared = module.is_classic or (name in module.exports and _is_auto_imported(module, env))
    if is_shared and (names := names_in(module.root).get(name)):
        return bindings.declared(names, env)._replace(guessed=True)
    for code in module.names(name):
        access, write = code.parent, code.parent.parent
        is_target = write.kind == "assignment_expression" and write.children[0] is access
        if is_target and access.children[0].unwrapped().text in WINDOWS:
            return Member(name, write, partial(_published, write, env), guessed=True)
    return None


def _is_auto_imported(module: Module, env: Env) -> bool:
    folders = set(module.path.split("/")[:-1])
    plugins = env.project.plugins.active(InferPlugin)
    return any(not folders.isdisjoint(plugin.auto_import_folders) for plugin in plugins)


def _published(write: Code, env: Env) -> Value:
    # Any script may add to a global.
    return types.annotated(objects.widened(evaluate.evaluate(write, env)), unknown)
