"""The new names of the keys that an operation no longer takes or gives."""

from __future__ import annotations

from collections.abc import Iterable

from edge_sync.contract.model import Contract, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.history.contracts.steps import Step
from edge_sync.history.same_behaviour import does_the_same
from edge_sync.history.successors.moved_files import CHANGED_TOO
from edge_sync.syntax.code import Code
from edge_sync.syntax.tokens import tokens
from edge_sync.tools.contracts.exchange import Exchange

_ONLY_DECLARED = "no code shows that the new key means the same"
_USED_OTHERWISE = "the app has since turned its test of that key round"
_TESTS = ("member_expression", "unary_expression", "binary_expression")
_NEGATES = (b"!", b"!=", b"!==", b"false")


class NewName(Frozen):
    name: str
    doubt: str = ""


def new_name(part: str, path: Path, today: Exchange, steps: Iterable[Step]) -> NewName | None:
    """`part` is `input` or `result`."""
    guess = None
    for step in steps:
        name = _renames(_side(step.before.app, part), _side(step.after.app, part)).get(path)
        if name is None or (*path[:-1], name) not in _side(today.app, part).known:
            continue
        doubt = _doubt(step)
        if not doubt:
            is_kept = _negations(name, step.after.code) == _negations(name, today.code)
            return NewName(name, "" if is_kept else _USED_OTHERWISE)
        if _stands_out(path, name, _side(step.before.app, part), _side(step.after.app, part)):
            guess = guess or NewName(name, doubt)
    return guess


def _negations(name: str, code: Code | None) -> list[bytes]:
    """In the expressions that spell a key. A flag that was turned round asks for the opposite."""
    found = []
    for one in code.module.names(name, code) if code else ():
        while one.parent.kind in _TESTS:
            one = one.parent
        found += [word for word in tokens(one) if word in _NEGATES]
    return found


def _side(contract: Contract, part: str) -> Fields:
    return contract.inputs if part == "input" else contract.result


def _renames(old: Fields, new: Fields) -> dict[Path, str]:
    """In each object, the keys that went and the keys that came, paired in their order."""
    found = {}
    gained = _only_in(new, old)
    for holder, lost in _only_in(old, new).items():
        if len(lost) == len(gained.get(holder, ())):
            found.update({(*holder, a): b for a, b in zip(lost, gained[holder], strict=True)})
    return found


def _only_in(one: Fields, other: Fields) -> dict[Path, list[str]]:
    found: dict[Path, list[str]] = {}
    for path in one.known:
        if path and path[-1] != "*" and other.lacks(path):
            found.setdefault(path[:-1], []).append(path[-1])
    return found


def _is_alike(path: Path, name: str, old: Fields, new: Fields) -> bool:
    was, now = old.known[path], new.known[(*path[:-1], name)]
    return (was.schema, was.required) == (now.schema, now.required)


def _stands_out(path: Path, name: str, old: Fields, new: Fields) -> bool:
    """Where the code differs, the order of several new keys tells nothing."""
    return len(_only_in(new, old)[path[:-1]]) == 1 and _is_alike(path, name, old, new)


def _doubt(step: Step) -> str:
    before, after, diff = step
    words = {}
    for part in ("input", "result"):
        old, new = _side(before.app, part), _side(after.app, part)
        for path, name in _renames(old, new).items():
            if not _is_alike(path, name, old, new):
                return CHANGED_TOO
            words[name] = path[-1]
    if before.code is None or after.code is None:
        return _ONLY_DECLARED
    return "" if does_the_same(before.code, after.code, diff, words) else CHANGED_TOO
