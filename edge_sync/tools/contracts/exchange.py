"""One use of an operation by a tool, as two contracts that should agree."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Contract, Path
from edge_sync.frozen import Frozen
from edge_sync.report.difference import Difference
from edge_sync.syntax.code import Code


class Origin(Frozen):
    """How the tool fills a field that it sends."""

    input: Path | None = None  # the tool's input that the value is, or is made from
    key: Code | None = None  # the name, or the string, that spells the field's key
    fallbacks: tuple[object, ...] = ()  # the constants that are sent when the input is left out
    is_derived: bool = False  # the value is worked out from the input, and is not the input itself
    is_checked: bool = False  # it has been through a function, which may have refused it
    has_fallback: bool = False  # something else may be sent in its place


class Cases(Frozen):
    """The `switch` that a sent value reaches, where nothing but its cases acts on a value."""

    values: tuple[object, ...]
    switch: Code
    refuses_others: bool  # it throws on them, and does not merely pass them over


class Exchange(Frozen, eq=False, dict=True):
    kind: Literal["function", "endpoint", "page", "action", "handler"]
    site: Code  # where the tool calls, requests, navigates or dispatches
    tool: Contract  # what it sends, and what it reads from the result
    app: Contract  # what the app accepts, returns and does
    code: Code | None = None  # the app's function or handler; None if only a document states it
    origins: Mapping[Path, Origin] = {}
    reads: Mapping[Path, tuple[Code, ...]] = {}  # of the result's members
    as_text: tuple[str, ...] = ()  # the channels in which every value travels as a string
    # The objects whose type lists their keys, but whose code may pass others along.
    handed_on: frozenset[Path] = frozenset()
    cases: Mapping[Path, Cases] = {}
    calls: tuple[Code, ...] = ()  # of a request: from `site` to the one that sends it

    @cached_property
    def differences(self) -> list[Difference]:
        return [one for one in diff(self.tool, self.app) if not self._is_only_spelling(one)]

    def _is_only_spelling(self, one: Difference) -> bool:
        return one.part == "input" and one.keyword == "type" and one.path[0] in self.as_text
