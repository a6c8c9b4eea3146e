"""The second step: run `check` and `generate`. It holds the engines' keys and no GitHub token."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from edge_sync import api, engines
from edge_sync.config import read_switch
from edge_sync.engines import copilot_login
from edge_sync.errors import EdgeError
from edge_sync.github import commits, runner
from edge_sync.github.checkout import Checkout
from edge_sync.github.state import Plan, Verdict, Work
from edge_sync.history.reviews.review_log import ReviewLog, write_log
from edge_sync.report import markdown
from edge_sync.report.annotations import annotation
from edge_sync.report.causes import by_cause
from edge_sync.report.findings_text import check_text
from edge_sync.report.formats import sarif
from edge_sync.report.generated import Edits, GenerateResult
from edge_sync.report.generated_text import change_lines, usage_line
from edge_sync.report.results import SEVERITIES, CheckResult, Finding
from edge_sync.report.text import check_summary, one_line
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.agent.review import review_digest
from edge_sync.sync.pipeline import AgentFailed
from edge_sync.workspace.app import App, open_app
from edge_sync.workspace.state import digest

ANNOTATIONS_SHOWN = 10  # of each kind, by GitHub
# Part of a stored review's key. Change it only when earlier reviews must stop counting.
_REVIEWS_SINCE = "0.1.0"

_VARIABLES = {
    "anthropic-api-key": "ANTHROPIC_API_KEY",
    "copilot-token": "COPILOT_GITHUB_TOKEN",
    "engine": "EDGE_MCP_ENGINE",
    "model": "EDGE_MCP_MODEL",
    "max-cost-usd": "EDGE_MCP_MAX_COST_USD",
}
# The job's own tokens, and the files through which a process could steer later steps.
_NOT_INHERITED = ("GITHUB_", "GH_", "ACTIONS_", "STATE")


def run() -> tuple[int, list[str]]:
    state = Path(runner.variable("STATE"))
    plan, verdict = Plan.load(state), Verdict()
    files = tuple(filter(None, map(str.strip, runner.take_input("file").splitlines())))
    _set_environment()
    job = _Job(plan, files, Secrets(os.environ), verdict, stored=Work.load(state), work=Work())
    try:
        job.unsafe, job.strict = _is_on("unsafe"), _is_on("strict")
        if not plan.skip:
            job.run()
    except EdgeError as error:
        verdict.failure = job.secrets.mask(str(error))
    job.work.save(state)
    verdict.save(state)
    report = {"findings": [], **job.work.report, "failure": verdict.failure or None}
    (state / "report.json").write_text(json.dumps(report, indent=2))
    if job.sarif:
        (state / "report.sarif").write_text(job.sarif)
    return 0, []


def _is_on(name: str) -> bool:
    value = runner.take_input(name) or "false"
    try:
        return read_switch(value)
    except ValueError:
        raise EdgeError(f"the input `{name}` must be true or false, not {value!r}") from None


def _set_environment() -> None:
    for name in [name for name in os.environ if name.startswith(_NOT_INHERITED)]:
        del os.environ[name]
    for name, variable in _VARIABLES.items():
        if value := runner.take_input(name):
            os.environ[variable] = value


@dataclass
class _Job:
    plan: Plan
    files: tuple[str, ...]
    secrets: Secrets
    verdict: Verdict
    stored: Work
    work: Work
    unsafe: bool = False
    strict: bool = False
    sarif: str = ""  # of the head commit

    def run(self) -> None:
        plan = self.plan
        app = open_app(plan.folder, plan.base or None, files=self.files)
        if plan.mode == "pr":
            write_log(app, ReviewLog.from_json(self.stored.review_log))
        checked = self._check()
        self._show(checked, checked.findings)
        if plan.mode == "check":
            return
        engine = self._engine(app)
        if plan.mode == "patch":
            result = self._generate(engine)
            self.work = _described(result, result.findings)
            self._show(checked, result.findings)
            return
        self.work = self._propose(app, engine, checked)
        # The author's branch has its errors until ours is merged; the rest may be settled.
        left = {_subject(each) for each in self.work.report["findings"]}
        shown = [
            f for f in checked.findings if f.severity == "error" or _subject(f.to_json()) in left
        ]
        self._show(checked, shown)

    def _check(self) -> CheckResult:
        since, config_ref = self.plan.merge_base or None, self.plan.base or None
        checked = api.check(self.plan.folder, since=since, files=self.files, config_ref=config_ref)
        print(check_text(checked), flush=True)
        self.work.report = checked.to_json()
        self.verdict.details += checked.notices
        self.sarif = sarif.render(checked, Path(self.plan.folder))
        return checked

    def _engine(self, app: App) -> str:
        named = app.settings.engine
        if named == engines.BUILTIN:
            return named
        env = app.settings.env
        if self.plan.no_model:
            return self._without_a_model("No model runs for this event")
        # Any way to Claude comes first, so that a cloud's switch is never passed over.
        has_token = env.get("COPILOT_GITHUB_TOKEN")
        name = named or engines.DEFAULT
        if not named and not engines.load(name).credentials(env) and has_token:
            name = "copilot"
        # Copilot's own answer fails where its CLI is absent, which matters only with a login.
        credentials = copilot_login.source if name == "copilot" else engines.load(name).credentials
        return name if credentials(env) else self._without_a_model("No engine has credentials")

    def _without_a_model(self, reason: str) -> str:
        self.verdict.notes.append(f"{reason}, so only repairs that need no model were made.")
        return engines.BUILTIN

    def _generate(self, engine: str) -> GenerateResult:
        try:
            result = api.generate(
                self.plan.folder,
                engine=engine,
                files=self.files,
                since=self.plan.merge_base or None,
                config_ref=self.plan.base or None,
                unsafe=self.unsafe,
                dry_run=self.plan.mode == "pr",
                progress=lambda line: print(one_line(self.secrets.mask(line)), flush=True),
            )
        except AgentFailed as failure:
            # Repairs alone must not take the place of an agent's earlier proposal.
            if self.stored.patch:
                raise
            self.verdict.failure, result = self.secrets.mask(str(failure)), failure.result
        print(*map(one_line, change_lines(result)), usage_line(result), sep="\n")
        self.verdict.details += [*result.notices, usage_line(result)]
        return result

    def _propose(self, app: App, engine: str, checked: CheckResult) -> Work:
        checkout, head = Checkout(self.plan.folder), self.plan.head
        key = self._key(app, engine, {})
        if key and (reused := self._reuse(checkout, key)):
            self.verdict.details.append("This code was reviewed in an earlier run; no model ran.")
            return reused
        result = self._generate(engine)
        work = _described(result, _new_or_broken(checked, result))
        if result.edits and not self.plan.read_only:
            work.patch = commits.patch_of(checkout, head, result.edits)
            self.verdict.tree = commits.tree_with(checkout, head, work.patch) or ""
        if key and _is_whole_review(result):
            work.key, work.key_after = key, self._key(app, engine, result.edits)
        work.review_log = dict(result.review_log)
        self.verdict.is_worth_storing = bool(key and result.usage)
        return work

    def _key(self, app: App, engine: str, edits: Edits) -> str:
        """Empty where no review is stored."""
        if engine == engines.BUILTIN or self.plan.read_only:
            return ""
        code = review_digest(app, self.plan.merge_base, edits)
        options = [*app.settings.files, *(["--unsafe"] if self.unsafe else [])]
        return digest(code, engine, app.settings.model, _REVIEWS_SINCE, *options)

    def _reuse(self, checkout: Checkout, key: str) -> Work | None:
        stored = replace(self.stored, report=self.stored.report | {"usage": None})
        if key == stored.key_after:
            merged = {"changes": [], "files": [], "diff": ""}
            return replace(stored, patch="", changes="", report=stored.report | merged)
        if key == stored.key and (
            tree := commits.tree_with(checkout, self.plan.head, stored.patch)
        ):
            self.verdict.tree = tree
            return stored
        return None

    def _show(self, checked: CheckResult, findings: Sequence[Finding]) -> None:
        verdict, prefix = self.verdict, f"{self.plan.app or '.'}/"
        kinds = [[f for f in findings if f.severity == severity] for severity in SEVERITIES]
        verdict.summary = check_summary(replace(checked, findings=tuple(findings)))
        verdict.findings = markdown.findings(findings)
        shown = [entry for kind in kinds for entry in by_cause(kind)[:ANNOTATIONS_SHOWN]]
        verdict.annotations = [annotation(entry, prefix) for entry in shown]
        verdict.errors = len(kinds[0])
        if self.strict:
            verdict.fails_strict = bool(replace(checked, findings=tuple(findings)).exit_code(True))
            verdict.unread = list(checked.unread)
        verdict.needs_attention = bool(kinds[0] or kinds[1])


def _described(result: GenerateResult, left: Sequence[Finding]) -> Work:
    remarks = markdown.remarks(result, left if result.edits and result.dry_run else ())
    changes, verdicts = markdown.changes(result), markdown.verdicts(result)
    return Work(changes=changes, remarks=remarks, verdicts=verdicts, report=result.to_json())


def _is_whole_review(result: GenerateResult) -> bool:
    return bool(result.usage and result.reviewed and not result.refusals)


def _new_or_broken(checked: CheckResult, result: GenerateResult) -> list[Finding]:
    """The findings that remain, less the reviews and warnings that the head commit shows anyway."""
    known = {(f.rule, f.tool) for f in checked.findings if f.severity != "error"}
    return [f for f in result.findings if (f.rule, f.tool) not in known]


def _subject(finding: Mapping[str, Any]) -> tuple[str, str]:
    """What stays the same of a finding, in JSON, when a run's edits move its line."""
    return finding["rule"], finding["tool"] or finding["message"]
