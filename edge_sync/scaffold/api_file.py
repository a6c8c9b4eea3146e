"""The types that one TypeScript file declares, as `scaffold` needs them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from edge_sync.errors import EdgeError
from edge_sync.infer import bindings, objects, types
from edge_sync.infer.values import (
    Const,
    Function,
    Items,
    Member,
    Primitive,
    Value,
    options,
    root_env,
)
from edge_sync.plugins.table import TABLE
from edge_sync.syntax import jsdoc
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declarations, names_in, references
from edge_sync.workspace.disk import Disk
from edge_sync.workspace.file_kinds import is_typescript

_TYPES = ("interface_declaration", "type_alias_declaration")


class Declared(NamedTuple):
    name: str
    place: str
    doc: jsdoc.Doc
    is_generic: bool
    serves_others: bool
    type: Member

    @property
    def may_be_object(self) -> bool:
        others = Const | Primitive | Items | Function
        return not any(isinstance(one, others) for one in options(self.type.load()))


class ApiFile:
    def __init__(self, file: Path) -> None:
        if not file.is_file():
            raise EdgeError(f"there is no file {file}; name a TypeScript file")
        if not is_typescript(file.name):
            raise EdgeError(f"{file} is not TypeScript; name a file that ends in .ts or .tsx")
        here, real = Path.cwd(), file.resolve()
        disk = Disk(here if real.is_relative_to(here) else real.parent)
        self.project, path = Project(disk, table=TABLE), disk.name_of(real)
        module = self.project.module(path)
        if module is None:
            reason = self.project.skipped.get(path, "cannot be read")
            raise EdgeError(f"{file} {reason}; put the types in a plain UTF-8 file of their own")
        self.module: Module = module

    def declared(self) -> list[Declared]:
        """Its top-level interfaces and aliases, exported or not, in order."""
        self._require_parsed()
        scope = names_in(self.module.root).values()
        each = ([name for name in names if name.parent.kind in _TYPES] for names in scope)
        return [self._declared(names) for names in each if names]

    def type_named(self, dotted: str) -> Value:
        """`Name` or `Namespace.Name`, declared, imported or passed on here."""
        first, *others = dotted.split(".")
        root, env = self.module.root, root_env(self.project)
        names = names_in(root).get(first)
        if names and (names := declarations(names[0], True)):
            found: object = bindings.declared(names, env, True)
        elif names is not None:
            raise EdgeError(f"{dotted} is a value, and not a type; `edge-mcp add` takes functions")
        else:
            found = bindings.exported(self.module, first, env, True)
        for name in others if isinstance(found, Member) else ():
            assert isinstance(found, Member)
            found = objects.member(found.load(), name, root, env)
        if not isinstance(found, Member) or (others and not found.code):
            raise EdgeError(f"{self.module.path} has no type {dotted}; name one that it declares")
        return found.load()

    def _declared(self, names: list[Code]) -> Declared:
        owners = [name.parent for name in names]
        docs = (doc for owner in owners if (doc := jsdoc.doc_of(owner)).code)
        users = (use.enclosing(_TYPES) for use in references(names[0]))
        env = root_env(self.project)
        return Declared(
            names[0].text,
            f"{self.module.path}:{names[0].line}",
            next(docs, jsdoc.Doc()),
            owners[0].field("type_parameters") is not None,
            any(user and user not in owners for user in users),
            Member(names[0].text, owners[0], lambda: types.declared_type(names, env)),
        )

    def _require_parsed(self) -> None:
        """A fault inside a function's body hides no type. Any other may."""
        for statement in self.module.root.children if self.module.syntax_errors else ():
            bodies = (code for code in statement.walk() if code.kind == "statement_block")
            if statement.node.has_error and not any(body.node.has_error for body in bodies):
                line = max(statement.line, self.module.first_error_line)
                raise EdgeError(f"{self.module.path}:{line} does not parse; correct it")
