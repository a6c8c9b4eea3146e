"""How another file gets at a function: by an export, an exported object, or a store's hook."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from edge_sync.frozen import Frozen
from edge_sync.infer import bindings, calls, objects
from edge_sync.infer.values import (
    Class,
    Foreign,
    Function,
    Member,
    Struct,
    Value,
    present,
    root_env,
)
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import names_in
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript


class Access(Frozen):
    root: str  # the name that the call starts with
    steps: tuple[str, ...] = ()  # members, and `()` for a call
    file: str | None = None  # to import `root` from; None for a global
    export: str = ""

    @property
    def callee(self) -> str:
        return self.root + "".join(s if s == "()" else _member(s) for s in self.steps)

    @property
    def type(self) -> str:
        """The callee's, in TypeScript."""
        text, is_query = f"typeof {self.root}", True
        for step in self.steps:
            if step == "()":
                text, is_query = f"ReturnType<{text}>", False
            elif is_query and step.isidentifier():
                text += f".{step}"
            else:
                text, is_query = f"({text})[{step!r}]" if is_query else f"{text}[{step!r}]", False
        return text


def _member(name: str) -> str:
    return f".{name}" if name.replace("$", "_").isidentifier() else f"[{name!r}]"


def in_place(definition: Code) -> Access:
    """From the code beside it."""
    name = definitions.symbol(definition)
    if definition.parent.kind != "class_body":
        return Access(name)
    return Access(
        definitions.symbol(definition.parent) if definition.has("static") else "this", (name,)
    )


def ways_to(definition: Code, project: Project) -> list[tuple[Access, Value]]:
    """Each with the function as it is seen from there. Its own file's come alone, if it has any."""
    module = definition.module
    own = list(_through_exports(module, definition, project))
    if own or definition in definitions.top_level(module):
        return own
    importers = dict.fromkeys(other for other, _ in project.importers(module.path))
    return [way for other in importers for way in _through_exports(other, definition, project)]


def top_level_value(module: Module, name: str, project: Project) -> Value | None:
    names = [n for n in names_in(module.root).get(name, ()) if not definitions.is_type(n.parent)]
    return bindings.declared(names, root_env(project)).load() if names else None


def _through_exports(
    module: Module, definition: Code, project: Project
) -> Iterator[tuple[Access, Value]]:
    names = definitions.qualified(definition).split(".")
    for start, found in _roots(module, project):
        if found.code is definition:
            yield start, found.load()
        elif definition not in definitions.top_level(definition.module):
            holders = _holders(found, definition, project)
            for (opening, holder), path in product(holders, (names[-1:], names[1:])):
                value = _follow(holder, tuple(path), definition, project)
                if _is_it(value, definition, found):
                    yield start.replace(steps=(*opening, *path)), value
                    break


def _roots(module: Module, project: Project) -> Iterator[tuple[Access, Member]]:
    is_global = module.is_classic and not module.commonjs and not is_typescript(module.path)
    if is_global and module.path.endswith(SCRIPTS):
        for name, names in names_in(module.root).items():
            yield Access(name), bindings.declared(names, root_env(project))
    yield from _own_exports(module, project)


def _own_exports(module: Module, project: Project) -> Iterator[tuple[Access, Member]]:
    seen = set()
    for name, export in sorted(module.exports.items(), key=lambda pair: pair[0] == "default"):
        found = None if export.source else bindings.exported(module, name, root_env(project))
        if not isinstance(found, Member) or not found.code or found.code in seen:
            continue
        seen.add(found.code)
        if found.code.module is module and not definitions.is_type(found.code):
            yield Access(_local_name(name, found.code), (), module.path, name), found


def _local_name(export: str, code: Code) -> str:
    return export if export != "default" else definitions.symbol(code) or "store"


def _holders(
    found: Member, definition: Code, project: Project
) -> Iterator[tuple[tuple[str, ...], Value]]:
    """What to write after the name, and the object that this gives."""
    value = present(found.load())
    if isinstance(value, Foreign) and value.store and value.store.access:
        yield value.store.access, next((one.types[0]() for one in value.chain if one.types), value)
    elif isinstance(value, Struct):  # its members too, as of a root store
        yield (), value
        yield from (((name,), present(one.load())) for name, one in value.members.items())
    elif isinstance(value, Class):
        yield (), value
        yield from _singleton(_follow(value, ("getInstance",), definition, project))


def _singleton(getter: Value) -> Iterator[tuple[tuple[str, ...], Value]]:
    if isinstance(getter, Function) and not getter.parameters:
        yield ("getInstance", "()"), calls.returned(getter, [])


def _follow(value: Value, path: tuple[str, ...], site: Code, project: Project) -> Value:
    for name in path:
        value = objects.member(value, name, site, root_env(project)).load()
    return present(value)


def _is_it(value: Value, definition: Code, root: Member) -> bool:
    if not isinstance(value, Function) or value.code is None:
        return False
    # A store's declared type may stand in for the function itself.
    typed = definitions.is_type(value.code) and root.code and root.code.contains(definition)
    return definition.contains(value.code) or bool(typed)
