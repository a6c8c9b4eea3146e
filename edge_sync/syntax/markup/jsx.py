"""JSX as elements."""

from __future__ import annotations

import re
from html import unescape

from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.markup.element import COMPUTED, Attribute, Element
from edge_sync.syntax.scopes import binding

_ELEMENTS = ("jsx_element", "jsx_self_closing_element")
_RENAMED = {"htmlfor": "for", "defaultvalue": "value"}
_LINE_BREAK = re.compile(r"(?<![ \t\r\n])[ \t\r]*+\n[ \t\r\n]*+")
_NOTHING = ("false", "null", "undefined")


def jsx_elements(root: Code) -> Element:
    top = Element("", root)
    _add_within(top, root)
    return top


def _add_within(parent: Element, expression: Code) -> None:
    for code in expression.walk(skip=_ELEMENTS):
        if code.kind in _ELEMENTS:
            _add(parent, code).is_conditional = True


def _add(parent: Element, code: Code) -> Element:
    element = Element("", code, parent)
    parent.content.append(element)
    name = element.opening.field("name")
    element.tag = name.text if name else "template"
    for entry in element.opening.children:
        if entry.kind == "jsx_attribute":
            _set(element, entry, entry.children[0].text, entry.children[1:])
            _add_within(element, entry)  # such as a dialog's `footer={<form />}`
        elif entry.kind == "jsx_expression" and entry.children:
            _spread(element, entry.children[0])
    if code.kind == "jsx_element":
        _fill(element)
    element.has_unknown_content |= (
        code.is_damaged or "dangerouslysetinnerhtml" in element.attributes
    )
    return element


def _fill(element: Element) -> None:
    at = element.opening.end
    for code in element.code.children[1:]:
        if code.kind in ("jsx_text", "html_character_reference"):
            continue
        element.content.append(_text(code.module.data[at : code.start].decode(errors="replace")))
        at = code.end
        if code.kind in _ELEMENTS:
            _add(element, code)
        elif code.kind == "jsx_expression" and code.children:
            element.content.append(_constant(code.children[0]))
            element.has_unknown_content |= _may_give_elements(code.children[0])
            _add_within(element, code)


def _text(written: str) -> str:
    """Blanks around a line break are one space between words, and nothing at either end."""
    return unescape(" ".join(filter(None, _LINE_BREAK.split(written))))


def _may_give_elements(expression: Code) -> bool:
    """Other than those that it spells."""
    code = expression.unwrapped()
    if code.kind == "ternary_expression":
        return any(map(_may_give_elements, code.children[1:]))
    if code.kind == "binary_expression" and code.has("&&"):
        return _may_give_elements(code.children[-1])
    if code.kind == "call_expression" and code.children[0].text.endswith(".map"):
        each = [one for one in code.children[-1].children if one.kind == "arrow_function"]
        return not each or any(map(_may_give_elements, _results(each[0])))
    return code.kind not in (*_ELEMENTS, *_NOTHING, "string", "template_string", "number")


def _results(function: Code) -> list[Code]:
    body = function.children[-1]
    if body.kind != "statement_block":
        return [body]
    returns = (one for one in body.walk(skip=FUNCTIONS) if one.kind == "return_statement")
    return [code for one in returns for code in one.children]


def _set(element: Element, entry: Code, key: str, values: list[Code]) -> None:
    name = _RENAMED.get(key.lower(), key.lower())
    if not values:
        element.attributes[name] = Attribute("", entry)
        return
    value = values[0]
    if entry.kind == "jsx_attribute" and value.kind == "string":
        text = unescape(value.text[1:-1].replace("\r\n", "\n"))
        element.attributes[name] = Attribute(text, entry, None, value.text[1:-1])
        return
    if value.kind == "jsx_expression" and value.children:
        value = value.children[0]
    if value.text not in _NOTHING:
        element.attributes[name] = Attribute(_constant(value), entry, value, value.text)


def _spread(element: Element, spread: Code) -> None:
    """An object that is written in the file gives its entries."""
    given = _written_as(spread.children[0].unwrapped()) if spread.children else spread
    for entry in given.children if given.kind == "object" else [given]:
        if entry.kind == "pair" and entry.children[0].kind != "computed_property_name":
            _set(element, entry, entry.children[0].key, entry.children[1:])
        elif entry.kind == "shorthand_property_identifier":
            _set(element, entry, entry.text, [entry])
        else:
            element.has_unknown_attributes = True


def _written_as(code: Code) -> Code:
    declared = binding(code) if code.kind == "identifier" else None
    if declared and declared.parent.kind == "variable_declarator":
        return (declared.parent.field("value") or code).unwrapped()
    return code


def _constant(expression: Code) -> str:
    code = expression.unwrapped()
    if code.string is not None:
        return code.string
    return code.text if code.kind in ("number", "true") else COMPUTED
