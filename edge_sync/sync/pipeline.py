"""`generate`, from the first look at the app to the edits in the user's files."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from posixpath import dirname
from time import monotonic

from edge_sync import engines
from edge_sync.errors import EdgeError
from edge_sync.history.review_log import record_review
from edge_sync.repair.run import repair
from edge_sync.report.generated import GenerateResult
from edge_sync.report.text import some
from edge_sync.rules.run import Analysis, analyse
from edge_sync.sync import apply, gate, review
from edge_sync.sync.patches import save_patch
from edge_sync.sync.run import Run, report
from edge_sync.sync.signals import uninterrupted
from edge_sync.workspace.app import App

FIRST_FOLDER = "src/edge-mcp/tools"
_REVIEWED = "an agent has already reviewed this code"


def generate(
    app: App,
    *,
    since: str | None = None,
    full: bool = False,
    dry_run: bool = False,
    show_prompt: bool = False,
    progress: Callable[[str], None] | None = None,
) -> GenerateResult:
    started = monotonic()
    engine = _engine(app, show_prompt)
    writes = not (dry_run or show_prompt)
    with _turn(app, engine, writes) as recovered:
        found = _analyse(app, since, engine)
        run = Run.begin(engine, found, full).noting(*recovered)
        run = _repair(run)
        if show_prompt:
            return _preview(run)
        run = _consult(run, progress or (lambda step: None))
        result = report(run)
        if writes:
            result = _finish(run, result)
    return replace(result, dry_run=dry_run, seconds=monotonic() - started)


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


def _analyse(app: App, since: str | None, engine: str) -> Analysis:
    found = analyse(app, app.tree, since)
    require_one_package(found)
    if found.index.tools:
        _require_named_files(found)
    if not review.is_first_run(found):
        return found
    if engine == engines.BUILTIN:
        raise EdgeError(
            f"no WebMCP tools found in {app.root}; run this in the app's folder (or pass -C DIR),"
            " name them with --file, or start with `edge-mcp init`. To have an agent write the"
            f" first ones, {engines.load(engines.DEFAULT).SETUP}"
        )
    if found.index.layout.paths:
        return found
    starting = replace(app, settings=replace(app.settings, files=(FIRST_FOLDER,)))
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
    if absent := [path for path in app.settings.files if not (app.root / path).exists()]:
        raise EdgeError(
            f"there is no {some(absent)}; correct `--file`, or `files` in edge-mcp.toml"
        )


def _repair(run: Run) -> Run:
    repaired = repair(run.found)
    if refusals := gate.judge(run.found, repaired.edits, repaired.analysis).reasons:
        return replace(run, refused_repairs=refusals)
    return replace(run, repaired=repaired)


def _preview(run: Run) -> GenerateResult:
    from edge_sync.sync.prompt import compose

    prompt = compose(run.repaired, run.errand)
    idle = (
        "the builtin engine has no agent" if run.engine == engines.BUILTIN else _reason_to_idle(run)
    )
    notices = (*prompt.notices, *([f"a run would send nothing: {idle}"] if idle else []))
    return replace(report(run.noting(*notices)), prompt=prompt.text, dry_run=True)


def _consult(run: Run, progress: Callable[[str], None]) -> Run:
    if run.engine == engines.BUILTIN:
        return run
    if idle := _reason_to_idle(run):
        return replace(run.noting(f"no model ran: {idle}"), was_reviewed=idle == _REVIEWED)
    from edge_sync.sync.agent import consult
    from edge_sync.sync.prompt import compose

    progress("reading the skills")
    prompt = compose(run.repaired, run.errand)
    work = consult(run.engine, run.repaired.analysis, prompt, progress)
    return replace(run.noting(*prompt.notices), work=work)


def _reason_to_idle(run: Run) -> str | None:
    given = run.repaired.analysis
    if review.was_reviewed(given, run.errand):
        return _REVIEWED
    if run.errand == "drift" and not review.has_drift(given):
        return "no app code has changed since the baseline; --full audits the whole app"
    return None


def _finish(run: Run, result: GenerateResult) -> GenerateResult:
    app, given = run.found.app, run.repaired.analysis
    if run.work and not run.accepted:
        result = replace(result, patch=save_patch(given, run.work.edits))
    reviewed = review.finished(given, run.analysis, run.errand, run.edits) if run.accepted else None
    with uninterrupted():
        try:
            apply.apply(app, run.edits)
        except EdgeError as error:
            patch = run.accepted and save_patch(run.found, run.edits)
            kept = f"; the agent's work is saved in {patch}" if patch else ""
            raise EdgeError(f"{error}{kept}") from None
        if reviewed:
            with suppress(OSError):  # the edits are in, and the worst is a second review
                record_review(app, reviewed)
    return result
