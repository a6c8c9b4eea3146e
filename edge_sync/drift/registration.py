"""A tools folder and its registrar disagree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Remedy, Renamed, Respelled, Unlisted, Unregistered, drift
from edge_sync.drift.history import Past
from edge_sync.report.results import Place
from edge_sync.source import bindings, exporting
from edge_sync.source.kinds import stem
from edge_sync.source.module import Import, whole_offsets
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar

if TYPE_CHECKING:
    from edge_sync.drift.step import Step


def registrar_mismatches(context: Context) -> Iterator[Drift]:
    stale = [
        found
        for registrar in context.surface.registrars
        for one in (registrar.module.imports if registrar.folder else ())
        if context.is_registrar_entry(one.source)
        for found in _stale_entries(one, context)
    ]
    yield from stale
    # A file or an export that the registrar knows by its old name needs no second entry.
    known = {one.finding.evidence[0].file for one in stale}
    for tool in context.surface.tools:
        owner = context.surface.registrar_of(tool)
        is_left_out = owner and tool.file not in known and not owner.takes(tool)
        if owner and is_left_out and not _was_taken_out(tool, owner, context):
            yield _unregistered(tool, owner, context)


def _stale_entries(found: Import, context: Context) -> Iterator[Drift]:
    project = context.project
    target = project.resolve(found.source.file, found.specifier)
    if target.kind == "file":
        yield from _stale_names(found, target.path, context)
    elif context.is_absent(
        Missing("module", found.source, target.path, target.kind == "absent"), False
    ):
        remedy: Remedy = Unlisted(found.statement)
        hint = f"{found.specifier} was deleted"
        if new := _moved(found, context):
            specifier = project.resolver.specifier(found.source.file, new, found.specifier)
            remedy = Respelled(found.source, ((found.specifier, specifier),))
            hint = f"{found.specifier} moved to {new}"
        message = f"the registrar imports {found.specifier}, which does not exist"
        evidence = [Place(new or target.path, 1, "")]
        yield drift("registrar-mismatch", None, found.source, message, evidence, hint, remedy)


def _stale_names(found: Import, path: str, context: Context) -> Iterator[Drift]:
    for name in found.names:
        value = bindings.declared([name], context.project.env).load()
        if isinstance(value, Missing) and value.kind == "export":
            tools = context.surface.tools_in.get(path, [])
            spare = {
                key
                for t in tools
                if (key := exporting.export_key(t.site))
                and not exporting.is_taken(context.project, t.site)
            }
            remedy = (
                Renamed(value.site, spare.pop(), None) if len(spare) == 1 == len(tools) else None
            )
            message = f"the registrar imports {value.site.text}, which {path} does not export"
            hint = f"{path} now exports its tool as {remedy.name}" if remedy else ""
            yield drift(
                "registrar-mismatch", None, name, message, [Place(path, 1, "")], hint, remedy
            )


def _step(past: Past, context: Context) -> Step:
    from edge_sync.drift.step import Step  # only a run that finds drift needs it

    return Step(past.project, context.project, past.changed)


def _moved(found: Import, context: Context) -> str | None:
    for past in context.history.earlier(found.source, True):
        if (old := past.project.resolve(found.source.file, found.specifier)).kind == "file":
            return _step(past, context).moved(old.path)
    return None


def _unregistered(tool: Tool, registrar: Registrar, context: Context) -> Drift:
    surface, remedy, hint = context.surface, None, f"{tool.label} is new to the registrar"
    twins = (t for t in surface.tools if t.name and t.name == tool.name and t is not tool)
    if twin := next((t for t in twins if surface.registrar_of(t) is registrar), None):
        hint = f"{twin.file} has a tool of the same name; rename or delete one"
    elif any(context.settings.withholds(place.file, place.symbol) for place in tool.reach):
        hint = "it reaches an operation that is withheld, so register it yourself or delete it"
    elif not registrar.has_several_lists:
        remedy = Unregistered(tool.file)
    else:
        hint = "the registrar has several lists; add it to the right one"
    message = f"{tool.label} is not registered: {registrar.path} does not import it"
    evidence = [Place(registrar.path, 1, "")]
    return drift("registrar-mismatch", tool, tool.member("name"), message, evidence, hint, remedy)


def _was_taken_out(tool: Tool, registrar: Registrar, context: Context) -> bool:
    """Whether someone chose to leave it out: the registrar names it, or once did."""
    history = context.history
    # Where the registrar imports the file for another tool, only the export's name tells.
    key = exporting.export_key(tool.site) if registrar.uses(tool.file) else None
    if _names(registrar.module.data, tool.file, key):
        return True
    if not history.head:
        return False
    if history.repo and history.repo.shallow and history.module(history.head, tool.file):
        return True  # the history that would tell is not here
    paths = [tool.file, *([] if key else _former_paths(tool, context))]
    return any(
        (old := history.module(commit, registrar.path))
        and _names(old.data, path, key)
        and (file := history.module(commit, path))
        and (not key or key in file.exports)
        for commit in history.versions(registrar.path)
        for path in paths
    ) and not any(_names(registrar.module.data, path, None) for path in paths[1:])


def _former_paths(tool: Tool, context: Context) -> list[str]:
    first = context.history.versions(tool.file)[-1:]
    before = context.history.parent(first[0]) if first else context.history.head
    old = _step(context.history.past(before), context).origin(tool.file) if before else None
    return [old.path] if old else []


def _names(registrar: bytes, path: str, key: str | None) -> bool:
    if key:
        return any(True for _ in whole_offsets(registrar, key))
    name = path.split("/")[-2] if stem(path) == "index" else stem(path)
    return any(f"/{name}{end}".encode(errors="replace") in registrar for end in "'\"./")
