"""From a path as an import spells it, with no ending or a compiled one, to a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import splitext

from edge_sync.syntax.resolution.entry_points import main_files
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.file_kinds import SCRIPTS

_ENDINGS = (*SCRIPTS, ".d.ts", ".vue", ".svelte", ".json")
# What else a written ending stands for. A script comes before the declarations that describe it.
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts", ".js", ".d.ts"),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}


def find_file(packages: Packages, base: str, suffixes: Sequence[str] = ()) -> str | None:
    """`base` ends in `/` where it can only be a folder. `suffixes` are `moduleSuffixes`."""
    paths = packages.files.paths
    for candidate in _candidates(packages, base):
        for suffix in suffixes:
            if (suffixed := _with_suffix(candidate, suffix)) in paths:
                return suffixed
        if candidate in paths:
            return candidate
    return None


def spellings(base: str) -> list[str]:
    """The files that `base` can stand for, in the order that they are tried."""
    return _as_file(base) + _as_folder(base)


def _candidates(packages: Packages, base: str) -> Iterator[str]:
    yield from _as_file(base)
    if packages.files.join(base, "package.json") in packages.files.paths:
        for main in main_files(packages.manifest(base)):
            yield from spellings(packages.files.join(base, main))
    yield from _as_folder(base)


def _as_file(base: str) -> list[str]:
    if base.endswith("/") or base == ".":
        return []
    bare, ending = splitext(base)
    exact = [base] if ending else []
    sources = [bare + one for one in _SOURCES_OF.get(ending, ())]
    return exact + sources + [base + one for one in _ENDINGS]


def _as_folder(base: str) -> list[str]:
    index = f"{base.rstrip('/')}/index".removeprefix("./")
    return [index + ending for ending in _ENDINGS]


def _with_suffix(path: str, suffix: str) -> str:
    bare, dot, ending = path.rpartition(".d." if path.endswith(".d.ts") else ".")
    return bare + suffix + dot + ending
