"""The aliases and file endings in a bundler's config file, which is parsed and never run."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from edge_sync.frozen import Frozen
from edge_sync.syntax.code import CALLS, STRINGS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.parsing import reason_to_skip
from edge_sync.syntax.resolution.aliases import Alias, folder_aliases
from edge_sync.syntax.resolution.packages import Packages, package_name
from edge_sync.syntax.scopes import declarations
from edge_sync.workspace.file_kinds import SCRIPTS

# Most setups give these, often through a config that is generated or in a package.
_USUAL = {"@": ("src", "app", "."), "~": ("src", "app", ".")}
_HERE = frozenset(("__dirname", "import.meta.dirname", "import.meta.url", "process.cwd()"))
_PLAIN_REGEX = re.compile(r"/\^((?:[\w@~#-]|\\[/$.])+)(\$?)/")
_MAX_DEPTH = 8


class ImportRules(Frozen):
    """What a plug-in says about how its framework or bundler resolves imports."""

    # A specifier's first part, and the folders that it may stand for, from the package's own.
    aliases: Mapping[str, tuple[str, ...]] = {}
    # The config file's name less its ending, and the keys under which it holds alias tables.
    config: str = ""
    alias_keys: tuple[str, ...] = ("alias",)
    # A key of the config file that moves some aliases, such as the one for the source folder.
    moved_by: Mapping[str, tuple[str, ...]] = {}
    generated: tuple[str, ...] = ()  # modules that the build provides, and all below them
    globals_module: str = ""  # the module that exports each name which needs no import
    conditions: tuple[str, ...] = ()  # of `exports` and `imports`, beside a browser's


# The rules of the plug-ins that are on for the package in a folder.
RulesFor = Callable[[str], Sequence[ImportRules]]


class BundlerConfig:
    """Of the package in `root`."""

    def __init__(self, packages: Packages, root: str, rules: Sequence[ImportRules]) -> None:
        self.files, self.root, self.rules = packages.files, root, rules
        self._dependencies = packages.ranges(root)
        self.conditions = [condition for one in rules for condition in one.conditions]
        self._modules: dict[str, Module] = {}

    @cached_property
    def aliases(self) -> list[Alias]:
        """Those that are written in the config. One that is computed has no target."""
        found = []
        for rules in self.rules:
            for key in rules.alias_keys:
                for value in self._values(rules, key):
                    for name, target in _entries(_followed(value)):
                        found += self._alias(name, target)
        return found

    @cached_property
    def default_aliases(self) -> list[Alias]:
        folders: dict[str, tuple[str, ...]] = dict(_USUAL)
        for rules in self.rules:
            folders |= rules.aliases
            for key, prefixes in rules.moved_by.items():
                for moved in filter(None, map(_path, self._values(rules, key))):
                    folders |= {prefix: (moved, *folders[prefix]) for prefix in prefixes}
        found = []
        for prefix, targets in folders.items():
            found += folder_aliases(prefix, (self.files.join(self.root, one) for one in targets))
        return found

    @cached_property
    def endings(self) -> list[str]:
        """Those that an import may leave out."""
        lists = [
            _followed(one) for rules in self.rules for one in self._values(rules, "extensions")
        ]
        return [item.string for listed in lists for item in listed.children if item.string]

    def is_generated(self, specifier: str) -> bool:
        names = (name for rules in self.rules for name in rules.generated)
        return any(f"{specifier}/".startswith(f"{name}/") for name in names)

    def _values(self, rules: ImportRules, key: str) -> Iterator[Code]:
        """What the config file gives `key`, in any object."""
        for ending in SCRIPTS if rules.config else ():
            path = self.files.join(self.root, rules.config + ending)
            data = self.files.read(path) or b""
            if key.encode() not in data or reason_to_skip(data):
                continue
            for name in self._modules.setdefault(path, Module(path, data)).names(key):
                if name.kind == "shorthand_property_identifier":
                    yield name
                elif name.parent.kind == "pair" and name.parent.children[0] is name:
                    yield name.parent.children[-1]

    def _alias(self, name: Code, target: Code) -> list[Alias]:
        prefix = name.key
        if name.kind == "regex":
            plain = _PLAIN_REGEX.fullmatch(name.text)
            if not plain:
                return []
            prefix = plain[1].replace("\\", "") + plain[2]
        if package_name(_followed(target).string or "") in self._dependencies:
            return []
        written = _path(target)
        targets = [self.files.join(self.root, written.removesuffix("/*"))] if written else []
        if len(prefix) > 1 and prefix.endswith("$"):  # for that specifier alone
            return [Alias(prefix[:-1], tuple(targets))]
        return folder_aliases(prefix.removesuffix("/*").rstrip("/"), targets)


def _entries(listing: Code) -> Iterator[tuple[Code, Code]]:
    """Of `{name: target}` or of `[{find, replacement}]`."""
    for entry in listing.children:
        if entry.kind == "pair":
            yield entry.children[0], entry.children[-1]
        elif entry.kind == "object":
            pairs = (pair.children for pair in entry.children if pair.kind == "pair")
            fields = {pair[0].key: pair[-1] for pair in pairs}
            if "find" in fields and "replacement" in fields:
                yield fields["find"], fields["replacement"]


def _followed(code: Code) -> Code:
    """The value of a constant, or else `code` itself."""
    code = code.unwrapped()
    for name in declarations(code) if code.is_name else ():
        if name.parent.kind == "variable_declarator" and (value := name.parent.field("value")):
            return value.unwrapped()
    return code


def _path(code: Code, depth: int = 0) -> str | None:
    """The path from the config's folder that an expression joins together, if we can tell."""
    if code.text in _HERE:
        return "."
    code = _followed(code)
    if code.string is not None:
        return f".{code.string}" if code.string.startswith("/") else code.string
    if code.kind == "string_fragment":
        return code.text
    if code.text in _HERE:
        return "."
    parts = [_path(part, depth + 1) for part in _parts(code)] if depth < _MAX_DEPTH else []
    return "/".join(filter(None, parts)) if parts and None not in parts else None


def _parts(code: Code) -> list[Code]:
    if code.kind in CALLS:
        arguments = code.field("arguments")
        return arguments.children if arguments else []
    if code.kind == "member_expression" and code.children[-1].text == "pathname":
        return code.children[:1]
    is_joined = code.kind in (*STRINGS, "template_substitution") or code.has("+")
    return code.children if is_joined else []
