"""The tools with which Claude reads and edits the stage.

They stand in for Claude Code's own, under the names that the model knows. Those take 8 KB of every
request, and are confined by patterns whose spelling differs from one system to the next.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wcmatch import glob as globs

from edge_sync.engines.task import OWN_FOLDER, Writable

_LONGEST_ANSWER = 40_000  # in characters
_LONGEST_LINE = 2000
_LONGEST_MATCH = 240
_MOST_RESULTS = 100
_GLOB_FLAGS = globs.GLOBSTAR | globs.BRACE | globs.DOTGLOB | globs.MATCHBASE | globs.NEGATE


class Denied(Exception):
    """The path is not the agent's to read, or to change."""


@dataclass(frozen=True)
class FileTools:
    """Each public method is a tool, and its docstring is what the model is told."""

    stage: Path
    cwd: Path
    writable: Writable

    def read(self, file_path: str, offset: int = 1, limit: int = 1000) -> str:
        """Read a file's lines, numbered. Paths may be relative to the working folder."""
        lines = _text(self._readable(file_path)).removesuffix("\n").split("\n")
        first = max(offset, 1)
        shown: list[str] = []
        size = 0
        for number, line in enumerate(lines[first - 1 :], first):
            if len(shown) >= limit or size > _LONGEST_ANSWER:
                shown.append(f"[it goes on to line {len(lines)}]")
                break
            shown.append(f"{number}\t{_cut(line, _LONGEST_LINE)}")
            size += len(shown[-1])
        return "\n".join(shown) or f"[it ends at line {len(lines)}]"

    def grep(self, pattern: str, path: str = ".", glob: str = "*", context: int = 0) -> str:
        """Find the lines that match a Python regex, with `context` lines around each."""
        regex = re.compile(pattern)
        found = []
        for file in self._files(path, glob):
            text = _text(file)
            lines = [] if "\0" in text else text.split("\n")
            for index, line in enumerate(lines):
                if regex.search(line):
                    found.append(self._match(file, lines, index, context))
        return _listed(found)

    def glob(self, pattern: str, path: str = ".") -> str:
        """List the files that match a glob."""
        return _listed([self._name(file) for file in self._files(path, pattern)])

    def edit(
        self, file_path: str, old_string: str, new_string: str, replace_all: bool = False
    ) -> str:
        """Replace exact text that occurs once. Text that you have been shown needs no Read."""
        file = self._changeable(file_path)
        text, old = _text(file), old_string.replace("\r\n", "\n")
        times = text.count(old) if old else 0
        if not times:
            raise ValueError("old_string is not in the file")
        if times > 1 and not replace_all:
            raise ValueError(f"old_string occurs {times} times; give more of it, or replace_all")
        return self.write(file_path, text.replace(old, new_string))

    def write(self, file_path: str, content: str) -> str:
        """Create a file, or replace all of it."""
        file = self._changeable(file_path)
        data = content.encode(errors="surrogateescape")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        return "Saved."

    def delete(self, path: str) -> str:
        """Delete a file."""
        if not self.writable.delete(self.cwd / path):
            raise Denied("that is not a file that you may delete")
        return "Deleted."

    def _readable(self, path: str) -> Path:
        real = (self.cwd / path).resolve()
        if not real.is_relative_to(self.stage):
            raise Denied("that is outside the app")
        if any(part.lower().startswith(".env") for part in real.relative_to(self.stage).parts):
            raise Denied("that may hold secrets")
        return real

    def _changeable(self, path: str) -> Path:
        real = self._readable(path)
        if not self.writable.holds(real):
            raise Denied("that is not a tool file")
        return real

    def _files(self, path: str, pattern: str) -> Iterator[Path]:
        top = self._readable(path)
        if not top.is_dir():
            yield top
            return
        wanted = globs.compile(pattern.removeprefix("./"), flags=_GLOB_FLAGS | globs.NEGATEALL)
        for file in _walk(top):
            if wanted.match(file.relative_to(top)) or wanted.match(file):
                yield file

    def _match(self, file: Path, lines: list[str], index: int, context: int) -> str:
        around = range(max(index - context, 0), min(index + context + 1, len(lines)))
        text = "\n".join(f"{at + 1}:{_cut(lines[at], _LONGEST_MATCH)}" for at in around)
        return f"{self._name(file)}:{text}"

    def _name(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.cwd)).as_posix()


def _walk(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.is_symlink() or entry.name == OWN_FOLDER or entry.name.lower().startswith(".env"):
            continue
        if entry.is_dir():
            yield from _walk(entry)
        else:
            yield entry


def _text(file: Path) -> str:
    """With plain line ends. The stage puts the file's own back."""
    return file.read_bytes().decode(errors="surrogateescape").replace("\r\n", "\n")


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}[cut short]"


def _listed(results: list[str]) -> str:
    text = _cut("\n".join(results[:_MOST_RESULTS]), _LONGEST_ANSWER)
    if len(results) > _MOST_RESULTS:
        return f"{text}\n[and {len(results) - _MOST_RESULTS} more]"
    return text or "Nothing matches."
