"""One line of an app's route table, as a plug-in states it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal

from edge_sync.frozen import Frozen
from edge_sync.infer.values import HOLE
from edge_sync.routing.patterns import ANYTHING, Pattern, shown
from edge_sync.routing.serving import Serving
from edge_sync.syntax.code import Code

METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
ANY_METHOD = "*"

# A `file` is served as it is. `unread` stands for a part of the table that could not be read.
Kind = Literal["page", "endpoint", "file", "redirect", "rewrite", "unread"]


class Handler(Frozen):
    code: Code | None  # the function; else the expression or the file that stands for it
    middleware: tuple[Code, ...] = ()  # what wraps it or runs before it, outermost first


Handlers = Mapping[str, Handler]  # by method, in lower case


def only_get() -> Handlers:
    return {"get": Handler(None)}


class Route(Frozen, eq=False, dict=True):
    kind: Kind
    pattern: Pattern
    file: str
    code: Code | None = None  # its declaration; None where the file's name declares it
    read_handlers: Callable[[], Handlers] = dict  # none for a page that only the browser knows
    base: Pattern = ()  # the app's base path, which its own router and client add for a caller
    floats: bool = False  # we did not find where it is mounted, so `pattern` may be only its end
    name: str = HOLE  # by which code may go to it; empty if it has none, and HOLE if unknown
    target: str = ""  # of a redirect or a rewrite, where that is known
    only: Literal["page", "endpoint", ""] = ""  # what a redirect or an unread part can stand for
    comes_first: bool = False  # a redirect that is made even where a route has the path
    is_for_development: bool = False  # a rewrite that only the development server makes
    body: tuple[Code, ...] = ()  # what it shows or runs: by this it is known under another path
    serving: Serving = Serving()  # how its plug-in spells a request

    @property
    def serves(self) -> bool:
        return self.kind in ("page", "endpoint", "file")

    @property
    def path(self) -> str:
        return shown(self.base + self.pattern)

    @property
    def site(self) -> Code | None:
        """Its declaration; of a call, the arguments, as a chain of calls has one start."""
        return self.code and (self.code.field("arguments") or self.code)

    @property
    def line(self) -> int:
        return self.site.line if self.site else 1

    @cached_property
    def handlers(self) -> Handlers:
        """ANY_METHOD is among them unless the methods are known in full."""
        return self.read_handlers()

    def handler(self, method: str) -> Handler | None:
        """What answers `method`. Servers answer HEAD as they do GET."""
        for name in (method, "get" if method == "head" else method, ANY_METHOD):
            if name in self.handlers:
                return self.handlers[name]
        return None


def unread(
    where: Code | str, pattern: Pattern = ANYTHING, only: Literal["page", "endpoint", ""] = ""
) -> Route:
    """Code or a file that may serve `pattern` in a way that we cannot follow."""
    if isinstance(where, str):
        return Route("unread", pattern, where, only=only)
    return Route("unread", pattern, where.file, where, only=only)
