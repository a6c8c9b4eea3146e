"""Reads `package.json` and other JSON config files, whatever shape they turn out to have."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from posixpath import dirname
from typing import Any

from edge_sync.workspace.files import Files

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*|/\*.*?(?:\*/|\Z)|[^\S \t\r\n]", re.S)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])", re.S)


class Packages:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.unreadable: set[str] = set()
        self._json: dict[str, dict[str, Any]] = {}
        self._nearest: dict[tuple[str, tuple[str, ...]], str | None] = {}
        self._ranges: dict[str, dict[str, tuple[str, str]]] = {}

    def json(self, path: str) -> dict[str, Any]:
        if path not in self._json:
            text = (self.files.read(path) or b"{}").decode("utf-8-sig", "replace")
            try:
                self._json[path] = table(_load_jsonc(text))
            except (ValueError, RecursionError):
                self._json[path] = {}
                self.unreadable.add(path)
        return self._json[path]

    def manifest(self, folder: str) -> dict[str, Any]:
        return self.json(self.files.join(folder, "package.json"))

    def folders_up(self, folder: str) -> Iterator[str]:
        """`folder` and each above it in the repository."""
        yield folder
        while self.files.to_top(folder).partition("/")[0] not in (".", "..", ""):
            folder = self.files.join(folder, "..")
            yield folder

    def nearest(self, folder: str, *names: str) -> str | None:
        """The first of `names` in `folder` or above it."""
        if (folder, names) not in self._nearest:
            paths = (self.files.join(up, name) for up in self.folders_up(folder) for name in names)
            self._nearest[folder, names] = next((p for p in paths if p in self.files.paths), None)
        return self._nearest[folder, names]

    def root(self, folder: str) -> str:
        """The folder of the package that holds `folder`. With no manifest, that is the app."""
        return dirname(self.nearest(folder, "package.json") or "")

    def dependencies(self, folder: str) -> set[str]:
        """The packages that the manifests at and above `folder` name."""
        return set(self.ranges(folder))

    def ranges(self, folder: str) -> dict[str, tuple[str, str]]:
        """For each dependency, the version that is asked for and the folder that asks."""
        root = self.root(folder)
        if root not in self._ranges:
            self._ranges[root] = found = {}
            for up in reversed(list(self.folders_up(root))):
                for key in _DEPENDENCIES:
                    for name, version in table(self.manifest(up).get(key)).items():
                        found[name] = str(version), up
        return self._ranges[root]


def package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _load_jsonc(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        # Not a JSON5 library: those with a wheel everywhere take 30 ms on `tsc --init`'s file.
        bare = _COMMENT.sub(lambda found: found[1] or " ", text)
        # A file of comments alone is valid to the compiler.
        return json.loads(_LAST_COMMA.sub(r"\1", bare).strip() or "{}", strict=False)


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A string, or the strings of a list."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
