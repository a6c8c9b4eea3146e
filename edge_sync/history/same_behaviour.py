"""Whether two definitions do the same, though names, places and parameters differ."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from edge_sync.history.diff import ALIKE, AppDiff
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import Foreign, Member, root_env
from edge_sync.syntax import definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.compare import OUTSIDE, PARAMETER, NormalForm, Slot
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.reach import DEPTH

Moves = dict[Slot, Slot]  # where the body now takes each value that it reads from its parameters


def moves_between(old: Code, new: Code, diff: AppDiff) -> Moves | None:
    """None if `new`, or what it uses, does anything that `old` did not."""
    return _Comparison(diff).moves(old, new, DEPTH)


def does_the_same(
    old: Code, new: Code, diff: AppDiff, renamed: Mapping[str, str] | None = None
) -> bool:
    """Given the same arguments. `renamed` gives the old word for each new key or method."""
    return _is_unmoved(_Comparison(diff, renamed).moves(old, new, DEPTH))


def keeps_positions(old: Code, new: Code) -> bool:
    """For bodies that differ: whether what they share uses each position as it did."""
    before, after = NormalForm(old), NormalForm(new)
    matcher = SequenceMatcher(None, before.tokens, after.tokens)
    if matcher.ratio() < ALIKE:
        return False
    old_slots, new_slots = _slots_by_token(before), _slots_by_token(after)
    shared = ((a + n, b + n) for a, b, size in matcher.get_matching_blocks() for n in range(size))
    pairs = {(old_slots[a][0], new_slots[b][0]) for a, b in shared if a in old_slots}
    return pairs == {(position, position) for position, _ in before.slots} and bool(pairs)


def _slots_by_token(form: NormalForm) -> dict[int, Slot]:
    at = (number for number, word in enumerate(form.tokens) if word == PARAMETER)
    return dict(zip(at, form.slots, strict=False))


def _is_unmoved(moves: Moves | None) -> bool:
    return moves is not None and all(old == new for old, new in moves.items())


def _shape(form: NormalForm) -> list[bytes]:
    return [OUTSIDE if word.startswith(OUTSIDE) else word for word in form.tokens]


def _moves(before: NormalForm, after: NormalForm) -> Moves | None:
    if _shape(before) != _shape(after) or len(before.outside) != len(after.outside):
        return None
    pairs = list(dict.fromkeys(zip(before.slots, after.slots, strict=False)))
    moves = dict(pairs)
    if not len(pairs) == len(moves) == len(set(moves.values())):
        return None
    if any(before.defaults.get(old, b"") != after.defaults.get(new, b"") for old, new in pairs):
        return None
    return moves


class _Comparison:
    def __init__(self, diff: AppDiff, renamed: Mapping[str, str] | None = None) -> None:
        self._diff, self._renamed = diff, renamed or {}
        self._seen: set[tuple[Code, Code]] = set()

    def moves(self, old: Code, new: Code, depth: int) -> Moves | None:
        self._seen.add((old, new))
        before = self._form(old)
        for unpacked in (None, *range(len(signatures.parameters_of(new) or ()))):
            after = self._form(new, unpacked)
            if (moves := _moves(before, after)) is not None:
                names = zip(before.outside, after.outside, strict=True)
                return moves if all(self._same_name(a, b, depth - 1) for a, b in names) else None
        return None

    def _form(self, code: Code, unpacked: int | None = None) -> NormalForm:
        """With each renamed word as it used to be, in messages too."""
        form = NormalForm(code, unpacked)
        for new, old in self._renamed.items():
            spelled = re.compile(rb"(?<![\w$])%b(?![\w$])" % re.escape(new.encode()))
            form.tokens = [old.encode().join(spelled.split(word)) for word in form.tokens]
        form.slots = [(at, self._renamed.get(key, key)) for at, key in form.slots]
        defaults = form.defaults.items()
        form.defaults = {(at, self._renamed.get(key, key)): text for (at, key), text in defaults}
        return form

    def _same_name(self, old: Code, new: Code, depth: int) -> bool:
        was = resolve(old, root_env(self._diff.before))
        now = resolve(new, root_env(self._diff.after))
        is_renamed = not old.is_name and self._renamed.get(_spelling(new)) == _spelling(old)
        if was.code is None or now.code is None:
            return is_renamed or _same_outside_the_app(old, new, was, now)
        if (was.code, now.code) in self._seen:
            return True
        if not is_renamed and not self._is_continued(was, now):
            return False
        if depth == 0 or _has_no_behaviour(was.code) or _is_only_the_way(old, self._diff.before):
            return True
        return _is_unmoved(self.moves(was.code, now.code, depth))

    def _is_continued(self, was: Member, now: Member) -> bool:
        """Under the same name, or renamed. Two things that exist side by side are not one."""
        assert was.code and now.code
        old, new = _declared_name(was), _declared_name(now)
        return old == new or not (
            _defines(self._diff.after, was.code.file, old)
            or _defines(self._diff.before, now.code.file, new)
        )


def _spelling(use: Code) -> str:
    return (use.children[-1] if use.children else use).text


def _same_outside_the_app(old: Code, new: Code, was: Member, now: Member) -> bool:
    before, after = was.load(), now.load()
    if old.is_name and isinstance(before, Foreign) and isinstance(after, Foreign):
        return (before.package, before.name) == (after.package, after.name)
    return _spelling(old) == _spelling(new) and (not old.is_name or was.code is now.code)


def _declared_name(member: Member) -> str:
    name = definitions.name_of(member.code) if member.code else None
    return name.key if name else member.name


def _defines(project: Project, path: str, name: str) -> bool:
    module = project.module(path)
    return module is not None and bool(definitions.definitions(module, name))


def _has_no_behaviour(declaration: Code) -> bool:
    return definitions.is_type(declaration) or definitions.is_parameter(declaration)


def _is_only_the_way(use: Code, project: Project) -> bool:
    """A store or a class of which one known member is taken. Its other members do not matter."""
    access = use.parent
    is_owner = access.kind == "member_expression" and access.children[0] is use
    return is_owner and resolve(access, root_env(project)).code is not None
