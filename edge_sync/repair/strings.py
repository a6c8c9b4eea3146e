"""Follow a route, an action type or a file that has a new name."""

from __future__ import annotations

import re

from edge_sync.edit.editor import Editor, quoted, source_text
from edge_sync.history.remedies import Respelled
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


def follow_strings(diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex) -> list[Diagnosis]:
    done = []
    for one in diagnoses:
        assert isinstance(one.remedy, Respelled)
        string = one.remedy.string
        agreeing = {other.tool for other in diagnoses if other.remedy == one.remedy}
        # It may be a constant that another tool still needs as it is.
        if agreeing.issuperset(_senders(string, index)) and (text := _respelled(one.remedy)):
            editor.replace(string, text)
            done.append(one)
    return done


def _senders(string: Code, index: ToolIndex) -> list[Tool]:
    tools = index.tools_in.get(string.file, ())
    return [tool for tool in tools if any(sent.code is string for sent in tool.trace.messages)]


def _respelled(remedy: Respelled) -> str | None:
    """None unless each part stands in the string just once."""
    text = source_text(remedy.string)
    for old, new in remedy.parts:
        pattern = rf"(?<![\w.{{-]){re.escape(old)}(?![\w-])(?<!\?{re.escape(old)})"
        escaped = quoted(new, remedy.string)[1:-1].replace("\\", r"\\")
        text, count = re.subn(pattern, escaped, text)
        if count != 1 or text[0] not in "'\"`":
            return None
    return text
