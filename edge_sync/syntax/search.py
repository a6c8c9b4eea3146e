"""Which of the app's files spell a text or define a name, so that only those few are parsed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import definitions
from edge_sync.syntax.module import whole_offsets
from edge_sync.workspace.files import MAX_FILE_BYTES

if TYPE_CHECKING:
    from edge_sync.syntax.project import Project

_SMALL = 1_500_000  # below this many bytes to scan in all, a scan for each text beats an automaton
_LONGEST = 1000  # the automaton refuses a long text, and ends one at a NUL
_MANY = 12

_ASSIGNS = re.compile(rb"\s*=[^=>]")
_TAKES_VALUE = re.compile(rb"\s*+[?!]?\s*(?::|=[^=])")
_TAKES_PARAMETERS = re.compile(rb"\s*+\??\s*[(<]")
_OPENS_FUNCTION = re.compile(
    rb"(?:^|[{,;}*]|function|async|static|public|private|protected|get|@[\w.]++)\s*$"
)
_IS_LISTED = re.compile(rb"\s*[,}\]](?![\w\s,$]*(?:\}\s*)?from\b)")
_MAX_DEFINING_FILES = 12


Key = TypeVar("Key", str, tuple[str, str | None])


class Search(Generic[Key]):
    def __init__(
        self,
        content: Mapping[Key, bytes | None],
        base: Search[Key] | None = None,
        expected: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        """`base` has the answers for every file whose content it shares.

        `expected` is what is likely to be asked for. Once many texts have been, it is all found
        in one pass.
        """
        self.content: dict[Key, bytes] = {path: data for path, data in content.items() if data}
        self.too_large: list[Key] = [p for p, d in self.content.items() if len(d) > MAX_FILE_BYTES]
        for path in self.too_large:
            del self.content[path]
        self._base: Search[Key] | None = base
        shared = base.content if base else {}
        self._own: dict[Key, bytes] = {
            path: data for path, data in self.content.items() if shared.get(path) is not data
        }
        self._size = sum(map(len, self._own.values()))
        self._expected = expected
        self._scans = 0
        self._found: dict[str, list[Key]] = {}

    def files(self, text: str) -> list[Key]:
        if text not in self._found:
            self._scans += 1
            if self._scans == _MANY:
                self._find(sorted(self._expected()))  # all of it, so that one automaton serves
            self.prepare([text])
        return self._found[text]

    def prepare(self, texts: Iterable[str]) -> None:
        """Look for many texts in one pass."""
        self._find([text for text in set(texts) if text not in self._found])

    def _find(self, wanted: list[str]) -> None:
        if not wanted:
            return
        found = self._scan(wanted)
        if self._base:
            self._base.prepare(wanted)
        for text, paths in zip(wanted, found, strict=True):
            self._found[text] = sorted(paths + self._inherited(text))

    def _inherited(self, text: str) -> list[Key]:
        paths = self._base.files(text) if self._base else ()
        return [path for path in paths if path in self.content and path not in self._own]

    def _scan(self, texts: list[str]) -> list[list[Key]]:
        # An empty text is nowhere.
        needles = [text.encode(errors="replace") or b"\xff\0" for text in texts]
        short = [needle for needle in needles if len(needle) <= _LONGEST and b"\0" not in needle]
        found = {}
        # Hyperscan is not built for Windows on arm64.
        if len(short) * self._size > _SMALL and find_spec("hyperscan"):
            found = self._scan_at_once(tuple(sorted(short)))
        return [found[one] if one in found else self._scan_for(one) for one in needles]

    def _scan_for(self, needle: bytes) -> list[Key]:
        return [path for path, data in self._own.items() if needle in data]

    def _scan_at_once(self, needles: tuple[bytes, ...]) -> dict[bytes, list[Key]]:
        import hyperscan

        found: list[list[Key]] = [[] for _ in needles]

        def note(index: int, start: int, end: int, flags: int, path: Any) -> None:
            found[index].append(path)

        automaton = _automaton(needles)
        scratch = hyperscan.Scratch(automaton)  # another thread may be using the automaton's own
        for path, data in self._own.items():
            automaton.scan(data, note, context=path, scratch=scratch)
        return dict(zip(needles, found, strict=True))


@lru_cache(maxsize=16)
def _automaton(needles: tuple[bytes, ...]) -> Any:
    """Each earlier state of the app is asked for the same texts, and compiling them is slow."""
    import hyperscan

    automaton = hyperscan.Database()
    ids = list(range(len(needles)))
    automaton.compile(list(needles), ids, flags=hyperscan.HS_FLAG_SINGLEMATCH, literal=True)
    return automaton


def defined_anywhere(project: Project, name: str) -> list[Code] | None:
    """Every definition of `name` in the app; None where there are too many to mean one thing."""
    content = project.search.content
    paths = [path for path in project.search.files(name) if _may_define(content[path], name)]
    if len(paths) > _MAX_DEFINING_FILES:
        return None
    modules = filter(None, map(project.module, paths))
    return [code for module in modules for code in definitions(module, name)]


def _may_define(data: bytes, name: str) -> bool:
    """By the bytes around the name, which spares parsing the files that only call it."""
    for offset in whole_offsets(data, name):
        end = offset + len(name.encode(errors="replace"))
        if data[offset - 1 : offset] == b".":
            found = _ASSIGNS.match(data, end)
        elif _TAKES_PARAMETERS.match(data, end):
            found = _OPENS_FUNCTION.search(data[max(offset - 16, 0) : offset].rpartition(b"\n")[2])
        else:
            found = _TAKES_VALUE.match(data, end) or _IS_LISTED.match(data, end)
        if found:
            return True
    return False
