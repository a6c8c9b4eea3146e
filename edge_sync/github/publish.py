"""The last step: the pull request, the comment, the summary, the outputs and the exit code."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from edge_sync.errors import EdgeError
from edge_sync.git import GitError
from edge_sync.github import commits, runner
from edge_sync.github.checkout import Checkout
from edge_sync.github.prepare import SUPERSEDED
from edge_sync.github.state import Plan, Verdict, Work
from edge_sync.report import markdown
from edge_sync.report.annotations import command

if TYPE_CHECKING:
    from edge_sync.github.client import Client


def run() -> tuple[int, list[str]]:
    state = Path(runner.variable("STATE"))
    plan, work, verdict = Plan.load(state), Work.load(state), Verdict.load(state)
    token = runner.take_input("github-token")
    checkout = Checkout(plan.folder, token)
    url = ""
    if plan.mode == "pr" and not (plan.skip or plan.read_only):
        url = _publish(plan, work, verdict, checkout, token)
    details = markdown.bullets("This run", list(dict.fromkeys(verdict.details)))
    page = _page(plan, work, verdict, url, details)
    runner.add_summary(markdown.fit(page, markdown.SUMMARY_LIMIT))
    changed = "true" if work.changes else "false"
    # An empty log would close every alert, so a run that checked nothing has none.
    sarif = state / "report.sarif"
    paths = {"report": state / "report.json", "sarif": sarif if sarif.exists() else ""}
    runner.set_outputs({"changed": changed, "errors": verdict.errors, "pr-url": url, **paths})
    if plan.return_to and plan.mode != "patch":
        checkout.switch(plan.return_to)
    return _ending(plan, work, verdict)


def _ending(plan: Plan, work: Work, verdict: Verdict) -> tuple[int, list[str]]:
    """The exit code, and the workflow commands to print."""
    refusals = [f"The gate refused a change: {why}" for why in work.report.get("refusals", [])]
    problems = [verdict.failure] if verdict.failure else refusals[:1]
    if verdict.unread:
        problems.append(f"These could not be read, so `strict` fails: {', '.join(verdict.unread)}")
    commands = [
        *(command("error", problem, title="edge-mcp") for problem in problems),
        *(command("notice", note, title="edge-mcp") for note in plan.notes + verdict.notes),
        *verdict.annotations,
    ]
    return 2 if verdict.failure else int(
        bool(verdict.errors or refusals or verdict.fails_strict)
    ), commands


def _publish(plan: Plan, work: Work, verdict: Verdict, checkout: Checkout, token: str) -> str:
    """Returns our pull request's address. What went wrong is added to `verdict`."""
    from edge_sync.github.client import Client
    from edge_sync.github.proposal import NotProposed, Proposal, Superseded

    client = Client(token)
    proposal = Proposal(plan, checkout, client)
    try:
        proposal.require_newest()
        if verdict.is_worth_storing:
            _store(plan, work, verdict, checkout)
        # A run that did not finish is no sign that nothing is left to change.
        if verdict.tree or not (verdict.failure or work.report["refusals"]):
            proposal.update(work, verdict.tree)
    except Superseded:
        verdict.notes.append(SUPERSEDED)
        return ""
    except NotProposed as reason:
        verdict.notes.append(str(reason))
        proposal.url = ""
    except EdgeError as error:
        verdict.failure, proposal.url = str(error), ""
    _comment(client, plan, work, verdict, proposal.url)
    return proposal.url


def _comment(client: Client, plan: Plan, work: Work, verdict: Verdict, url: str) -> None:
    from edge_sync.github.client import ApiError
    from edge_sync.github.comment import keep_comment
    from edge_sync.github.proposal import needs

    has_news = verdict.needs_attention or bool(verdict.failure or work.changes or work.remarks)
    try:
        keep_comment(client, plan, _page(plan, work, verdict, url), has_news=has_news)
    except EdgeError as error:
        is_denied = isinstance(error, ApiError) and error.status in (403, 404)
        why = needs("pull-requests") if is_denied else str(error)
        verdict.notes.append(f"No comment was written. {why}")


def _store(plan: Plan, work: Work, verdict: Verdict, checkout: Checkout) -> None:
    try:
        checkout.push(commits.record_of(checkout, work), plan.record_ref, replacing=None)
    except GitError:
        verdict.details.append("The review could not be stored, so a rerun calls the model again.")


def _page(plan: Plan, work: Work, verdict: Verdict, url: str, details: str = "") -> str:
    if url:
        status = f"Merge [the proposed changes]({url}) into this branch."
    elif plan.mode == "patch" and work.changes:
        status = "The changes are left uncommitted for later steps."
    else:
        status = ""
    return markdown.page(
        f"## edge-mcp{': ' + markdown.code(plan.app) if plan.app else ''}",
        f"**The run failed:** {markdown.text(verdict.failure)}" if verdict.failure else "",
        f"{markdown.text(verdict.summary)}. {status}".rstrip() if verdict.summary else "",
        *map(markdown.text, plan.notes + verdict.notes),
        work.changes,
        work.verdicts,
        work.remarks,
        details,
        verdict.findings,
        "" if url else markdown.patch(work.report.get("diff", "")),
    )
