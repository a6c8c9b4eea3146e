"""Checks that a change keeps to the tool files, and breaks nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname

from edge_sync.infer.calls import call_of, callee_of
from edge_sync.infer.values import Missing
from edge_sync.report.results import Finding
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.sync.stage import may_be_staged
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.ownership import Ownership
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.syntax.scopes import declarations, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.linking.trace import import_uses
from edge_sync.tools.registration_code import unframed

_CALLED = re.compile(rb"(?<![\w$.])[\w$]+(?=\()")
# What can only be seen once the code that a tool calls has been found.
_MISFITS = ("signature-mismatch", "schema-mismatch")
_IGNORE = re.compile(rb"edge-mcp-ignore[^\r\n]*")


def may_edit(index: ToolIndex, path: str) -> bool:
    return index.layout.allows(path) and may_be_staged(path)


def out_of_scope(proposal: Proposal) -> Iterator[Refusal]:
    before, after = proposal.before.index, proposal.after.index
    for path in sorted(proposal.edits):
        if not may_edit(before, path):
            yield Refusal(path, proposal.new_line(path), "is not a tool file")
        elif path not in before.project.files.paths and _serves_tools(after, path):
            continue
        elif before.app_code(path) != after.app_code(path) and not _only_frames(proposal, path):
            yield Refusal(
                path,
                proposal.new_line(path),
                "changes app code; only descriptors, their registration and what feeds"
                " them may change there",
            )


def _serves_tools(index: ToolIndex, path: str) -> bool:
    """Whether a file holds tools, or a file that does imports it."""
    importers = (module.path for module, _ in index.project.importers(path))
    return path in index.tools_in or any(importer in index.tools_in for importer in importers)


def _only_frames(proposal: Proposal, path: str) -> bool:
    """Whether the rest of the change is the code around tools that were added or removed."""
    kept = {tool for pair in proposal.pairs if all(pair) for tool in pair if tool}
    sides = proposal.before.index, proposal.after.index
    broken = _broken_imports(proposal.before.index.project, path)
    old, new = (_unframed(side, path, kept, proposal.edits[path] is None) for side in sides)
    return _rest(old, broken) == _rest(new, broken)


def _rest(owned: Ownership | None, broken: set[str]) -> bytes:
    if not owned:
        return b""
    names = (name for found in owned.module.imports for name in found.names if name.text in broken)
    uses = [use for name in names for use in references(name)]
    return Ownership(owned.module, [*owned.roots, *uses]).rest()


def _broken_imports(project: Project, path: str) -> set[str]:
    """The imported names that lead nowhere. Mending one harms nothing, whoever uses it."""
    module = project.module(path)
    uses = import_uses(module, project.env) if module else []
    return {use.site.text for use in uses if isinstance(use.value, Missing)}


def _unframed(index: ToolIndex, path: str, kept: set[Tool], is_deleted: bool) -> Ownership | None:
    if not index.project.module(path):
        return None
    going: list[Code] = []
    staying: list[Code] = []
    imports = next((r.imports for r in index.registrars if r.path == path), {})
    for tool in index.tools:
        names = imports[tool.file].names if tool.file in imports else ()
        pieces = [code for code in (tool.code, tool.site) if code.file == path]
        pieces += (use for name in names for use in references(name))
        (staying if tool in kept else going).extend(pieces)
    return unframed(index.ownership(path), going, staying, is_deleted)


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
        # What we cannot follow, such as a generated module, is good if the app imports it too.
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


def forgotten_imports(proposal: Proposal) -> Iterator[Refusal]:
    project = proposal.before.index.project
    for old, new in proposal.modules:
        for name in sorted(_free_calls(new) - _free_calls(old)):
            modules = project.modules_with(name)
            # Where other code calls it with no import, a bundler or a script tag provides it.
            is_provided = any(name in _free_calls(module) for module in modules)
            if not is_provided and (homes := [m.path for m in modules if name in m.exports]):
                yield Refusal.at(
                    new.names(name)[0], f"calls {name}, and does not import it from {homes[0]}"
                )


def _free_calls(module: Module | None) -> set[str]:
    """The functions that it calls, and neither declares nor imports."""
    names = module.spells(_CALLED) if module else ()
    bare = (name for name in names if (call := call_of(name)) and callee_of(call) is name)
    return {name.text for name in bare if name.is_name and not declarations(name)} - GLOBALS


def broken_descriptors(proposal: Proposal) -> Iterator[Refusal]:
    """A descriptor that lacks a part is no tool, and would pass for a removal or a helper."""
    before, after = proposal.before.index, proposal.after.index
    for old, new in proposal.modules:
        gone = (was for was, now in proposal.pairs if was and not now and was.file == new.path)
        held = {tool.name for tool in after.tools_in.get(new.path, ())}
        lingers = any(_names(new, was.name) for was in gone if was.name not in held)
        is_unused = not (old or held or after.project.importers(new.path))
        is_helper = basename(new.path).startswith("_") or not before.layout.folder_of(new.path)
        if lingers or (is_unused and not is_helper and b"inputSchema" in new.data):
            reason = "holds a descriptor that lacks a name, a description or execute"
            yield Refusal(new.path, proposal.new_line(new.path), reason)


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
