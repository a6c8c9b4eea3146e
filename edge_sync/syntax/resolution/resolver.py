"""From an import's specifier to a file, and back."""

from __future__ import annotations

import posixpath
import re
from posixpath import dirname
from typing import Literal, NamedTuple

from edge_sync.syntax.resolution.packages import Alias, Packages, package_name
from edge_sync.workspace.file_kinds import ASSETS, SCRIPTS, SOURCES, looks_generated

_ENDINGS = (*SCRIPTS, ".d.ts", ".vue", ".svelte", ".json")
_COMPILED = re.compile(r"(\.d\.ts|\.[mc]?jsx?)$")
_SCRIPT_ENDING = re.compile(r"(\.d)?\.[mc]?[jt]sx?$")
_PACKAGE = re.compile(r"(@[\w.-]+/)?\w[\w.:-]*(/|$)|\$(app|env)/|#(app|imports)\b")


class Target(NamedTuple):
    # "absent": no such file. "unknown": not found, but we may have looked in the wrong place.
    kind: Literal["file", "package", "absent", "unknown"]
    path: str  # the file, the specifier, or where the file was expected


class Resolver:
    def __init__(self, packages: Packages) -> None:
        self.packages, self.files = packages, packages.files
        self._known: dict[tuple[str, str], Target] = {}

    def resolve(self, importer: str, specifier: str) -> Target:
        key = dirname(importer), specifier
        if key not in self._known:
            self._known[key] = self._resolve(key[0], specifier.partition("?")[0])
        return self._known[key]

    def _resolve(self, folder: str, specifier: str) -> Target:
        if specifier.startswith("."):
            return self._first([self.files.join(folder, specifier)], True)
        if specifier.startswith("/"):  # from the site's root, in a browser or in Vite
            root = dirname(self.packages.nearest(folder, "index.html", "package.json") or "")
            bases = [self.files.join(root, top + specifier) for top in (".", "public")]
            return self._first(bases, False)
        aliases = self.packages.aliases(folder)
        name = package_name(specifier)
        if name in self.packages.workspace:
            aliases = aliases + self.packages.package_aliases(name)
        declared = [path for a in aliases if a.declared for path in a.expand(specifier)]
        guessed = [path for a in aliases if not a.declared for path in a.expand(specifier)]
        target = self._first([self.files.join("", p) for p in declared + guessed], bool(declared))
        if target.kind == "file":
            return target
        ours = declared or name in self.packages.workspace
        if _PACKAGE.match(specifier) and not ours:
            return Target("package", specifier)
        if name not in self.packages.workspace and name in self.packages.dependencies(folder):
            return Target("package", specifier)
        return target

    def _first(self, bases: list[str], certain: bool) -> Target:
        for base in bases:
            for path in spellings(base):
                if path in self.files.paths:
                    return Target("file", path)
        for base in bases:
            if base.endswith(ASSETS) or looks_generated(base):
                certain = False
            if any(map(self.files.is_hidden, spellings(base))):
                return Target("unknown", base)
        return Target("absent" if certain else "unknown", bases[0] if bases else "")

    def specifier(self, importer: str, path: str, like: str = ".") -> str:
        """How `importer` would name `path`, in the style of the specifier `like`."""
        written = _SCRIPT_ENDING.search(like)
        actual = _SCRIPT_ENDING.search(path)
        bare = path[: actual.start()] if actual else path
        if written and actual:
            compiled = actual[0].replace("tsx", "js").replace("ts", "js")
            forms = [bare + (actual[0] if "ts" in written[0] else compiled)]
        else:
            short = bare.endswith("/index") and not like.endswith("/index")
            forms = [dirname(bare), bare] if short else [bare]
        options = [] if like.startswith(".") else self._aliased(importer, forms, like)
        provider = self.packages.provider(importer, path)
        if provider and provider != package_name(like):
            options[:0] = _through(self.packages.entry_points(provider), forms)
        folder = self.files.to_top(dirname(importer))
        for form in (*forms, path):
            relative = posixpath.relpath(f"/{self.files.to_top(form)}", f"/{folder}")
            options.append(relative if relative.startswith(("../", "./")) else f"./{relative}")
        return next((o for o in options if self.resolve(importer, o).path == path), options[-1])

    def _aliased(self, importer: str, forms: list[str], like: str) -> list[str]:
        aliases = self.packages.aliases(dirname(importer))
        if package_name(like) in self.packages.workspace:
            aliases = aliases + self.packages.package_aliases(package_name(like))
        found = _through([a for a in aliases if a.declared or a.expand(like)], forms)
        return sorted(found, key=lambda option: -len(posixpath.commonprefix([option, like])))


def _through(aliases: list[Alias], forms: list[str]) -> list[str]:
    """The specifiers that might lead to one of `forms`."""
    found = []
    for alias in aliases:
        if "*" not in alias.pattern:
            found.append(alias.pattern)
        for target in alias.targets:
            head = target.partition("*")[0].removeprefix("./")
            below = (form[len(head) :] for form in forms if form.startswith(head))
            found += [alias.pattern.replace("*", rest) for rest in below]
    return found


def spellings(base: str) -> list[str]:
    """The files that `base` can stand for, in the order that bundlers try them."""
    bare = _COMPILED.sub("", base)
    exact = [base] if base.endswith(SOURCES) or "." in base.rpartition("/")[2] else []
    index = "index" if base == "." else f"{base}/index"
    return exact + [name + ending for name in (bare, index) for ending in _ENDINGS]
