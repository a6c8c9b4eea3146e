"""One entry of `withhold`: a pattern for files as in `.gitignore`, then maybe `:` and a symbol."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypeVar

from wcmatch import fnmatch, glob

from edge_sync.errors import EdgeError
from edge_sync.frozen import Frozen

_T = TypeVar("_T")
_MOST_PATTERNS = 4000  # that braces may expand to
_PATHS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
_NAMES = fnmatch.BRACE | fnmatch.DOTMATCH | fnmatch.FORCEUNIX
_WILD = re.compile(r"[*?\[\]{}\\]")


class Entry(Frozen, dict=True):
    text: str

    @classmethod
    def of(cls, path: str, symbol: str = "*") -> Entry:
        anchored = path if "/" in path else f"/{path}"
        return cls(anchored if symbol == "*" else f"{anchored}:{symbol}")

    @property
    def file(self) -> str:
        return self.text.partition(":")[0].strip()

    @property
    def symbol(self) -> str:
        return self.text.partition(":")[2].strip() or "*"

    @property
    def is_whole_file(self) -> bool:
        return not self.symbol.strip("*")

    @property
    def folder(self) -> str:
        """A path that all the files which it matches are at or below."""
        fixed = _WILD.split(_from_app(self.file.replace("\\", "/")))
        return (fixed[0] if len(fixed) == 1 else posixpath.dirname(fixed[0])) or "."

    def matches(self, path: str, symbol: str) -> bool:
        if self.matches_file(path) and self.matches_symbol(symbol):
            return True
        return fnmatchcase(f"{path}:{symbol}", self.text)  # a symbol may have a `:` of its own

    def matches_file(self, path: str) -> bool:
        # In a plain wildcard, `*` also takes `/`. Entries have been written that count on it.
        plain = (self.file, self.file.replace("**/", ""))
        return self._files.match(_no_dots(path)) or any(fnmatchcase(path, one) for one in plain)

    def matches_symbol(self, symbol: str) -> bool:
        """`cart.actions.add` is also `cart.add`, and is withheld with `cart`."""
        names = symbol.split(".")
        owners = (".".join(names[:count]) for count in range(1, len(names)))
        spellings = (symbol, f"{names[0]}.{names[-1]}" if names[1:] else symbol, *owners)
        return any(
            one == self.symbol or fnmatchcase(one, self.symbol) or self._symbols.match(one)
            for one in spellings
        )

    def has_part(self, name: str) -> bool:
        """Whether `name` is the symbol, or one of the names with dots between them."""
        parts = self.symbol.split(".")
        return self._symbols.match(name) or any(fnmatchcase(name, part) for part in parts)

    def may_be_in(self, data: bytes) -> bool:
        """Whether a file has all the words that the symbol spells out."""
        has_choice = "{" in self.symbol or "[" in self.symbol
        return has_choice or all(w.encode() in data for w in re.findall(r"[\w$]+", self.symbol))

    @cached_property
    def _files(self) -> glob.WcMatcher[str]:
        patterns: list[str] = []
        # A backslash divides folders or escapes, and `[id]` is a folder's name or a set of letters.
        for written in (self.file, self.file.replace("\\", "/")) if self.file else ():
            pattern = _no_dots(_from_app(written))
            for one in (pattern, re.sub(r"[\[\]]", r"\\\g<0>", pattern)):
                patterns += one, f"{one}/**"
        return self._compiled(glob.compile, patterns, _PATHS)

    @cached_property
    def _symbols(self) -> fnmatch.WcMatcher[str]:
        return self._compiled(fnmatch.compile, [self.symbol], _NAMES)

    def _compiled(self, build: Callable[..., _T], patterns: list[str], flags: int) -> _T:
        try:
            return build(patterns, flags=flags, limit=_MOST_PATTERNS)
        except Exception as error:  # wcmatch does not export the class
            raise EdgeError(f"`withhold` cannot use `{self.text}`; simplify it: {error}") from None


def _from_app(pattern: str) -> str:
    """With no `/` before its end, a pattern matches at any depth."""
    if "/" not in pattern.rstrip("/") and pattern.strip("./"):
        return f"**/{pattern.rstrip('/')}"
    path = posixpath.normpath(pattern.lstrip("/"))
    return "**" if path == "." else path


def _no_dots(path: str) -> str:
    """No wildcard matches `..`, which leads to the workspace's packages."""
    return path.replace("../", "parent-folder/")
