"""Forms that a page shows once for each item of a list."""

from __future__ import annotations

import re

from edge_sync.infer import calls
from edge_sync.syntax.code import CALLS, FUNCTIONS
from edge_sync.syntax.markup.element import Element

_LOOP_ATTRIBUTE = re.compile(rb"\s(?:[vx]-for|\*ngFor|th:each)=")
_LOOP_MARK = re.compile(
    rb"(?P<opens>\{%-? ?for |\{\{?#each |@foreach\b)|\{%-? ?endfor|\{\{?/each|@endforeach"
)


def is_one_of_many(form: Element) -> bool:
    return _is_in_a_loop(form) or _is_all_about_its_props(form)


def _is_in_a_loop(form: Element) -> bool:
    code = form.code
    if any(_LOOP_ATTRIBUTE.search(one.opening.raw) for one in (form, *form.ancestors())):
        return True
    for one in code.ancestors():
        if one.kind in CALLS and calls.callee_of(one).text.endswith(".map"):
            return True
    marks = _LOOP_MARK.finditer(code.module.data, 0, code.start)
    return sum(1 if mark["opens"] else -1 for mark in marks) > 0


def _is_all_about_its_props(form: Element) -> bool:
    """A row's component, whose form has nothing to fill in and hides the row's id."""
    component = form.code.enclosing(FUNCTIONS)
    named = (one for one in form.walk() if "name" in one.attributes)
    kinds = {one.get("type") for one in named if one.parent and one.parent.tag != "button"}
    return bool(component and calls.parameter_list(component)) and kinds == {"hidden"}
