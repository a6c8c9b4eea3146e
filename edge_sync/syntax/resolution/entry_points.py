"""Where a manifest's `exports`, `imports` and `main` lead a browser."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import chain
from typing import Any

from edge_sync.syntax.resolution.aliases import Alias, without_script_ending
from edge_sync.syntax.resolution.packages import Packages, strings, table
from edge_sync.workspace.file_kinds import is_typescript

_BROWSER = frozenset(("browser", "import", "module", "development", "default"))
# Other spellings of the same code, for when a browser's is build output that git does not have.
_SAME_CODE = ("source", "types", "production", "require")
_OUTPUT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|types|src)/)?")
_MAX_DEPTH = 8


def exported(
    packages: Packages, folder: str, name: str, conditions: Collection[str]
) -> list[Alias]:
    """What the package in `folder` lets others import under `name`."""
    manifest = packages.manifest(folder)
    exports = manifest.get("exports")
    if not exports:
        exports = {".": [*main_files(manifest), "index"], "./*": "./*"}
    elif not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports}
    subpaths = {name + key[1:]: value for key, value in exports.items()}
    return _aliases(packages, folder, subpaths, conditions)


def imported(packages: Packages, folder: str, conditions: Collection[str]) -> list[Alias]:
    """The `#names` of the package in `folder`."""
    return _aliases(packages, folder, table(packages.manifest(folder).get("imports")), conditions)


def imported_package(packages: Packages, folder: str, alias: Alias, specifier: str) -> str | None:
    """The other package that an entry of `imports` stands for, if it is not a path."""
    value = table(packages.manifest(folder).get("imports")).get(alias.pattern)
    names = [target for target in _chosen(value, _BROWSER) or () if not target.startswith(".")]
    return Alias(alias.pattern, (names[0],)).expand(specifier)[0] if names else None


def main_files(manifest: dict[str, Any]) -> list[str]:
    """The files that stand for a package with no `exports`, best first."""
    keys = ("source", "browser", "module", "main", "types", "typings")
    written = [path for key in keys for path in strings(manifest.get(key))]
    replaced = {key.removeprefix("./"): to for key, to in table(manifest.get("browser")).items()}
    return [one for path in written for one in strings(replaced.get(path.removeprefix("./"), path))]


def _aliases(
    packages: Packages, folder: str, subpaths: dict[str, Any], conditions: Collection[str]
) -> list[Alias]:
    active = _BROWSER.union(conditions)
    found = []
    for pattern, value in subpaths.items():
        targets = _with_sources(_chosen(value, active) or [])
        is_source = bool(targets) and is_typescript(targets[0]) and ".d." not in targets[0]
        for condition in () if is_source else _SAME_CODE:
            targets += _with_sources(_chosen(value, active | {condition}) or [])
        paths = dict.fromkeys(packages.files.join(folder, target) for target in targets)
        found.append(Alias(pattern, tuple(paths), is_source))
    return found


def _chosen(value: object, active: Collection[str], depth: int = 0) -> list[str] | None:
    """The targets under the first conditions that hold. None where no condition does."""
    if value is None or isinstance(value, str) or depth > _MAX_DEPTH:
        return strings(value)
    if isinstance(value, list):
        return list(chain.from_iterable(_chosen(item, active, depth + 1) or () for item in value))
    for condition, inner in table(value).items():
        targets = _chosen(inner, active, depth + 1) if condition in active else None
        if targets is not None:
            return targets
    return None


def _with_sources(targets: list[str]) -> list[str]:
    """A manifest names build output, and the repository holds what that is built from."""
    built = [without_script_ending(target) for target in targets if _OUTPUT.match(target)]
    return targets + [_OUTPUT.sub("src/", target) for target in built]
