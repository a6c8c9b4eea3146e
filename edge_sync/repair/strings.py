"""Follow a route, an action type or a file that has a new name."""

from __future__ import annotations

import re

from edge_sync.drift.drift import Drift, Respelled
from edge_sync.source.edits import Editor, quoted, source_text
from edge_sync.tools.surface import Surface


def follow_strings(drifts: list[Drift], editor: Editor, surface: Surface) -> list[Drift]:
    done = []
    for one in drifts:
        assert isinstance(one.remedy, Respelled)
        string, parts = one.remedy
        agreeing = {other.tool for other in drifts if other.remedy == one.remedy}
        senders = (
            t
            for t in surface.tools_in.get(string.file, ())
            if any(s.code is string for s in t.trace.signals)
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
