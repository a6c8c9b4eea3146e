"""Make an enum that mirrored the app's list follow it."""

from __future__ import annotations

import json

from edge_sync.edit import rename
from edge_sync.edit.editor import Editor, indent, quoted, starts_line
from edge_sync.history.remedies import Relisted
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


def follow_enums(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done, edited = [], set()
    for one in diagnoses:
        remedy = one.remedy
        assert isinstance(remedy, Relisted)
        agreeing = {other.tool for other in diagnoses if other.remedy == remedy}
        is_as_read = tuple(map(_value, remedy.enum.children)) == remedy.old
        if not is_as_read or not agreeing.issuperset(_sharing(remedy.enum, index)):
            continue
        done.append(one)
        if remedy.enum not in edited:
            edited.add(remedy.enum)
            _relist(remedy, editor)
        for piece in one.tool.definition if one.tool else ():
            _retype(piece, remedy, editor)
    return done


def _sharing(enum: Code, index: ToolIndex) -> list[Tool]:
    return [t for t in index.tools if any(f.enum is enum for f in t.schema.fields.values())]


def _relist(remedy: Relisted, editor: Editor) -> None:
    enum, old, new = remedy
    for item in enum.children:
        if _value(item) not in new:
            editor.remove(item)
    for value in new:
        if value not in old:
            editor.append(enum, _spelled(value, enum.children[0]))


def _retype(handler: Code, remedy: Relisted, editor: Editor) -> None:
    """The handler's own type for the input is a copy of the same list."""
    values = [_spelled(value, remedy.enum.children[0]) for value in remedy.new]
    for union in rename.literal_unions(handler, set(map(str, remedy.old))):
        if union.text.startswith("|") and starts_line(union):
            editor.replace(union, "| " + f"\n{indent(union)}| ".join(values))
        else:
            editor.replace(union, " | ".join(values))


def _value(item: Code) -> object:
    return (
        item.string if item.string is not None else int(item.text) if item.text.isdigit() else item
    )


def _spelled(value: object, model: Code) -> str:
    is_like = isinstance(value, str) and model.string is not None
    return quoted(str(value), model) if is_like else json.dumps(value)
