"""Every definition of a name in the app, found without parsing the files that only use it."""

from __future__ import annotations

import re

from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import definitions
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.project import Project

_ASSIGNS = re.compile(rb"\s*=[^=>]")


_TAKES_VALUE = re.compile(rb"\s*+[?!]?\s*(?::|=[^=])")


_TAKES_PARAMETERS = re.compile(rb"\s*+\??\s*[(<]")


_OPENS_FUNCTION = re.compile(
    rb"(?:^|[{,;}*]|function|async|static|public|private|protected|get)\s*$"
)


_IS_LISTED = re.compile(rb"\s*[,}\]](?![\w\s,$]*(?:\}\s*)?from\b)")


_MAX_DEFINING_FILES = 12


def defined_anywhere(project: Project, name: str) -> list[Code] | None:
    """Every definition of `name` in the app; None where there are too many to mean one thing."""
    content = project.search.content
    paths = [path for path in project.search.files(name) if _may_define(content[path], name)]
    if len(paths) > _MAX_DEFINING_FILES:
        return None
    modules = filter(None, map(project.module, paths))
    return [code for module in modules for code in definitions(module, name)]


def _may_define(data: bytes, name: str) -> bool:
    """By the bytes around the name, which spares parsing the files that only call it."""
    for offset in whole_offsets(data, name):
        end = offset + len(name.encode(errors="replace"))
        if data[offset - 1 : offset] == b".":
            found = _ASSIGNS.match(data, end)
        elif _TAKES_PARAMETERS.match(data, end):
            found = _OPENS_FUNCTION.search(data[max(offset - 12, 0) : offset].rpartition(b"\n")[2])
        else:
            found = _TAKES_VALUE.match(data, end) or _IS_LISTED.match(data, end)
        if found:
            return True
    return False
