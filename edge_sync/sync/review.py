"""Whether there is anything for an agent to judge that none has judged before."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Literal

from edge_sync.history.review_log import Review, standing_reviews
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis, analyse
from edge_sync.syntax.tokens import fingerprint, markup, markup_fingerprint
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Overlay
from edge_sync.workspace.state import digest

# What the agent is asked to do; each is the name of a prompt.
Errand = Literal["drift", "full", "first"]
_Reading = Callable[[ToolIndex, str], bytes | None]


# Past this many changed files, only their bytes are compared. That takes no parsing, and the worst
# that follows is one more review after a change to comments.
_MOST_FILES_PARSED = 100
_NO_CODE = (".md", ".mdx", ".txt", ".css", ".scss", ".less")


def review_digest(app: App, since: str | None, edits: Edits | None = None) -> str:
    """The same for two trees that give an agent the same code to judge. It calls no model.

    With `edits`, it is the digest that the tree will have once they are in it.
    """
    analysis = analyse(app, Overlay(app.tree, edits) if edits else app.tree, since)
    paths = _changed_files(analysis)
    read = _readings(paths)[-1]
    code = (_file_digest(analysis, analysis.baseline, path, read) for path in sorted(paths))
    return digest(
        *code, *sorted(_questions(analysis, "drift")), *_tools(analysis), *app.settings.withhold
    )


def is_first_run(analysis: Analysis) -> bool:
    return not analysis.index.tools and not analysis.findings


def has_drift(analysis: Analysis) -> bool:
    return bool(analysis.changes) or any(f.severity != "warning" for f in analysis.findings)


def was_reviewed(analysis: Analysis, errand: Errand) -> bool:
    review = next(standing_reviews(analysis.app), None)
    seen = set(review.seen if review else ())
    return _questions(analysis, errand) <= seen and all(
        any(_file_digest(analysis, analysis.baseline, path, read) in seen for read in _READINGS)
        for path in _changed_files(analysis)
    )


def finished(before: Analysis, after: Analysis, errand: Errand, edits: Edits) -> Review:
    """The record of an agent that was shown `before`, and left `after`."""
    app = before.app
    commit = app.repo.head if app.repo and not _leaves_tools_out(before) else None
    seen = _questions(before, "drift") | _questions(after, errand)
    # The record moves the baseline to `commit`, and the next run sees these files from there.
    loose = {*filter(after.index.project.covers, {*app.tree.uncommitted, *edits})}
    for base, paths in ((before.baseline, {*_changed_files(before), *edits}), (commit, loose)):
        seen |= {_file_digest(after, base, p, read) for p in paths for read in _readings(paths)}
    return Review.of(app, commit, seen, edits)


def _named_files(app: App) -> tuple[str, ...]:
    return app.settings.files if app.settings.origins.get("files") == "flag" else ()


def _leaves_tools_out(analysis: Analysis) -> bool:
    """A review that `--file` narrowed must not pass for one of the other tools."""
    index = analysis.index
    left_out = (tool for tool in index.tools if not index.layout.allows(tool.file))
    return bool(_named_files(analysis.app)) and any(left_out)


def _questions(analysis: Analysis, errand: Errand) -> set[str]:
    """What the agent is asked, besides the changed code."""
    errors = (f for f in analysis.findings if f.severity == "error")
    asked = {
        digest(*_named_files(analysis.app)),
        *(digest(f.rule, f.file, f.message) for f in errors),
    }
    return asked if errand == "drift" else asked | {_whole_app(analysis)}


def _changed_files(analysis: Analysis) -> set[str]:
    return {change.file for change in analysis.changes}


def _file_digest(analysis: Analysis, base: str | None, path: str, read: _Reading) -> str:
    repo, tree = analysis.app.repo, analysis.app.tree
    was = repo.blob(f"{base}:{tree.to_top(path)}") if repo and base else None
    return digest(path, was, read(analysis.index, path))


def _bytes(index: ToolIndex, path: str) -> bytes | None:
    return index.project.files.read(path)


def _code(index: ToolIndex, path: str) -> bytes | None:
    """The file less its comments, its formatting and its tools."""
    module = index.project.module(path)
    if not module:
        return _bytes(index, path)
    script = index.app_code(path) if path in index.tools_in else fingerprint(module.root)
    return script + markup_fingerprint(markup(module))


_READINGS = (_bytes, _code)  # the quicker first


def _readings(paths: Collection[str]) -> tuple[_Reading, ...]:
    return _READINGS if len(paths) <= _MOST_FILES_PARSED else _READINGS[:1]


def _whole_app(analysis: Analysis) -> str:
    app, index = analysis.app, analysis.index
    loose = app.tree.uncommitted if app.repo and app.repo.head else index.project.files.paths
    code = (path for path in loose if index.project.covers(path) and not path.endswith(_NO_CODE))
    paths = sorted(path for path in code if not index.layout.allows(path))
    state = [digest(path, app.tree.read(path)) for path in paths]
    state += sorted(digest(index.app_code(path)) for path in index.layout.files)
    who = app.settings.engine, app.settings.model
    return digest(app.repo.head if app.repo else None, *who, *state, *_tools(analysis))


def _tools(analysis: Analysis) -> list[str]:
    return sorted(digest(tool.file, tool.fingerprint) for tool in analysis.index.tools)
