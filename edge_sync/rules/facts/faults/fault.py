"""One thing that is wrong in an exchange, and how to say it."""

from __future__ import annotations

from dataclasses import replace

from edge_sync.contract.model import AS_FORM, AS_JSON, AS_NOTHING, AS_TEXT, NO_METHOD, Field, Path
from edge_sync.frozen import Frozen
from edge_sync.history.remedies import Remedy
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.report.wording import as_mismatch, dotted, joined_limits
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.descriptor import Tool

_MOST_WORDED = 3
_MEDIA = {AS_JSON: "JSON", AS_FORM: "a form", AS_TEXT: "plain text", AS_NOTHING: "no JSON"}


class Fault(Frozen):
    rule: str
    tool: Tool
    exchange: Exchange
    differences: tuple[Difference, ...]  # a renamed key is two: one not read, and one not sent
    at: Code  # in the tool's own code
    hint: str = ""
    remedy: Remedy | None = None
    doubt: str = ""
    said: str = ""  # the message, where the differences alone do not make it

    @property
    def subject(self) -> object:
        """An input that a function and the endpoint behind it both refuse is one fault."""
        first = self.differences[0]
        given = input_at(self.exchange, first.path)
        if given and first.part == "input" and first.keyword != "field":
            return self.rule, given, first.keyword
        return self.message

    @property
    def message(self) -> str:
        if self.said:
            return self.said
        said = joined_limits(map(self._worded, self.differences))
        rest = len(said) - _MOST_WORDED
        return "; ".join(said[:_MOST_WORDED]) + (f"; and {rest} more" if rest > 0 else "")

    def _worded(self, one: Difference) -> str:
        address = self.exchange.app.address
        app = address.name if one.part == "address" else str(address)
        given = input_at(self.exchange, one.path) if one.part == "input" else None
        holder = self.exchange.app.inputs.known.get(one.path[:-1], Field())
        is_strict = holder.schema.get("additionalProperties") is False
        if one.keyword == "field" and not (is_strict and self.exchange.kind == "endpoint"):
            one = replace(one, breaking=None)  # a page or a function only ignores a key
        return as_mismatch(one, self.tool.label, app, dotted(given or ()))

    @property
    def evidence(self) -> list[Place]:
        """The app's side of each difference, then the operation if it is in another file."""
        places = [place for one in self.differences if (place := one.places[1])]
        operation = self.exchange.app.address.place
        if operation and all(place.file != operation.file for place in places):
            places.append(operation)
        return places


def address_fault(tool: Tool, exchange: Exchange, one: Difference) -> Fault:
    """The route lacks the method, or the action."""
    said = f"{tool.label} posts to {one.old}, which is not among the actions of {one.new}"
    if one.keyword == "method":
        gone = f"{tool.label} uses {exchange.tool.address}, which refuses every request"
        said = gone if one.new == NO_METHOD else ""
    return Fault("missing-route", tool, exchange, (one,), exchange.site, said=said)


def media_fault(tool: Tool, exchange: Exchange, one: Difference) -> Fault:
    """The two sides encode the body, or the reply, in different ways."""
    ours, theirs, app = _MEDIA[one.old], _MEDIA[one.new], exchange.app.address
    if one.part == "input":
        said = f"{tool.label} sends {ours}, and {app} reads {theirs}"
        return Fault("signature-mismatch", tool, exchange, (one,), exchange.site, said=said)
    said = f"{tool.label} parses the reply as {ours}, and {app} gives {theirs}"
    return Fault("result-mismatch", tool, exchange, (one,), exchange.site, said=said)


def input_at(exchange: Exchange, path: Path) -> Path | None:
    """The input that is sent there as it is."""
    origin = exchange.origins.get(path, Origin())
    return None if origin.is_derived else origin.input
