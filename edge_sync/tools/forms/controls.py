"""A form's controls, by the name under which the browser groups them."""

from __future__ import annotations

from functools import cached_property, lru_cache

from edge_sync.frozen import Frozen
from edge_sync.syntax.markup.element import COMPUTED, Element

_BUTTONS = ("submit", "reset", "button", "image")
_NO_INPUTS = ("file", "output", "fieldset", *_BUTTONS)
_LISTED = ("input", "select", "textarea", "button", "output", "fieldset")
_LABELABLE = ("input", "select", "textarea", "button", "output", "meter", "progress")
_ALWAYS_WRITABLE = ("select", "checkbox", "radio", "range", "color", "hidden", "file", *_BUTTONS)
_ONLY_TEXT = frozenset("select option textarea button h1 h2 h3 h4 h5 h6 strong em code".split())


def kind_of(control: Element) -> str:
    """An input's type, or else the tag."""
    return control.get("type", "text").lower() if control.tag == "input" else control.tag


def is_input(control: Element) -> bool:
    """Whether an agent is offered such a control, given a name of its own."""
    if kind_of(control) == "hidden":
        return bool(control.get("toolparamdescription"))
    return kind_of(control) not in _NO_INPUTS


def is_usable(control: Element) -> bool | None:
    """Whether an agent could fill it in. None where that is decided at run time."""
    barred = [control.has("disabled")]
    if kind_of(control) not in _ALWAYS_WRITABLE:
        barred.append(control.has("readonly"))
    inner = control
    for outer in control.ancestors():
        if outer.tag == "fieldset" and inner.tag != "legend":
            barred.append(outer.has("disabled"))
        inner = outer
    if True in barred:
        return False
    return None if None in barred else True


class _Page(Frozen):
    controls: list[Element]
    labels: dict[Element, list[Element]]


@lru_cache(maxsize=1)  # a file's forms are read one after another
def _page_of(top: Element) -> _Page:
    elements = list(top.walk())
    by_id = {one.get("id"): one for one in reversed(elements) if one.get("id")}
    labels: dict[Element, list[Element]] = {}
    for label in (one for one in elements if one.tag == "label"):
        if control := _labelled(label, by_id):
            labels.setdefault(control, []).append(label)
    return _Page([one for one in elements if one.tag in _LISTED], labels)


class Controls:
    def __init__(self, form: Element) -> None:
        self.form = form
        self._page = _page_of([form, *form.ancestors()][-1])
        self._inside = set(form.walk())
        self.all = [one for one in self._page.controls if self._belongs(one)]

    def _belongs(self, element: Element) -> bool:
        if "form" in element.attributes:
            return element.get("form") in (self.form.get("id"), COMPUTED)
        return element in self._inside

    @cached_property
    def by_name(self) -> dict[str, list[Element]]:
        """With those that are disabled, or are no input for an agent."""
        found: dict[str, list[Element]] = {}
        for control in self.all:
            name = control.get("name").strip()
            if name and COMPUTED not in name:
                found.setdefault(name, []).append(control)
        return found

    def usable(self, name: str) -> list[Element]:
        return [one for one in self.by_name[name] if is_usable(one) is not False]

    @property
    def unnamed(self) -> list[Element]:
        """Those that would be inputs if they had a name."""
        bare = (one for one in self.all if not one.get("name").strip() and is_usable(one))
        return [one for one in bare if is_input(one) and COMPUTED not in kind_of(one)]

    @cached_property
    def has_all_names(self) -> bool:
        """Whether no control can come from elsewhere, or go by a name that is computed."""
        if any(one.has("name") is None for one in self.all):
            return False
        return not any(map(_may_hide_controls, self._inside))

    def is_fixed(self, control: Element) -> bool:
        """Whether it is there, and is there once, whenever the form is."""
        around = {self.form, *self.form.ancestors()}
        own = (one for one in (control, *control.ancestors()) if one not in around)
        is_placed = COMPUTED not in control.get("form")
        return is_placed and not any(one.is_conditional for one in own)

    def label(self, control: Element) -> str:
        texts = (one.text(_LABELABLE).strip() for one in self._page.labels.get(control, ()))
        return "; ".join(texts)

    def may_be_labelled(self, control: Element) -> bool:
        """By a label that we cannot read."""
        is_wrapped = any(one.is_component for one in control.ancestors() if one in self._inside)
        is_pointed_at = "id" in control.attributes and not self.has_all_names
        return is_wrapped or is_pointed_at or COMPUTED in control.get("id")


def _labelled(label: Element, by_id: dict[str, Element]) -> Element | None:
    candidates = [by_id.get(label.get("for"))] if "for" in label.attributes else label.walk()
    for one in filter(None, candidates):
        if one.tag in _LABELABLE and kind_of(one) != "hidden":
            return one
    return None


def _may_hide_controls(element: Element) -> bool:
    if not element.is_component and not element.has_unknown_content:
        return False
    return not any(one.tag in _ONLY_TEXT for one in (element, *element.ancestors()))
