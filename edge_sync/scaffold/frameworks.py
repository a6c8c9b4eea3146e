"""What kind of app this is: where its edge-mcp folder goes, and how the page comes to load it."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.files import Files

POLYFILL = "@w3c/webmcp-polyfill"
POLYFILL_VERSION = "0.2.1"

TITLES = {
    "vite": "Vite",
    "next": "Next.js",
    "nuxt": "Nuxt",
    "sveltekit": "SvelteKit",
    "html": "plain HTML",
    "other": "a bundled app",
}
# In order: the first three also depend on Vite, or may.
_PACKAGES = {"next": "next", "nuxt": "nuxt", "@sveltejs/kit": "sveltekit", "vite": "vite"}
_BUNDLERS = frozenset(
    ("@angular/core", "@rsbuild/core", "@rspack/core", "@vue/cli-service", "astro", "esbuild",
     "gatsby", "parcel", "react", "rollup", "svelte", "vue", "webpack")
)  # fmt: skip
_INSTALLERS = {
    "package-lock.json": "npm install",
    "pnpm-lock.yaml": "pnpm add",
    "yarn.lock": "yarn add",
    "bun.lock": "bun add",
    "bun.lockb": "bun add",
}
_SCRIPT = re.compile(rb"""<script\b[^<>]*?\bsrc=["']?\.?/?(src/[^"'\s>]+)""")


@dataclass(frozen=True)
class Stack:
    files: Files
    chosen: str | None = None

    @cached_property
    def packages(self) -> frozenset[str]:
        """The packages that the app depends on."""
        groups = (self._manifest.get(key) for key in ("dependencies", "devDependencies"))
        return frozenset(name for group in groups if isinstance(group, dict) for name in group)

    @cached_property
    def framework(self) -> str:
        if self.chosen:
            return self.chosen
        for package, framework in _PACKAGES.items():
            # A monorepo may keep the dependency at its top, but not the config.
            if package in self.packages or self.existing(f"{package}.config"):
                return framework
        if self.packages & _BUNDLERS:
            return "other"
        if self._page is None and self._inner_apps:
            raise EdgeError(
                f"this folder holds packages, not an app; pick one, as in -C {self._inner_apps[0]}"
            )
        return "other" if self._manifest and self._page is None else "html"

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
        parent = {
            "next": self._src or "lib",
            "nuxt": self._nuxt_root,
            "sveltekit": "src/lib",
            "html": self._web_root,
        }.get(self.framework, "src")
        return posixpath.join(parent, "edge-mcp")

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
            address = posixpath.relpath(f"/{folder}", f"/{self._web_root}")
            # A module runs after the page's plain scripts, which is too late for their tools.
            plain = ("polyfill", "runtime") if early else ()
            tags = [f'<script src="{address}/{name}.js"></script>' for name in plain]
            tags.append(f'<script type="module" src="{address}/index.js"></script>')
            return self._page or "each page", "\n".join(tags)
        entry = self._entry()
        start = posixpath.dirname(entry) if entry else "src"
        specifier = posixpath.relpath(f"/{folder}", f"/{start}")
        specifier = specifier if specifier.startswith("../") else f"./{specifier}"
        line = f"import '{specifier}{'' if self.is_typescript else '/index.js'}';"
        if self.framework == "nuxt" and entry not in self.files.paths:
            line += "\nexport default defineNuxtPlugin(() => {});"
        return entry or "the file in src/ that starts the app in the browser", line

    def _entry(self) -> str | None:
        # Each of these runs once, in the browser only, before the app hydrates.
        stem = {
            "next": posixpath.join(self._src, "instrumentation-client"),
            "nuxt": posixpath.join(self._nuxt_root, "plugins/edge-mcp.client"),
            "sveltekit": "src/hooks.client",
        }.get(self.framework)
        if stem:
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

    @property
    def _src(self) -> str:
        return "src" if self._has("src/app/", "src/pages/") else ""

    @property
    def _nuxt_root(self) -> str:
        return "app" if self._has("app/app.vue", "app/pages/") else ""

    def _has(self, *prefixes: str) -> bool:
        return any(path.startswith(prefixes) for path in self.files.paths)
