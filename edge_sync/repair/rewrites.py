"""Follow a key, a method or a bound that the tool spells as the app used to."""

from __future__ import annotations

from edge_sync.edit.editor import Editor
from edge_sync.history.remedies import Rewritten
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.index import ToolIndex


def rewrite(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done = []
    texts: dict[Code, str] = {}
    for one in diagnoses:
        assert isinstance(one.remedy, Rewritten)
        # Another change to the same code waits for the next round.
        if all(texts.get(code, text) == text for code, text in one.remedy.texts):
            texts.update(one.remedy.texts)
            done.append(one)
    for code, text in texts.items():
        editor.replace(code, text)
    return done
