"""An agent's turn: it edits the stage, the gate judges that, and it gets one second try."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from edge_sync import engines
from edge_sync.engines import EngineError, LimitReached, Limits, Outcome, Task
from edge_sync.history.reviews.review_log import Answer
from edge_sync.repair.registrar import keep_in_step
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import gate
from edge_sync.sync.agent.prompt import Prompt
from edge_sync.sync.agent.scope import Scope
from edge_sync.sync.agent.verdicts import answers_about
from edge_sync.sync.gate.soundness import may_edit
from edge_sync.sync.stage import Stage, staged
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.files import Overlay


@dataclass(frozen=True)
class Work:
    edits: Edits  # on top of the files that it was given
    ruling: gate.Ruling
    outcome: Outcome
    dropped: tuple[str, ...]
    notices: tuple[str, ...]
    answers: Mapping[str, Answer]  # by the review's id


class Unfinished(EngineError):
    """The engine failed. `edits` is what it had written to tool files by then."""

    def __init__(self, cause: EngineError, edits: Edits) -> None:
        super().__init__(str(cause))
        self.edits = edits


def consult(
    name: str, given: Analysis, scope: Scope, prompt: Prompt, progress: Callable[[str], None]
) -> Work:
    engine, app, project = engines.load(name), given.app, given.index.project
    progress("copying the app")
    with staged(app, project.files, project.workspace_folders()) as stage:
        stage.show(
            {path: text.encode(errors="replace") for path, text in prompt.attachments.items()}
        )
        task = _task(given, stage, prompt, progress)
        progress(f"starting {name}")
        try:
            first = _collect(given, scope, stage, engine.run(task), progress)
            if not first.ruling.refusals:
                return first
            progress("refused by the gate; trying once more")
            again = prompt.after_refusal(Secrets(app.settings.env).mask(first.ruling.reasons))
            try:
                outcome = engine.run(replace(task, prompt=again, spent=first.outcome.usage))
            except LimitReached as limit:
                return replace(first, notices=(*first.notices, str(limit)))
        except EngineError as error:
            raise Unfinished(error, _tool_edits(given, stage)[0]) from None
        return _merged(first, _collect(given, scope, stage, outcome, progress, first))


def _task(given: Analysis, stage: Stage, prompt: Prompt, progress: Callable[[str], None]) -> Task:
    layout, settings = given.index.layout, given.app.settings
    # No engine's guard can say "new files only", so it is the gate that keeps their neighbours.
    folders = sorted({*layout.folders, *(folder or "." for folder in layout.beside)})
    return Task(
        stage.top,
        stage.cwd,
        tuple(folders),
        tuple(sorted(layout.files)),
        prompt.system,
        prompt.user,
        Limits(settings.max_turns, settings.max_cost_usd, settings.timeout_seconds),
        settings.env,
        settings.model,
        progress=progress,
    )


def _collect(
    given: Analysis,
    scope: Scope,
    stage: Stage,
    outcome: Outcome,
    progress: Callable[[str], None],
    earlier: Work | None = None,
) -> Work:
    progress("checking the agent's work")
    edits, dropped = _tool_edits(given, stage)
    left_out = sorted(edits.keys() & scope.files_left_out(given))
    edits, strays = _completed(given, {p: new for p, new in edits.items() if p not in left_out})
    dropped += strays
    stage.reset(dropped + left_out)
    ruling = earlier.ruling if earlier and edits == earlier.edits else _judge(given, scope, edits)
    notices = [f"dropped the agent's edit to {path}, which --only leaves out" for path in left_out]
    answers = answers_about(given, ruling.analysis, outcome.summary.verdicts)
    return Work(edits, ruling, outcome, tuple(dropped), (*ruling.notices, *notices), answers)


def _judge(given: Analysis, scope: Scope, edits: Edits) -> gate.Ruling:
    ruling = gate.judge(given, edits, types=True)
    return replace(ruling, refusals=(*ruling.refusals, *scope.refusals(given, ruling.analysis)))


def _tool_edits(given: Analysis, stage: Stage) -> tuple[Edits, list[str]]:
    """The edits to tool files, and the paths of all the others."""
    edits, strays = stage.edits()
    repo, files = given.app.repo, given.index.project.files
    strays += (p for p in edits if not may_edit(given.index, p) or files.is_hidden(p))
    if repo and (new := sorted(edits.keys() - files.paths - set(strays))):
        strays += repo.ignored(new)
    kept = {}
    for path in edits.keys() - set(strays):
        content = edits[path]
        if content is not None and not content.strip():
            content = None  # an agent that finds no way to delete a file empties it
        if content != files.read(path):
            kept[path] = content
    return kept, sorted(strays)


def _completed(given: Analysis, edits: Edits) -> tuple[Edits, list[str]]:
    """`edits` with the registrar's and less the new app files; and the paths of those."""
    if not edits:
        return edits, []
    edited = given.on(Overlay(given.index.project.files, edits)).index
    strays = [path for path in sorted(edits) if _is_new_app_file(given, edited, path)]
    kept = {path: content for path, content in edits.items() if path not in strays}
    return kept | keep_in_step(given.index, edited), strays


def _is_new_app_file(given: Analysis, edited: ToolIndex, path: str) -> bool:
    """Beside a file that holds tools, a new one is a tool file only by what it is for."""
    module, before = edited.project.module(path), given.index
    if path in before.project.files.paths or before.layout.folder_of(path):
        return False
    holds_no_tool = module and not module.syntax_errors and path not in edited.tools_in
    return bool(holds_no_tool and not edited.project.importers(path))


def _merged(first: Work, second: Work) -> Work:
    earlier, later = first.outcome, second.outcome
    summary = replace(
        later.summary,
        reasons={**earlier.summary.reasons, **later.summary.reasons},
        flags=tuple(dict.fromkeys(earlier.summary.flags + later.summary.flags)),
    )
    denials = tuple(dict.fromkeys(earlier.denials + later.denials))
    return replace(
        second,
        outcome=replace(later, summary=summary, denials=denials),
        dropped=tuple(sorted({*first.dropped, *second.dropped})),
        answers={**first.answers, **second.answers},
    )
