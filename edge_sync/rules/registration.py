"""A tools folder and its registrar disagree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.history.snapshots import Snapshot
from edge_sync.infer import bindings
from edge_sync.infer.values import Missing
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import (
    Diagnosis,
    Remedy,
    Renamed,
    Respelled,
    Unlisted,
    Unregistered,
    diagnose,
)
from edge_sync.syntax import exports
from edge_sync.syntax.module import Import, whole_offsets
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar
from edge_sync.workspace.file_kinds import stem

if TYPE_CHECKING:
    from edge_sync.history.diff import AppDiff


def registrar_mismatches(facts: Facts) -> Iterator[Diagnosis]:
    stale = [
        found
        for registrar in facts.index.registrars
        for one in (registrar.module.imports if registrar.folder else ())
        if facts.is_registrar_entry(one.source)
        for found in _stale_entries(one, facts)
    ]
    yield from stale
    # A file or an export that the registrar knows by its old name needs no second entry.
    known = {one.finding.evidence[0].file for one in stale}
    for tool in facts.index.tools:
        owner = facts.index.registrar_of(tool)
        is_left_out = owner and tool.file not in known and not owner.takes(tool)
        if owner and is_left_out and not _was_taken_out(tool, owner, facts):
            yield _unregistered(tool, owner, facts)


def _stale_entries(found: Import, facts: Facts) -> Iterator[Diagnosis]:
    project = facts.project
    target = project.resolve(found.source.file, found.specifier)
    if target.kind == "file":
        yield from _stale_names(found, target.path, facts)
    elif facts.is_absent(
        Missing("module", found.source, target.path, target.kind == "absent"), False
    ):
        remedy: Remedy = Unlisted(found.statement)
        hint = f"{found.specifier} was deleted"
        if new := _moved(found, facts):
            specifier = project.resolver.specifier(found.source.file, new, found.specifier)
            remedy = Respelled(found.source, ((found.specifier, specifier),))
            hint = f"{found.specifier} moved to {new}"
        message = f"the registrar imports {found.specifier}, which does not exist"
        evidence = [Place(new or target.path, 1, "")]
        yield diagnose("registrar-mismatch", None, found.source, message, evidence, hint, remedy)


def _stale_names(found: Import, path: str, facts: Facts) -> Iterator[Diagnosis]:
    for name in found.names:
        value = bindings.declared([name], facts.project.env).load()
        if isinstance(value, Missing) and value.kind == "export":
            tools = facts.index.tools_in.get(path, [])
            spare = {
                key
                for t in tools
                if (key := exports.export_key(t.site))
                and not exports.is_taken(facts.project, t.site)
            }
            remedy = (
                Renamed(value.site, spare.pop(), None) if len(spare) == 1 == len(tools) else None
            )
            message = f"the registrar imports {value.site.text}, which {path} does not export"
            hint = f"{path} now exports its tool as {remedy.name}" if remedy else ""
            yield diagnose(
                "registrar-mismatch", None, name, message, [Place(path, 1, "")], hint, remedy
            )


def _diff(snapshot: Snapshot, facts: Facts) -> AppDiff:
    from edge_sync.history.diff import AppDiff  # only a run that finds drift needs it

    return AppDiff(snapshot.project, facts.project, snapshot.changed)


def _moved(found: Import, facts: Facts) -> str | None:
    for snapshot in facts.history.earlier(found.source, True):
        if (old := snapshot.project.resolve(found.source.file, found.specifier)).kind == "file":
            return _diff(snapshot, facts).moved(old.path)
    return None


def _unregistered(tool: Tool, registrar: Registrar, facts: Facts) -> Diagnosis:
    index, remedy, hint = facts.index, None, f"{tool.label} is new to the registrar"
    twins = (t for t in index.tools if t.name and t.name == tool.name and t is not tool)
    if twin := next((t for t in twins if index.registrar_of(t) is registrar), None):
        hint = f"{twin.file} has a tool of the same name; rename or delete one"
    elif any(facts.settings.withholds(place.file, place.symbol) for place in tool.reach):
        hint = "it reaches an operation that is withheld, so register it yourself or delete it"
    elif not registrar.has_several_lists:
        remedy = Unregistered(tool.file)
    else:
        hint = "the registrar has several lists; add it to the right one"
    message = f"{tool.label} is not registered: {registrar.path} does not import it"
    evidence = [Place(registrar.path, 1, "")]
    return diagnose(
        "registrar-mismatch", tool, tool.member("name"), message, evidence, hint, remedy
    )


def _was_taken_out(tool: Tool, registrar: Registrar, facts: Facts) -> bool:
    """Whether someone chose to leave it out: the registrar names it, or once did."""
    history = facts.history
    # Where the registrar imports the file for another tool, only the export's name tells.
    key = exports.export_key(tool.site) if registrar.uses(tool.file) else None
    if _names(registrar.module.data, tool.file, key):
        return True
    if not history.head:
        return False
    if history.repo and history.repo.shallow and history.module(history.head, tool.file):
        return True  # the history that would tell is not here
    paths = [tool.file, *([] if key else _former_paths(tool, facts))]
    return any(
        (old := history.module(commit, registrar.path))
        and _names(old.data, path, key)
        and (file := history.module(commit, path))
        and (not key or key in file.exports)
        for commit in history.versions(registrar.path)
        for path in paths
    ) and not any(_names(registrar.module.data, path, None) for path in paths[1:])


def _former_paths(tool: Tool, facts: Facts) -> list[str]:
    first = facts.history.versions(tool.file)[-1:]
    before = facts.history.parent(first[0]) if first else facts.history.head
    old = _diff(facts.history.snapshot(before), facts).origin(tool.file) if before else None
    return [old.path] if old else []


def _names(registrar: bytes, path: str, key: str | None) -> bool:
    if key:
        return any(True for _ in whole_offsets(registrar, key))
    name = path.split("/")[-2] if stem(path) == "index" else stem(path)
    return any(f"/{name}{end}".encode(errors="replace") in registrar for end in "'\"./")
