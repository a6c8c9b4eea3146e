"""Keys that history shows to be renamed, where the app's side is not known completely.

Code that we cannot read may still take the old key. But the line that used it now uses another.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.contract.model import Contract, Fields, Path
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.readers import exchanges_like
from edge_sync.tools.descriptor import Tool

_WORD = re.compile(rb"[\w$]++|\S")


def respelled_faults(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    """Less the members of which `missing-symbol` says where they went."""
    for fault in _respelled(tool, exchange, facts):
        if all(gone.lost.use.origin is not fault.at for gone in gone_names(facts)):
            yield fault


def _respelled(tool: Tool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    for is_input in (True, False):
        own, app = _side(exchange.tool, is_input), _side(exchange.app, is_input)
        pairs = [pair for pair in _pairs(own, app) if _may_be_lost(pair[0], is_input, exchange)]
        for snapshot in facts.history.earlier(exchange.site, False) if pairs else ():
            for old, new in pairs:
                place = app.known[new].place
                is_respelled = place and _is_respelled(old[-1], new[-1], place, snapshot, facts)
                if is_respelled and _had_only(old, new, is_input, tool, exchange, snapshot):
                    yield _fault(old, new, is_input, tool, exchange, facts)


def _side(contract: Contract, is_input: bool) -> Fields:
    return contract.inputs if is_input else contract.result


def _may_be_lost(key: Path, is_input: bool, exchange: Exchange) -> bool:
    """One listener may follow a rename that another does not, and so may one form of a result."""
    field = _side(exchange.app, is_input).known.get(key)
    if field is None or is_input:
        return field is None or exchange.kind == "action"
    return field.required is False and exchange.tool.result.known[key].required is not False


def _pairs(own: Fields, app: Fields) -> Iterator[tuple[Path, Path]]:
    """Each key of the tool's that is not proved lacking, with each of the app's own beside it."""
    others = [path for path in app.known if path not in own.known and path[-1:] != ("*",)]
    for old in own.known:
        if old and not app.lacks(old):
            yield from ((old, new) for new in others if new and new[:-1] == old[:-1])


def _is_respelled(old: str, new: str, place: Place, snapshot: Snapshot, facts: Facts) -> bool:
    """Whether the line at `place` is one that the file had, but for the key."""
    if place.file not in snapshot.files.changed:
        return False
    then, now = (one.read(place.file) or b"" for one in (snapshot.files, facts.project.files))
    if old.encode() in then and then.count(new.encode()) < now.count(new.encode()):
        commit = facts.history.removal(snapshot, place.file, old)  # it may have been edited since
        last = facts.history.module(f"{commit}^", place.file) if commit else None
        then += b"\n" + last.data if last else b""
    wanted = [_masked(line, old, new) for line in now.splitlines()[place.line - 1 : place.line]]
    gone = (line for line in {*then.splitlines()} - {*now.splitlines()} if old.encode() in line)
    return any([_masked(line, old, new)] == wanted for line in gone)


def _masked(line: bytes, *keys: str) -> bytes:
    """A key and a variable of either name, as in `{ new: old }`, count as one word."""
    words = [
        b"\0" if word.decode(errors="replace") in keys else word for word in _WORD.findall(line)
    ]
    return b" ".join(words).replace(b"\0 : \0", b"\0")


def _had_only(
    old: Path, new: Path, is_input: bool, tool: Tool, exchange: Exchange, snapshot: Snapshot
) -> bool:
    before = snapshot.tool(tool)
    sides = [_side(one.app, is_input) for one in exchanges_like(exchange, before)] if before else []
    return any(old in one.known and new not in one.known for one in sides)


def _fault(
    old: Path, new: Path, is_input: bool, tool: Tool, exchange: Exchange, facts: Facts
) -> Fault:
    own, app = _side(exchange.tool, is_input), _side(exchange.app, is_input)
    places = own.known[old].place, app.known[new].place
    lost = Difference(
        "input" if is_input else "result", old, "field", "present", None, True, places
    )
    sites = [exchange.origins.get(old, Origin()).key] if is_input else exchange.reads.get(old, ())
    at = next((one for one in sites if one and facts.index.is_own(one)), exchange.site)
    rule = "signature-mismatch" if is_input else "result-mismatch"
    return Fault(rule, tool, exchange, (lost,), at, f"{old[-1]} was renamed to {new[-1]}")
