"""Pages, components' templates and server templates, as elements."""

from __future__ import annotations

import re
from functools import cached_property
from html import unescape

from edge_sync.syntax import parsing
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup.element import COMPUTED, Attribute, Element
from edge_sync.syntax.markup.expressions import GAP, MARKUP, STATEMENT, TEXT, separate
from edge_sync.syntax.module import Module
from edge_sync.workspace.file_kinds import COMPONENTS

_AS_TEXT = str.maketrans({GAP: None, TEXT: COMPUTED, MARKUP: COMPUTED, STATEMENT: COMPUTED})
_NAME = re.compile(rb"[\w.:-]++")
_BOUND = re.compile(r"(?:[vx]-bind:|bind:|th:|:|\[(?:attr\.)?)([\w-]++)")
_LISTENER = re.compile(r"(?:@|[vx]-on:|on:|wire:|\((?:ng)?)(\w++)")
_QUOTED = re.compile(r"'([^'\\]*+)'|(-?\d++(?:\.\d++)?)")
_CONDITIONS = ("v-if", "v-else", "v-for", "ng-if", "ng-repeat", "th:if", "th:each", "*")
_SET_ATTRIBUTES = ("v-bind", "x-bind", "th:field", "asp-for", "[field]", "[formfield]")
_SET_CONTENT = {"v-html", "x-html", "set:html", "innerhtml"}
_SET_TEXT = {"v-text", "x-text", "textcontent", "innertext"}
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_EDGE_OF_BLOCK = re.compile(f"[{STATEMENT}{MARKUP}{{}}]")
_END_OF_BLOCK = re.compile(f"[{STATEMENT}}}]")


class Template(Module):
    """A file read as HTML. Its scripts are another module, with the same path."""

    def __init__(self, path: str, data: bytes, strings: list[tuple[int, int]] | None) -> None:
        super().__init__(path, data)
        self._html, self._marked = separate(path, data, strings)

    @cached_property
    def root(self) -> Code:
        return Code(self, parsing.parse_html(self._html), "document", None)

    def elements(self) -> Element:
        top = Element("", self.root)
        pending = [top]
        while pending:
            pending += self._fill(pending.pop())
        return top

    def _between(self, start: int, end: int) -> str:
        return self._marked[start:end].decode(errors="replace").replace("\r\n", "\n")

    def _fill(self, element: Element) -> list[Element]:
        """Read what it holds, and give the elements among that."""
        code = element.code
        inner = [] if element.tag == "textarea" else _elements_in(code)
        texts = self._texts(element, inner)
        children = [self._element(one, element) for one in inner]
        _mark_blocks(children, texts)
        for text, child in zip(texts, children, strict=False):
            element.content += [_as_text(text), child]
        element.content.append(_as_text(texts[-1]))
        is_cut = code.is_damaged or (element.tag == "form" and not code.child("end_tag"))
        element.has_unknown_content |= is_cut or any(MARKUP in text for text in texts)
        return children

    def _texts(self, element: Element, inner: list[Code]) -> list[str]:
        """Those before, between and after the elements in it."""
        edges = [element.opening.end if element.parent else 0]
        for one in inner:
            edges += [one.start, one.end if one.child("end_tag") else _end_of_unclosed(one)]
        closing = element.code.child("end_tag")
        edges.append(closing.start if closing else _end_of_unclosed(element.code))
        return [self._between(*span) for span in zip(edges[::2], edges[1::2], strict=True)]

    def _element(self, code: Code, parent: Element) -> Element:
        element = Element("", code, parent)
        name, *attributes = element.opening.children
        has_components = self.path.endswith(COMPONENTS)
        written = _NAME.match(self.data, name.start)  # the parser may have had a stand-in
        tag = written[0].decode() if written else ""
        element.tag = tag if has_components else tag.lower()
        if element.tag in ("template", "ng-container", "ng-template"):
            # Only a component's own `<template>` is shown as it stands.
            element.is_conditional = not has_components and element.tag != "ng-container"
            element.has_unknown_content = element.is_conditional or element.tag != "template"
            element.tag = "template"
        at = name.end
        for attribute in attributes:
            self._note_expressions(element, at, attribute.start)
            at = attribute.end
            if attribute.kind == "attribute":
                self._add(element, attribute)
        self._note_expressions(element, at, element.opening.end)
        return element

    def _note_expressions(self, element: Element, start: int, end: int) -> None:
        between = self._between(start, end)
        element.has_unknown_attributes |= COMPUTED in between.translate(_AS_TEXT)

    def _add(self, element: Element, code: Code) -> None:
        written = code.children[0].text.lower()
        name, attribute = written, self._attribute(code)
        if bound := _BOUND.match(written):
            name, attribute = bound[1], attribute.replace(value=_constant(attribute.value))
        elif listener := _LISTENER.match(written):
            name = f"on{listener[1]}"
        element.attributes.setdefault(name, attribute)
        element.is_conditional |= written.startswith(_CONDITIONS)
        element.has_unknown_attributes |= written in _SET_ATTRIBUTES
        element.has_unknown_content |= name in _SET_CONTENT
        if name in _SET_TEXT:
            element.content.append(COMPUTED)

    def _attribute(self, code: Code) -> Attribute:
        if len(code.children) < 2:
            return Attribute("", code)
        value = code.children[-1]
        start, end = value.start, value.end
        if value.kind == "quoted_attribute_value":
            start, end = start + 1, end - 1
        while self._marked[end : end + 1] == GAP.encode():
            end += 1
        source = self.data[start:end].decode(errors="replace")
        return Attribute(_as_text(self._between(start, end), True), code, None, source)


def _elements_in(code: Code) -> list[Code]:
    found = []
    for child in code.children:
        if child.kind == "ERROR":
            found += _elements_in(child)
        elif child.kind == "element":
            found.append(child)
    return found


def _end_of_unclosed(code: Code) -> int:
    """The tree gives an `<input>` the text after it."""
    if code.kind != "element":
        return len(code.module.data)
    opening = code.children[0]
    is_empty = opening.kind == "self_closing_tag" or opening.children[0].text.lower() in _VOID
    return opening.end if is_empty else code.end


def _mark_blocks(children: list[Element], texts: list[str]) -> None:
    """What stands between two statements may be in a branch or a loop."""
    starts = [at for at, text in enumerate(texts) if _EDGE_OF_BLOCK.search(text)]
    ends = [at for at, text in enumerate(texts) if _END_OF_BLOCK.search(text)]
    for child in children[starts[0] : ends[-1]] if ends else ():
        child.is_conditional = True


def _as_text(marked: str, is_value: bool = False) -> str:
    text = marked.translate(_AS_TEXT)
    if is_value:  # in a value, `&copy=1` is no entity
        text = re.sub(r"&(?=\w{1,32}+=)", "&amp;", text)
    return unescape(text)


def _constant(expression: str) -> str:
    found = _QUOTED.fullmatch(expression.strip())
    return found[found.lastindex or 0] if found else COMPUTED
