"""One tool or resource, read from the object that describes it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from edge_sync.infer.json_value import InputSchema, as_json, prose, read_schema
from edge_sync.infer.values import (
    UNKNOWN,
    Foreign,
    Input,
    Lazy,
    Member,
    Struct,
    Value,
    ready,
    text_of,
)
from edge_sync.report.results import Place, ToolInfo
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import qualified, symbol
from edge_sync.syntax.globals import BUILT_IN_METHODS, PURE
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools import find_objects
from edge_sync.tools.find_objects import FoundObject
from edge_sync.tools.linking.trace import Trace, Use
from edge_sync.tools.registrations import registration
from edge_sync.tools.shapes.direct import Direct, as_written

if TYPE_CHECKING:
    from edge_sync.tools.linking.linker import Linker, ToolLink

HANDLER_KEYS = ("execute", "handler")
SCHEMA_KEYS = ("inputSchema", "schema", "parameters", "paramsSchema", "input_schema", "input")
# Wrappers often take the hints beside the name.
FLAT_HINTS = {
    "readOnly": "readOnlyHint",
    "readOnlyHint": "readOnlyHint",
    "destructive": "destructiveHint",
    "destructiveHint": "destructiveHint",
    "consequentialHint": "consequentialHint",
    "untrustedContentHint": "untrustedContentHint",
}
_PLACEHOLDER = re.compile(r"\b(TODO|FIXME)\b|(not (yet )?|un)implemented", re.I)


def first_of(struct: Struct, keys: tuple[str, ...]) -> Member | None:
    """The first of these members that is written out, and not only declared by a type."""
    found = (struct.members.get(key) for key in keys)
    return next((one for one in found if one and one.code and not one.optional), None)


class Subject:
    """Code that the page hands to an agent, and what it uses."""

    label: str
    is_form = False

    def __init__(
        self, made: FoundObject, handlers: list[Member], linker: Callable[[], Linker]
    ) -> None:
        self.made, self.code, self.site = made, made.code, made.site
        self.file, self.line = made.site.file, made.site.line
        self.handlers = [member.code for member in handlers if member.code]
        self._linker = linker

    @property
    def arguments(self) -> list[Lazy]:
        """What a handler is called with."""
        return [ready(Input())]

    @cached_property
    def trace(self) -> Trace:
        """What running it uses."""
        trace = Trace(self._linker().is_own)
        for handler in self.handlers:
            trace.of_handler(handler, self.made.env)
        if not self.site.contains(self.code) and not self.code.contains(self.site):
            trace.of_handler(self.site, self.made.env.root)
        return trace

    @cached_property
    def described(self) -> Trace:
        """What the rest of the descriptor uses, such as a constant in its schema."""
        return Trace(self._linker().is_own).of(self.code, self.made.env, self.handlers[0])

    @cached_property
    def links(self) -> list[ToolLink]:
        return self._linker().links(self)

    @cached_property
    def reached(self) -> list[Code]:
        """The app code that it runs or reads, nearest first."""
        return self._linker().reach(self.links)

    @property
    def reach(self) -> tuple[Place, ...]:
        """Each method is there under its own name and as `Class.method`."""
        places: list[Place] = [link.place for link in self.links]
        for code in (*(link.code for link in self.links if link.code), *self.reached):
            places += [Place(code.file, code.line, name(code)) for name in (symbol, qualified)]
        return tuple(dict.fromkeys(Place(p.file, p.line, p.symbol) for p in places))

    def owns(self, code: Code) -> bool:
        """Whether `code` is some tool's or its helpers', as opposed to the app's."""
        return self._linker().is_own(code)

    def member(self, *keys: str) -> Code:
        """Where the descriptor spells one of `keys`, or else the descriptor."""
        found = first_of(self.made.struct, keys)
        return found.code if found and found.code and self.site.contains(found.code) else self.site

    @cached_property
    def definition(self) -> list[Code]:
        """The descriptor, and the function that it names as its handler."""
        named = [use.member.code for use in self.trace.uses[:1] if use.arguments and not use.call]
        return [self.site, *(code for code in named if code and self._linker().is_own(code))]

    @property
    def text(self) -> str:
        return self.site.text

    @cached_property
    def fingerprint(self) -> bytes:
        return fingerprint(self.site)


class Tool(Subject):
    can_be_removed = True  # a run may take its code out, and the app loses nothing else
    called_at: tuple[Code, ...] = ()  # where the app's own code, and not the browser, runs it

    def __init__(self, made: FoundObject, handler: Member, linker: Callable[[], Linker]) -> None:
        super().__init__(made, [handler], linker)
        # A wrapper such as `readTool({…})` may add to the descriptor.
        result = find_objects.wrapper_result(made.code, made.env)
        self.structs = (
            [result, made.struct] if result and "name" in result.members else [made.struct]
        )
        self.name = next((n for n in map(text_of, self._values("name")) if n is not None), None)
        self.label = self.name or f"{self.file}:{self.line}"

    def _values(self, *keys: str) -> list[Value]:
        return [one.load() for struct in self.structs if (one := first_of(struct, keys))]

    @cached_property
    def description(self) -> str | None:
        return next((t for t in map(prose, self._values("description")) if t is not None), None)

    @property
    def lacks_description(self) -> bool:
        """Absent where nothing could supply it, or empty."""
        bare = self.made.struct.closed and "description" not in self.made.struct.members
        is_empty = any(text_of(value) == "" for value in self._values("description")[:1])
        return is_empty or (bare and self._is_given_as_written and self.description is None)

    @property
    def _is_given_as_written(self) -> bool:
        callee = find_objects.receiver(self.code)
        if callee is None:
            return True
        how = registration(callee, self.made.env.project)
        return bool(how and how.is_direct and callee.kind == "member_expression")

    @cached_property
    def schema(self) -> InputSchema:
        schemas = [read_schema(value) for value in self._values(*SCHEMA_KEYS)]
        return next((schema for schema in schemas if schema.json), read_schema(UNKNOWN))

    @cached_property
    def direct(self) -> Direct | None:
        """Set where the browser gets the descriptor as it is written, with no wrapper between."""
        return as_written(self.code, self.made.env.project)

    @cached_property
    def flat_hints(self) -> dict[str, bool]:
        """Those beside the name, by their keys."""
        flat = {key: as_json(value) for key in FLAT_HINTS for value in self._values(key)}
        return {key: value for key, value in flat.items() if isinstance(value, bool)}

    @cached_property
    def annotations(self) -> dict[str, Any]:
        found = {FLAT_HINTS[key]: value for key, value in self.flat_hints.items()}
        if found and self.direct:
            found = {}
        for data in map(as_json, reversed(self._values("annotations"))):
            found |= data if isinstance(data, dict) else {}
        return found

    @property
    def info(self) -> ToolInfo:
        telling = [link for link in self.links if not link.is_incidental] or self.links
        links = tuple(dict.fromkeys(link.place for link in telling))
        return ToolInfo(
            self.name,
            self.file,
            self.line,
            self.description,
            self.schema.json,
            self.annotations,
            links,
        )

    @property
    def is_stub(self) -> bool:
        """It only hands back its input or a constant, or says that it is unfinished."""
        if self.links:
            return False
        if any(_PLACEHOLDER.search(piece.text) for piece in self.trace.pieces):
            return True
        return not any(map(self._reaches_out, self.trace.uses))

    def _reaches_out(self, use: Use) -> bool:
        """Whether it touches the page, a library, or data or code that is not its own."""
        value, code = use.value, use.member.code
        if use.is_type:
            return False
        if isinstance(value, Foreign):
            return not value.owner and value.name not in PURE
        if use.arguments is None:
            return bool(code and not self.code.contains(code) and isinstance(value, Struct))
        is_own = code and self._linker().is_own(code)
        return bool(use.call) and not is_own and use.member.name not in BUILT_IN_METHODS


class Resource(Subject):
    def __init__(
        self, made: FoundObject, handlers: list[Member], linker: Callable[[], Linker]
    ) -> None:
        super().__init__(made, handlers, linker)
        self.label = prose(made.struct.members["uri"].load()) or f"{self.file}:{self.line}"
