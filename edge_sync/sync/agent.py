"""An agent's turn: it edits the stage, the gate judges that, and it gets one second try."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from edge_sync import engines
from edge_sync.engines import LimitReached, Limits, Outcome, Task
from edge_sync.repair.registrar import keep_in_step
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import gate
from edge_sync.sync.gate.soundness import may_edit
from edge_sync.sync.prompt import Prompt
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


def consult(name: str, given: Analysis, prompt: Prompt, progress: Callable[[str], None]) -> Work:
    engine, app, project = engines.load(name), given.app, given.index.project
    progress("copying the app")
    with staged(app, project.files, project.workspace_folders()) as stage:
        stage.show(
            {path: text.encode(errors="replace") for path, text in prompt.attachments.items()}
        )
        task = _task(given, stage, prompt, progress)
        progress(f"starting {name}")
        first = _collect(given, stage, engine.run(task), progress)
        if not first.ruling.refusals:
            return first
        progress("refused by the gate; trying once more")
        again = prompt.after_refusal(Secrets(app.settings.env).mask(first.ruling.reasons))
        try:
            outcome = engine.run(replace(task, prompt=again, spent=first.outcome.usage))
        except LimitReached as limit:
            return replace(first, notices=(*first.notices, str(limit)))
        second = _collect(given, stage, _merged(first.outcome, outcome), progress, first)
    return replace(second, dropped=tuple(sorted({*first.dropped, *second.dropped})))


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
    stage: Stage,
    outcome: Outcome,
    progress: Callable[[str], None],
    earlier: Work | None = None,
) -> Work:
    progress("checking the agent's work")
    edits, dropped = _tool_edits(given, stage)
    if edits:
        edited = given.on(Overlay(given.index.project.files, edits)).index
        dropped += (path for path in sorted(edits) if _is_new_app_file(given, edited, path))
        edits = {path: content for path, content in edits.items() if path not in dropped}
        edits |= keep_in_step(given.index, edited)
    stage.reset(dropped)
    if earlier and edits == earlier.edits:
        return replace(earlier, outcome=outcome, dropped=tuple(dropped))
    ruling = gate.judge(given, edits, types=True)
    return Work(edits, ruling, outcome, tuple(dropped), ruling.notices)


def _tool_edits(given: Analysis, stage: Stage) -> tuple[dict[str, bytes | None], list[str]]:
    """The edits to tool files, and the paths of all the others."""
    edits, strays = stage.edits()
    repo, files = given.app.repo, given.index.project.files
    strays += (p for p in edits if not may_edit(given.index, p) or files.is_hidden(p))
    if repo and (new := sorted(edits.keys() - files.paths - set(strays))):
        strays += repo.ignored(new)
    # An agent that finds no way to delete a file empties it.
    edits |= {p: None for p, content in edits.items() if not (content or b"").strip()}
    kept = (p for p in edits.keys() - set(strays) if edits[p] != files.read(p))
    return {path: edits[path] for path in kept}, sorted(strays)


def _is_new_app_file(given: Analysis, edited: ToolIndex, path: str) -> bool:
    """Beside a file that holds tools, a new one is a tool file only by what it is for."""
    module, before = edited.project.module(path), given.index
    if path in before.project.files.paths or before.layout.folder_of(path):
        return False
    holds_no_tool = module and not module.syntax_errors and path not in edited.tools_in
    return bool(holds_no_tool and not edited.project.importers(path))


def _merged(first: Outcome, second: Outcome) -> Outcome:
    summary = replace(
        second.summary,
        reasons={**first.summary.reasons, **second.summary.reasons},
        flags=tuple(dict.fromkeys(first.summary.flags + second.summary.flags)),
    )
    denials = tuple(dict.fromkeys(first.denials + second.denials))
    return replace(second, summary=summary, denials=denials)
