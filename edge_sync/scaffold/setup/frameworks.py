"""What kind of app this is: where its edge-mcp folder goes, and how the page comes to load it."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Served, Setup, has_any, layout_in, own_files
from edge_sync.plugins.table import TABLE
from edge_sync.report.text import some
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.file_kinds import PAGES, TEMPLATES, is_typescript
from edge_sync.workspace.files import Files

POLYFILL = "@w3c/webmcp-polyfill"
POLYFILL_VERSION = "0.2.1"

_PLAIN = Setup("html", "plain HTML", "")
_BUNDLED = Setup("other", "a bundled app", "")
# The command, and its option that names another folder.
_INSTALLERS = {
    "package-lock.json": ("npm install", "--prefix"),
    "pnpm-lock.yaml": ("pnpm add", "--dir"),
    "yarn.lock": ("yarn add", "--cwd"),
    "bun.lock": ("bun add", "--cwd"),
    "bun.lockb": ("bun add", "--cwd"),
}
_SCRIPT = re.compile(rb"""<script\b[^<>]*?\bsrc=["']?\.?/?(src/[^"'\s>]+)""")
_WEB_ROOTS = ("public", "www", "wwwroot", "public_html", "htdocs")
_VIEWS = (*PAGES, *TEMPLATES, ".cshtml", ".heex", ".tmpl", ".gohtml", ".handlebars")


def _plugins() -> list[Plugin]:
    """All of them, since `--framework` may name one that the app does not switch on."""
    return [plugin for entry in TABLE if isinstance(plugin := entry.load(), Plugin)]


def setups() -> dict[str, Setup]:
    """By name. A framework comes before the bundler that it builds on."""
    known = [plugin.setup for plugin in _plugins() if plugin.setup]
    known.sort(key=lambda setup: setup.places is None)
    return {setup.name: setup for setup in (*known, _PLAIN, _BUNDLED)}


def stack_of(files: Files, chosen: str | None = None) -> Stack:
    """That of the app's folder, or of the one front end in a folder below it."""
    top = Stack(files, chosen)
    if any((top.is_front_end, top.has_bundler, top.page)):
        return top
    inner = _packages_below(top)
    fronts = [one for one in inner if one.is_front_end]
    if len(fronts) == 1:
        return fronts[0]
    if fronts or (inner and not top.has_views and not chosen):
        raise _several(fronts or inner)
    return top


def _packages_below(top: Stack) -> list[Stack]:
    homes = map(posixpath.dirname, own_files(top.files, "/package.json"))
    return [Stack(top.files, top.chosen, home) for home in homes if home]


def _several(packages: list[Stack]) -> EdgeError:
    homes = [one.base for one in packages]
    return EdgeError(
        f"this folder holds packages ({some(homes)}), not one app; pick one, as in -C {homes[0]}"
    )


class _Below(Files):
    """The files of one folder, with paths that start in it."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files, self._start = files, posixpath.join(folder, "")
        self.prefix = files.prefix + self._start

    @cached_property
    def paths(self) -> frozenset[str]:
        inside = (path for path in self._files.paths if path.startswith(self._start))
        return frozenset(path.removeprefix(self._start) for path in inside)

    def read(self, path: str) -> bytes | None:
        return self._files.read(self._start + path)


@dataclass(frozen=True)
class Stack:
    files: Files
    chosen: str | None = None
    base: str = ""  # the front end's folder in the app

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of the packages that the app depends on."""
        groups = (self._manifest.get(key) for key in ("dependencies", "devDependencies"))
        return {k: str(v) for group in groups if isinstance(group, dict) for k, v in group.items()}

    @cached_property
    def packages(self) -> frozenset[str]:
        return frozenset(self.versions)

    @property
    def framework(self) -> str:
        return self._setup.name

    @property
    def is_front_end(self) -> bool:
        """A library has a main script too, and no page."""
        if any(map(self._depends_on, setups().values())):
            return True
        return bool(self.has_bundler and self._main_script and self.page)

    @property
    def has_bundler(self) -> bool:
        return any(self.packages.intersection(plugin.bundled_with) for plugin in _plugins())

    @property
    def has_views(self) -> bool:
        return bool(own_files(self._own, *_VIEWS))

    @cached_property
    def _setup(self) -> Setup:
        known = setups()
        if self.chosen in known:
            return known[self.chosen]
        if self.chosen:
            raise EdgeError(f"there is no framework {self.chosen!r}; use {', '.join(known)}")
        for setup in known.values():
            if self._depends_on(setup) or self._renders_with(setup):
                return setup
        return _BUNDLED if self._is_bundled() else _PLAIN

    def _is_bundled(self) -> bool:
        is_site = self.page or (self.has_views and self._static_folder)
        return self.has_bundler or bool(self._manifest and not is_site)

    def _depends_on(self, setup: Setup) -> bool:
        # A monorepo may keep the dependency at its top, but not the config.
        names = setup.packages.split()
        return any(one in self.packages or self._script(f"{one}.config") for one in names)

    def _renders_with(self, setup: Setup) -> bool:
        """Beside a bundled script, the server may only answer its requests."""
        is_bundled = self._manifest and self._main_script
        return bool(setup.is_used and not is_bundled and setup.is_used(self._own))

    @cached_property
    def _places(self) -> Places:
        if self._setup is _PLAIN:
            return self._plain_places()
        return self._setup.places(self._own) if self._setup.places else Places()

    def _plain_places(self) -> Places:
        if self.page:
            return Places(posixpath.dirname(self.page), served=Served(self.page))
        layout, folder = layout_in(self._own, *_VIEWS), self._static_folder
        if folder is not None:
            address = "/static/%s" if folder.endswith("static") else "/%s"
            return Places(folder, served=Served(layout, address))
        pages = own_files(self._own, *PAGES, ".php")
        top = posixpath.dirname(pages[0]) if pages else ""
        is_rendered = posixpath.basename(top) in ("templates", "views", "layouts", "_layouts")
        if not self.chosen and (is_rendered or (self.has_views and not pages)):
            raise EdgeError(
                "cannot tell which folder this site serves as it is; name it with"
                " `-C FOLDER --framework html`"
            )
        return Places(top, served=Served(None))

    @cached_property
    def _static_folder(self) -> str | None:
        for name in _WEB_ROOTS:
            if has_any(self._own, f"{name}/"):
                return name
        for path in own_files(self._own, ""):
            if "/static/" in f"/{path}":
                return (f"/{path}".partition("/static/")[0] + "/static").lstrip("/")
        return None

    @property
    def is_served(self) -> bool:
        """Whether the browser gets the folder's files as they are."""
        return self._places.served is not None

    @property
    def is_guessed(self) -> bool:
        """Whether only its name says that the folder is served."""
        return self._setup is _PLAIN and not self.page and self._static_folder is not None

    @cached_property
    def is_typescript(self) -> bool:
        if self.is_served:
            return False
        if "tsconfig.json" in self._own.paths:
            return True
        # An app in JavaScript installs the compiler too, for its editor or its checker.
        if "typescript" not in self.packages or "jsconfig.json" in self._own.paths:
            return False
        sources = filter(is_typescript, own_files(self._own, ""))
        return any(not path.endswith((".d.ts", ".config.ts")) for path in sources)

    @property
    def extension(self) -> str:
        return "ts" if self.is_typescript else "js"

    @property
    def folder(self) -> str:
        """Where the conventional folder goes, in an app that has none."""
        return self._in_app(posixpath.join(self._places.parent, "edge-mcp"))

    def existing(self, stem: str) -> str | None:
        """The script named `stem`, in any language."""
        names = (f"{stem}.{extension}" for extension in ("ts", "tsx", "mts", "js", "jsx", "mjs"))
        return next((name for name in names if name in self.files.paths), None)

    def install_command(self) -> str:
        lock = Packages(self.files).nearest(self.base or ".", *_INSTALLERS) or "package-lock.json"
        installer, elsewhere = _INSTALLERS[posixpath.basename(lock)]
        option = f" {elsewhere} {shlex.quote(self.base)}" if self.base else ""
        return f"{installer}{option} {POLYFILL}@{POLYFILL_VERSION}"

    def loader(self, folder: str, *, early: bool) -> tuple[str, ...]:
        """Where the import goes, its text, and any steps. `early`: other scripts register tools."""
        if served := self._places.served:
            page = self._in_app(served.page) if served.page else "each page"
            return page, self._script_tags(served, folder, early)
        entry = self._entry()
        start = posixpath.dirname(entry) if entry else self._in_app("src")
        specifier = posixpath.relpath(f"/{folder}", f"/{start}")
        specifier = specifier if specifier.startswith("../") else f"./{specifier}"
        specifier += "" if self.is_typescript else "/index.js"
        line = self._places.text.replace("$folder", specifier)
        if self._setup.new_entry and entry not in self.files.paths:
            line += f"\n{self._setup.new_entry}"
        where = entry or f"the file in {start}/ that starts the app in the browser"
        return where, line, *self._steps()

    def _steps(self) -> list[str]:
        found = [self._places.step] if self._places.step else []
        if self._manifest.get("sideEffects") is False:
            found.append(
                f'In {self._in_app("package.json")}, change `"sideEffects": false` to'
                ' `"sideEffects": ["**/edge-mcp/**"]`, or the build drops the import.'
            )
        return found

    def _script_tags(self, served: Served, folder: str, early: bool) -> str:
        below = posixpath.relpath(f"/{folder}", f"/{self._in_app(self._places.parent)}")
        tags = [served.preamble] if served.preamble else []
        # A module runs after the page's plain scripts, which is too late for their tools.
        for name in ("polyfill", "runtime") if early else ():
            address = served.address % f"{below}/{name}.js"
            tags.append(f'<script src="{address}"></script>')
        entry = served.address % f"{below}/index.js"
        return "\n".join([*tags, f'<script type="module" src="{entry}"></script>'])

    def _entry(self) -> str | None:
        if self._places.entry and self._places.entry in self._own.paths:
            return self._in_app(self._places.entry)
        if stem := self._places.entry:
            return self._script(stem) or self._in_app(f"{stem}.{self.extension}")
        return self._main_script

    @property
    def _main_script(self) -> str | None:
        if script := _SCRIPT.search(self._own.read("index.html") or b""):
            return self._in_app(script[1].decode(errors="replace"))
        return self._script("src/main") or self._script("src/index")

    def _script(self, stem: str) -> str | None:
        return self.existing(self._in_app(stem))

    def _in_app(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.base, path))

    @cached_property
    def _own(self) -> Files:
        return _Below(self.files, self.base)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        packages, path = Packages(self.files), self._in_app("package.json")
        manifest = packages.json(path)
        if packages.unreadable:
            raise EdgeError(f"{path} is not valid JSON; fix it and run again")
        return manifest

    @property
    def page(self) -> str | None:
        """The start page, below `base`."""
        pages = (posixpath.join(top, "index.html") for top in ("", *_WEB_ROOTS, "site", "src"))
        return next((page for page in pages if page in self._own.paths), None)
