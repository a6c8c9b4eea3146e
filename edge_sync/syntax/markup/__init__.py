"""The elements of a file: a page, a component, a server's template, JSX or a string in a script."""

from __future__ import annotations

import re

from edge_sync.syntax.code import Code
from edge_sync.syntax.markup.element import COMPUTED, Element
from edge_sync.syntax.markup.html import Template
from edge_sync.syntax.markup.jsx import jsx_elements
from edge_sync.syntax.parsing import TOO_DEEP, TOO_LARGE, is_too_deep
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import SCRIPTS
from edge_sync.workspace.files import MAX_FILE_BYTES

_OPENING = re.compile(rb"(?i)(?:[<.]|<webmcp)form(?![\w.(),;-])")
# Any other string may be an example that is shown as text.
_SHOWN_AS = ("template", "html", "innerHTML", "outerHTML")


def forms_in(project: Project, path: str) -> list[Element]:
    """In the order in which they are written."""
    return project.once_for(_forms, project, path)


def symbol_of(form: Element, number: int) -> str:
    """How `suggest`, `add` and `withhold` spell it. `number` counts a file's forms from 1."""
    name = form.get("id")
    return f"form#{name}" if name and COMPUTED not in name else f"form@{number}"


def _forms(project: Project, path: str) -> list[Element]:
    found = [one for top in _read(project, path) for one in top.walk() if one.is_form]
    return sorted(found, key=lambda form: form.code.start)


def _read(project: Project, path: str) -> list[Element]:
    data = project.files.read(path) or b""
    offsets = [match.start() for match in _OPENING.finditer(data)]
    if not offsets:
        return []
    if not path.endswith(SCRIPTS):
        return _of_template(project, path, data, None)
    module = project.module(path)
    if module is None:
        return []
    strings = {module.at(offset).parent for offset in offsets}
    spans = sorted((one.start + 1, one.end - 1) for one in strings if _is_markup(one))
    return [jsx_elements(module.root), *(_of_template(project, path, data, spans) if spans else ())]


def _of_template(
    project: Project, path: str, data: bytes, strings: list[tuple[int, int]] | None
) -> list[Element]:
    if len(data) > MAX_FILE_BYTES:
        project.skipped[path] = TOO_LARGE
        return []
    template = Template(path, data, strings)
    if is_too_deep(template.root.node):
        project.skipped[path] = TOO_DEEP
        return []
    return [template.elements()]


def _is_markup(string: Code) -> bool:
    taker = string.parent.children[0].key.rpartition(".")[2] if string.parent.children else ""
    return string.kind == "template_string" and taker in _SHOWN_AS
