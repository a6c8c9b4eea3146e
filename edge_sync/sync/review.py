"""Whether there is anything for an agent to judge that none has judged before."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from edge_sync.drift.analysis import Analysis, analyse
from edge_sync.drift.reviews import Review, standing_reviews
from edge_sync.drift.state import digest
from edge_sync.report.generated import Edits
from edge_sync.source.app import App
from edge_sync.source.files import Overlay
from edge_sync.source.tokens import markup, markup_fingerprint

# What the agent is asked to do; each is the name of a prompt.
Errand = Literal["drift", "full", "first"]


def review_digest(app: App, since: str | None, edits: Edits | None = None) -> str:
    """The same for two trees that give an agent the same code to judge. It calls no model.

    With `edits`, it is the digest that the tree will have once they are in it.
    """
    analysis = analyse(app, Overlay(app.tree, edits) if edits else app.tree, since)
    return digest(*sorted(_subjects(analysis, "drift")), *_tools(analysis), *app.settings.withhold)


def has_drift(analysis: Analysis) -> bool:
    return bool(analysis.changes) or any(f.severity != "warning" for f in analysis.findings)


def was_reviewed(analysis: Analysis, errand: Errand) -> bool:
    review = next(standing_reviews(analysis.app), None)
    return review is not None and _subjects(analysis, errand) <= set(review.seen)


def finished(before: Analysis, after: Analysis, errand: Errand, edits: Edits) -> Review:
    """The record of an agent that was shown `before`, and left `after`."""
    app = before.app
    commit = app.repo.head if app.repo and not _leaves_tools_out(before) else None
    # The record moves the baseline to that commit, and the next run sees these files from there.
    loose = filter(after.surface.project.covers, {*app.tree.uncommitted, *edits})
    seen = (
        _subjects(before, "drift") | _subjects(after, errand) | _changed_code(after, commit, loose)
    )
    return Review.of(app, commit, seen, edits)


def _named_files(app: App) -> tuple[str, ...]:
    return app.settings.files if app.settings.origins.get("files") == "flag" else ()


def _leaves_tools_out(analysis: Analysis) -> bool:
    """A review that `--file` narrowed must not pass for one of the other tools."""
    surface = analysis.surface
    left_out = (tool for tool in surface.tools if not surface.layout.allows(tool.file))
    return bool(_named_files(analysis.app)) and any(left_out)


def _subjects(analysis: Analysis, errand: Errand) -> set[str]:
    subjects = _changed_code(analysis, analysis.baseline, {c.file for c in analysis.changes})
    subjects |= {digest(f.rule, f.tool, f.file) for f in analysis.findings if f.severity == "error"}
    subjects.add(digest(*_named_files(analysis.app)))
    return subjects if errand == "drift" else subjects | {_whole_app(analysis)}


def _changed_code(analysis: Analysis, baseline: str | None, paths: Iterable[str]) -> set[str]:
    repo, tree = analysis.app.repo, analysis.app.tree
    return {
        digest(path, repo.blob(f"{baseline}:{tree.to_top(path)}"), _code(analysis, path))
        for path in paths
        if repo and baseline
    }


def _code(analysis: Analysis, path: str) -> str:
    surface = analysis.surface
    if module := surface.project.module(path):
        return digest(surface.app_code(path), markup_fingerprint(markup(module)))
    return digest(surface.project.files.read(path))


def _whole_app(analysis: Analysis) -> str:
    app = analysis.app
    loose = app.tree.uncommitted if app.repo else app.tree.paths
    paths = sorted(path for path in loose if not analysis.surface.layout.allows(path))
    state = (digest(path, app.tree.read(path)) for path in paths)
    who = app.settings.engine, app.settings.model
    return digest(app.repo.head if app.repo else None, *who, *state, *_tools(analysis))


def _tools(analysis: Analysis) -> list[str]:
    return sorted(digest(tool.file, tool.fingerprint) for tool in analysis.surface.tools)
