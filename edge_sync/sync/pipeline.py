"""`generate`, from the first look at the app to the edits in the user's files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from posixpath import dirname
from time import monotonic
from typing import TYPE_CHECKING

from edge_sync import engines
from edge_sync.errors import EdgeError
from edge_sync.history.reviews.review_log import ReviewLog, write_log
from edge_sync.repair.run import repair
from edge_sync.report.generated import Edits, GenerateResult
from edge_sync.report.operations import first_steps
from edge_sync.report.text import count, some
from edge_sync.rules.run import Analysis, analyse
from edge_sync.sync import apply, gate
from edge_sync.sync.agent import record, review
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.patches import save_patch
from edge_sync.sync.run import Run, report
from edge_sync.sync.signals import uninterrupted
from edge_sync.workspace.app import App

if TYPE_CHECKING:
    from edge_sync.sync.agent.consult import Unfinished

FIRST_FOLDER = "src/edge-mcp/tools"


class AgentFailed(engines.EngineError):
    """`result` is that of the repairs, which need no agent and were made all the same."""

    def __init__(self, message: str, result: GenerateResult) -> None:
        super().__init__(message)
        self.result = result


def generate(
    app: App,
    *,
    since: str | None = None,
    full: bool = False,
    unsafe: bool = False,
    only: Sequence[str] = (),
    dry_run: bool = False,
    show_prompt: bool = False,
    progress: Callable[[str], None] | None = None,
) -> GenerateResult:
    started = monotonic()
    engine = _engine(app, show_prompt)
    writes = not (dry_run or show_prompt)
    with _turn(app, engine, writes) as recovered:
        found = analyse_for(app, since, engine)
        scope = Scope(tuple(only))
        scope.require_known(found.index)
        run = Run.begin(engine, found, full, scope).noting(*recovered)
        run = _repair(run, unsafe)
        if show_prompt:
            return _preview(run, since)
        run = _consult(run, progress or (lambda step: None))
        result, log = _conclude(run, since)
        if writes:
            result = _finish(run, result, log)
    if log:
        result = replace(result, review_log=replace(log, runs=[]).to_json())
    result = replace(result, dry_run=dry_run, seconds=monotonic() - started)
    if run.unfinished:
        raise _failure(run, run.unfinished, result)
    return result


def _engine(app: App, show_prompt: bool) -> str:
    if show_prompt:  # it takes no credentials to look
        return app.settings.engine or engines.DEFAULT
    return engines.choose(app.settings)


def _turn(app: App, engine: str, writes: bool) -> AbstractContextManager[tuple[str, ...]]:
    """An agent's run is alone from its start. Repairs are quick, and lock only to write."""
    was_cut_short = apply.was_cut_short(app)
    if writes and (engine != engines.BUILTIN or was_cut_short):
        return apply.exclusive(app)
    notice = "an earlier run was stopped while it wrote its edits; `edge-mcp undo` takes them back"
    return nullcontext((notice,) if was_cut_short else ())


def analyse_for(app: App, since: str | None, engine: str) -> Analysis:
    found = analyse(app, app.tree, since)
    require_one_package(found)
    if found.index.tools:
        _require_named_files(found)
    if not review.is_first_run(found):
        return found
    if engine == engines.BUILTIN:
        raise EdgeError(
            f"no WebMCP tools found in {app.root}. {first_steps(bool(found.index.registrars))}."
            " If the app has tools, run this in its folder (or pass -C DIR), or name them with"
            f" --file. To have an agent write the first ones, {engines.load(engines.DEFAULT).SETUP}"
        )
    if found.index.layout.paths:
        return found
    starting = app.replace(settings=replace(app.settings, files=(FIRST_FOLDER,)))
    return analyse(starting, starting.tree, since)


def require_one_package(found: Analysis) -> None:
    packages = found.index.project.packages
    manifests = {packages.nearest(f, "package.json") for f in found.index.layout.folders}
    if len(manifests) > 1 and not found.app.settings.files:
        folders = sorted(dirname(manifest or "") or "." for manifest in manifests)
        raise EdgeError(f"several packages have tools ({some(folders)}); choose one with -C DIR")


def _require_named_files(found: Analysis) -> None:
    """In an app that has tools, a path that is not there is a slip, and no new tools folder."""
    app = found.app
    named = [path for path in app.settings.files if "*" not in path]
    if absent := [path for path in named if not (app.root / path).exists()]:
        raise EdgeError(
            f"there is no {some(absent)}; correct `--file`, or `files` in edge-mcp.toml"
        )


def _repair(run: Run, unsafe: bool) -> Run:
    repaired = repair(run.found, unsafe, run.scope.names)
    ruling = gate.judge(run.found, repaired.edits, repaired.analysis, types=unsafe)
    if not ruling.refusals:
        return replace(run.noting(*ruling.notices), repaired=repaired)
    # A guess that is refused does not take the safe repairs with it.
    return replace(_repair(run, False) if unsafe else run, refused_repairs=ruling.reasons)


def _preview(run: Run, since: str | None) -> GenerateResult:
    from edge_sync.sync.agent.prompt import compose

    prompt = compose(run.repaired, run.errand, run.scope)
    run = _recall(run).noting(*prompt.notices)
    if idle := _reason_to_idle(run):
        run = run.noting(f"a run would send nothing: {idle}")
    return replace(report(run, since), prompt=prompt.text, dry_run=True)


def _consult(run: Run, progress: Callable[[str], None]) -> Run:
    if run.engine == engines.BUILTIN:
        return run
    run = _recall(run)
    if idle := _reason_to_idle(run):
        return run.noting(f"no model ran: {idle}")
    from edge_sync.sync.agent.consult import Unfinished, consult
    from edge_sync.sync.agent.prompt import compose

    progress("reading the skills")
    prompt = compose(run.repaired, run.errand, run.scope)
    try:
        work = consult(run.engine, run.repaired.analysis, run.scope, prompt, progress)
    except Unfinished as unfinished:
        if isinstance(unfinished.cause, KeyboardInterrupt):
            raise _interruption(run, unfinished.edits) from None
        return replace(run, unfinished=unfinished)
    return replace(run.noting(*prompt.notices), work=work)


def _conclude(run: Run, since: str | None) -> tuple[GenerateResult, ReviewLog | None]:
    try:
        return report(run, since), _log_after(run) if run.work or run.results else None
    except KeyboardInterrupt:
        paid_for = run.work or run.unfinished
        raise _interruption(run, paid_for.edits if paid_for else {}) from None


def _interruption(run: Run, agents_edits: Edits) -> KeyboardInterrupt:
    saved = _saved(run, agents_edits and {**run.repaired.edits, **agents_edits})
    return KeyboardInterrupt(saved)


def _failure(run: Run, unfinished: Unfinished, result: GenerateResult) -> AgentFailed:
    message, edits = str(unfinished), unfinished.edits
    if result.edits:
        done = "would change" if result.dry_run else "have changed"
        message += f"; the repairs that need no model {done} {count(len(result.edits), 'file')}"
    # The patch must fit the files as the run leaves them.
    if result.dry_run:
        patch = save_patch(run.found, {**run.edits, **edits}) if edits else None
    else:
        patch = save_patch(run.repaired.analysis, edits) if edits else None
    if patch:
        message += f"; the agent's work is saved in {patch}"
    return AgentFailed(message, replace(result, patch=patch))


def _recall(run: Run) -> Run:
    return replace(run, earlier=review.earlier_run(run.repaired.analysis, run.errand, run.scope))


def _reason_to_idle(run: Run) -> str | None:
    if run.engine == engines.BUILTIN:
        return "the builtin engine has no agent"
    if run.earlier:
        return "an agent has already reviewed this code"
    if run.errand != "drift" or review.has_drift(run.repaired.analysis, run.scope):
        return None
    if run.scope.names:
        return f"nothing is left to judge for {some(run.scope.names)}"
    return "no app code has changed since the baseline; --full audits the whole app"


def _finish(run: Run, result: GenerateResult, log: ReviewLog | None) -> GenerateResult:
    app = run.found.app
    if run.work and not run.accepted:
        result = replace(result, patch=save_patch(run.repaired.analysis, run.work.edits))
    with uninterrupted():
        try:
            apply.apply(app, run.edits)
        except EdgeError as error:
            paid = run.unfinished or run.accepted
            saved = _saved(run, {**run.edits, **paid.edits} if paid else {})
            raise EdgeError(f"{error}{saved}") from None
        if log:
            with suppress(OSError):  # the edits are in, and the worst is a second review
                write_log(app, log)
    return result


def _log_after(run: Run) -> ReviewLog:
    given, final = run.repaired.analysis, run.analysis
    log = record.with_results(given, final, run.results)
    if not run.accepted:  # the answers count, but the code may be shown to an agent again
        return log
    this = review.finished(given, final, run.errand, run.scope, run.edits, run.results)
    return replace(log, runs=[this, *log.runs])


def _saved(run: Run, edits: Edits) -> str:
    """Keep work that cannot be applied. Returns the end of the message that says so."""
    patch = edits and save_patch(run.found, edits)
    return f"; the agent's work is saved in {patch}" if patch else ""
