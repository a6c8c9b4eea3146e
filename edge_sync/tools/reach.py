"""The app code that runs, or is read, behind a tool's links."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.source import symbols
from edge_sync.source.code import Code
from edge_sync.source.project import Project
from edge_sync.source.trace import declarations_used

DEPTH = 3  # the linked code, what it uses, and what that uses
_MOST = 300

# Whether anything of interest lies within this many steps of a piece of code.
Lead = Callable[[Code, int], bool]


class Reach:
    def __init__(self, project: Project, is_own: Callable[[Code], bool]) -> None:
        self._project, self._is_own = project, is_own
        self._next: dict[Code, list[Code]] = {}

    def beyond(self, linked: list[Code], leads: Lead | None = None) -> list[Code]:
        """`linked` and what lies behind it, nearest first."""
        layer = innermost(linked)
        found = dict.fromkeys(layer)
        # A reducer or a store holds the part that the tool uses, and much that it does not.
        holders = {outer for code in layer for outer in code.ancestors()}
        for left in range(DEPTH - 1, 0, -1):
            worth = (code for code in layer if leads is None or leads(code, left))
            further = (one for code in worth for one in self._used_by(code))
            layer = list(dict.fromkeys(c for c in further if c not in found and c not in holders))
            found |= dict.fromkeys(layer)
            if len(found) > _MOST:
                break
        return list(found)

    def _used_by(self, code: Code) -> list[Code]:
        if code not in self._next:
            is_view = symbols.is_type(code) or symbols.has_markup(code)
            used = () if is_view else declarations_used(code, self._project.env)
            self._next[code] = innermost([one for one in used if not self._is_own(one)])
        return self._next[code]


def innermost(pieces: list[Code]) -> list[Code]:
    """Less each store or class that is only the way to a member which is listed too."""
    unique = list(dict.fromkeys(pieces))
    around = {outer for code in unique for outer in code.ancestors()}
    return [code for code in unique if code not in around]
