"""Whether there is anything for an agent to judge that none has judged before."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Literal

from edge_sync.history.baseline import find_baseline
from edge_sync.history.changed_symbols import MOST_FILES_PARSED
from edge_sync.history.reviews.review_log import AgentRun, standing_runs
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis, analyse
from edge_sync.sync.agent.accepted import unaccepted_changes
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.agent.verdicts import Result, Review, open_reviews
from edge_sync.syntax.tokens import fingerprint, markup, markup_fingerprint
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.app import App
from edge_sync.workspace.files import Overlay
from edge_sync.workspace.state import digest

# What the agent is asked to do; each is the name of a prompt.
Errand = Literal["drift", "full", "first"]
_Reading = Callable[[ToolIndex, str], bytes | None]

_NO_CODE = (".md", ".mdx", ".txt", ".css", ".scss", ".less")


def review_digest(app: App, since: str | None, edits: Edits | None = None) -> str:
    """The same for two trees that give an agent the same code to judge. It calls no model.

    With `edits`, it is the digest that the tree will have once they are in it.
    """
    analysis = analyse(app, Overlay(app.tree, edits) if edits else app.tree, since)
    paths = _changed_files(analysis)
    read = _readings(paths)[-1]
    code = (_file_digest(analysis, analysis.baseline, path, read) for path in sorted(paths))
    asked = sorted(_questions(analysis, "drift", Scope()))
    return digest(*code, *asked, *_tools(analysis), *app.settings.withhold)


def is_first_run(analysis: Analysis) -> bool:
    return not (analysis.index.tools or analysis.index.unread_calls or analysis.findings)


def has_drift(analysis: Analysis, scope: Scope) -> bool:
    if scope.findings(analysis):
        return True
    return not scope.names and any(unaccepted_changes(analysis))


def earlier_run(analysis: Analysis, errand: Errand, scope: Scope) -> AgentRun | None:
    """The last run, if it was shown all that an agent would be now, and answered every review."""
    run = next(standing_runs(analysis.app), None)
    if run is None:
        return None
    asked, seen = _questions(analysis, errand, scope), set(run.seen)
    if run.has_verdicts:
        asked |= _keys(_unanswered(analysis, scope))
    is_seen = asked <= seen and all(
        any(_file_digest(analysis, analysis.baseline, path, read) in seen for read in _READINGS)
        for path in _changed_files(analysis)
    )
    return run if is_seen else None


def finished(
    before: Analysis,
    after: Analysis,
    errand: Errand,
    scope: Scope,
    edits: Edits,
    results: Sequence[Result],
) -> AgentRun:
    """The record of an agent that was shown `before`, and left `after`."""
    app = before.app
    commit = _next_baseline(before, scope, results)
    seen = _questions(before, "drift", scope) | _questions(after, errand, scope)
    # A review that the agent's own edits raise is for a person.
    seen |= _keys(open_reviews(after)) - _keys(open_reviews(before))
    # The next run sees these files from `commit`.
    loose = {*filter(after.index.project.covers, {*app.tree.uncommitted, *edits})}
    for base, paths in ((before.baseline, {*_changed_files(before), *edits}), (commit, loose)):
        seen |= {_file_digest(after, base, p, read) for p in paths for read in _readings(paths)}
    return AgentRun.of(app, commit, seen, edits)


def _next_baseline(before: Analysis, scope: Scope, results: Sequence[Result]) -> str | None:
    """It stays behind what is still open, even when the tools are committed."""
    app = before.app
    if not app.repo or _leaves_tools_out(before):
        return None
    if scope.names or any(each.is_open for each in results) or not _sees_all(before):
        return _usual_baseline(before)
    return app.repo.head


def _sees_all(analysis: Analysis) -> bool:
    """False where `--since` leaves out changes that a plain run would look at."""
    repo, baseline, usual = analysis.app.repo, analysis.baseline, _usual_baseline(analysis)
    if not (repo and baseline and usual) or baseline == usual:
        return True
    return repo.merge_base(baseline, usual) == baseline


def _usual_baseline(analysis: Analysis) -> str | None:
    return find_baseline(analysis.app, None, analysis.index.layout.paths)


def _unanswered(analysis: Analysis, scope: Scope) -> Iterator[Review]:
    answers = analysis.facts.answers.log.answers
    for each in open_reviews(analysis):
        if scope.covers(each.finding) and not each.question.answer_in(answers):
            yield each


def _keys(reviews: Iterable[Review]) -> set[str]:
    return {digest(each.question.tool, code) for each in reviews for code in each.question.code}


def named_files(app: App) -> tuple[str, ...]:
    return app.settings.files if app.settings.origins.get("files") == "flag" else ()


def _leaves_tools_out(analysis: Analysis) -> bool:
    """A review that `--file` narrowed must not pass for one of the other tools."""
    index = analysis.index
    left_out = (tool for tool in index.tools if not index.layout.allows(tool.file))
    return bool(named_files(analysis.app)) and any(left_out)


def _questions(analysis: Analysis, errand: Errand, scope: Scope) -> set[str]:
    """What the agent is asked, besides the reviews and the changed code."""
    errors = (f for f in analysis.findings if f.severity == "error")
    asked = {
        digest(*named_files(analysis.app), *sorted(scope.names)),
        *(digest(f.rule, f.file, f.message) for f in errors),
    }
    return asked if errand == "drift" else asked | {_whole_app(analysis)}


def _changed_files(analysis: Analysis) -> set[str]:
    changed = analysis.changes
    if changed is None:
        return set()
    is_many = len(changed.files) > MOST_FILES_PARSED
    return {path for path in changed.files if is_many or changed.in_file(path)}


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
    """Many files are compared by their bytes. At worst, a changed comment costs one more review."""
    return _READINGS if len(paths) <= MOST_FILES_PARSED else _READINGS[:1]


def _whole_app(analysis: Analysis) -> str:
    app, index = analysis.app, analysis.index
    state = [digest(path, app.tree.read(path)) for path in _uncommitted_code(analysis)]
    state += sorted(digest(index.app_code(path)) for path in index.layout.files)
    who = app.settings.engine, app.settings.model
    return digest(app.repo.head if app.repo else None, *who, *state, *_tools(analysis))


def _uncommitted_code(analysis: Analysis) -> list[str]:
    app, index = analysis.app, analysis.index
    loose = app.tree.uncommitted if app.repo and app.repo.head else index.project.files.paths
    code = (path for path in loose if index.project.covers(path) and not path.endswith(_NO_CODE))
    return sorted(path for path in code if not index.layout.allows(path))


def _tools(analysis: Analysis) -> list[str]:
    return sorted(digest(tool.file, tool.fingerprint) for tool in analysis.index.tools)
