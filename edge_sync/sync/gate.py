"""The checks that a change passes before it is applied. A check is one function and one line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname

from edge_sync.drift.analysis import Analysis
from edge_sync.report.generated import Edits
from edge_sync.report.results import LEVELS, Finding
from edge_sync.source.files import Overlay
from edge_sync.source.module import Module
from edge_sync.source.packages import package_name
from edge_sync.sync.pairs import pair_tools
from edge_sync.sync.secrets import MASK, Secrets
from edge_sync.sync.stage import may_be_staged
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.surface import Surface

_HOST = re.compile(r"(?:\b(?:https?|wss?|ftp):[/\\]+|^\s*//(?=[\w-]+\.))([^/\\\s?#'\"`]+)", re.I)
_NAMESPACES = {"json-schema.org", "www.w3.org"}  # spelt in schemas and markup, and never fetched


@dataclass(frozen=True)
class Verdict:
    refusals: tuple[str, ...]  # none, if the change may be applied
    analysis: Analysis  # of the files with the change on top
    findings: tuple[Finding, ...] = ()  # what a person should know if it is applied


@dataclass(frozen=True)
class _Change:
    before: Analysis
    after: Analysis
    edits: Edits

    @cached_property
    def pairs(self) -> list[tuple[Tool | None, Tool | None]]:
        return pair_tools(self.before.surface, self.after.surface)

    @cached_property
    def tools(self) -> list[tuple[Tool | None, Tool]]:
        """Each tool that there is now, after what it was."""
        return [(old, new) for old, new in self.pairs if new]

    @cached_property
    def modules(self) -> list[tuple[Module | None, Module]]:
        old, new = self.before.surface.project, self.after.surface.project
        return [(old.module(p), module) for p in sorted(self.edits) if (module := new.module(p))]


def judge(before: Analysis, edits: Edits) -> Verdict:
    """`edits` go on top of the files that `before` analysed."""
    if not edits:
        return Verdict((), before)
    after = before.on(Overlay(before.surface.project.files, edits))
    change = _Change(before, after, edits)
    return Verdict(_refusals(change, _CHECKS), after, tuple(_unlinked(change)))


def widenings(before: Analysis, after: Analysis, edits: Edits) -> tuple[str, ...]:
    """Only the checks that even a proved repair must pass."""
    return _refusals(_Change(before, after, edits), (_withheld,)) if edits else ()


def may_edit(surface: Surface, path: str) -> bool:
    return surface.layout.allows(path) and may_be_staged(path)


def _refusals(
    change: _Change, checks: Iterable[Callable[[_Change], Iterator[str]]]
) -> tuple[str, ...]:
    return tuple(dict.fromkeys(reason for check in checks for reason in check(change)))


def _scope(change: _Change) -> Iterator[str]:
    before, after = change.before.surface, change.after.surface
    for path in sorted(change.edits):
        if not may_edit(before, path):
            yield f"{path} is not a tool file"
        elif before.app_code(path) != after.app_code(path):
            yield (
                f"{path} changes app code; only descriptors, their registration and what feeds"
                " them may change there"
            )


def _syntax(change: _Change) -> Iterator[str]:
    project = change.after.surface.project
    for old, new in change.modules:
        if new.syntax_errors > (old.syntax_errors if old else 0):
            yield f"{new.path}:{new.first_error_line} does not parse"
    for path in sorted(change.edits.keys() & project.skipped.keys()):
        yield f"{path} {project.skipped[path]}, so it cannot be checked"


def _imports(change: _Change) -> Iterator[str]:
    before, after = change.before.surface.project, change.after.surface.project
    for old, new in change.modules:
        had = {each.specifier for each in old.imports} if old else set()
        for specifier in sorted({each.specifier for each in new.imports} - had):
            kind = after.resolve(new.path, specifier).kind
            known = before.packages.dependencies(dirname(new.path))
            if kind == "file" or (kind == "package" and package_name(specifier) in known):
                continue
            # What we cannot follow, such as a framework's own module, is good if the app uses it.
            if kind != "absent" and _is_imported(change.before.surface, specifier):
                continue
            problem = "is a new dependency" if kind == "package" else "does not resolve"
            yield f"{new.path} imports {specifier}, which {problem}"
    for path in sorted(path for path, content in change.edits.items() if content is None):
        for module, found in before.importers(path):
            now = after.module(module.path)
            still = now and any(each.specifier == found.specifier for each in now.imports)
            if still and after.resolve(module.path, found.specifier).kind != "file":
                yield f"{module.path} still imports {path}, which is deleted"


def _is_imported(surface: Surface, specifier: str) -> bool:
    modules = surface.project.modules_with(specifier)
    return any(each.specifier == specifier for module in modules for each in module.imports)


def _new_errors(change: _Change) -> Iterator[str]:
    known = Counter(_identity(f) for f in change.before.findings if f.severity == "error")
    for finding in change.after.findings:
        if finding.severity == "error":
            known[_identity(finding)] -= 1
            if known[_identity(finding)] < 0:
                yield f"{finding.file}:{finding.line} error[{finding.rule}] {finding.message}"


def _identity(finding: Finding) -> tuple[str, ...]:
    # A tool with a computed name goes by its line, which an edit above it moves.
    return finding.rule, finding.file, re.sub(r":\d+", "", finding.message)


def _lowered_level(change: _Change) -> Iterator[str]:
    """Also under another name: a second tool for the same operations is a way round the first."""
    tools = change.before.surface.tools
    removed = [old for old, new in change.pairs if old and not new]
    for old, new in change.tools:
        gained = _operations(new) - (_operations(old) if old else set())
        rivals = [old] if old else [t for t in removed if _is_replaced(t, new, tools)]
        if gained:
            rivals += (
                t for t in tools if gained & _operations(t) and _operations(t) <= _operations(new)
            )
        for rival in rivals:
            if LEVELS.index(new.info.level) < LEVELS.index(rival.info.level):
                through = "it was" if rival is old else f"{rival.label} does the same and is"
                yield (
                    f"{new.label} lowers a safety level: it is {new.info.level},"
                    f" and {through} {rival.info.level}"
                )


def _is_replaced(removed: Tool, added: Tool, tools: Iterable[Tool]) -> bool:
    shared = {op for tool in tools if tool is not removed for op in _operations(tool)}
    own = _operations(removed) - shared
    return bool(own & _operations(added)) or (not own and removed.file == added.file)


def _operations(tool: Tool) -> set[tuple[str, str]]:
    return {(link.file, link.symbol) for link in tool.info.links}


def _withheld(change: _Change) -> Iterator[str]:
    settings = change.before.app.settings
    for old, new in change.tools if settings.withhold else ():
        had = {(p.file, p.symbol) for p in old.reach} if old else set()
        for place in new.reach:
            if (place.file, place.symbol) not in had and settings.withholds(
                place.file, place.symbol
            ):
                yield f"{new.label} exposes {place.file}:{place.symbol}, which is withheld"


def _put_back(change: _Change) -> Iterator[str]:
    before, after = change.before.surface, change.after.surface
    forgotten = {f.file for f in change.before.findings if f.rule == "registrar-mismatch"}
    for old, new in change.tools:
        was_out = old and old.file not in forgotten and not before.is_registered(old)
        if was_out and after.is_registered(new):
            yield f"{new.label} was taken out of the registrar, and stays out"


def _stubs(change: _Change) -> Iterator[str]:
    for old, new in change.tools:
        if new.is_stub and not (old and old.is_stub):
            yield f"{new.label} is a stub: its execute must call the app"


def _outside_hosts(change: _Change) -> Iterator[str]:
    surface = change.before.surface
    for old, new in change.modules:
        if hosts := _hosts(new) - _hosts(old) - _NAMESPACES:
            # Only code that tools already run vouches for a host; any other may be an attacker's.
            reached = {place.file for tool in surface.tools for place in tool.reach}
            for path in reached | surface.layout.files:
                hosts -= _hosts(surface.project.module(path))
        for host in sorted(hosts):
            yield f"{new.path} names a new outside host, {host}"


def _hosts(module: Module | None) -> set[str]:
    texts = module.strings() if module else ()
    return {host.lower().rstrip(".,;)") for text in texts for host in _HOST.findall(text)}


def _secrets(change: _Change) -> Iterator[str]:
    mask, mark = Secrets(change.before.app.settings.env).mask_bytes, MASK.encode()
    for path, content in sorted(change.edits.items()):
        old, new = change.before.surface.project.files.read(path) or b"", content or b""
        if new.count(mark) > old.count(mark) or mask(new).count(mark) > mask(old).count(mark):
            yield f"{path} adds or edits a line that holds a secret"


def _unlinked(change: _Change) -> Iterator[Finding]:
    for old, new in change.tools:
        if not old and not new.info.links:
            message = f"{new.label} is new, and could not be tied to any app code"
            hint = "check that it calls the app's real operation"
            yield Finding(
                "unlinked-tool", "review", new.name, new.file, new.info.line, message, hint=hint
            )


_CHECKS = (
    _scope,
    _syntax,
    _imports,
    _new_errors,
    _lowered_level,
    _withheld,
    _put_back,
    _stubs,
    _outside_hosts,
    _secrets,
)
