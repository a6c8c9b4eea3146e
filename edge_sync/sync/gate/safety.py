"""Checks that a change does not widen what an in-page agent can do, or where data can go."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from edge_sync.report.results import LEVELS
from edge_sync.rules.run import Analysis
from edge_sync.secrets.files import is_secret_file
from edge_sync.secrets.mask import MASK, Secrets
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.syntax.exports import export_key, imported_as
from edge_sync.syntax.module import Module
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar
from edge_sync.workspace.file_kinds import SCRIPTS

_HOST = re.compile(r"(?:\b(?:https?|wss?|ftp):[/\\]+|^\s*//(?=[\w-]+\.))([^/\\\s?#'\"`]+)", re.I)
# A reserved name in a sentence, as a description gives one.
_EXAMPLE = re.compile(
    r"""(?<=\S)[ ('"]{1,8}https?://(?:[\w-]+\.)*example\.(?:com|org|net)(?!\.?[\w@:-])"""
)
_HINT = re.compile(
    rb"\0(?:annotations|(?:readOnly|consequential|destructive|untrustedContent)Hint)\0(?!\?)"
)
_NAMESPACES = {"json-schema.org", "www.w3.org"}  # spelt in schemas and markup, and never fetched


def lowered_levels(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.tools:
        if old and _rank(new) < _rank(old):
            levels = f"from {old.info.level} to {new.info.level}"
            yield Refusal.at(
                new.member("annotations"), f"{new.label} lowers a safety level, {levels}"
            )
        for rival in _bypassed(proposal, old, new):
            yield Refusal.at(
                new.site,
                f"{new.label} lowers a safety level: it is {new.info.level},"
                f" and does the work of {rival.label}, which is {rival.info.level}",
            )


def overridden_levels(proposal: Proposal) -> Iterator[Refusal]:
    index = proposal.after.index
    for old, new in proposal.modules:
        had, has = (len(_HINT.findall(each.fingerprint)) if each else 0 for each in (old, new))
        if has > had and new.path in index.layout.registrars and new.path not in index.tools_in:
            reason = "may lower a safety level: annotations belong in a tool's descriptor"
            yield Refusal(new.path, proposal.new_line(new.path), reason)


def _bypassed(proposal: Proposal, old: Tool | None, new: Tool) -> Iterator[Tool]:
    """The stricter tools that `new` is a way round: under another name, or beside them."""
    if old and _operations(new) <= _operations(old):
        return
    tools = proposal.before.index.tools
    already_open = {op for tool in tools if _rank(tool) <= _rank(new) for op in _operations(tool)}
    for rival in tools:
        guarded = _operations(rival) - already_open
        if _rank(rival) > _rank(new) and _does_its_work(proposal, new, rival, guarded):
            yield rival


def _does_its_work(
    proposal: Proposal, new: Tool, rival: Tool, guarded: set[tuple[str, str]]
) -> bool:
    if rival not in proposal.removed:
        return rival.info.level == "confirm" and bool(guarded) and guarded <= _operations(new)
    is_successor = (None, new) in proposal.pairs and not guarded and rival.file == new.file
    return is_successor or bool(guarded & _operations(new))


def _rank(tool: Tool) -> int:
    return LEVELS.index(tool.info.level)


def _operations(tool: Tool) -> set[tuple[str, str]]:
    return {(link.file, link.symbol) for link in tool.info.links}


def withheld_operations(proposal: Proposal) -> Iterator[Refusal]:
    withheld = proposal.before.facts.history.withheld
    for old, new in proposal.tools if withheld.entries else ():
        for file, symbol in sorted(_reach(new) - _reach(old)):
            if withheld.holds(file, symbol):
                yield Refusal.at(
                    new.site, f"{new.label} exposes {file}:{symbol}, which is withheld"
                )
    for found, target in proposal.imports:
        if target.kind == "file" and withheld.holds(target.path):
            yield Refusal.at(found.source, f"imports {target.path}, which is withheld")


def _reach(tool: Tool | None) -> set[tuple[str, str]]:
    return {(place.file, place.symbol) for place in tool.reach} if tool else set()


def revived_tools(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.tools:
        if old and _was_taken_out(old, proposal.before) and proposal.after.index.is_registered(new):
            yield Refusal.at(new.site, f"{new.label} was taken out of the registrar, and stays out")


def _was_taken_out(tool: Tool, before: Analysis) -> bool:
    """As opposed to forgotten, or asked for from a file that it has left."""
    registrar = before.index.registrar_of(tool)
    if not registrar or registrar.takes(tool):
        return False
    for finding in before.findings:
        files = {finding.file, *(place.file for place in finding.evidence)}
        if finding.rule == "registrar-mismatch" and tool.file in files:
            return False
    return not _is_asked_for(tool, registrar)


def _is_asked_for(tool: Tool, registrar: Registrar) -> bool:
    for found in registrar.module.imports:
        is_stale = registrar.project.resolve(registrar.path, found.specifier).kind == "absent"
        if is_stale and export_key(tool.site) in [imported_as(name) for name in found.names]:
            return True
    return False


def unseen_tools(proposal: Proposal) -> Iterator[Refusal]:
    before, after = proposal.before.index, proposal.after.index
    indexes = {each.path for each in before.registrars if each.folder} - after.tools_in.keys()
    for found, target in proposal.imports:
        holds_none = target.path in proposal.edits and target.path not in after.tools_in
        if found.source.file in indexes and holds_none:
            yield Refusal.at(found.source, f"imports {target.path}, in which no tool can be seen")


def outside_hosts(proposal: Proposal) -> Iterator[Refusal]:
    index = proposal.before.index
    for old, new in proposal.modules:
        if hosts := _hosts(new) - _hosts(old) - _NAMESPACES:
            # Only code that tools already run vouches for a host; any other may be an attacker's.
            reached = {place.file for tool in index.tools for place in tool.reach}
            for path in reached | index.layout.files:
                hosts -= _hosts(index.project.module(path))
            hosts -= _moved_to(proposal.before, _hosts(old) - _hosts(new))
        for host in sorted(hosts):
            line = proposal.new_line(new.path, host.encode(errors="replace"))
            yield Refusal(new.path, line, f"names a new outside host, {host}")


def _moved_to(analysis: Analysis, left: set[str]) -> set[str]:
    """The hosts that the app's own code has put in the place of those that the tools now leave."""
    found: set[str] = set()
    changes = analysis.changes if left else None
    if changes is None:
        return found
    for path in changes.files:
        for change in changes.in_file(path) if path.endswith(SCRIPTS) else ():
            was, now = _hosts_in([change.before or ""]), _hosts_in([change.after or ""])
            if len(now - was) == 1 and left & (was - now):
                found |= now - was
    return found


def _hosts(module: Module | None) -> set[str]:
    return _hosts_in(module.strings() if module else ())


def _hosts_in(strings: Iterable[str]) -> set[str]:
    texts = [_EXAMPLE.sub("", text) for text in strings]
    return {host.lower().rstrip(".,;)") for text in texts for host in _HOST.findall(text)}


def new_secrets(proposal: Proposal) -> Iterator[Refusal]:
    mask, mark = Secrets(proposal.before.app.settings.env).mask_bytes, MASK.encode()
    for path, old, new in proposal.contents:
        if new.count(mark) > old.count(mark) or mask(new).count(mark) > mask(old).count(mark):
            lines = zip(new.splitlines(), mask(new).splitlines(), strict=False)
            secret = next(
                (line for line, masked in lines if mark in masked and line not in old), b""
            )
            yield Refusal(
                path, proposal.new_line(path, secret), "adds or edits a line that holds a secret"
            )
    for found, target in proposal.imports:
        if target.kind == "file" and is_secret_file(target.path):
            yield Refusal.at(found.source, f"imports {target.path}, which holds secrets")
