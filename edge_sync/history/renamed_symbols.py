"""What became of a definition. It names a successor only when one answer fits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from edge_sync.history.diff import ALIKE, AppDiff, filled, likeness
from edge_sync.syntax import compare, definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.tokens import tokens
from edge_sync.tools.linking import usage

_NEARLY_THE_SAME = 0.75
_TELLING_SIZE = 6  # tokens; shorter bodies are equal by chance
_CONTEXT = 4  # tokens on each side of a name
_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
_NAME = re.compile(rb"(?!true|false|null)[A-Za-z_$][\w$]*")
_COMMON_WORDS = frozenset("get set on to from by of for in is use handle all".split())
_DECLARES = (b"function", b"const", b"type", b"interface", b"class")


class Successor(NamedTuple):
    successor: Code | None = None
    candidates: tuple[Code, ...] = ()  # plausible, but not proved
    removed: bool = False  # nothing in the app took its place
    intact: bool = False  # the successor does just what it did


def fate_of(old: Code, diff: AppDiff) -> Successor:
    name = definitions.symbol(old)
    called = replacements(name, diff)
    paths = _related(old, diff, diff.after, {name, *called})
    others = [code for path in paths for code in diff.turnover(path)[0] if code is not old]
    new = [
        code
        for code in _new_like(old, paths, diff)
        if _is_copy(old, code, diff) or not any(_is_copy(other, code, diff) for other in others)
    ]
    if definitions.is_member(
        old
    ):  # a stub, an override and a wrapper of one name are one successor
        nearest = sorted(new, key=lambda code: (code.file == old.file, _is_copy(old, code, diff)))
        new = list({definitions.symbol(code): code for code in nearest}.values())
    preferred = [code for code in new if definitions.symbol(code) in {name, *called}]
    alike = [code for code in new if likeness(_essence(old), _essence(code)) >= ALIKE]
    copies = [code for code in alike if _is_copy(old, code, diff)]
    chosen = [code for code in preferred if _is_lightly_edited(old, code)] if preferred else copies
    has_rival = len(alike) > 1 or any(_is_copy(o, code, diff) for o in others for code in chosen)
    # Callers settle which of several lookalikes it is, but not which of two exact copies.
    contested = len(copies) > 1 or len(preferred) > 1 or (has_rival and not preferred)
    if len(chosen) == 1 and not contested and _takes_the_same(old, chosen[0]):
        return Successor(chosen[0], intact=chosen[0] in copies)
    named_alike = [code for code in new if _is_named_alike(old, code)]
    candidates = tuple(dict.fromkeys([*preferred, *alike, *named_alike, *_stand_ins(old, diff)]))
    return Successor(None, candidates, not (candidates or called or _has_new_calls(name, diff)))


def _has_new_calls(name: str, diff: AppDiff) -> bool:
    """Other than of a function that was merely renamed."""
    for called in diff.new_calls(name):
        paths = (
            path for path in diff.paths if called.encode() in (diff.after.files.read(path) or b"")
        )
        new = (
            code
            for path in paths
            for code in diff.turnover(path)[1]
            if definitions.symbol(code) == called
        )
        if not any(is_known(code, diff) for code in new):
            return True
    return False


def _is_named_alike(old: Code, new: Code) -> bool:
    """`setLine(line)` may do the job of `addLine(id, n)`; `countLines()` cannot."""
    takes_nothing = signatures.parameters_of(new) == [] and signatures.parameters_of(old)
    return not takes_nothing and bool(
        _words(definitions.symbol(old)) & _words(definitions.symbol(new))
    )


def is_known(code: Code, diff: AppDiff) -> bool:
    """Whether a new definition is only an old one under another name or in another file."""
    paths = _related(code, diff, diff.before, set()) if definitions.name_of(code) else []
    return any(_is_copy(old, code, diff) for path in paths for old in diff.turnover(path)[0])


def _related(code: Code, diff: AppDiff, project: Project, names: set[str]) -> list[str]:
    """The changed files in which `code` could stand in `project`, judged by their bytes."""
    words = sorted(set(filter(_NAME.fullmatch, _essence(code))), key=lambda w: (-len(w), w))[:3]

    def could_hold(data: bytes) -> bool:
        return any(name.encode() in data for name in names) or all(word in data for word in words)

    return [p for p in diff.paths if p == code.file or could_hold(project.files.read(p) or b"")]


def _new_like(old: Code, paths: list[str], diff: AppDiff) -> Iterator[Code]:
    new = [code for path in paths for code in diff.turnover(path)[1]]
    module = diff.after.module(old.file)
    if module and definitions.is_member(old):  # fields, which the list of definitions leaves out
        holders = compare.counterparts(definitions.named(old.parent), module)
        fields = (code for holder in holders for code in holder.walk() if code.kind == old.kind)
        owner = definitions.qualified(old.parent)
        new += [
            c
            for c in fields
            if not definitions.definitions(old.module, definitions.symbol(c))
            and definitions.qualified(c.parent) == owner
        ]
    for code in dict.fromkeys(new):
        # A function inside another is out of a tool's reach, unless the old one stood there too.
        in_reach = not definitions.is_local(code) or (
            definitions.is_local(old) and code.file == old.file
        )
        if in_reach and definitions.is_type(code) == definitions.is_type(old):
            yield code


def _stand_ins(old: Code, diff: AppDiff) -> Iterator[Code]:
    """What could do the old function's job, though it is no edit of it."""
    home, wanted = diff.after.module(old.file), signatures.parameters_of(old)
    neighbours = compare.all_definitions(home) if home else []
    forwarded = usage.forwards_to(old)
    yield from (
        c for c in neighbours if _is_copy(old, c, diff) or definitions.symbol(c) == forwarded
    )
    needles = [name.encode() for names in wanted or () for name in names]
    for path in diff.paths if needles else ():
        if all(needle in b" ".join(diff.gained_lines(path)) for needle in needles):
            new = (
                code for code in diff.turnover(path)[1] if signatures.parameters_of(code) == wanted
            )
            yield from (code for code in new if not is_known(code, diff))


def replacements(name: str, diff: AppDiff) -> set[str]:
    """The names that now stand where the app's code used `name`."""
    found, token = set(), name.encode()
    for old, new in diff.users(name):
        words, filling = tokens(old.root), set()
        for index, word in enumerate(words):
            if word == token and words[index - 1] not in _DECLARES:
                start = max(index - _CONTEXT, 0)
                filling |= filled(words[start : index + _CONTEXT + 1], index - start, new)
        # A neighbour that slid into the gap is no more frequent than it was.
        found |= {word for word in filling if len(new.names(word)) > len(old.names(word))}
    return found - {name}


def _essence(definition: Code) -> list[bytes]:
    """Its tokens, less its own name and the way in which a function is declared."""
    known = definition.module.essences
    if definition not in known:
        found = definitions.function_in(definition)
        parts = signatures.function_parts(found) if found else definition.children
        name = definitions.symbol(definition).encode()
        known[definition] = [word for part in parts for word in tokens(part) if word != name]
    return known[definition]


def _is_copy(old: Code, new: Code, diff: AppDiff) -> bool:
    if not 0.5 < (old.end - old.start + 40) / (new.end - new.start + 40) < 2:
        return False
    if _essence(old) != _essence(new):
        return False
    beside = new.file in (old.file, diff.moved(old.file)) and not definitions.is_member(old)
    is_signature = definitions.is_type(old) and definitions.is_member(old)
    telling = (beside or len(_essence(old)) >= _TELLING_SIZE) and not is_signature
    return telling or definitions.symbol(old) == definitions.symbol(new)


def _is_lightly_edited(old: Code, new: Code) -> bool:
    """Not a flipped flag or operator, which would make `enable` pass for `disable`."""
    before, after = _essence(old), _essence(new)
    if definitions.symbol(old) == definitions.symbol(new):
        return likeness(before, after) >= ALIKE
    if likeness(before, after) < _NEARLY_THE_SAME:
        return _is_relabelled(old, new)
    changes = SequenceMatcher(None, before, after).get_opcodes()
    swaps = (before[a:b] + after[c:d] for tag, a, b, c, d in changes if tag == "replace")
    return not any(len(words) == 2 and not all(map(_NAME.fullmatch, words)) for words in swaps)


def _takes_the_same(old: Code, new: Code) -> bool:
    """A function that keeps its name may change its parameters: the rule for calls sees to that."""
    if definitions.symbol(old) == definitions.symbol(new):
        return True
    return signatures.parameters_of(old) == signatures.parameters_of(new) or _is_relabelled(
        old, new
    )


def _is_relabelled(old: Code, new: Code) -> bool:
    """Whether the two differ only in that parameters have names which the other never spells."""
    before, after = _essence(old), _essence(new)
    lists = [
        [n.encode() for names in signatures.parameters_of(c) or () for n in names]
        for c in (old, new)
    ]
    renamed = {a: b for a, b in zip(*lists, strict=False) if a != b}
    is_fresh = not any(name in before for name in renamed.values())
    return is_fresh and [renamed.get(word, word) for word in before] == after


def _words(name: str) -> set[str]:
    return {word.lower().rstrip("s") for word in _WORD.findall(name)} - _COMMON_WORDS
