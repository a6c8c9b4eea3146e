"""What became of a definition. It names a successor only when one answer fits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import partial

from edge_sync.frozen import Frozen
from edge_sync.history.diff import ALIKE, AppDiff, filled, likeness
from edge_sync.history.same_behaviour import does_the_same
from edge_sync.syntax import compare, definitions, signatures
from edge_sync.syntax.code import Code, per_piece
from edge_sync.syntax.module import Module
from edge_sync.syntax.tokens import tokens
from edge_sync.tools.linking import usage

_NEARLY_THE_SAME = 0.75
_TELLING_SIZE = 6  # tokens; shorter bodies are equal by chance
_CONTEXT = 4  # tokens on each side of a name
_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
_NAME = re.compile(rb"(?!true|false|null)[A-Za-z_$][\w$]*")
_COMMON_WORDS = frozenset("get set on to from by of for in is use handle all".split())
_DECLARES = (b"function", b"const", b"type", b"interface", b"class")

Essence = tuple[bytes, ...]


class Successor(Frozen):
    code: Code | None = None
    candidates: tuple[Code, ...] = ()  # plausible, but not proved
    removed: bool = False  # nothing in the app took its place


def successor_of(old: Code, diff: AppDiff) -> Successor:
    name = definitions.symbol(old)
    called = replacements(name, diff)
    paths = _related(old, diff, {name, *called})
    others = [code for path in paths for code in diff.turnover(path)[0] if code is not old]
    new = _unclaimed(old, others, paths, diff)
    preferred = [code for code in new if definitions.symbol(code) in {name, *called}]
    alike = [code for code in new if likeness(_essence(old), _essence(code)) >= ALIKE]
    if only := _only_fit(old, preferred, alike, others, diff):
        return Successor(only)
    named_alike = filter(partial(_is_named_alike, old), new)
    candidates = tuple(dict.fromkeys([*preferred, *alike, *named_alike, *_stand_ins(old, diff)]))
    return Successor(None, candidates, not (candidates or called or _has_new_calls(name, diff)))


def has_moved_on(old: Code, diff: AppDiff) -> bool:
    """Whether it has another name now, by which the app's own callers know it."""
    new = successor_of(old, diff).code
    return new is not None and definitions.symbol(new) in replacements(
        definitions.symbol(old), diff
    )


def has_rival(old: Code, new: Code, modules: Iterable[Module]) -> bool:
    """Whether another function has become more like `old` than `new` is, as after a swap."""
    if _essence(old) == _essence(new) or not definitions.body_of(old):
        return False
    to_beat = max(likeness(_essence(old), _essence(new)), ALIKE)
    for code in (one for module in modules for one in compare.all_definitions(module)):
        is_peer = definitions.is_exported(code) == definitions.is_exported(new)
        is_closer = is_peer and likeness(_essence(old), _essence(code)) > to_beat
        if is_closer and not compare.is_unchanged(code, old.module):
            return True
    return False


def _unclaimed(old: Code, others: list[Code], paths: list[str], diff: AppDiff) -> list[Code]:
    """The new definitions, less those that are plainly some other old one."""
    new = []
    by_essence: dict[Essence, list[Code]] = {}
    for other in others:
        by_essence.setdefault(_essence(other), []).append(other)
    for code in _new_like(old, paths, diff):
        rivals = by_essence.get(_essence(code), ())
        if _is_copy(old, code, diff) or not any(_is_copy(other, code, diff) for other in rivals):
            new.append(code)
    if not definitions.is_member(old):
        return new
    # A stub, an override and a wrapper of one name are one successor.
    new.sort(key=lambda code: (code.file == old.file, _is_copy(old, code, diff)))
    return list({definitions.symbol(code): code for code in new}.values())


def _only_fit(
    old: Code, preferred: list[Code], alike: list[Code], others: list[Code], diff: AppDiff
) -> Code | None:
    """`preferred` are those that the old one's callers now name."""
    copies = [code for code in alike if _is_copy(old, code, diff)]
    # Callers settle which of several lookalikes it is, but not which of two exact copies.
    if len(copies) > 1 or len(preferred or alike) != 1:
        return None
    (new,) = preferred or alike
    if preferred:
        return new if _is_continued_by(old, new, diff) else None
    is_claimed = any(_is_copy(other, new, diff) for other in others)
    return new if not is_claimed and (copies or _is_reworded(old, new, diff)) else None


def _is_continued_by(old: Code, new: Code, diff: AppDiff) -> bool:
    """A function that keeps its name may change its parameters: the rule for calls sees to that."""
    if definitions.symbol(old) == definitions.symbol(new):
        return likeness(_essence(old), _essence(new)) >= ALIKE
    takes_the_same = signatures.parameters_of(old) == signatures.parameters_of(new)
    if takes_the_same and _is_lightly_edited(old, new):
        return True
    return _is_reworded(old, new, diff)


def _is_reworded(old: Code, new: Code, diff: AppDiff) -> bool:
    """The same function with other names for its parameters, variables or helpers."""
    counts = {len(signatures.parameters_of(code) or ()) for code in (old, new)}
    is_telling = definitions.body_of(old) and len(_essence(old)) >= _TELLING_SIZE
    return bool(is_telling) and len(counts) == 1 and does_the_same(old, new, diff)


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
    if not definitions.name_of(code):
        return False
    words = _names_in(code)
    paths = diff.holding(words, diff.before)
    if len(_essence(code)) < _TELLING_SIZE:  # then it has kept its name or its file
        home = diff.before.module(code.file) or diff.origin(code.file)
        named = set(diff.holding([definitions.symbol(code).encode()], diff.before))
        paths = [path for path in paths if path in named or (home and path == home.path)]
    modules = filter(None, map(diff.before.module, paths))
    rivals = (old for module in modules for old in _definitions_with(words, module))
    return any(_is_copy(old, code, diff) and not _is_kept(old, diff) for old in rivals)


def _definitions_with(words: list[bytes], module: Module) -> Iterable[Code]:
    """Those around the rarest of the words, which spares listing all of a file's."""
    if not words:
        return compare.all_definitions(module)
    spots = map(module.at, module.offsets(min(words, key=module.data.count).decode()))
    around = {outer for spot in spots for outer in (spot, *spot.ancestors())}
    return filter(compare.is_listed, around)


def _is_kept(old: Code, diff: AppDiff) -> bool:
    """Whether its file still defines it."""
    module = diff.after.module(old.file)
    namesakes = compare.counterparts(old, module) if module else []
    namesakes += definitions.definitions(module, definitions.symbol(old)) if module else []
    return any(compare.is_listed(one) and compare.same_place(one, old) for one in namesakes)


def _names_in(code: Code) -> list[bytes]:
    """The longest first."""
    return sorted(filter(_NAME.fullmatch, set(_essence(code))), key=lambda w: (-len(w), w))


def _related(code: Code, diff: AppDiff, names: set[str]) -> list[str]:
    """The changed files in which `code` could now stand, judged by their bytes."""
    found = {code.file, *diff.holding(_names_in(code)[:3], diff.after)}
    for name in names:
        found.update(diff.holding([name.encode()], diff.after))
    return [path for path in diff.paths if path in found]


def _new_like(old: Code, paths: list[str], diff: AppDiff) -> Iterator[Code]:
    new = [code for path in paths for code in diff.turnover(path)[1]]
    for code in dict.fromkeys([*new, *_new_fields(old, diff)]):
        # A function inside another is out of a tool's reach, unless the old one stood there too.
        stood_there = definitions.is_local(old) and code.file == old.file
        in_reach = stood_there or not definitions.is_local(code)
        if in_reach and definitions.is_type(code) == definitions.is_type(old):
            yield code


def _new_fields(old: Code, diff: AppDiff) -> Iterator[Code]:
    """Those beside a member. The list of a file's definitions leaves them out."""
    module = diff.after.module(old.file)
    if module is None or not definitions.is_member(old):
        return
    owner = definitions.qualified(old.parent)
    for holder in compare.counterparts(definitions.named(old.parent), module):
        for code in holder.walk():
            is_beside = code.kind == old.kind and definitions.qualified(code.parent) == owner
            if is_beside and not definitions.definitions(old.module, definitions.symbol(code)):
                yield code


def _stand_ins(old: Code, diff: AppDiff) -> Iterator[Code]:
    """What could do the old function's job, though it is no edit of it."""
    home, forwarded = diff.after.module(old.file), usage.forwards_to(old)
    for code in compare.all_definitions(home) if home else ():
        if _is_copy(old, code, diff) or definitions.symbol(code) == forwarded:
            yield code
    if wanted := signatures.parameters_of(old):
        yield from _new_with_parameters(wanted, diff)


def _new_with_parameters(wanted: list[list[str]], diff: AppDiff) -> Iterator[Code]:
    needles = [name.encode() for names in wanted for name in names]
    for path in diff.paths:
        gained = b" ".join(diff.gained_lines(path))
        if all(needle in gained for needle in needles):
            for code in diff.turnover(path)[1]:
                if signatures.parameters_of(code) == wanted and not is_known(code, diff):
                    yield code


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


@per_piece
def _essence(definition: Code) -> Essence:
    """Its tokens, less its own name and the way in which a function is declared."""
    found = definitions.function_in(definition)
    parts = signatures.function_parts(found) if found else definition.children
    name = definitions.symbol(definition).encode()
    return tuple(word for part in parts for word in tokens(part) if word != name)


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
    if likeness(before, after) < _NEARLY_THE_SAME:
        return False
    changes = SequenceMatcher(None, before, after).get_opcodes()
    swaps = (before[a:b] + after[c:d] for tag, a, b, c, d in changes if tag == "replace")
    return not any(len(words) == 2 and not all(map(_NAME.fullmatch, words)) for words in swaps)


def _words(name: str) -> set[str]:
    return {word.lower().rstrip("s") for word in _WORD.findall(name)} - _COMMON_WORDS
