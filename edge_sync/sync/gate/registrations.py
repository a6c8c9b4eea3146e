"""A tool that was registered stays so, on the same conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse

from edge_sync.repair.registrar import registrar_for
from edge_sync.sync.gate.comparison import first_lost
from edge_sync.sync.gate.flow.execution import Execution
from edge_sync.sync.gate.flow.registration_paths import Path, Paths, switches
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.syntax.exports import export_key, is_taken
from edge_sync.syntax.scopes import binding, references
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool
from edge_sync.tools.guards.conditions import Condition, Term
from edge_sync.tools.guards.questions import Check, Question, Reader, shown
from edge_sync.tools.index import ToolIndex

_SUPPORT = re.compile(r"model_?context|registerTool|provideContext", re.I)
_DESCRIBING = frozenset(
    ("name", "title", "description", "inputSchema", "annotations", *HANDLER_KEYS)
)


def lost_registrations(proposal: Proposal) -> Iterator[Refusal]:
    if proposal.only_mends_names:  # a mended name brings ways into sight that were always there
        return
    before, after = proposal.before.index, proposal.after.index
    files = {*before.layout.files, *proposal.edits}
    earlier = Execution(before.project, files, None)
    old_paths = Paths(proposal.readers[0], earlier)
    new_paths = Paths(proposal.readers[1], Execution(after.project, files, earlier))
    known = {tool: old_paths.of(tool) for tool in before.tools}
    for old, new in proposal.lineage:
        if not before.is_registered(old):
            continue
        was, now = _comparable(known[old], new_paths.of(new))
        ways = _ways(old, was, proposal.readers[0]), _ways(new, now, proposal.readers[1])
        if reason := _difference(proposal, new, *ways):
            yield _refusal(proposal, new, reason)


def unlisted_tools(proposal: Proposal) -> Iterator[Refusal]:
    """New tools that our own edit could not add to the registrar."""
    before, after = proposal.before.index, proposal.after.index
    for old, new in proposal.tools:
        registrar = None if old else registrar_for(new, before, after)
        if registrar and export_key(new.site) and not _is_listed(new, after):
            reason = f"does not register {new.label}; edit this file to import and list it"
            yield Refusal(registrar.path, 1, f"{reason}, with the arguments that it needs")


def _is_listed(tool: Tool, index: ToolIndex) -> bool:
    export = tool.site.module.exports[export_key(tool.site) or ""]
    name = binding(export.code) if export.code.is_name else None
    uses = references(name) if name else []
    return any(use is not export.code for use in uses) or is_taken(index.project, tool.site)


def _comparable(old: list[Path], new: list[Path]) -> tuple[list[Path], list[Path]]:
    """Beside a call that registers it, other code that was given the tool proves nothing."""
    if _handed_on(old):
        new = _handed_on(new)
    if not _sure(old):
        return old, new
    others = {path.receiver for path in old if not path.registers}
    return _sure(old), _sure(new) or [path for path in new if path.receiver not in others]


def _handed_on(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.is_export]


def _sure(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.registers]


def _difference(
    proposal: Proposal, tool: Tool, was: list[list[Check]], now: list[list[Check]]
) -> str | None:
    if _is_stopped(tool, was, now):
        return f"stops {tool.label} from being registered"
    guards = [list(filterfalse(_detects_support, way)) for way in was]
    if lost := first_lost(proposal, guards, now):
        return f"drops or weakens the condition {shown(lost)} on the registration of {tool.label}"
    return None


def _is_stopped(tool: Tool, was: list[list[Check]], now: list[list[Check]]) -> bool:
    if all(any(map(_is_never, way)) for way in was):
        return False
    known = [check for way in was for check in way]
    return all(any(_shuts_out(check, tool, known) for check in way) for way in now)


def _ways(tool: Tool, paths: list[Path], reader: Reader) -> list[list[Check]]:
    ways = []
    for path in paths:
        checks = reader.checks([*path.conditions, *switches([tool.code])])
        ways.append(checks + reader.checks(_marks(tool, checks)))
    return ways


def _marks(tool: Tool, checks: list[Check]) -> list[Condition]:
    """The descriptor's own `adminOnly: true`, where a condition reads that key."""
    words = {word for check in checks for question in check for word in question.words}
    found: list[Condition] = []
    for key in sorted((words & tool.made.struct.members.keys()) - _DESCRIBING):
        entry = tool.made.struct.members[key].code
        if entry and entry.kind == "pair" and entry.children[-1].kind != "false":
            found.append((Term(entry, True),))
    return found


def _is_never(check: Check) -> bool:
    return all(question.is_never for question in check)


def _shuts_out(check: Check, tool: Tool, known: list[Check]) -> bool:
    """Whether it never holds, or is new and picks tools by their name or their place."""
    if _is_never(check):
        return True
    question = check[0]
    if len(check) > 1 or question.sources:
        return False
    if any(one.is_kept_by(question) and question.is_kept_by(one) for old in known for one in old):
        return False
    names_it = tool.name in question.words and not question.truth
    return names_it or question.code.kind == "arguments"


def _detects_support(check: Check) -> bool:
    """Whether it only asks if the browser has WebMCP, which may be asked in any way."""
    return all(map(_is_about_support, check))


def _is_about_support(question: Question) -> bool:
    text = question.code.text
    is_page = bool(re.match(r"typeof\s+(window|document|navigator)\s*[!=]", text))
    return is_page or any(map(_SUPPORT.search, (text, *question.words)))


def _refusal(proposal: Proposal, tool: Tool, reason: str) -> Refusal:
    """In the edited file nearest to the tool."""
    edited = [path for path, content in sorted(proposal.edits.items()) if content]
    registrars = [path for path in edited if path in proposal.before.index.layout.registrars]
    if tool.file in edited or not edited:
        return Refusal.at(tool.site, reason)
    path = (registrars or edited)[0]
    return Refusal(path, proposal.new_line(path), reason)
