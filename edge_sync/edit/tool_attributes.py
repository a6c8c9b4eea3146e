"""The `tool*` attributes, which are all that a run may edit in a form."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from edge_sync.edit.editor import Editor, indent, starts_line
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup import forms_in
from edge_sync.syntax.markup.element import Attribute, Element
from edge_sync.syntax.project import Project

NAMES = frozenset(
    "toolname tooltitle tooldescription toolautosubmit toolparamtitle toolparamdescription".split()
)
# What ends a value or a script's string, or starts an expression in some template language.
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "{}@`\\"} | str.maketrans(
    {"&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;"}
)
_BLANKS = re.compile(rb"\s++(/?>)?")


def add_tool_attributes(editor: Editor, element: Element, texts: Mapping[str, str]) -> None:
    """Give a form or a control those that it lacks, after its last attribute."""
    assert texts.keys() <= NAMES
    opening = element.opening
    last = opening.children[-1]
    is_listed = len(opening.children) > 1 and starts_line(last)
    gap = f"\n{indent(last)}" if is_listed else " "
    if opening.file.endswith(".astro"):  # its compiler copies a backslash into a script's string
        texts = {name: text.replace("\\", "\\\\") for name, text in texts.items()}
    new = (name for name in texts if name not in element.attributes)
    written = "".join(f'{gap}{name}="{_escaped(texts[name])}"' for name in new)
    # An expression may stand between the last attribute and the bracket.
    inside = opening.raw[: -2 if opening.has("/>") else -1].rstrip()
    editor.splice(opening.module, opening.start + len(inside), opening.start + len(inside), written)


def _escaped(text: str) -> str:
    """One compiler looks for `{{` after it has read the entities."""
    return re.sub(r"\{(?=\{)", "{ ", " ".join(text.split())).translate(_ENTITIES)


def without_tool_attributes(project: Project, path: str) -> bytes:
    """The file less those that are plain text, and less the layout of the tags in its forms."""
    data, parts, at = project.files.read(path) or b"", [], 0
    for element in sorted(set(_in_forms(project, path)), key=lambda one: one.code.start):
        opening = element.opening
        if opening.start >= at:
            parts += [data[at : opening.start], _bare_tag(element)]
            at = opening.end
    return b"".join([*parts, data[at:]])


def _in_forms(project: Project, path: str) -> Iterator[Element]:
    forms = forms_in(project, path)
    for page in {[form, *form.ancestors()][-1] for form in forms}:
        yield from (one for one in page.walk() if "form" in one.attributes)
    for form in forms:
        yield from form.walk()


def _bare_tag(element: Element) -> bytes:
    opening, parts = element.opening, []
    data, at = opening.module.data, opening.start
    stated = (element.attributes[name] for name in NAMES & element.attributes.keys())
    for one in sorted(stated, key=lambda one: one.code.start):
        if _is_plain(one, opening):
            parts.append(data[at : one.code.start])
            at = one.code.end
    tag = b" ".join([*parts, data[at : opening.end]])
    return _BLANKS.sub(lambda blanks: blanks[1] or b" ", tag)


def _is_plain(attribute: Attribute, opening: Code) -> bool:
    if attribute.code.parent is not opening or not attribute.is_literal:
        return False
    may_be_code = "{" in attribute.source or "\\" in attribute.source or "{{" in attribute.value
    if opening.file.endswith(".astro"):
        may_be_code |= "\\" in attribute.value.replace("\\\\", "")
    return opening.kind.startswith("jsx") or not may_be_code
