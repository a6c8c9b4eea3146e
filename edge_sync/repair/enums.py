"""Make an enum that mirrored the app's list follow it."""

from __future__ import annotations

import json

from edge_sync.edit import rename
from edge_sync.edit.editor import Editor, indent, quoted, starts_line
from edge_sync.history.remedies import Relisted
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.index import ToolIndex


def follow_enums(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done, edited = [], set()
    for one in diagnoses:
        assert isinstance(one.remedy, Relisted)
        enum, old, new = one.remedy
        sharing = [t for t in index.tools if any(f.enum is enum for f in t.schema.fields.values())]
        agreeing = {d.tool for d in diagnoses if d.remedy == one.remedy}
        if [_value(item) for item in enum.children] != list(old) or not agreeing.issuperset(
            sharing
        ):
            continue
        done.append(one)
        model = enum.children[0]
        if enum not in edited:
            edited.add(enum)
            for item in enum.children:
                if _value(item) not in new:
                    editor.remove(item)
            for value in new:
                if value not in old:
                    editor.append(enum, _spelled(value, model))
        # The handler's own type for the input is a copy of the same list.
        for piece in one.tool.definition if one.tool else ():
            for union in rename.literal_unions(piece, set(map(str, old))):
                is_tall = union.text.startswith("|") and starts_line(union)
                bar = f"\n{indent(union)}| " if is_tall else " | "
                editor.replace(union, "| " * is_tall + bar.join(_spelled(v, model) for v in new))
    return done


def _value(item: Code) -> object:
    return (
        item.string if item.string is not None else int(item.text) if item.text.isdigit() else item
    )


def _spelled(value: object, model: Code) -> str:
    is_like = isinstance(value, str) and model.string is not None
    return quoted(str(value), model) if is_like else json.dumps(value)
