"""A pattern of specifiers and the paths that it stands for, whichever file declares it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from edge_sync.frozen import Frozen

_SCRIPT_ENDING = re.compile(r"(\.d)?\.[mc]?[jt]sx?$")


class Alias(Frozen):
    pattern: str  # with at most one `*`
    targets: tuple[str, ...]
    certain: bool = False  # whether a file is absent when no target leads to one

    def matches(self, specifier: str) -> bool:
        head, star, tail = self.pattern.partition("*")
        if not star:
            return specifier == head
        return specifier.startswith(head) and specifier[len(head) :].endswith(tail)

    def expand(self, specifier: str) -> list[str]:
        """The paths for a specifier that matches."""
        head, _, tail = self.pattern.partition("*")
        middle = specifier[len(head) : len(specifier) - len(tail)]
        return [target.replace("*", middle) for target in self.targets]

    def specifiers(self, forms: list[str]) -> list[str]:
        """Those that might lead to a file. `forms` are the ways to spell its path."""
        if "*" not in self.pattern:
            return [self.pattern]
        found = []
        for target in self.targets:
            head, _, tail = target.removeprefix("./").partition("*")
            for form in forms:
                if not form.startswith(head):
                    continue
                middle = form[len(head) :]
                if tail:
                    middle = without_script_ending(middle).removesuffix(without_script_ending(tail))
                found.append(self.pattern.replace("*", middle))
        return found


def best_match(aliases: Iterable[Alias], specifier: str) -> Alias | None:
    """An exact pattern wins, and then the one with the most before its `*`."""
    matching = [alias for alias in aliases if alias.matches(specifier)]
    return max(matching, key=_strength, default=None)


def _strength(alias: Alias) -> tuple[bool, int, int]:
    return "*" not in alias.pattern, alias.pattern.find("*"), len(alias.pattern)


def without_script_ending(path: str) -> str:
    return _SCRIPT_ENDING.sub("", path)


def folder_aliases(prefix: str, folders: Iterable[str]) -> list[Alias]:
    """`prefix` stands for one of `folders`, alone or with a path after it."""
    targets = tuple(folders)
    return [Alias(prefix, targets), Alias(f"{prefix}/*", tuple(f"{one}/*" for one in targets))]
