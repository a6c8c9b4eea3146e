"""Which package names the package manager links to a folder of the repository."""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import basename, dirname
from typing import Any

from edge_sync.syntax.resolution import globs
from edge_sync.syntax.resolution.packages import Packages, strings, table

_PATH = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\.\.?/.*)")
_RENAMED = re.compile(r"workspace:(@?[^@]+)@")
# The part of a version that a caret range keeps.
_SERIES = re.compile(r"[\^~=v]?(0\.\d+|\d+)\.[\w.+-]*")
_LINKS_ALL = re.compile(rb"^link-workspace-packages *= *(?:true|deep)", re.M)


class Workspaces:
    def __init__(self, packages: Packages) -> None:
        self.packages, self.files = packages, packages.files
        self._linked: dict[tuple[str, str], str | None] = {}
        self._yaml: dict[str, dict[str, Any]] = {}

    def linked(self, folder: str, name: str) -> str | None:
        """The folder of the package that code in `folder` gets for `name`, if it is ours."""
        key = self.packages.root(folder), name
        if key not in self._linked:
            self._linked[key] = self._find(*key)
        return self._linked[key]

    def used_folders(self) -> list[str]:
        """The linked packages outside the app that it depends on, however indirectly."""
        found: list[str] = []
        pending = [""] if self.files.prefix else []
        while pending:
            user = pending.pop()
            for name in sorted(self.packages.ranges(user)):
                folder = self.linked(user, name) or ""
                if folder.startswith("../") and not folder.endswith("..") and folder not in found:
                    found.append(folder)
                    pending.append(folder)
        return found

    def provider(self, importer: str, path: str) -> str | None:
        """The name under which `importer`'s package depends on another one that holds `path`."""
        ours, theirs = self.packages.root(dirname(importer)), self.packages.root(dirname(path))
        names = self.packages.ranges(ours) if ours != theirs else ()
        return next((name for name in names if self.linked(ours, name) == theirs), None)

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        """The folders of the repository's manifests, by the name in them."""
        found: dict[str, list[str]] = {}
        for path in sorted(p for p in self.files.paths if p.endswith("package.json")):
            if basename(path) == "package.json" and "node_modules/" not in path:
                for name in strings(self.packages.json(path).get("name")):
                    found.setdefault(name, []).append(dirname(path))
        return found

    def _find(self, root: str, name: str) -> str | None:
        own = self.packages.manifest(root)
        if own.get("name") == name and "exports" in own:
            return root
        version, asker = self.packages.ranges(root).get(name, ("", root))
        if written := _PATH.fullmatch(version):
            manifest = self.files.join(asker, f"{written[1] or written[2] or '.'}/package.json")
            return dirname(manifest) if manifest in self.files.paths else None
        if version.startswith("workspace:"):
            return self._asked_for(root, name, version)
        if ":" in version or "/" in version:  # another package's name, a URL or a repository
            return None
        return self._member(root, name, version)

    def _member(self, root: str, name: str, version: str) -> str | None:
        for folder in self._named.get(name, ()):
            if self._fits(folder, version) and self._is_member(root, folder, bool(version)):
                return folder
        return None

    def _asked_for(self, root: str, name: str, version: str) -> str | None:
        renamed = _RENAMED.match(version)
        name = renamed[1] if renamed else name
        folders = self._named.get(name, [])
        return folders[0] if len(folders) == 1 else self._member(root, name, "")

    def _fits(self, folder: str, version: str) -> bool:
        """A member of another major version is passed over for the registry's."""
        wanted = _SERIES.fullmatch(version)
        actual = _SERIES.fullmatch(str(self.packages.manifest(folder).get("version")))
        return not wanted or not actual or wanted[1] == actual[1]

    def _is_member(self, root: str, folder: str, by_version: bool) -> bool:
        for top in self.packages.folders_up(root):
            is_member = False
            for pattern in self._patterns(top, by_version):
                if self._covers(top, pattern.removeprefix("!"), folder):
                    is_member = not pattern.startswith("!")
            if is_member:
                return True
        return False

    def _covers(self, top: str, pattern: str, folder: str) -> bool:
        places = (self.files.to_top(self.files.join(top, p)) for p in globs.alternatives(pattern))
        return any(globs.matches(place, self.files.to_top(folder)) for place in places)

    def _patterns(self, top: str, by_version: bool) -> list[str]:
        """The members that `top` lists, if they are linked for such a dependency."""
        if settings := self._pnpm_settings(top):
            npmrc = self.files.read(self.files.join(top, ".npmrc")) or b""
            links_all = settings.get("linkWorkspacePackages") or _LINKS_ALL.search(npmrc)
            if "packages" in settings:
                return strings(settings["packages"]) if links_all or not by_version else []
        listed = self.packages.manifest(top).get("workspaces")
        return strings(table(listed).get("packages", listed))

    def _pnpm_settings(self, top: str) -> dict[str, Any]:
        data = self.files.read(self.files.join(top, "pnpm-workspace.yaml"))
        if data and top not in self._yaml:
            import yaml  # slow to import, and `workspace:` versions seldom need it

            try:
                self._yaml[top] = table(yaml.safe_load(data))
            except (yaml.YAMLError, ValueError, RecursionError):
                self._yaml[top] = {}
        return self._yaml.get(top, {})
