"""Checks that a change keeps to the tool files, and breaks nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename, dirname

from edge_sync.infer.calls import call_of, callee_of
from edge_sync.report.results import Finding
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.stage import may_be_staged
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.syntax.scopes import declarations, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.registration_code import unframed

_CALLED = re.compile(rb"(?<![\w$.])[\w$]+(?=\()")
_IGNORE = re.compile(rb"edge-mcp-ignore[^\r\n]*")


def may_edit(index: ToolIndex, path: str) -> bool:
    return index.layout.allows(path) and may_be_staged(path)


def out_of_scope(proposal: Proposal) -> Iterator[str]:
    before, after = proposal.before.index, proposal.after.index
    for path in sorted(proposal.edits):
        if not may_edit(before, path):
            yield f"{path} is not a tool file"
        elif path not in before.project.files.paths and _serves_tools(after, path):
            continue
        elif before.app_code(path) != after.app_code(path) and not _only_frames(proposal, path):
            yield (
                f"{path} changes app code; only descriptors, their registration and what feeds"
                " them may change there"
            )


def _serves_tools(index: ToolIndex, path: str) -> bool:
    """Whether a file holds tools, or a file that does imports it."""
    importers = (module.path for module, _ in index.project.importers(path))
    return path in index.tools_in or any(importer in index.tools_in for importer in importers)


def _only_frames(proposal: Proposal, path: str) -> bool:
    """Whether the rest of the change is the code around tools that were added or removed."""
    kept = {tool for pair in proposal.pairs if all(pair) for tool in pair if tool}
    sides = proposal.before.index, proposal.after.index
    old, new = (_unframed(side, path, kept, proposal.edits[path] is None) for side in sides)
    return old == new


def _unframed(index: ToolIndex, path: str, kept: set[Tool], is_deleted: bool) -> bytes:
    if not index.project.module(path):
        return b""
    going: list[Code] = []
    staying: list[Code] = []
    imports = next((r.imports for r in index.registrars if r.path == path), {})
    for tool in index.tools:
        names = imports[tool.file].names if tool.file in imports else ()
        pieces = [code for code in (tool.code, tool.site) if code.file == path]
        pieces += (use for name in names for use in references(name))
        (staying if tool in kept else going).extend(pieces)
    return unframed(index.ownership(path), going, staying, is_deleted).rest()


def broken_syntax(proposal: Proposal) -> Iterator[str]:
    project = proposal.after.index.project
    for old, new in proposal.modules:
        if new.syntax_errors > (old.syntax_errors if old else 0):
            yield f"{new.path}:{new.first_error_line} does not parse"
    for path in sorted(proposal.edits.keys() & project.skipped.keys()):
        yield f"{path} {project.skipped[path]}, so it cannot be checked"


def broken_imports(proposal: Proposal) -> Iterator[str]:
    project = proposal.before.index.project
    for path, specifier, target in proposal.imports:
        declared = project.packages.dependencies(dirname(path))
        if target.kind == "file" or (
            target.kind == "package" and package_name(specifier) in declared
        ):
            continue
        # What we cannot follow, such as a generated module, is good if the app imports it too.
        if target.kind == "absent" or not _is_imported(project, specifier, target):
            problem = "is a new dependency" if target.kind == "package" else "does not resolve"
            yield f"{path} imports {specifier}, which {problem}"


def _is_imported(project: Project, specifier: str, target: Target) -> bool:
    return any(
        project.resolve(module.path, each.specifier) == target
        if target.path
        else each.specifier == specifier
        for module in project.modules_with(specifier.rpartition("/")[2] or specifier)
        for each in module.imports
    )


def orphaned_imports(proposal: Proposal) -> Iterator[str]:
    before, after = proposal.before.index.project, proposal.after.index.project
    for path in sorted(path for path, content in proposal.edits.items() if content is None):
        for module, found in before.importers(path):
            now = after.module(module.path)
            still = now and any(each.specifier == found.specifier for each in now.imports)
            if still and after.resolve(module.path, found.specifier).kind != "file":
                yield f"{module.path} still imports {path}, which is deleted"


def shadowed_imports(proposal: Proposal) -> Iterator[str]:
    """A new `api.ts` beside `api/index.ts` changes the app without an edit to it."""
    before, after = proposal.before.index.project, proposal.after.index.project
    for path in sorted(proposal.edits.keys() - before.files.paths):
        for module, found in after.importers(path):
            was = before.resolve(module.path, found.specifier)
            if was.kind == "file" and was.path not in proposal.edits:
                yield f"{path} takes the place of {was.path}, which {module.path} imports"


def forgotten_imports(proposal: Proposal) -> Iterator[str]:
    project = proposal.before.index.project
    for old, new in proposal.modules:
        for name in sorted(_free_calls(new) - _free_calls(old)):
            modules = project.modules_with(name)
            # Where other code calls it with no import, a bundler or a script tag provides it.
            is_provided = any(name in _free_calls(module) for module in modules)
            if not is_provided and (homes := [m.path for m in modules if name in m.exports]):
                yield f"{new.path} calls {name}, and does not import it from {homes[0]}"


def _free_calls(module: Module | None) -> set[str]:
    """The functions that it calls, and neither declares nor imports."""
    names = module.spells(_CALLED) if module else ()
    bare = (name for name in names if (call := call_of(name)) and callee_of(call) is name)
    return {name.text for name in bare if name.is_name and not declarations(name)} - GLOBALS


def broken_descriptors(proposal: Proposal) -> Iterator[str]:
    """A descriptor that lacks a part is no tool, and would pass for a removal or a helper."""
    before, after = proposal.before.index, proposal.after.index
    for old, new in proposal.modules:
        gone = (was for was, now in proposal.pairs if was and not now and was.file == new.path)
        held = {tool.name for tool in after.tools_in.get(new.path, ())}
        lingers = any(_names(new, was.name) for was in gone if was.name not in held)
        is_unused = not (old or held or after.project.importers(new.path))
        is_helper = basename(new.path).startswith("_") or not before.layout.folder_of(new.path)
        if lingers or (is_unused and not is_helper and b"inputSchema" in new.data):
            yield f"{new.path} holds a descriptor that lacks a name, a description or execute"


def _names(module: Module, name: str | None) -> bool:
    return f'\0name\0:\0"{name}\0description\0'.encode(errors="replace") in module.fingerprint


def new_errors(proposal: Proposal) -> Iterator[str]:
    known = Counter(_identity(f) for f in proposal.before.findings if f.severity == "error")
    for finding in proposal.after.findings:
        if finding.severity == "error":
            known[_identity(finding)] -= 1
            if known[_identity(finding)] < 0:
                yield f"{finding.file}:{finding.line} error[{finding.rule}] {finding.message}"


def _identity(finding: Finding) -> tuple[str, ...]:
    # A tool with a computed name goes by its line, which an edit above it moves.
    return finding.rule, finding.file, re.sub(r":\d+", "", finding.message)


def silenced_findings(proposal: Proposal) -> Iterator[str]:
    for path, old, new in proposal.contents:
        if Counter(_IGNORE.findall(new)) - Counter(_IGNORE.findall(old)):
            yield f"{path} adds an edge-mcp-ignore comment; only a person may accept a finding"


def stubs(proposal: Proposal) -> Iterator[str]:
    for old, new in proposal.tools:
        if new.is_stub and not (old and old.is_stub):
            yield f"{new.label} is a stub: its execute must call the app"
