"""Listing a descriptor, a list of them, or a factory that takes no arguments, in a registrar."""

from __future__ import annotations

from edge_sync.edit import remove
from edge_sync.edit.editor import Editor
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Function, Items, Struct, present, root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references


class Shape(Frozen):
    """What a tool file exports."""

    is_factory: bool = False
    gives: str = "one"  # or "many", or "nothing" that can be listed
    takes_arguments: bool = False


class Entry(Frozen):
    name: str
    shape: Shape


def shape_of(code: Code, project: Project) -> Shape:
    env = root_env(project)
    value = calls.function(code, env) if code.kind in FUNCTIONS else present(evaluate(code, env))
    if not isinstance(value, Function) or value.code is None:
        return Shape(gives="many" if isinstance(value, Items) else "one")
    result = present(calls.returned(value, []))
    gives = "nothing"
    if isinstance(result, Items | Struct) and not value.code.has("async"):
        gives = "many" if isinstance(result, Items) else "one"
    return Shape(True, gives, bool(calls.parameter_list(value.code)))


def add_to_list(
    editor: Editor, project: Project, module: Module, new: Entry, model: Import | None, before: bool
) -> bool:
    """Beside the entry for `model`. False where that takes judgement, as to choose arguments."""
    if new.shape.takes_arguments:
        return False
    uses = _uses(model) if model else []
    entry = remove.removable(uses[0]) if uses else None
    if entry is None or entry.kind == "export_specifier":
        return _add_first(editor, module, new)
    text = _like(entry, uses[0], shape_of(uses[0], project), new)
    if text is None:
        return False
    if before:
        editor.insert_before(entry, text)
    elif entry.kind == "expression_statement":
        editor.insert_after(entry, text)
    else:
        editor.append(entry.parent, text)
    return True


def _uses(found: Import) -> list[Code]:
    return [use for name in found.names for use in references(name)]


def _like(entry: Code, use: Code, shape: Shape, new: Entry) -> str | None:
    """The new entry, given an old one in which `use` names something of `shape`."""
    call = calls.call_of(use)
    if shape == new.shape and not (call and calls.arguments_of(call)):
        data = entry.module.data
        copy = data[entry.start : use.start] + new.name.encode() + data[use.end : entry.end]
        return copy.decode(errors="surrogateescape")
    item = entry.children[0] if entry.kind == "spread_element" else entry
    holds_descriptors = (shape.gives == "many") == (item is not entry)
    is_plain = item is (call if shape.is_factory else use)
    if entry.parent.kind == "array" and is_plain and holds_descriptors:
        return _item(new)
    return None


def _item(new: Entry) -> str | None:
    if new.shape.gives == "nothing":
        return None
    return "..." * (new.shape.gives == "many") + new.name + "()" * new.shape.is_factory


def _add_first(editor: Editor, module: Module, new: Entry) -> bool:
    """To the list that the file keeps for tools."""
    text = _item(new)
    for code in module.root.walk():
        is_kept = code.kind == "array" and code.wrapped().parent.kind == "variable_declarator"
        if text and is_kept and "tool" in definitions.symbol(code).lower():
            editor.append(code, text)
            return True
    return False
