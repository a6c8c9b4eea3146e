"""An agent's turn: it edits the stage, the gate judges that, and it gets one second try."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from edge_sync import engines
from edge_sync.engines import Engine, EngineError, LimitReached, Limits, Outcome, Task
from edge_sync.engines.task import OWN_FOLDER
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
from edge_sync.sync.signals import uninterrupted
from edge_sync.sync.stage import Stage, staged
from edge_sync.tools.forms.files import editable_forms
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.files import Overlay

_CHANGES = ("edit ", "write ", "delete ")
_ALL_DENIED = (
    "every edit that the agent tried was denied, so none was made;"
    " if a file below holds tools, name it with --file"
)


@dataclass(frozen=True)
class Work:
    edits: Edits  # on top of the files that it was given
    ruling: gate.Ruling
    outcome: Outcome
    dropped: tuple[str, ...]
    notices: tuple[str, ...]
    answers: Mapping[str, Answer]  # by the review's id


class Unfinished(Exception):
    """The engine failed or was interrupted. `edits` is what it had written to tool files."""

    def __init__(self, cause: EngineError | KeyboardInterrupt, edits: Edits) -> None:
        super().__init__(str(cause))
        self.cause, self.edits = cause, edits


def consult(
    name: str, given: Analysis, scope: Scope, prompt: Prompt, progress: Callable[[str], None]
) -> Work:
    engine, app, project = engines.load(name), given.app, given.index.project
    progress("copying the app")
    with staged(app, project.files, project.workspace_folders()) as stage:
        own = {**prompt.attachments, f"{OWN_FOLDER}/.ignore": "*\n"}  # so ripgrep skips them
        stage.show({path: text.encode(errors="replace") for path, text in own.items()})
        referee = _Referee(given, scope, stage, progress)
        task = replace(_task(given, stage, prompt, progress), gate=referee.advise)
        progress(f"starting {name}")
        try:
            return _rounds(engine, task, prompt, referee)
        except (EngineError, KeyboardInterrupt) as cause:
            with uninterrupted():
                raise Unfinished(cause, _tool_edits(given, stage)[0]) from None


def _rounds(engine: Engine, task: Task, prompt: Prompt, referee: _Referee) -> Work:
    first = referee.collect(engine.run(task))
    if not first.ruling.refusals:
        return first
    task.progress("refused by the gate; trying once more")
    again = prompt.after_refusal(Secrets(task.env).mask(first.ruling.reasons))
    transcript, spent = first.outcome.transcript, first.outcome.usage
    if not transcript:
        again = f"{task.prompt}\n{again}"
    try:
        outcome = engine.run(replace(task, prompt=again, spent=spent, transcript=transcript))
    except LimitReached as limit:
        if _tool_edits(referee.given, referee.stage)[0].items() - first.edits.items():
            raise  # so that the second round's edits are saved too
        return replace(first, notices=(*first.notices, str(limit)))
    return _merged(first, referee.collect(outcome))


def _task(given: Analysis, stage: Stage, prompt: Prompt, progress: Callable[[str], None]) -> Task:
    layout, settings = given.index.layout, given.app.settings
    # No engine's guard can say "new files only", so it is the gate that keeps their neighbours.
    folders = sorted({*layout.folders, *(folder or "." for folder in layout.beside)})
    return Task(
        stage.top,
        stage.cwd,
        tuple(folders),
        tuple(sorted(layout.files.union(editable_forms(given.index)))),
        prompt.system,
        prompt.user,
        Limits(settings.max_turns, settings.max_cost_usd, settings.timeout_seconds),
        settings.env,
        settings.model,
        progress=progress,
    )


@dataclass
class _Referee:
    """Puts what is in the stage to the gate."""

    given: Analysis
    scope: Scope
    stage: Stage
    progress: Callable[[str], None]
    last: tuple[Edits, gate.Ruling] | None = field(default=None, init=False)

    def advise(self) -> str:
        """The answer to an agent that asks before it finishes."""
        edits, dropped, left_out = self._edits()
        ruling = self._judge(edits)
        errors = [f for f in self.scope.findings(ruling.analysis) if f.severity == "error"]
        lines = [
            "These edits would be refused." if ruling.refusals else "These edits would pass.",
            *ruling.reasons,
            *(
                f"{path} is not yours to change; that edit is dropped"
                for path in dropped + left_out
            ),
            *(f"{f.file}:{f.line} still has an error: {f.message}" for f in errors),
        ]
        return "\n".join(Secrets(self.given.app.settings.env).mask(lines))

    def collect(self, outcome: Outcome) -> Work:
        edits, dropped, left_out = self._edits()
        self.stage.reset(dropped + left_out)
        ruling = self._judge(edits)
        notices = [f"dropped the agent's edit to {p}, which --only leaves out" for p in left_out]
        if not edits and any(denial.startswith(_CHANGES) for denial in outcome.denials):
            notices.append(_ALL_DENIED)
        answers = answers_about(self.given, ruling.analysis, outcome.summary.verdicts)
        return Work(edits, ruling, outcome, tuple(dropped), (*ruling.notices, *notices), answers)

    def _edits(self) -> tuple[Edits, list[str], list[str]]:
        """Those that count; the paths that are no tool files; and those that --only leaves out."""
        self.progress("checking the agent's work")
        edits, dropped = _tool_edits(self.given, self.stage)
        left_out = sorted(edits.keys() & self.scope.files_left_out(self.given))
        wanted = {path: new for path, new in edits.items() if path not in left_out}
        edits, strays = _completed(self.given, wanted)
        return edits, dropped + strays, left_out

    def _judge(self, edits: Edits) -> gate.Ruling:
        if not self.last or self.last[0] != edits:  # the compiler is slow
            ruling = gate.judge(self.given, edits, types=True)
            refusals = (*ruling.refusals, *self.scope.refusals(self.given, ruling.analysis))
            self.last = edits, replace(ruling, refusals=refusals)
        return self.last[1]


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
