"""A description tells agents of a tool that does not exist."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.former_tools import LIKE_A_NAME, gone_since_baseline, has_kin, parts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.module import strings_in
from edge_sync.tools.descriptor import Tool

_CUE = re.compile(r"\b(call|use|run|see|via|from|after|before|with|then)\s+(the\s+)?`?$", re.I)
_CUE_WIDTH = 40


def check(facts: Facts) -> Iterator[Diagnosis]:
    names = {tool.name for tool in facts.index.tools if tool.name}
    former = gone_since_baseline(facts)
    for tool in facts.index.tools:
        gone = []
        for word, is_cued in _name_like_words(tool):
            if word in names or word in gone:
                continue
            if word in former or (is_cued and has_kin(word, names) and _is_unknown(word, facts)):
                gone.append(word)
        if gone:
            message = f"{tool.label} tells agents of {some(gone)}, which is not a tool"
            yield RULE.diagnose(tool, tool.member("description"), message)


def _prose(tool: Tool) -> Iterator[object]:
    """All that an agent may read of the tool."""
    yield tool.description
    for field in tool.schema.fields.values():
        yield field.schema.get("description")
    for piece in tool.trace.pieces:
        if not definitions.function_in(piece) and not tool.code.contains(piece):
            yield from (text for text in strings_in(piece) if " " in text)


def _name_like_words(tool: Tool) -> Iterator[tuple[str, bool]]:
    """Each word that is shaped like a tool's name, and whether it is used like one."""
    for text in _prose(tool):
        if not isinstance(text, str):
            continue
        for match in LIKE_A_NAME.finditer(text):
            if len(parts(match[0])) > 1:
                before = text[max(match.start() - _CUE_WIDTH, 0) : match.start()]
                is_named_so = text.startswith(("(", " tool", "` tool"), match.end())
                yield match[0], is_named_so or bool(_CUE.search(before))


def _is_unknown(word: str, facts: Facts) -> bool:
    """An input, or a field or a function of the app, is spelled in code too."""
    if any(word in path for tool in facts.index.tools for path in tool.schema.fields):
        return False
    modules = facts.project.modules_with(word)
    return all(m.path in facts.project.tool_files and not m.names(word) for m in modules)


RULE = Rule("stale-description", "warning", __doc__, check)
