"""`add`: working tools for operations of the app, with no model. It writes all of them or none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.report.generated import FileChange, action_between
from edge_sync.report.generated_text import MARKS
from edge_sync.report.results import Level
from edge_sync.report.text import one_line
from edge_sync.rules.run import Analysis, analyse
from edge_sync.scaffold.adding.draft import Draft, Edits, Wish, draft
from edge_sync.scaffold.definitions import Definition
from edge_sync.secrets.mask import Secrets
from edge_sync.sync import apply, gate
from edge_sync.sync.gate.forms import widened_forms
from edge_sync.sync.gate.migration import out_of_scope
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.sync.gate.safety import outside_hosts
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import App, open_app
from edge_sync.workspace.files import Overlay

_ON_FORMS = (out_of_scope, widened_forms)


@dataclass(frozen=True)
class AddResult:
    tool: Definition
    level: Level
    source: str  # the tool's text, to be pasted where it could not be placed
    files: tuple[FileChange, ...] = ()  # none, if nothing was written
    unplaced: str | None = None  # why there is no safe place for it
    refusals: tuple[str, ...] = ()  # the gate's
    notices: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # what the user has to do before it works

    def to_json(self) -> dict[str, object]:
        files = [{"action": one.action, "file": one.file} for one in self.files]
        return vars(self) | {"files": files}


def add_tool(
    target: str, folder: str | Path = ".", *, name: str | None = None, level: Level | None = None
) -> AddResult:
    """`target` is `FILE:SYMBOL`. The edits are left uncommitted, and `undo` takes them back."""
    return add_tools([target], folder, name=name, level=level)[0]


def add_tools(
    targets: Sequence[str],
    folder: str | Path = ".",
    *,
    name: str | None = None,
    level: Level | None = None,
) -> tuple[AddResult, ...]:
    """A result for each target. If one is unplaced or refused, none is written."""
    wishes = [Wish(target, name, level) for target in dict.fromkeys(targets)]
    if not wishes:
        raise EdgeError("name an operation as FILE:SYMBOL; `edge-mcp suggest` lists the app's")
    if name is not None and len(wishes) > 1:
        raise EdgeError("`--name` names one tool; add that operation by itself")
    app = open_app(folder)
    with apply.exclusive(app) as recovered:
        before = analyse(app, app.tree)
        drafts = _drafts(before, wishes)
        results = list(map(_result, drafts))
        if not any(one.unplaced for one in drafts):
            results = _place(before, drafts)
    results[0] = replace(results[0], notices=(*recovered, *results[0].notices))
    return tuple(map(Secrets(app.settings.env).mask, results))


def _drafts(before: Analysis, wishes: list[Wish]) -> list[Draft]:
    """Each on top of those before it. An error names every target that cannot be added."""
    app, index = before.app, before.index
    drafts: list[Draft] = []
    problems: list[EdgeError] = []
    for wish in wishes:
        try:
            drafts.append(draft(index, before.facts.history.withheld, wish))
        except EdgeError as error:
            problems.append(error)
        if wish is not wishes[-1]:
            index = index_tools(app, Overlay(app.tree, _all_edits(drafts)), index)
    if len(wishes) == 1 and problems:
        raise problems[0]
    if problems:
        raise EdgeError("\n".join([*map(str, problems), "nothing was written"]))
    return drafts


def _all_edits(drafts: list[Draft]) -> Edits:
    return {path: content for one in drafts for path, content in one.edits.items()}


def _result(one: Draft, unplaced: str | None = None) -> AddResult:
    reason = unplaced or one.unplaced
    unplaced = reason and f"{reason.rstrip('.')}; place this yourself"
    return AddResult(one.tool, one.level, one.source, unplaced=unplaced, notices=one.notices)


def _place(before: Analysis, drafts: list[Draft]) -> list[AddResult]:
    edits = _all_edits(drafts)
    ruling = gate.judge(before, edits, types=True, checks=_checks(drafts))
    results = [_result(one, _misplacement(before, ruling, one, drafts)) for one in drafts]
    if any(one.unplaced for one in results):
        return results
    if ruling.refusals:
        return [replace(one, refusals=ruling.reasons) for one in results]
    for index, one in enumerate(drafts):
        files, notices = _changes(before.app, one), one.notices + ruling.notices
        results[index] = replace(results[index], files=files, notices=notices, steps=one.steps)
    apply.apply(before.app, edits)
    return results


def _checks(drafts: list[Draft]) -> list[gate.Check]:
    """Two keep a run from making a form a tool, or submitting it. Here the user asks for that."""
    asked = {path for one in drafts if one.is_form for path in one.edits}

    def elsewhere(proposal: Proposal) -> Iterator[Refusal]:
        for check in _ON_FORMS:
            yield from (one for one in check(proposal) if one.file not in asked)

    def other_hosts(proposal: Proposal) -> Iterator[Refusal]:
        """A call that is copied from a component goes where the page's own does."""
        for one in outside_hosts(proposal):
            host = one.reason.rpartition(" ")[2]
            own = [made for made in drafts if one.file in made.edits]
            if not any(host in made.source and host not in str(made.tool) for made in own):
                yield one

    others = (check for check in gate.CHECKS if check not in (*_ON_FORMS, outside_hosts))
    return [elsewhere, other_hosts, *others]


def _misplacement(
    before: Analysis, ruling: gate.Ruling, one: Draft, drafts: list[Draft]
) -> str | None:
    after, path = ruling.analysis.index, next(iter(one.edits))
    for file in one.edits.keys() & before.app.tree.paths:
        if (
            ruling.refusals
            and not one.is_form
            and before.index.app_code(file) != after.app_code(file)
        ):
            return f"listing it would change app code in {file}"
    name, hints = one.tool["name"], one.tool.get("annotations", {})
    given = next((tool.annotations for tool in after.tools if tool.name == name), hints)
    if given.get("readOnlyHint") and not hints.get("readOnlyHint"):
        return f"the function around the tools in {path} would mark it read-only"
    return _type_error(ruling, path, drafts) if ruling.fails_to_compile else None


def _type_error(ruling: gate.Ruling, path: str, drafts: list[Draft]) -> str | None:
    others = {next(iter(other.edits)) for other in drafts} - {path}
    errors = [error for error in ruling.refusals if error.file not in others]
    return f"it would not compile in {path}: {errors[0]}" if errors else None


def _changes(app: App, one: Draft) -> tuple[FileChange, ...]:
    own = next(iter(one.edits))
    return tuple(
        FileChange(
            action_between(app.tree.read(path), content), path, path != own and not one.is_form
        )
        for path, content in one.edits.items()
    )


def add_text(results: Sequence[AddResult]) -> str:
    if refusals := results[0].refusals:
        return "\n  ".join(["Refused by the gate:", *map(one_line, refusals)])
    if unplaced := [one.source for one in results if one.unplaced]:
        return "\n".join(map(one_line, "\n".join(unplaced).splitlines()))
    lines = []
    others: dict[str, FileChange] = {}
    for result in results:
        tool, *rest = result.files
        lines.append(f"{MARKS[tool.action]} {tool.file} → {result.tool['name']} ({result.level})")
        others |= {one.file: one for one in rest}
    for other in others.values():
        lines.append(f"{MARKS[other.action]} {other.file}{' (registrar)' * other.is_registrar}")
    lines += dict.fromkeys(step for result in results for step in result.steps)
    lines.append("Review and commit when ready; `edge-mcp undo` takes it back.")
    return "\n".join(map(one_line, lines))
