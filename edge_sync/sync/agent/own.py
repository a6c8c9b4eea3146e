"""The brief and the gate for the user's own coding agent, which edits the working tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from edge_sync import engines
from edge_sync.errors import EdgeError
from edge_sync.repair.run import repair
from edge_sync.report.results import Finding
from edge_sync.rules.run import analyse
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import gate
from edge_sync.sync.agent import review
from edge_sync.sync.agent.prompt import for_own_agent
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.pipeline import analyse_for
from edge_sync.sync.run import Run
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Commit, Files, Overlay

# Unlike an engine, this agent is also there to change the app's own code.
_CHECKS = tuple(check for check in gate.CHECKS if check is not gate.migration.out_of_scope)


@dataclass(frozen=True)
class JudgedEdits:
    files: tuple[str, ...]  # the tool files that differ from HEAD's
    refusals: tuple[str, ...]  # each starts with `file:line`
    findings: tuple[Finding, ...]  # the errors and reviews that are left
    notices: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "passed": not self.refusals,
            "files": list(self.files),
            "refusals": list(self.refusals),
            "findings": [finding.to_json() for finding in self.findings],
            "notices": list(self.notices),
        }


def brief(app: App, since: str | None, full: bool, only: Sequence[str]) -> str:
    found, scope = analyse_for(app, since, engines.DEFAULT), Scope(tuple(only))
    scope.require_known(found.index)
    errand = Run.begin(engines.DEFAULT, found, full, scope).errand
    if errand == "drift" and not review.has_drift(found, scope):
        return "Nothing to do: no finding is open, and no changed code is left to judge."
    return for_own_agent(found, repair(found, False, scope.names), errand, scope)


def judge(app: App) -> JudgedEdits:
    """The tool files as they are, against HEAD's, with the rest of the app as it is in both."""
    if not app.repo or not app.repo.head:
        raise EdgeError("there is no commit to compare the tool files with; commit the app first")
    head = Commit(app.repo, app.repo.head, app.tree)
    paths = sorted(app.tree.uncommitted & (_tool_files(app, head) | _tool_files(app, app.tree)))
    edits = {path: app.tree.read(path) for path in paths if app.tree.read(path) != head.read(path)}
    before = analyse(app, Overlay(app.tree, {path: head.read(path) for path in edits}))
    ruling = gate.judge(before, edits, types=True, checks=_CHECKS)
    left = tuple(one for one in ruling.analysis.findings if one.severity != "warning")
    notices = [*app.settings.notices, *ruling.notices, *ruling.analysis.notices]
    if not edits:
        notices.append("no tool file differs from HEAD's, so there was nothing to judge")
    judged = JudgedEdits(tuple(edits), ruling.reasons, left + ruling.findings, tuple(notices))
    return Secrets(app.settings.env).mask(judged)


def _tool_files(app: App, files: Files) -> set[str]:
    index = index_tools(app, files)
    return {*index.layout.files, *index.tools_in}
