"""Checks that add to a list or a table of errors, which is tested once they have all run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from edge_sync.infer.evaluate import ACCESSES
from edge_sync.infer.guards.demands import Demands, either
from edge_sync.infer.guards.scene import Frame
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import references

if TYPE_CHECKING:
    from edge_sync.infer.guards.paths import Paths

_TAKE_OUT = ("pop", "shift", "splice")


def are_collected_in(name: Code, use: Code) -> bool:
    """Whether the variable starts empty, and has been given all that it gets by `use`."""
    first = name.parent.field("value")
    added = _additions(name) if first and first.text in ("[]", "{}") else []
    return bool(added) and added[-1].end <= use.start


def none_made(paths: Paths, name: Code, frame: Frame) -> Demands:
    """What the data must be like for the variable to stay empty."""
    block, added = name.parent.parent.parent, _additions(name)
    statements = [one for one in block.children if name.start < one.start <= added[-1].start]
    ways = paths.without(added, statements, frame)
    return either(one.demands for one in ways if one.kind == "onward")


def _additions(name: Code) -> list[Code]:
    """None if anything may be taken out again."""
    found = []
    for use in references(name):
        access, around = use.parent, use.parent.parent
        if access.kind not in ACCESSES or around.children[0] is not access:
            continue
        key, is_write = access.children[-1].text, around.kind == "assignment_expression"
        if key in _TAKE_OUT or around.has("delete") or (is_write and key == "length"):
            return []
        if is_write or key == "push":
            found.append(around)
    return found
