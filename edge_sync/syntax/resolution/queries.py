"""What follows a `?` or a `#` in a specifier."""

import re

_FLAG = re.compile(r"[?&][a-zA-Z][a-zA-Z_-]*(&|$)")


def without_query(specifier: str) -> str:
    path = specifier.partition("?")[0]
    return path[:1] + path[1:].partition("#")[0]


def is_transformed(specifier: str) -> bool:
    """A flag such as `?raw` asks a bundler for something made from the file, not its exports.

    A query with values, such as `?v=2`, only gets around a cache.
    """
    return "?" in specifier and bool(_FLAG.search(specifier))
