"""The app code that runs, or is read, behind a tool's links."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from edge_sync.infer.calls import callee_of
from edge_sync.infer.references import declarations_used
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code, per_piece
from edge_sync.syntax.project import Project

DEPTH = 3  # the linked code, what it uses, and what that uses
_MOST = 300
_DISPATCHES = re.compile(rb"(?:ispatch|commit)\(")

# Whether anything of interest lies within this many imports of a file.
Lead = Callable[[str, int], bool]
# The code that handles the action which a call dispatches.
Cases = Callable[[Code], Iterator[Code]]


def everywhere(path: str, steps: int) -> bool:
    return True


class Reach:
    def __init__(self, project: Project, is_own: Callable[[Code], bool], cases: Cases) -> None:
        self._project, self._is_own, self._cases = project, is_own, cases
        self._next: dict[tuple[Code, Lead, int], list[Code]] = {}
        # For each piece that `beyond` has read, what it uses and where.
        self.uses: dict[Code, dict[Code, list[Code]]] = {}

    def beyond(self, linked: list[Code], leads: Lead) -> list[Code]:
        """`linked` and what lies behind it, nearest first."""
        layer = innermost(linked)
        found = dict.fromkeys(layer)
        # A reducer or a store holds the part that the tool uses, and much that it does not.
        holders = {outer for code in layer for outer in code.ancestors()}
        for left in range(DEPTH - 1, 0, -1):
            layer = [c for c in self._layer_behind(layer, leads, left) if c not in found]
            layer = [code for code in layer if code not in holders]
            found |= dict.fromkeys(layer)
            if len(found) > _MOST:
                break
        return list(found)

    def _layer_behind(self, layer: list[Code], leads: Lead, left: int) -> list[Code]:
        further = []
        for code in layer:
            if leads(code.file, left):
                further += self._used_by(code, leads, left - 1)
        return list(dict.fromkeys(further))

    def _used_by(self, code: Code, leads: Lead, left: int) -> list[Code]:
        key = code, leads, left
        if key not in self._next:
            is_view = definitions.is_type(code) or definitions.has_markup(code)
            env = root_env(self._project)
            found = {} if is_view else declarations_used(code, env, lambda path: leads(path, left))
            for call in () if is_view else _dispatches(code):
                for case in self._cases(call):
                    found.setdefault(case, []).append(callee_of(call))
            used = {one: sites for one, sites in found.items() if not self._is_own(one)}
            self.uses.setdefault(code, {}).update(used)
            self._next[key] = innermost(list(used))
        return self._next[key]


@per_piece
def _dispatches(code: Code) -> list[Code]:
    """Those of one action, and not of a provider or a store that holds many."""
    if not _DISPATCHES.search(code.raw) or not does_the_work(code):
        return []
    calls = (one for one in code.walk() if one.kind == "call_expression")
    return [one for one in calls if _DISPATCHES.search(callee_of(one).raw + b"(")]


def innermost(pieces: list[Code]) -> list[Code]:
    """Less each store or class that is only the way to a member which is listed too."""
    unique = list(dict.fromkeys(pieces))
    around = {outer for code in unique for outer in code.ancestors()}
    return [code for code in unique if code not in around or does_the_work(code)]


@per_piece
def does_the_work(code: Code) -> bool:
    """Whether it is a case, or a function that gives back data and not, like a store, methods."""
    if code.kind == "switch_case":
        return True
    body = definitions.body_of(code)
    if body is None or definitions.has_markup(code):
        return False
    functions = {definitions.symbol(one) for one in body.walk() if _names_a_function(one)}
    for one in body.walk():
        is_member = one.parent.kind == "object" and definitions.symbol(one) in functions
        if is_member and _is_given_back(one, body):
            return False
    return True


def _is_given_back(member: Code, body: Code) -> bool:
    """Whether it is in a `return`, or in a constant that may be returned later."""
    if body.kind != "statement_block":
        return True
    statement = next(one for one in member.ancestors() if one.parent is body)
    return statement.kind in ("return_statement", "lexical_declaration")


def _names_a_function(code: Code) -> bool:
    return bool(definitions.name_of(code) and definitions.function_in(code))
