"""Imports, and files loaded by address, that lead to no file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer.values import Missing
from edge_sync.rules.facts import Facts, fact
from edge_sync.syntax.code import Code
from edge_sync.syntax.resolution.file_lookup import spellings
from edge_sync.syntax.resolution.import_distance import Barrels
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.linker import messages_of
from edge_sync.workspace.file_kinds import ASSETS


class MissingFile(NamedTuple):
    tool: Tool
    address: str
    missing: Missing
    is_absent: bool  # as opposed to generated, or kept elsewhere


@fact
def missing_files(facts: Facts) -> Iterator[MissingFile]:
    """The files that tools load by address, as a worker is, and that are not there."""
    for tool in facts.index.tools:
        for message in messages_of(tool):
            if message.kind != "file" or not facts.index.is_own(message.code):
                continue
            target = facts.project.resolve(message.code.file, message.text)
            if target.kind == "absent":
                missing = Missing("module", message.code, target.path, True)
                yield MissingFile(tool, message.text, missing, is_absent(missing, facts))


class BrokenBarrel(NamedTuple):
    source: Code  # the string of the import in a tool's file
    missing: Missing  # of the re-export behind it


@fact
def broken_barrels(facts: Facts) -> Iterator[BrokenBarrel]:
    """The imports in tool files that go through a re-export from a file that is not there."""
    barrels = Barrels(facts.project)
    for module in facts.own_modules():
        for found in module.imports:
            for source in barrels.dead_ends(found):
                target = facts.project.resolve(source.file, source.key)
                missing = Missing("module", source, target.path, target.kind == "absent")
                # A barrel among the tool files answers for its own imports.
                is_own = source.file in facts.index.layout.files
                if not is_own and is_absent(missing, facts, _existed(source, facts)):
                    yield BrokenBarrel(found.source, missing)


def _existed(source: Code, facts: Facts) -> bool:
    before = facts.history.at_baseline
    return before is not None and before.project.resolve(source.file, source.key).kind == "file"


def is_absent(module: Missing, facts: Facts, existed: bool = False) -> bool:
    """Whether an import certainly leads nowhere."""
    if not (module.certain or existed):
        return False
    app, files = facts.index.app, facts.project.files
    paths = spellings(module.home) if module.home else []
    if any((app.root / path).is_file() for path in paths if path not in files.uncommitted):
        return False
    return not (app.repo and paths and app.repo.ignored(paths))


def unchecked_import(source: Code) -> Iterator[str]:
    """The notice for an import that only may lead nowhere."""
    if not source.key.partition("?")[0].endswith(ASSETS):
        yield (
            f"{source.file}:{source.line} imports {source.key}, which is generated or kept"
            " elsewhere, so it was not checked"
        )


def is_registrar_entry(source: Code, facts: Facts) -> bool:
    """Whether an import is a folder's registrar naming a file beside it."""
    folder = facts.index.layout.folder_of(facts.project.resolve(source.file, source.key).path)
    own = (r.folder for r in facts.index.registrars if r.path == source.file)
    return folder is not None and folder in own
