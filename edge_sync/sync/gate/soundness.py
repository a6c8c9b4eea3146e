"""Checks that a change breaks nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname

from edge_sync.report.results import Finding
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.sync.stage import may_be_staged
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.tools.forms.files import editable_forms
from edge_sync.tools.index import ToolIndex

# What can only be seen once the code that a tool calls has been found.
_MISFITS = ("signature-mismatch", "schema-mismatch")
_IGNORE = re.compile(rb"edge-mcp-ignore[^\r\n]*")


def may_edit(index: ToolIndex, path: str) -> bool:
    return (index.layout.allows(path) or path in editable_forms(index)) and may_be_staged(path)


def broken_syntax(proposal: Proposal) -> Iterator[Refusal]:
    project = proposal.after.index.project
    for old, new in proposal.modules:
        if new.syntax_errors > (old.syntax_errors if old else 0):
            yield Refusal(new.path, new.first_error_line, "does not parse")
    for path in sorted(proposal.edits.keys() & project.skipped.keys()):
        yield Refusal(path, 1, f"{project.skipped[path]}, so it cannot be checked")


def broken_imports(proposal: Proposal) -> Iterator[Refusal]:
    project = proposal.before.index.project
    for found, target in proposal.imports:
        path, specifier = found.source.file, found.specifier
        declared = project.packages.dependencies(dirname(path))
        if target.kind == "file" or (
            target.kind == "package" and package_name(specifier) in declared
        ):
            continue
        if project.resolver.bundler(dirname(path)).is_generated(specifier):
            continue
        # What we cannot follow, such as a virtual module, is good if the app imports it too.
        if target.kind == "absent" or not _is_imported(project, specifier, target):
            problem = "is a new dependency" if target.kind == "package" else "does not resolve"
            yield Refusal.at(found.source, f"imports {specifier}, which {problem}")


def _is_imported(project: Project, specifier: str, target: Target) -> bool:
    return any(
        project.resolve(module.path, each.specifier) == target
        if target.path
        else each.specifier == specifier
        for module in project.modules_with(specifier.rpartition("/")[2] or specifier)
        for each in module.imports
    )


def orphaned_imports(proposal: Proposal) -> Iterator[Refusal]:
    before, after = proposal.before.index.project, proposal.after.index.project
    for path in sorted(path for path, content in proposal.edits.items() if content is None):
        for module, found in before.importers(path):
            now = after.module(module.path)
            still = now and any(each.specifier == found.specifier for each in now.imports)
            if still and after.resolve(module.path, found.specifier).kind != "file":
                yield Refusal.at(found.source, f"still imports {path}, which is deleted")


def shadowed_imports(proposal: Proposal) -> Iterator[Refusal]:
    """A new `api.ts` beside `api/index.ts` changes the app without an edit to it."""
    before, after = proposal.before.index.project, proposal.after.index.project
    for path in sorted(proposal.edits.keys() - before.files.paths):
        for module, found in after.importers(path):
            was = before.resolve(module.path, found.specifier)
            if was.kind == "file" and was.path not in proposal.edits:
                yield Refusal(
                    path, 1, f"takes the place of {was.path}, which {module.path} imports"
                )


def broken_descriptors(proposal: Proposal) -> Iterator[Refusal]:
    """A descriptor that lacks a part is no tool, and would pass for a removal or a helper."""
    for old, new in proposal.modules:
        if _lingers(proposal, new) or (not old and _is_half_a_tool(proposal, new)):
            reason = "holds a descriptor that lacks a name, a description or execute"
            yield Refusal(new.path, proposal.new_line(new.path), reason)


def _lingers(proposal: Proposal, module: Module) -> bool:
    held = {tool.name for tool in proposal.after.index.tools_in.get(module.path, ())}
    gone = {tool.name for tool in proposal.removed if tool.file == module.path}
    return any(_names(module, name) for name in gone - held)


def _is_half_a_tool(proposal: Proposal, module: Module) -> bool:
    path, after = module.path, proposal.after.index
    is_used = path in after.tools_in or after.project.importers(path)
    is_helper = basename(path).startswith("_") or not proposal.before.index.layout.folder_of(path)
    return not is_used and not is_helper and b"inputSchema" in module.data


def _names(module: Module, name: str | None) -> bool:
    return f'\0name\0:\0"{name}\0description\0'.encode(errors="replace") in module.fingerprint


def new_errors(proposal: Proposal) -> Iterator[Refusal]:
    old, new = proposal.before.findings, proposal.after.findings
    mended = _errors_beyond(old, new)
    for error in _errors_beyond(new, old):
        if not _was_hidden(error, mended, proposal):
            yield Refusal(error.file, error.line, f"error[{error.rule}] {error.message}")


def _errors_beyond(findings: Iterable[Finding], others: Iterable[Finding]) -> list[Finding]:
    known, found = Counter(map(_identity, others)), []
    for finding in findings:
        known[_identity(finding)] -= 1
        if finding.severity == "error" and known[_identity(finding)] < 0:
            found.append(finding)
    return found


def _was_hidden(error: Finding, mended: list[Finding], proposal: Proposal) -> bool:
    """Whether it only came to light because an error in front of it was mended."""
    if not any(one.file == error.file or (one.tool and one.tool == error.tool) for one in mended):
        return False
    if error.rule in _MISFITS:
        return True
    old, shown = proposal.before.index.project.files.read(error.file), error.excerpt
    if not old or not shown or not error.rule.startswith("missing-"):
        return False
    return any(True for _ in whole_offsets(old, shown.text[shown.column :][: shown.width]))


def _identity(finding: Finding) -> tuple[str, ...]:
    # A tool with a computed name goes by its line, which an edit above it moves.
    return finding.rule, finding.file, re.sub(r":\d+", "", finding.message)


def silenced_findings(proposal: Proposal) -> Iterator[Refusal]:
    for path, old, new in proposal.contents:
        if Counter(_IGNORE.findall(new)) - Counter(_IGNORE.findall(old)):
            reason = "adds an edge-mcp-ignore comment; only a person may accept a finding"
            yield Refusal(path, proposal.new_line(path, b"edge-mcp-ignore"), reason)


def stubs(proposal: Proposal) -> Iterator[Refusal]:
    for old, new in proposal.tools:
        if new.is_stub and not (old and old.is_stub):
            yield Refusal.at(new.site, f"{new.label} is a stub: its execute must call the app")
