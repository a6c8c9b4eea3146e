"""A description tells agents of a tool that does not exist."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.module import strings_in
from edge_sync.tools.descriptor import Tool

_LIKE_A_NAME = re.compile(r"(?<![\w./-])[a-z][a-zA-Z\d]*+(?:[._-][a-zA-Z\d]++)*(?![\w/-])")
_CUE = re.compile(r"\b(call|use|run|see|via|from|after|before|with|then)\s+(the\s+)?`?$", re.I)
_CUE_WIDTH = 40


def check(facts: Facts) -> Iterator[Diagnosis]:
    names = {tool.name for tool in facts.index.tools if tool.name}
    former = _former_names(facts)
    for tool in facts.index.tools:
        gone = []
        for word, is_cued in _name_like_words(tool):
            if word in names or word in gone:
                continue
            if word in former or (is_cued and _has_kin(word, names) and _is_unknown(word, facts)):
                gone.append(word)
        if gone:
            message = f"{tool.label} tells agents of {some(gone)}, which is not a tool"
            yield RULE.diagnose(tool, tool.member("description"), message)


def _former_names(facts: Facts) -> set[str | None]:
    """The tools that the baseline had."""
    snapshot, names = facts.history.at_baseline, set[str | None]()
    if snapshot is None:
        return names
    for path in snapshot.changed:
        is_of_tools = path in facts.index.tools_in or facts.index.layout.folder_of(path)
        if is_of_tools or b"toolname" in (snapshot.files.read(path) or b""):
            names.update(tool.name for tool in snapshot.index(path).tools)
    return names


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
        for match in _LIKE_A_NAME.finditer(text):
            if len(_parts(match[0])) > 1:
                before = text[max(match.start() - _CUE_WIDTH, 0) : match.start()]
                is_named_so = text.startswith(("(", " tool", "` tool"), match.end())
                yield match[0], is_named_so or bool(_CUE.search(before))


def _parts(name: str) -> list[str]:
    return re.split(r"[._]|(?<=[a-z])(?=[A-Z])", name)


def _has_kin(word: str, names: set[str]) -> bool:
    separator = re.sub(r"[^._]", "", word)[:1]
    first, last = _parts(word)[0], _parts(word)[-1]
    alike = (_parts(name) for name in names if separator and separator in name)
    return any(parts[0] == first or parts[-1] == last for parts in alike)


def _is_unknown(word: str, facts: Facts) -> bool:
    """An input, or a field or a function of the app, is spelled in code too."""
    if any(word in path for tool in facts.index.tools for path in tool.schema.fields):
        return False
    modules = facts.project.modules_with(word)
    return all(m.path in facts.project.tool_files and not m.names(word) for m in modules)


RULE = Rule("stale-description", "warning", __doc__, check)
