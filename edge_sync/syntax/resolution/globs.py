"""The globs of `include`, `exclude` and `workspaces`. A glob library is too slow to import."""

from __future__ import annotations

from fnmatch import fnmatchcase


def matches(pattern: str, path: str) -> bool:
    """`*` and `?` stay within one name, and `**` is any number of folders."""
    names = path.split("/")
    reached = {0}  # how many names the parts so far can have taken
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            literal = part.replace("[", "[[]")  # brackets are common in the names of routes
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], literal)}
        if not reached:
            return False
    return len(names) in reached


def alternatives(pattern: str) -> list[str]:
    """`{apps,libs}/*` is two patterns."""
    head, _, rest = pattern.partition("{")
    options, closed, tail = rest.partition("}")
    return [head + option + tail for option in options.split(",")] if closed else [pattern]
