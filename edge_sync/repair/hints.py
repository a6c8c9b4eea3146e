"""Give a tool `consequentialHint`."""

from __future__ import annotations

from edge_sync.edit.editor import Editor
from edge_sync.history.remedies import Hinted
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.index import ToolIndex

_HINT = "consequentialHint: true"


def add_hints(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    for one in diagnoses:
        assert isinstance(one.remedy, Hinted)
        add_hint(one.remedy.place, editor)
    return diagnoses


def add_hint(place: Code, editor: Editor) -> None:
    if place.kind == "object":
        editor.append(place, _HINT)
    else:
        editor.insert_before(place, f"annotations: {{ {_HINT} }}")
