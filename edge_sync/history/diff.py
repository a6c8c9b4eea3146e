"""The difference between two states of the app: its files, definitions and lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.tokens import tokens
from edge_sync.tools.linking import usage
from edge_sync.workspace.file_kinds import SOURCES, stem

ALIKE = 0.6  # the share of tokens from which new code may be the old
_THE_SAME_FILE = 0.85
_MOST_RIVALS = 5  # new files that are compared with a deleted one
_WORDS = re.compile(rb"[A-Za-z_$][\w$]{2,}")


class AppDiff:
    def __init__(self, before: Project, after: Project, listed: Callable[[], list[str]]) -> None:
        """`listed` gives the files of any kind that may differ."""
        self.before, self.after = before, after
        self._listed = listed
        self._turnovers: dict[str, tuple[list[Code], list[Code]]] = {}
        self._contents: dict[Project, list[tuple[str, bytes]]] = {}
        self._moves: dict[str, str | None] = {}

    @cached_property
    def all_paths(self) -> list[str]:
        return self._listed()

    @cached_property
    def paths(self) -> list[str]:
        """The app's source files that differ."""
        own = (p for p in self.all_paths if p.endswith(SOURCES) and self.after.covers(p))
        return [path for path in own if self.before.files.read(path) != self.after.files.read(path)]

    def turnover(self, path: str) -> tuple[list[Code], list[Code]]:
        """The definitions that vanished from a file, and those that are new in it."""
        if path not in self._turnovers:
            old, now = (_by_name(project.module(path)) for project in (self.before, self.after))
            vanished = [code for name, code in old.items() if name not in now]
            new = [code for name, code in now.items() if name not in old]
            self._turnovers[path] = vanished, new
        return self._turnovers[path]

    def holding(self, words: list[bytes], state: Project) -> list[str]:
        """Those of `paths` that have all the words in one of the two states."""
        if state not in self._contents:
            self._contents[state] = [(path, state.files.read(path) or b"") for path in self.paths]
        files = self._contents[state]
        for word in words:
            files = [file for file in files if word in file[1]]
        return [path for path, _ in files]

    def gained_lines(self, path: str) -> list[bytes]:
        old, new = (project.files.read(path) or b"" for project in (self.before, self.after))
        had = set(map(bytes.strip, old.splitlines()))
        return [line for line in map(bytes.strip, new.splitlines()) if line not in had]

    def users(self, text: str) -> Iterator[tuple[Module, Module]]:
        """Both versions of each changed file that spelled `text`."""
        for path in self.holding([text.encode(errors="replace")], self.before):
            if any(True for _ in whole_offsets(self.before.files.read(path) or b"", text)):
                old, new = self.before.module(path), self.after.module(self.moved(path) or path)
                if old and new:
                    yield old, new

    def new_calls(self, text: str) -> set[str]:
        """What the functions and templates that used `text` now call, and did not."""
        found: set[str] = set()
        for old, new in self.users(text):
            if old.has_in_markup(text):
                gained = usage.markup_calls(new) - usage.markup_calls(old)
                found |= {name.decode(errors="replace") for name in gained}
            for caller in _callers(old, text):
                found |= _gained_calls(caller, new)
        return found

    def moved(self, path: str) -> str | None:
        """The file that a deleted one became."""
        if path not in self._moves:
            old = self.before.module(path) if path not in self.after.files.paths else None
            self._moves[path] = self._moved(old) if old else None
        return self._moves[path]

    def origin(self, path: str) -> Module | None:
        """The deleted file that a new one was."""
        rivals = _nearest(self.after.files.read(path) or b"", self._deleted)
        return next((self.before.module(one) for one in rivals if self.moved(one) == path), None)

    def _moved(self, old: Module) -> str | None:
        content = compare.content_tokens(old)
        rivals = filter(None, map(self.after.module, _nearest(old.data, self._added)))
        scores = {new.path: likeness(content, compare.content_tokens(new)) for new in rivals}
        bar = {path: ALIKE if stem(path) == stem(old.path) else _THE_SAME_FILE for path in scores}
        same = [path for path, score in scores.items() if score == 1]
        chosen = same or [path for path, score in scores.items() if score >= bar[path]]
        return chosen[0] if len(chosen) == 1 else None

    @cached_property
    def _added(self) -> dict[str, set[bytes]]:
        return self._only_in(self.after, self.before)

    @cached_property
    def _deleted(self) -> dict[str, set[bytes]]:
        return self._only_in(self.before, self.after)

    def _only_in(self, one: Project, other: Project) -> dict[str, set[bytes]]:
        only = frozenset(one.files.paths).difference(other.files.paths)
        paths = (p for p in sorted(only) if p.endswith(SOURCES) and self.after.covers(p))
        modules = (one.versions.of(path, one.files.read(path) or b"") for path in paths)
        return {module.path: module.once(_words_in) for module in modules}


def _words_in(module: Module) -> set[bytes]:
    return set(_WORDS.findall(module.data))


def _callers(module: Module, text: str) -> set[Code]:
    uses = map(module.at, filter(module.is_script, module.offsets(text)))
    return {definitions.enclosing_function(c) for c in uses if not definitions.is_declaration(c)}


def _gained_calls(caller: Code, new: Module) -> set[str]:
    """The whole files are compared where the function has no name, or has lost it."""
    before, now = [caller.module.root], [new.root]
    if definitions.name_of(caller) and (same := compare.counterparts(caller, new)):
        before, now = compare.counterparts(caller, caller.module), same
    had = {name for code in before for name in usage.called_names(code)}
    return {name for code in now for name in usage.called_names(code)} - had


def _nearest(data: bytes, files: dict[str, set[bytes]]) -> list[str]:
    """The few files whose words are most like those of `data`, which spares parsing the rest."""
    words = set(_WORDS.findall(data))
    shares = {}
    for path, other in files.items():
        shared = len(words & other)
        shares[path] = shared / (len(words) + len(other) - shared or 1)
    best = sorted(shares, key=lambda path: -shares[path])[:_MOST_RIVALS]
    return [path for path in best if shares[path] >= ALIKE / 2]


def _by_name(module: Module | None) -> dict[str, Code]:
    return {definitions.qualified(c): c for c in compare.all_definitions(module)} if module else {}


def likeness(one: Sequence[bytes], other: Sequence[bytes]) -> float:
    """From 0 to 1; anything well below ALIKE is 0."""
    if one == other:
        return 1
    matcher = SequenceMatcher(None, one, other, autojunk=len(other) > 1000)
    return matcher.ratio() if matcher.real_quick_ratio() >= ALIKE <= matcher.quick_ratio() else 0


def filled(words: list[bytes], gap: int, module: Module | None) -> set[str]:
    """What `module` has at `gap` wherever it has the other `words`."""
    parts = [rb"([^\0]+)" if i == gap else re.escape(word) for i, word in enumerate(words)]
    pattern = rb"(?<![^\0])" + rb"\x00".join(parts) + rb"(?![^\0])"
    found = re.findall(pattern, module.fingerprint) if module else []
    return {word.decode(errors="replace") for word in found}


def respellings(diff: AppDiff, unit: Code, text: str) -> set[str]:
    """The strings that stand in place of `text` in what is otherwise the same code."""
    words, found = tokens(unit), set()
    spelled = (i for i, word in enumerate(words) if word.lstrip(b'"') == text.encode())
    if (gap := next(spelled, None)) is not None:
        telling = max(
            (w.lstrip(b'"') for i, w in enumerate(words) if i != gap), key=len, default=b""
        )
        for path in diff.paths:
            if path == unit.file or telling in (diff.after.files.read(path) or b""):
                old, new = (filled(words, gap, p.module(path)) for p in (diff.before, diff.after))
                found |= new - old
    return {word.lstrip('"') for word in found} - {text}


def was_respelled(unit: Code, text: str, old: Module) -> bool:
    """Whether `old` had `unit` under a string that is gone."""
    words, string = tokens(unit), b'"' + text.encode(errors="replace")
    before = filled(words, words.index(string), old) if string in words else set()
    return any(word.encode() not in unit.module.fingerprint.split(b"\0") for word in before)
