"""Make every repair that the findings allow, until none is left."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from edge_sync.edit.editor import Editor
from edge_sync.repair import arguments, enums, names, registrar, removal, strings
from edge_sync.repair.leftovers import without_leftovers
from edge_sync.report.results import Place
from edge_sync.rules.rule import (
    Diagnosis,
    Obsolete,
    Rearranged,
    Relisted,
    Renamed,
    Respelled,
    Unlisted,
    Unregistered,
)
from edge_sync.rules.run import Analysis
from edge_sync.syntax.module import Module
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.files import Overlay

# Each makes its edits and returns the findings that it has settled.
REPAIRS: dict[type, Callable[[list[Diagnosis], Editor, ToolIndex], list[Diagnosis]]] = {
    Obsolete: removal.remove_tools,
    Unlisted: registrar.mend_registrars,
    Respelled: strings.follow_strings,
    Renamed: names.follow_names,
    Rearranged: arguments.follow_parameters,
    Relisted: enums.follow_enums,
    Unregistered: registrar.mend_registrars,
}
_MAX_ROUNDS = 12


@dataclass(frozen=True)
class Repair:
    tool: str | None
    file: str
    reason: str
    evidence: tuple[Place, ...]


@dataclass(frozen=True)
class Repaired:
    edits: dict[str, bytes | None]
    repairs: tuple[Repair, ...]
    analysis: Analysis  # of the files with the edits


def repair(analysis: Analysis) -> Repaired:
    files, current = analysis.index.project.files, analysis
    edits: dict[str, bytes | None] = {}
    settled: list[Diagnosis] = []
    for _ in range(_MAX_ROUNDS):
        made, done = _round(current)
        if not made:
            break
        edits |= made
        settled += done
        current = analysis.on(Overlay(files, edits), repaired=settled)
    current.offers_repairs = False
    repairs = (
        Repair(d.finding.tool, d.finding.file, d.summary, d.finding.evidence[:1]) for d in settled
    )
    return Repaired(edits, tuple(dict.fromkeys(repairs)), current)


def _round(analysis: Analysis) -> tuple[dict[str, bytes | None], list[Diagnosis]]:
    """A file gets one kind of repair in a round, so that no two edits can overlap."""
    edits: dict[str, bytes | None] = {}
    settled = []
    for kind, mend in REPAIRS.items():
        diagnoses = [
            d for d in analysis.diagnoses if type(d.remedy) is kind and d.finding.file not in edits
        ]
        editor = Editor()
        done = mend(diagnoses, editor, analysis.index) if diagnoses else []
        made = editor.result()
        read = analysis.index.project.files.read
        is_sound = all(_parses(p, read(p)) and _parses(p, data) for p, data in made.items())
        if done and edits.keys().isdisjoint(made) and is_sound:
            edits |= {
                p: data and without_leftovers(analysis.index, p, data) for p, data in made.items()
            }
            settled += done
    return edits, settled


def _parses(path: str, data: bytes | None) -> bool:
    return data is None or not Module(path, data).syntax_errors
