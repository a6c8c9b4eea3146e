"""Where something went between two states of the app. It answers only when one answer fits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from edge_sync.source import symbols, usage
from edge_sync.source.code import Code
from edge_sync.source.kinds import stem
from edge_sync.source.module import Module, whole_offsets
from edge_sync.source.project import Project
from edge_sync.source.tokens import tokens

_ALIKE = 0.6  # share of tokens from which a new function may be the old one
_NEARLY_THE_SAME = 0.75
_THE_SAME_FILE = 0.85
_TELLING_SIZE = 6  # tokens; shorter bodies are equal by chance
_CONTEXT = 4  # tokens on each side of a name
_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
_NAME = re.compile(rb"(?!true|false|null)[A-Za-z_$][\w$]*")
_COMMON_WORDS = frozenset("get set on to from by of for in is use handle all".split())


class Fate(NamedTuple):
    successor: Code | None = None
    candidates: tuple[Code, ...] = ()  # plausible, but not proved
    removed: bool = False  # nothing took its place
    intact: bool = False  # the successor does just what it did


class Step:
    """The difference between two states."""

    def __init__(self, before: Project, after: Project, paths: list[str]) -> None:
        self.before, self.after = before, after
        self.paths = [path for path in paths if before.files.read(path) != after.files.read(path)]
        self._fates: dict[Code, Fate] = {}
        self._turnovers: dict[str, tuple[list[Code], list[Code]]] = {}
        self._essences: dict[Code, list[bytes]] = {}
        self._moves: dict[str, str | None] = {}

    def _turnover(self, path: str) -> tuple[list[Code], list[Code]]:
        """The definitions that vanished from a file, and those that are new in it."""
        if path not in self._turnovers:
            old, now = (_by_name(project.module(path)) for project in (self.before, self.after))
            vanished = [code for name, code in old.items() if name not in now]
            self._turnovers[path] = (
                vanished,
                [code for name, code in now.items() if name not in old],
            )
        return self._turnovers[path]

    def _related(self, code: Code, project: Project, names: set[str]) -> list[str]:
        """The changed files in which `code` could stand in `project`, judged by their bytes."""
        words = sorted(
            {w for w in self._essence(code) if _NAME.fullmatch(w)}, key=lambda w: (-len(w), w)
        )
        telling, found = words[:3], []
        for path in self.paths:
            data = project.files.read(path) or b""
            named = any(name.encode() in data for name in names)
            if (
                path == code.file
                or named
                or sum(word in data for word in telling) * 2 > len(telling)
            ):
                found.append(path)
        return found

    def _essence(self, definition: Code) -> list[bytes]:
        """Its tokens, less its own name and the way in which a function is declared."""
        if definition not in self._essences:
            found = symbols.function_in(definition)
            parts = symbols.function_parts(found) if found else definition.children
            name = symbols.symbol(definition).encode()
            self._essences[definition] = [w for part in parts for w in tokens(part) if w != name]
        return self._essences[definition]

    def _is_copy(self, old: Code, new: Code) -> bool:
        if not 0.5 < (old.end - old.start + 40) / (new.end - new.start + 40) < 2:
            return False
        essence = self._essence(old)
        if essence != self._essence(new):
            return False
        telling = len(essence) >= _TELLING_SIZE or (
            old.file == new.file and not symbols.is_member(old)
        )
        is_signature = symbols.is_type(old) and symbols.is_member(old)
        return symbols.symbol(old) == symbols.symbol(new) or (telling and not is_signature)

    def _is_lightly_edited(self, old: Code, new: Code) -> bool:
        """Not a flipped flag or operator, which would make `enable` pass for `disable`."""
        before, after = self._essence(old), self._essence(new)
        if symbols.symbol(old) == symbols.symbol(new):
            return _ratio(before, after) >= _ALIKE
        changes = SequenceMatcher(None, before, after).get_opcodes()
        swaps = [before[a:b] + after[c:d] for tag, a, b, c, d in changes if tag == "replace"]
        flipped = any(len(words) == 2 and not all(map(_NAME.fullmatch, words)) for words in swaps)
        return _ratio(before, after) >= _NEARLY_THE_SAME and not flipped

    def is_known(self, code: Code) -> bool:
        """Whether a new definition is only an old one under another name or in another file."""
        paths = self._related(code, self.before, set()) if symbols.name_of(code) else []
        return any(self._is_copy(old, code) for path in paths for old in self._turnover(path)[0])

    def of(self, old: Code) -> Fate:
        if old not in self._fates:
            self._fates[old] = self._of(old)
        return self._fates[old]

    def _of(self, old: Code) -> Fate:
        name = symbols.symbol(old)
        called = self._replacements(name)
        paths = self._related(old, self.after, {name, *called})
        others = [code for path in paths for code in self._turnover(path)[0] if code is not old]
        new = [
            code
            for code in self._new_like(old, paths)
            if self._is_copy(old, code) or not any(self._is_copy(other, code) for other in others)
        ]
        preferred = [code for code in new if symbols.symbol(code) in {name, *called}]
        alike = [code for code in new if _ratio(self._essence(old), self._essence(code)) >= _ALIKE]
        copies = [code for code in alike if self._is_copy(old, code)]
        chosen = [c for c in preferred if self._is_lightly_edited(old, c)] if preferred else copies
        has_twin = any(self._is_copy(other, code) for other in others for code in chosen)
        # Callers settle which of several lookalikes it is, but not which of two exact copies.
        contested = (
            len(copies) > 1
            or len(preferred) > 1
            or (not preferred and (has_twin or len(alike) > 1))
        )
        if len(chosen) == 1 and not contested and _takes_the_same(old, chosen[0]):
            return Fate(chosen[0], intact=chosen[0] in copies)
        named_alike = [code for code in new if _words(symbols.symbol(code)) & _words(name)]
        candidates = tuple(dict.fromkeys([*preferred, *alike, *named_alike]))
        return Fate(None, candidates, not (candidates or called or self.has_new_calls(name)))

    def _new_like(self, old: Code, paths: list[str]) -> Iterator[Code]:
        new = [code for path in paths for code in self._turnover(path)[1]]
        module = self.after.module(old.file)
        if module and symbols.is_member(old):  # fields, which the list of definitions leaves out
            had = {symbols.symbol(code) for code in symbols.siblings(old)}
            holders = symbols.counterparts(symbols.named(old.parent), module)
            fields = (c for holder in holders for c in holder.walk() if c.kind == old.kind)
            new = list(dict.fromkeys([*new, *(c for c in fields if symbols.symbol(c) not in had)]))
        same_kind = (code for code in new if symbols.is_type(code) == symbols.is_type(old))
        # A function inside another is out of a tool's reach, unless the old one stood there too.
        return (
            c
            for c in same_kind
            if not symbols.is_local(c) or (symbols.is_local(old) and c.file == old.file)
        )

    def _replacements(self, name: str) -> set[str]:
        """The names that now stand where the app's code used `name`."""
        found, token = set(), name.encode()
        for old, new in self._users(name):
            words = tokens(old.root)
            for index in (i for i, word in enumerate(words) if word == token):
                if words[index - 1] not in (b"function", b"const", b"type", b"interface", b"class"):
                    start = max(index - _CONTEXT, 0)
                    window = words[start : index + _CONTEXT + 1]
                    found |= filled(window, index - start, new) - filled(window, index - start, old)
        return found - {name}

    def _users(self, text: str) -> Iterator[tuple[Module, Module]]:
        for path in self.paths:
            if any(True for _ in whole_offsets(self.before.files.read(path) or b"", text)):
                old, new = self.before.module(path), self.after.module(self.moved(path) or path)
                if old and new:
                    yield old, new

    def has_new_calls(self, text: str) -> bool:
        """Whether any function that used `text` now calls something that it did not."""
        for old, new in self._users(text):
            if new.syntax_errors:
                return True
            uses = (old.at(offset) for offset in old.offsets(text) if old.is_script(offset))
            for caller in {
                symbols.enclosing_function(use) for use in uses if not symbols.is_declaration(use)
            }:
                now = symbols.counterparts(caller, new) if symbols.name_of(caller) else []
                before = usage.called_names(caller if now else old.root)
                if any(usage.called_names(code) - before for code in now or [new.root]):
                    return True
        return False

    def has_new_strings(self, text: str) -> bool:
        """Whether a file that spelled `text` has gained a string that could stand in for it."""
        pairs = self._users(text)
        gained = (s for old, new in pairs for s in set(new.strings()) - set(old.strings()))
        return any(" " not in string for string in gained)

    def was_respelled(self, unit: Code, text: str, old: Module) -> bool:
        """Whether `old` had `unit` under a string that is gone."""
        words = tokens(unit)
        before = filled(words, words.index(b'"' + text.encode(errors="replace")), old)
        return any(word.encode() not in unit.module.fingerprint.split(b"\0") for word in before)

    def moved(self, path: str) -> str | None:
        """The file that a deleted one became."""
        if path not in self._moves:
            old = self.before.module(path) if path not in self.after.files.paths else None
            self._moves[path] = self._moved(old) if old else None
        return self._moves[path]

    def origin(self, path: str) -> Module | None:
        """The deleted file that a new one was."""
        old = (one for one in self.paths if one not in self.after.files.paths)
        return next((self.before.module(one) for one in old if self.moved(one) == path), None)

    def _moved(self, old: Module) -> str | None:
        content, names = symbols.content_tokens(old), [name.encode() for name in old.exports]
        scores = {}
        for path in self._added:
            data = self.after.files.read(path) or b""
            shares_names = sum(name in data for name in names) * 2 >= len(names)
            similar_size = 0.5 < (len(data) + 200) / (len(old.data) + 200) < 2
            if (
                similar_size
                and (shares_names or len(names) < 2)
                and (new := self.after.module(path))
            ):
                scores[path] = _ratio(content, symbols.content_tokens(new))
        same = [path for path, score in scores.items() if score == 1]
        bar = {True: _ALIKE, False: _THE_SAME_FILE}
        chosen = same or [
            p for p, score in scores.items() if score >= bar[stem(p) == stem(old.path)]
        ]
        return chosen[0] if len(chosen) == 1 else None

    @cached_property
    def _added(self) -> list[str]:
        return [path for path in self.paths if path not in self.before.files.paths]

    def respelled(self, unit: Code, text: str) -> set[str]:
        """The strings that stand in place of `text` in what is otherwise the same code."""
        words, found = tokens(unit), set()
        index = next(
            (i for i, word in enumerate(words) if word.lstrip(b'"') == text.encode()), None
        )
        if index is not None:
            for path in self.paths:
                old, new = self.before.module(path), self.after.module(path)
                if new:
                    found |= filled(words, index, new) - (
                        filled(words, index, old) if old else set()
                    )
        return {word.lstrip('"') for word in found} - {text}


def filled(words: list[bytes], gap: int, module: Module) -> set[str]:
    """What `module` has at `gap` wherever it has the other `words`."""
    parts = [rb"([^\0]+)" if i == gap else re.escape(word) for i, word in enumerate(words)]
    pattern = rb"(?<![^\0])" + rb"\0".join(parts) + rb"(?![^\0])"
    return {word.decode(errors="replace") for word in re.findall(pattern, module.fingerprint)}


def _by_name(module: Module | None) -> dict[str, Code]:
    return {symbols.qualified(c): c for c in symbols.all_definitions(module)} if module else {}


def _ratio(one: list[bytes], other: list[bytes]) -> float:
    matcher = SequenceMatcher(None, one, other, autojunk=len(other) > 1000)
    return 1 if one == other else matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0


def _takes_the_same(old: Code, new: Code) -> bool:
    """A function that keeps its name may change its parameters: the rule for calls sees to that."""
    return symbols.symbol(old) == symbols.symbol(new) or symbols.same_parameters(old, new)


def _words(name: str) -> set[str]:
    return {word.lower().rstrip("s") for word in _WORD.findall(name)} - _COMMON_WORDS
