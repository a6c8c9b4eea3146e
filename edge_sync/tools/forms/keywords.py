"""The JSON Schema that Chromium gives one `<input>` or `<textarea>`."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from edge_sync.syntax.markup.element import COMPUTED, Element
from edge_sync.tools.forms.controls import kind_of

_NUMBER = re.compile(r"-?(?:\d{1,30}+(?:\.\d{1,30}+)?|\.\d{1,30}+)(?:[eE][+-]?\d{1,2}+)?")
_MONTH = "[0-9]{4}-(0[1-9]|1[0-2])"
_FORMATS = {
    "date": "date",
    "month": f"^{_MONTH}$",
    "week": "^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$",
    "color": "^#[0-9a-zA-Z]{6}$",
}
_BEFORE_THE_TIME = {"time": "", "datetime-local": _MONTH + "-[0-9]{2}T"}

# A `pattern` is compiled with the flag `v`, under which `[a-z-]` and `\_` are errors.
_ESCAPE = r"\\(?:[pPu]\{[\w=]{1,60}+\}|[dDsSwWbBfnrtvcxuk\d^$\\.*+?()\[\]{}|/])"
_IN_CLASS = rf"(?:{_ESCAPE}|\\[-&!#%,:;<=>@`~]|[^\\()\[\]{{}}/|-])"
_CLASS = rf"\[(?:(?!\\[dDsSwW]){_IN_CLASS}-(?!\\[dDsSwW]){_IN_CLASS}|{_IN_CLASS})*+\]"
_PATTERN_PART = re.compile(rf"{_ESCAPE}|{_CLASS}|\{{\d{{1,9}}+,?\d{{0,9}}+\}}|[^\\\[\]{{}}]")


def keywords_of(control: Element) -> dict[str, Any]:
    """Less the description, and all that depends on a computed attribute."""
    kind = kind_of(control)
    if kind == "range":
        return {"type": "number", **_of_range(control)}
    if kind == "number":
        return {"type": "number", **_of_number(control), **_pattern(control)}
    if kind in _FORMATS:
        return {"type": "string", "format": _FORMATS[kind]}
    if kind in _BEFORE_THE_TIME:
        return {"type": "string", **_of_time(control)}
    return {"type": "string", **(_pattern(control) if control.tag == "input" else {})}


def _number(control: Element, name: str, default: int | None = None) -> Fraction | None:
    text = control.get(name)
    if _NUMBER.fullmatch(text):
        return Fraction(Decimal(text))
    return None if default is None or COMPUTED in text else Fraction(default)


def _step(control: Element, default: int) -> Fraction | None:
    step = _number(control, "step", default)
    return Fraction(default) if step is not None and step <= 0 else step


def _multiple_of(control: Element) -> Fraction | None:
    """Steps are counted from `min`, or else from the first value."""
    step, base = _step(control, 1), _number(control, "min")
    if base is None and COMPUTED not in control.get("min"):
        base = _number(control, "value", 0)
    return step if step and base is not None and base % step == 0 else None


def _of_number(control: Element) -> dict[str, Any]:
    step = None if control.get("step").lower() == "any" else _multiple_of(control)
    low, high = _number(control, "min"), _number(control, "max")
    return _known(minimum=low, maximum=high, multipleOf=step)


def _of_range(control: Element) -> dict[str, Any]:
    low, high = _number(control, "min", 0), _number(control, "max", 100)
    if low is not None and high is not None:
        high = max(low, high)
    return _known(minimum=low, maximum=high, multipleOf=_multiple_of(control))


def _known(**numbers: Fraction | None) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for keyword, number in numbers.items():
        if number is not None:
            found[keyword] = int(number) if number.denominator == 1 else float(number)
    return found


def _of_time(control: Element) -> dict[str, Any]:
    step, seconds = _step(control, 60), ""
    if step is None:
        return {}
    if step < 60:
        seconds = r"(:[0-5][0-9](\.[0-9]{1,3})?)?" if step < 1 else "(:[0-5][0-9])?"
    before = _BEFORE_THE_TIME[kind_of(control)]
    return {"format": f"^{before}([01][0-9]|2[0-3]):[0-5][0-9]{seconds}$"}


def _pattern(control: Element) -> dict[str, Any]:
    text = control.get("pattern", COMPUTED)
    return {"pattern": text} if COMPUTED not in text and _compiles(text) else {}


def _compiles(pattern: str) -> bool:
    at, depth = 0, 0
    while depth >= 0 and (part := _PATTERN_PART.match(pattern, at)):
        at, depth = part.end(), depth + (part[0] == "(") - (part[0] == ")")
    return at == len(pattern) and depth == 0 and not pattern.startswith(("*", "+", "?"))
