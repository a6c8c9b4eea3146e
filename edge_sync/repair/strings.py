"""Follow a route, an action type or a file that has a new name."""

from __future__ import annotations

import re

from edge_sync.edit.editor import Editor, quoted, source_text
from edge_sync.history.remedies import Respelled
from edge_sync.rules.rule import Diagnosis
from edge_sync.tools.index import ToolIndex


def follow_strings(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done = []
    for one in diagnoses:
        assert isinstance(one.remedy, Respelled)
        string, parts = one.remedy
        agreeing = {other.tool for other in diagnoses if other.remedy == one.remedy}
        senders = (
            t
            for t in index.tools_in.get(string.file, ())
            if any(s.code is string for s in t.trace.messages)
        )
        if not agreeing.issuperset(senders):  # a constant that another tool still needs as it is
            continue
        text = source_text(string)
        for old, new in parts:
            escaped = quoted(new, string)[1:-1]
            text, count = re.subn(
                rf"(?<![\w.{{-]){re.escape(old)}(?![\w-])(?<!\?{re.escape(old)})",
                escaped.replace("\\", r"\\"),
                text,
            )
            if count != 1 or text[0] not in "'\"`":
                break
        else:
            editor.replace(string, text)
            done.append(one)
    return done
