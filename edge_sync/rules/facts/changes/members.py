"""A type whose members a tool handles one by one has gained one, which the app handles too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from edge_sync.history.snapshot import Snapshot
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.change import Change, goes_through
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code, per_piece
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use


def member_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for holder, uses in _uses_by_type(tool, snapshot, facts).items():
        if len(uses) < 2 or not snapshot.may_differ(definitions.named(holder)):
            continue
        before, now = _former_members(holder, snapshot), _members(holder)
        # A member that went as another came may be a rename, which has its own finding.
        if before - now.keys() or not goes_through(len(uses), len(before)):
            continue
        first = next(iter(uses.values()))
        found, places = [], [place_of(definitions.named(holder))]
        for name in sorted(now.keys() - before - uses.keys()) if before else ():
            if applied := _applied_beside(name, set(uses), snapshot, facts):
                found.append(_gained(now[name], first))
                places.append(place_of(applied))
        yield Change(definitions.symbol(holder), first.site, found, places)


def _uses_by_type(tool: Tool, snapshot: Snapshot, facts: Facts) -> dict[Code, dict[str, Use]]:
    found: dict[Code, dict[str, Use]] = {}
    for use in tool.trace.uses:
        code = use.member.code
        if not code or code.file not in snapshot.files.changed or facts.index.is_own(code):
            continue
        if definitions.is_data_member(code):
            found.setdefault(code.parent, {}).setdefault(definitions.symbol(code), use)
    return found


@per_piece
def _members(holder: Code) -> dict[str, Code]:
    return {definitions.symbol(c): c for c in holder.children if definitions.is_data_member(c)}


def _former_members(holder: Code, snapshot: Snapshot) -> set[str]:
    module, definition = snapshot.project.module(holder.file), definitions.named(holder)
    today = set(_members(holder))
    for old in compare.counterparts(definition, module) if module else ():
        holders = (code for code in old.walk() if code.kind == holder.kind)
        alike = [names for code in holders if (names := set(_members(code))) & today]
        if alike and compare.same_place(old, definition):
            return set().union(*alike)
    return set()


def _applied_beside(name: str, used: set[str], snapshot: Snapshot, facts: Facts) -> Code | None:
    """Where the app takes the new member in a function that also takes all that the tool does."""
    for path in snapshot.changed:
        if name.encode() not in (facts.project.files.read(path) or b""):
            continue
        module = facts.project.module(path)
        for site in filter(definitions.is_taken, module.names(name)) if module else ():
            function = definitions.enclosing_function(site)
            taken = [any(map(definitions.is_taken, site.module.names(n, function))) for n in used]
            if all(taken) and not facts.index.is_own(site):
                return site
    return None


def _gained(member: Code, use: Use) -> Difference:
    presence = "optional" if member.has("?") else "present"
    path, places = (definitions.symbol(member),), (None, place_of(member))
    part: Literal["input", "result"] = "input" if use.is_written else "result"
    return Difference(part, path, "field", None, presence, False, places)
