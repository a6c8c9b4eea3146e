"""The declarations that a piece of the app's code depends on. Much cheaper than a Trace."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import Env
from edge_sync.syntax.code import CLASSES, Code
from edge_sync.syntax.definitions import definitions, name_of
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.scopes import binding, declaration_of, is_top_level

_INERT = frozenset(("type_annotation", "type_arguments", "string"))


def declarations_used(
    code: Code, env: Env, is_wanted: Callable[[str], bool]
) -> dict[Code, list[Code]]:
    """The named code outside `code` that it uses, and where. Unwanted files give none."""
    found: dict[Code, list[Code]] = {}
    for piece in dict.fromkeys(_references(code)):
        source = _import_source(piece)
        if source and not is_wanted(env.project.resolve(code.file, source.key).path):
            continue
        target = resolve(piece, env).code
        if target and target.kind in CLASSES:  # making an instance runs none of its methods
            target = next(iter(definitions(target.module, "constructor", target)), None)
        if target and not code.contains(target) and name_of(target):
            found.setdefault(target, []).append(piece)
    return found


def _import_source(reference: Code) -> Code | None:
    root = reference if reference.kind in NAMES else reference.children[0]
    name = binding(root) if root.kind in NAMES else None
    statement = name.enclosing(("import_statement",)) if name else None
    return statement.field("source") if statement else None


def _references(code: Code) -> Iterator[Code]:
    for piece in code.walk(skip=_INERT):
        if piece.kind in NAMES and piece.text not in GLOBALS:
            if _is_declared_outside(piece, code):
                yield piece
        elif piece.kind == "member_expression" and _may_be_ours(piece):
            yield piece


def _is_declared_outside(reference: Code, code: Code) -> bool:
    name = binding(reference)
    if name is None or is_imported(name) or _is_loaded_later(name):
        return True
    # A piece of state and its setter, as a hook gives them, are no code of the app's.
    return not code.contains(name) and name.parent.kind != "array_pattern"


def _is_loaded_later(name: Code) -> bool:
    """As by `const { render } = await import("./charts")`."""
    value = declaration_of(name).field("value") if "pattern" in name.kind else None
    return value is not None and value.unwrapped().raw.startswith((b"import(", b"require("))


def _may_be_ours(access: Code) -> bool:
    """A member of `this` or of a top-level name, or a called method that is no built-in's."""
    owner = access.children[0]
    name = binding(owner) if owner.kind in NAMES else None
    if owner.kind in ("this", "super") or (name is not None and is_top_level(name)):
        return True
    return access.children[-1].text not in BUILT_IN_METHODS and calls.call_of(access) is not None
