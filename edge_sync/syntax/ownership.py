"""Which code in a file exists only to serve some given pieces of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from edge_sync.syntax.code import CLASSES, FUNCTIONS, WRAPPERS, Code
from edge_sync.syntax.definitions import function_in, has_markup, is_exported, statement_of
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import IMPORTED, PARAMETERS, declaration_of, declared_names, references
from edge_sync.syntax.tokens import markup, tokens

_DECLARATIONS = frozenset(
    ("variable_declarator", "function_declaration", "class_declaration", "interface_declaration",
     "type_alias_declaration", "enum_declaration")
)  # fmt: skip
_CARRIERS = WRAPPERS | {"arguments", "call_expression", "spread_element", "unary_expression"}
_HOOK = re.compile(rb"\buse[A-Z]\w*\s*[(<]")


def entry_of(code: Code) -> Code:
    """An expression with the calls and the declaration around it: an item, or a statement."""
    while code.parent.kind in _CARRIERS or (
        code.parent.kind == "member_expression" and code.parent.children[0] is code
    ):
        code = code.parent
    if code.parent.kind in ("variable_declarator", "pair"):
        code = code.parent
    return statement_of(code)


def whole_statement(code: Code) -> Code:
    """The top-level statement around `code`, unless that is a component or a class."""
    statement = next((a for a in code.ancestors() if a.parent is code.module.root), code)
    is_class = statement.kind in CLASSES or statement.child(*CLASSES)
    return code if is_class or has_markup(statement) or statement is code.module.root else statement


class Ownership:
    def __init__(self, module: Module, roots: Iterable[Code]) -> None:
        self.module = module
        self.roots = set(roots)
        self.roots |= {deps for root in self.roots for deps in _dependency_lists(root)}
        self._feeds: dict[Code, bool] = {}

    def owns(self, code: Code) -> bool:
        """Whether `code` is in a root, or in a declaration that only such code refers to."""
        around = (code, *code.ancestors())
        if not self.roots.isdisjoint(around):
            return True
        return any(piece.kind in _DECLARATIONS and self._only_feeds(piece) for piece in around)

    def _only_feeds(self, declaration: Code) -> bool:
        if declaration not in self._feeds:
            self._feeds[declaration] = False  # for declarations that refer to each other
            names = declared_names(declaration)
            uses = [c for name in names for c in references(name) if not declaration.contains(c)]
            self._feeds[declaration] = (
                bool(uses)
                and not any(declaration.contains(root) for root in self.roots)
                and not any(map(self._in_markup, names))
                and all(map(self.owns, uses))
            )
        return self._feeds[declaration]

    def _in_markup(self, name: Code) -> bool:
        if self.module.is_all_script:
            return False
        return self.module.has_in_markup(name.text)

    def serves_others(self, name: Code) -> bool:
        return self._in_markup(name) or not all(map(self.owns, references(name)))

    def rest(self) -> bytes:
        """The file's tokens, less all that is owned."""
        owned = [*self.roots, *self._spare_parts()]
        return b"\0".join(
            [*tokens(self.module.root, owned, exact=True), *markup(self.module).split()]
        )

    def _spare_parts(self) -> Iterator[Code]:
        for code in filter(self._may_be_spare, self.module.root.walk()):
            names = declared_names(code)
            spare = [name for name in names if not self.serves_others(name)]
            if len(spare) < len(names):
                yield from map(list_entry, spare)
            elif names and not self._stands_alone(code, names):
                yield statement_of(code)

    def _may_be_spare(self, code: Code) -> bool:
        is_local = code.kind in _DECLARATIONS and (self.module.is_classic or not is_exported(code))
        if not is_local and code.kind != "import_statement":
            return False
        return not any(code.contains(root) for root in self.roots)

    def _stands_alone(self, code: Code, names: list[Code]) -> bool:
        """Whether it is unused here, and yet may do something or serve another script."""
        if code.kind == "import_statement" or any(map(references, names)):
            return False
        return self.module.is_classic or _has_effect(code)


def list_entry(name: Code) -> Code:
    """The import specifier or pattern entry that binds `name`."""
    code = name.parent if name.parent.kind == "assignment_pattern" else name
    wrapped = ("import_specifier", "pair_pattern", "object_assignment_pattern", "namespace_import")
    return code.parent if code.parent.kind in wrapped else name


def is_injected(name: Code) -> bool:
    return declaration_of(name).kind in PARAMETERS | {"arrow_function"}


def is_imported(name: Code) -> bool:
    return name.parent.kind in IMPORTED


def _has_effect(declaration: Code) -> bool:
    if function_in(declaration):
        return False
    return any(code.kind == "call_expression" for code in declaration.walk(skip=FUNCTIONS))


def _dependency_lists(root: Code) -> Iterator[Code]:
    for code in root.ancestors():
        if code.kind == "call_expression" and _HOOK.search(code.children[0].raw + b"("):
            yield from (a for a in code.children[-1].children[1:] if a.kind == "array")


def is_dependency(name: Code) -> bool:
    """Whether `name` stands in a hook's list of dependencies."""
    return name.parent.kind == "array" and name.parent in _dependency_lists(name)
