"""How another file gets at a function: by an export, an exported object, or a store's hook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer import bindings, calls, objects
from edge_sync.infer.values import Class, Foreign, Function, Member, Struct, Value, present
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import names_in
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript


class Access(NamedTuple):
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
    return bindings.declared(names, project.env).load() if names else None


def _through_exports(
    module: Module, definition: Code, project: Project
) -> Iterator[tuple[Access, Value]]:
    names = definitions.qualified(definition).split(".")
    for start, found in _roots(module, project):
        if found.code is definition:
            yield start, found.load()
        elif definition not in definitions.top_level(definition.module):
            for opening, holder in _holders(found, definition, project):
                for path in dict.fromkeys((tuple(names[-1:]), tuple(names[1:]))):
                    value = _follow(holder, path, definition, project)
                    if _is_it(value, definition, found):
                        yield start._replace(steps=(*opening, *path)), value
                        break


def _roots(module: Module, project: Project) -> Iterator[tuple[Access, Member]]:
    is_global = module.is_classic and not module.commonjs and not is_typescript(module.path)
    if is_global and module.path.endswith(SCRIPTS):
        for name, names in names_in(module.root).items():
            yield Access(name), bindings.declared(names, project.env)
    seen = set()
    for name, export in sorted(module.exports.items(), key=lambda pair: pair[0] == "default"):
        found = None if export.source else bindings.exported(module, name, project.env)
        if isinstance(found, Member) and found.code and found.code not in seen:
            seen.add(found.code)
            local = name if name != "default" else definitions.symbol(found.code) or "store"
            if found.code.module is module and not definitions.is_type(found.code):
                yield Access(local, (), module.path, name), found


def _holders(
    found: Member, definition: Code, project: Project
) -> Iterator[tuple[tuple[str, ...], Value]]:
    """What to write after the name, and the object that this gives."""
    value = present(found.load())
    made = (found.code.field("value") or found.code).unwrapped() if found.code else None
    links = list(_chain(value))
    if made and calls.callee_of(made).text == "defineStore":  # Nuxt imports it unseen
        yield ("()",), Foreign("defineStore", "pinia", arguments=calls.given(made, project.env))
    elif any(link.package.startswith("zustand") for link in links):
        yield ("getState", "()"), next((link.types[0]() for link in links if link.types), value)
    elif isinstance(value, Struct | Class):
        yield (), value
    if isinstance(value, Class):
        getter = _follow(value, ("getInstance",), definition, project)
        if isinstance(getter, Function) and not getter.parameters:
            yield ("getInstance", "()"), calls.returned(getter, [])


def _chain(value: Value | None) -> Iterator[Foreign]:
    while isinstance(value, Foreign):
        yield value
        value = value.owner


def _follow(value: Value, path: tuple[str, ...], site: Code, project: Project) -> Value:
    for name in path:
        value = objects.member(value, name, site, project.env).load()
    return present(value)


def _is_it(value: Value, definition: Code, root: Member) -> bool:
    if not isinstance(value, Function) or value.code is None:
        return False
    # A store's declared type may stand in for the function itself.
    typed = definitions.is_type(value.code) and root.code and root.code.contains(definition)
    return definition.contains(value.code) or bool(typed)
