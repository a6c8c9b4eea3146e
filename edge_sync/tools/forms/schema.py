"""A form's input schema, as Chromium derives it. What is computed at run time is left out."""

from __future__ import annotations

from typing import Any

from edge_sync.infer.json_value import Field, InputSchema, Path
from edge_sync.syntax.markup.element import COMPUTED, Element
from edge_sync.tools.forms.controls import Controls, is_input, is_usable, kind_of
from edge_sync.tools.forms.keywords import keywords_of

_DATES = "Dates MUST be provided in 'YYYY-MM-DD' format."


def schema_of(controls: Controls) -> InputSchema:
    fields: dict[Path, Field] = {}
    is_whole = controls.has_all_names
    for name in controls.by_name:
        group = controls.usable(name)
        is_certain = all(_is_certain(one, controls) for one in group)
        is_whole &= is_certain
        schema = _of_group(group, controls, is_certain) if group else None
        if schema is not None:
            is_required = is_certain and any(one.has("required") for one in group)
            fields[name,] = Field(schema, is_required, group[0].opening, None)
    json = {
        "type": "object",
        "properties": {name: field.schema for (name,), field in fields.items()},
        "required": [name for (name,), field in fields.items() if field.required],
    }
    return InputSchema(json, fields, is_whole, controls.form.code, None)


def _is_certain(control: Element, controls: Controls) -> bool:
    is_known = None not in (is_usable(control), control.has("required"))
    return is_known and COMPUTED not in kind_of(control) and controls.is_fixed(control)


def _of_group(group: list[Element], controls: Controls, is_certain: bool) -> dict[str, Any] | None:
    """None if the name is no input, and empty if we cannot tell what kind it is."""
    kinds = set(map(kind_of, group))
    if not any(map(is_input, group)):
        return None
    if len(group) > 1 and kinds not in ({"radio"}, {"checkbox"}):
        return None if is_certain else {}
    schema = _by_kind(group, controls, is_certain)
    text = description_of(group, controls)
    if kinds == {"date"}:
        text = f"{text} ({_DATES})" if text else _DATES
    return schema | {"description": text} if text and COMPUTED not in text else schema


def _by_kind(group: list[Element], controls: Controls, is_certain: bool) -> dict[str, Any]:
    first, kind = group[0], kind_of(group[0])
    if COMPUTED in kind or (first.has_unknown_attributes and not first.get("type")):
        return {}
    if kind == "select":
        return _of_select(first)
    if kind in ("radio", "checkbox"):
        return _of_choices(group, controls, is_certain)
    return keywords_of(first)


def description_of(group: list[Element], controls: Controls) -> str:
    first = group[0]
    if len(group) > 1:
        return _of_fieldset(group)
    text = _stated(first) or controls.label(first)
    if not text and controls.may_be_labelled(first):
        return COMPUTED
    return text or first.get("aria-description")


def _of_fieldset(group: list[Element]) -> str:
    """What the nearest one around them all says."""
    shared = set.intersection(*(set(one.ancestors()) for one in group))
    for element in group[0].ancestors():
        if element.tag == "fieldset" and element in shared:
            return _stated(element)
    return ""


def _stated(element: Element) -> str:
    return element.get("toolparamdescription", COMPUTED if element.has_unknown_attributes else "")


def _of_select(select: Element) -> dict[str, Any]:
    choices = []
    for one in select.walk():
        if one.tag == "option":
            text = one.text(("option", "optgroup"))
            choices.append((one.get("value", " ".join(text.split())), text))
    inside = list(select.walk())[1:]
    is_known = not select.has_unknown_content and not any(map(_may_change_options, inside))
    schema = _one_of(choices, is_known, titles_all=True)
    if select.has("multiple") is None:
        return {}
    return _several(schema) if select.has("multiple") else schema


def _may_change_options(element: Element) -> bool:
    if element.is_component or element.is_conditional or element.has_unknown_attributes:
        return True
    return "ngvalue" in element.attributes or (
        element.has_unknown_content and element.tag != "option"
    )


def _of_choices(group: list[Element], controls: Controls, is_certain: bool) -> dict[str, Any]:
    choices = [(one.get("value", "on"), controls.label(one)) for one in group]
    schema = _one_of(choices, is_certain, titles_all=False)
    if kind_of(group[0]) == "radio":
        return schema
    if len(group) > 1:
        return _several(schema) if is_certain else {}
    # In a loop, each copy has a value of its own.
    return {} if COMPUTED in choices[0][0] and not is_certain else {"type": "boolean"}


def _one_of(choices: list[tuple[str, str]], is_known: bool, titles_all: bool) -> dict[str, Any]:
    values = [value for value, _ in choices]
    if not is_known or COMPUTED in "".join(values):
        return {"type": "string"}
    listed = []
    for value, title in choices:
        is_titled = (title or titles_all) and COMPUTED not in title
        listed.append({"type": "string", "const": value, **({"title": title} if is_titled else {})})
    return {"type": "string", "anyOf": listed, "enum": values}


def _several(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items, "uniqueItems": True}
