"""A tools folder and its registrar disagree."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Respelled, Unlisted, Unregistered, drift
from edge_sync.drift.fate import Step
from edge_sync.report.results import Place
from edge_sync.source.code import Code
from edge_sync.source.kinds import stem
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar


def registrar_mismatches(context: Context) -> Iterator[Drift]:
    moved: set[str] = set()
    for registrar in context.surface.registrars:
        for found in registrar.module.imports if registrar.folder else ():
            target = context.project.resolve(registrar.path, found.specifier)
            missing = Missing("module", found.source, target.path, True)
            if (
                target.kind == "absent"
                and context.is_registrar_entry(found.source)
                and context.is_absent(missing, False)
            ):
                new = _moved(found.source, context)
                moved.add(new or "")
                specifier = new and context.project.resolver.specifier(
                    registrar.path, new, found.specifier
                )
                remedy = (
                    Respelled(found.source, ((found.specifier, specifier),))
                    if specifier
                    else Unlisted(found.statement)
                )
                message = f"the registrar imports {found.specifier}, which does not exist"
                hint = (
                    f"{found.specifier} moved to {new}" if new else f"{found.specifier} was deleted"
                )
                evidence = [Place(new or target.path, 1, "")]
                yield drift(
                    "registrar-mismatch", None, found.source, message, evidence, hint, remedy
                )
    for tool in context.surface.tools:
        owner = context.surface.registrar_of(tool)
        if (
            owner
            and not owner.takes(tool)
            and tool.file not in moved
            and not _was_taken_out(tool, owner, context)
        ):
            message = f"{tool.label} is not registered: {owner.path} does not import {tool.file}"
            evidence, hint = [Place(owner.path, 1, "")], f"{tool.file} is new to the registrar"
            at = tool.member("name")
            yield drift(
                "registrar-mismatch", tool, at, message, evidence, hint, Unregistered(tool.file)
            )


def _moved(source: Code, context: Context) -> str | None:
    for past in context.history.earlier(source):
        if (old := past.project.resolve(source.file, source.key)).kind == "file":
            return Step(past.project, context.project, past.changed).moved(old.path)
    return None


def _was_taken_out(tool: Tool, registrar: Registrar, context: Context) -> bool:
    """Whether someone chose to leave it out: the registrar names it, or once did."""
    if _names(registrar.module.data, tool):
        return True
    history = context.history
    if not history.head or not history.module(history.head, tool.file):
        return False
    if history.repo and history.repo.shallow:
        return True  # the history that would tell is not here
    versions = ((c, history.module(c, registrar.path)) for c in history.versions(registrar.path))
    return any(
        old and _names(old.data, tool) and history.module(c, tool.file) for c, old in versions
    )


def _names(registrar: bytes, tool: Tool) -> bool:
    name = tool.file.split("/")[-2] if stem(tool.file) == "index" else stem(tool.file)
    return any(f"/{name}{end}".encode(errors="replace") in registrar for end in "'\"./")
