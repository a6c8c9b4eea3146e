"""Markup as elements and attributes, whichever language it is written in."""

from __future__ import annotations

from collections.abc import Container, Iterator

import msgspec

from edge_sync.frozen import Frozen
from edge_sync.syntax.code import Code

COMPUTED = "\0"  # in a text, a part that is known only at run time


class Attribute(Frozen):
    value: str
    code: Code  # with its name
    script: Code | None = None  # the value, where it is an expression that is parsed
    source: str = ""  # the value as it is written

    @property
    def is_literal(self) -> bool:
        return COMPUTED not in self.value


class Element(msgspec.Struct, eq=False):
    tag: str  # in lower case, but for a component's
    code: Code
    parent: Element | None = None
    # By the name that the page gets, in lower case. A listener's is `on` and the event.
    attributes: dict[str, Attribute] = {}
    content: list[Element | str] = []
    has_unknown_attributes: bool = False
    has_unknown_content: bool = False  # it may hold elements that are not written here
    is_conditional: bool = False  # its parent may hold it any number of times

    @property
    def opening(self) -> Code:
        return self.code.child("start_tag", "self_closing_tag", "jsx_opening_element") or self.code

    @property
    def is_component(self) -> bool:
        return not self.tag.isalnum() or not self.tag.islower() or self.tag in ("slot", "component")

    @property
    def is_form(self) -> bool:
        """These components hand their attributes to one."""
        return self.tag.rpartition(".")[2] in ("form", "Form", "WebMCPForm")

    def get(self, name: str, default: str = "") -> str:
        return self.attributes[name].value if name in self.attributes else default

    def has(self, name: str) -> bool | None:
        """Whether a boolean attribute is set. None where that is decided at run time."""
        if self.has_unknown_attributes or COMPUTED in self.get(name):
            return None
        return name in self.attributes

    def ancestors(self) -> Iterator[Element]:
        element = self.parent
        while element:
            yield element
            element = element.parent

    def walk(self) -> Iterator[Element]:
        """This element and all in it, in order."""
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending += [one for one in reversed(element.content) if isinstance(one, Element)]

    def text(self, without: Container[str] = ()) -> str:
        parts = []
        for one in self.content:
            if isinstance(one, str):
                parts.append(one)
            elif one.is_component or one.is_conditional:
                parts.append(COMPUTED)
            elif one.tag not in without:
                parts.append(one.text(without))
        return "".join(parts)
