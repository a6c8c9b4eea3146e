"""Make the repairs that the findings allow, and work out the edits of the suggestions."""

from __future__ import annotations

from collections.abc import Callable, Collection

from edge_sync.edit.editor import Editor
from edge_sync.frozen import Frozen
from edge_sync.history import remedies
from edge_sync.repair import (
    arguments,
    enums,
    hints,
    migration,
    names,
    registrar,
    removal,
    rewrites,
    strings,
)
from edge_sync.repair.leftovers import without_leftovers
from edge_sync.report.results import Place
from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.run import Analysis
from edge_sync.rules.safe_remedies import held_back, left_broken
from edge_sync.syntax.module import Module
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.files import Overlay

Edits = dict[str, bytes | None]

# Each makes its edits and returns the findings that it has settled.
REPAIRS: dict[type, Callable[[list[Diagnosis], Editor, ToolIndex], list[Diagnosis]]] = {
    remedies.Migrated: migration.migrate,  # first, as the gate works it out on the same files
    remedies.Obsolete: removal.remove_tools,
    remedies.Unlisted: registrar.mend_registrars,
    remedies.Respelled: strings.follow_strings,
    remedies.Renamed: names.follow_names,
    remedies.Rearranged: arguments.follow_parameters,
    remedies.Rewritten: rewrites.rewrite,
    remedies.Relisted: enums.follow_enums,
    remedies.Unregistered: registrar.mend_registrars,
    remedies.Hinted: hints.add_hints,
}
_MAX_ROUNDS = 12


class Repair(Frozen):
    tool: str | None
    file: str
    reason: str
    evidence: tuple[Place, ...]


class Suggestion(Frozen):
    tool: str | None  # None where it is for several tools, or for none
    rule: str
    file: str
    reason: str
    edits: Edits  # on top of the repairs


class Repaired(Frozen):
    edits: Edits
    repairs: tuple[Repair, ...]
    analysis: Analysis  # of the files with the edits
    suggestions: tuple[Suggestion, ...] = ()


class _Scope(Frozen):
    unsafe: bool
    only: Collection[str]  # rules and tools; empty for all
    held: frozenset[str] = frozenset()  # tools that safe repairs would leave broken

    def covers(self, one: Diagnosis) -> bool:
        return not self.only or one.finding.rule in self.only or one.finding.tool in self.only

    def to_apply(self, analysis: Analysis) -> list[Diagnosis]:
        found = filter(self.covers, held_back(analysis.diagnoses, self.held))
        return [one for one in found if self.unsafe or not one.doubt]


def repair(analysis: Analysis, unsafe: bool = False, only: Collection[str] = ()) -> Repaired:
    scope = _Scope(unsafe, only)
    while True:
        edits, settled, after = _until_done(analysis, scope)
        edited = {one.tool.label for one in settled if one.tool}
        # A repair can uncover a fault that the first one hid.
        broken = edited & left_broken(after.diagnoses)
        if unsafe or not broken:
            break
        scope = scope.replace(held=scope.held | broken)
    suggestions, left = _suggest(held_back(after.diagnoses, scope.held), scope, after.index)
    repairs = dict.fromkeys(map(_described, settled))
    return Repaired(edits, tuple(repairs), after.with_diagnoses(left), suggestions)


def _described(one: Diagnosis) -> Repair:
    return Repair(one.finding.tool, one.finding.file, one.summary, one.finding.evidence[:1])


def _until_done(analysis: Analysis, scope: _Scope) -> tuple[Edits, list[Diagnosis], Analysis]:
    edits: Edits = {}
    settled: list[Diagnosis] = []
    current = analysis
    for _ in range(_MAX_ROUNDS):
        made, done = _round(scope.to_apply(current), current.index)
        if not made:
            break
        edits |= made
        settled += done
        current = analysis.on(Overlay(analysis.index.project.files, edits))
    return edits, settled, current


def _round(diagnoses: list[Diagnosis], index: ToolIndex) -> tuple[Edits, list[Diagnosis]]:
    """A file gets one kind of repair in a round, so that no two edits can overlap."""
    edits: Edits = {}
    settled = []
    for kind in REPAIRS:
        chosen = [d for d in diagnoses if type(d.remedy) is kind and d.finding.file not in edits]
        made, done = _mend(chosen, index) if chosen else ({}, [])
        if edits.keys().isdisjoint(made):
            edits |= made
            settled += done
    return edits, settled


def _mend(alike: list[Diagnosis], index: ToolIndex) -> tuple[Edits, list[Diagnosis]]:
    editor = Editor()
    done = REPAIRS[type(alike[0].remedy)](alike, editor, index)
    made = editor.result()
    versions = ((p, v) for p, new in made.items() for v in (index.project.files.read(p), new))
    if not done or any(data and Module(path, data).syntax_errors for path, data in versions):
        return {}, []
    return {
        path: data and without_leftovers(index, path, data) for path, data in made.items()
    }, done


def _suggest(
    diagnoses: list[Diagnosis], scope: _Scope, index: ToolIndex
) -> tuple[tuple[Suggestion, ...], list[Diagnosis]]:
    """The suggestions, and `diagnoses` less the remedies that have been tried in vain."""
    groups: dict[object, list[Diagnosis]] = {}
    for one in filter(scope.covers, diagnoses):
        if one.remedy and one.doubt and not scope.unsafe:
            is_per_tool = isinstance(one.remedy, remedies.Obsolete | remedies.Unregistered)
            key = one.tool if is_per_tool else one.finding.cause
            groups.setdefault((type(one.remedy), key), []).append(one)
    suggestions, offered = [], set[object]()
    for group in groups.values():
        edits, done = _mend(group, index)
        if edits:
            suggestions.append(_suggestion(done, edits))
            offered.update(one.finding for one in group)
    left = []
    for one in diagnoses:
        is_spent = scope.covers(one) and one.finding not in offered
        left.append(one.replace(remedy=None) if is_spent else one)
    return tuple(suggestions), left


def _suggestion(done: list[Diagnosis], edits: Edits) -> Suggestion:
    first = done[0]
    tool = first.finding.tool if all(one.tool is first.tool for one in done) else None
    reason = f"{first.summary}; not applied, because {first.doubt}"
    return Suggestion(tool, first.finding.rule, first.finding.file, reason, edits)
