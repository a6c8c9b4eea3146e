"""What kind of app this is: where its edge-mcp folder goes, and how the page comes to load it."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Setup
from edge_sync.plugins.table import TABLE
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.files import Files

POLYFILL = "@w3c/webmcp-polyfill"
POLYFILL_VERSION = "0.2.1"

_PLAIN = Setup("html", "plain HTML", "")
_BUNDLED = Setup("other", "a bundled app", "")
_INSTALLERS = {
    "package-lock.json": "npm install",
    "pnpm-lock.yaml": "pnpm add",
    "yarn.lock": "yarn add",
    "bun.lock": "bun add",
    "bun.lockb": "bun add",
}
_SCRIPT = re.compile(rb"""<script\b[^<>]*?\bsrc=["']?\.?/?(src/[^"'\s>]+)""")


def _plugins() -> list[Plugin]:
    """All of them, since `--framework` may name one that the app does not switch on."""
    return [plugin for entry in TABLE if isinstance(plugin := entry.load(), Plugin)]


def setups() -> dict[str, Setup]:
    """By name. A framework comes before the bundler that it builds on."""
    known = [plugin.setup for plugin in _plugins() if plugin.setup]
    known.sort(key=lambda setup: setup.places is None)
    return {setup.name: setup for setup in (*known, _PLAIN, _BUNDLED)}


@dataclass(frozen=True)
class Stack:
    files: Files
    chosen: str | None = None

    @cached_property
    def packages(self) -> frozenset[str]:
        """The packages that the app depends on."""
        groups = (self._manifest.get(key) for key in ("dependencies", "devDependencies"))
        return frozenset(name for group in groups if isinstance(group, dict) for name in group)

    @property
    def framework(self) -> str:
        return self._setup.name

    @cached_property
    def _setup(self) -> Setup:
        known = setups()
        if self.chosen in known:
            return known[self.chosen]
        if self.chosen:
            raise EdgeError(f"there is no framework {self.chosen!r}; use {', '.join(known)}")
        for setup in known.values():
            # A monorepo may keep the dependency at its top, but not the config.
            package = setup.package
            if package and (package in self.packages or self.existing(f"{package}.config")):
                return setup
        return _BUNDLED if self._is_bundled() else _PLAIN

    def _is_bundled(self) -> bool:
        if any(self.packages.intersection(plugin.bundled_with) for plugin in _plugins()):
            return True
        if self._page is None and self._inner_apps:
            raise EdgeError(
                f"this folder holds packages, not an app; pick one, as in -C {self._inner_apps[0]}"
            )
        return bool(self._manifest) and self._page is None

    @cached_property
    def _places(self) -> Places:
        if self._setup is _PLAIN:
            return Places(self._web_root)
        return self._setup.places(self.files) if self._setup.places else Places()

    @property
    def is_typescript(self) -> bool:
        is_typed = "tsconfig.json" in self.files.paths or "typescript" in self.packages
        return is_typed and self.framework != "html"

    @property
    def extension(self) -> str:
        return "ts" if self.is_typescript else "js"

    @property
    def folder(self) -> str:
        """Where the conventional folder goes, in an app that has none."""
        return posixpath.join(self._places.parent, "edge-mcp")

    def existing(self, stem: str) -> str | None:
        """The script named `stem`, in any language."""
        names = (f"{stem}.{extension}" for extension in ("ts", "tsx", "mts", "js", "jsx", "mjs"))
        return next((name for name in names if name in self.files.paths), None)

    def install_command(self) -> str:
        lock = Packages(self.files).nearest(".", *_INSTALLERS) or "package-lock.json"
        installer = _INSTALLERS[posixpath.basename(lock)]
        return f"{installer} {POLYFILL}@{POLYFILL_VERSION}"

    def loader(self, folder: str, *, early: bool) -> tuple[str, str]:
        """Where the one import goes, and its text. `early`: other scripts register tools."""
        if self.framework == "html":
            return self._page or "each page", self._script_tags(folder, early)
        entry = self._entry()
        start = posixpath.dirname(entry) if entry else "src"
        specifier = posixpath.relpath(f"/{folder}", f"/{start}")
        specifier = specifier if specifier.startswith("../") else f"./{specifier}"
        line = f"import '{specifier}{'' if self.is_typescript else '/index.js'}';"
        if self._setup.new_entry and entry not in self.files.paths:
            line += f"\n{self._setup.new_entry}"
        return entry or "the file in src/ that starts the app in the browser", line

    def _script_tags(self, folder: str, early: bool) -> str:
        address = posixpath.relpath(f"/{folder}", f"/{self._web_root}")
        # A module runs after the page's plain scripts, which is too late for their tools.
        plain = ("polyfill", "runtime") if early else ()
        tags = [f'<script src="{address}/{name}.js"></script>' for name in plain]
        return "\n".join([*tags, f'<script type="module" src="{address}/index.js"></script>'])

    def _entry(self) -> str | None:
        if stem := self._places.entry:
            return self.existing(stem) or f"{stem}.{self.extension}"
        if script := _SCRIPT.search(self.files.read("index.html") or b""):
            return script[1].decode(errors="replace")
        return self.existing("src/main") or self.existing("src/index")

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        packages = Packages(self.files)
        manifest = packages.json("package.json")
        if packages.unreadable:
            raise EdgeError("package.json is not valid JSON; fix it and run again")
        return manifest

    @property
    def _inner_apps(self) -> list[str]:
        inner = (path for path in self.files.paths if not path.startswith("../"))
        return sorted(posixpath.dirname(path) for path in inner if path.endswith("/package.json"))

    @property
    def _page(self) -> str | None:
        pages = (f"{folder}index.html" for folder in ("", "public/", "www/", "site/", "src/"))
        return next((page for page in pages if page in self.files.paths), None)

    @property
    def _web_root(self) -> str:
        return posixpath.dirname(self._page or "")
