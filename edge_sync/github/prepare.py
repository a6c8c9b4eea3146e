"""The first step: decide what this event allows, and fetch the commits that it needs."""

from __future__ import annotations

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from edge_sync.config import CONFIG_FILE, nearest
from edge_sync.errors import EdgeError
from edge_sync.git import GitError, literal
from edge_sync.github import commits, runner
from edge_sync.github.checkout import Checkout
from edge_sync.github.state import OUR_BRANCH, Plan, Work
from edge_sync.report.annotations import command

MODES = ["pr", "check", "patch"]
SUPERSEDED = "The branch has moved on from this commit, so nothing was published."

_SAVED_TOKEN = (
    "actions/checkout left its token on disk, where any step can read it;"
    " give it `persist-credentials: false`"
)


def run() -> tuple[int, list[str]]:
    mode = runner.take_input("mode") or MODES[0]
    if mode not in MODES:
        raise EdgeError(f"there is no mode `{mode}`; {nearest(mode, MODES)}")
    folder = runner.take_input("working-directory") or "."
    checkout = Checkout(folder, runner.take_input("github-token"))
    plan = Plan(mode, str(checkout.repo.folder), checkout.repo.prefix.rstrip("/"))
    state = Path(tempfile.mkdtemp(prefix="edge-mcp-", dir=runner.variable("RUNNER_TEMP")))
    stored = None
    if pull := _pull_request():
        stored = _prepare_pull(plan, checkout, pull)
    else:
        _only_report(plan, "This event is not a pull request's, so nothing was proposed.")
    (stored or Work()).save(state)
    plan.save(state)
    runner.set_outputs({"state": state})
    is_exposed = mode == "pr" and checkout.has_saved_token()
    return 0, [command("notice", _SAVED_TOKEN, title="edge-mcp")] if is_exposed else []


def _pull_request() -> dict[str, Any] | None:
    event = runner.variable("GITHUB_EVENT_NAME")
    if event == "pull_request_target":
        raise EdgeError(
            "`pull_request_target` would put a stranger's code beside your secrets;"
            " run this action on `pull_request`"
        )
    if event != "pull_request":
        return None
    payload = json.loads(Path(runner.variable("GITHUB_EVENT_PATH")).read_bytes())
    return dict(payload["pull_request"])


def _prepare_pull(plan: Plan, checkout: Checkout, pull: dict[str, Any]) -> Work | None:
    head, base = pull["head"], pull["base"]
    plan.number, plan.head_branch, plan.head = int(pull["number"]), head["ref"], head["sha"]
    # A fork that has been deleted has no `repo`.
    is_fork = (head["repo"] or {}).get("full_name") != base["repo"]["full_name"]
    if not is_fork and OUR_BRANCH.fullmatch(plan.head_branch):
        return _skip(plan, "This pull request is edge-mcp's own, so it was skipped.")
    if pull.get("state") == "closed":
        if plan.mode == "pr" and not is_fork:
            with suppress(GitError):
                checkout.push("", plan.record_ref, replacing=None)
        return _skip(plan, "This pull request is closed, so it was skipped.")
    _limit_to_the_token(plan, is_fork)
    record = _fetch_pull(plan, checkout, head, base)
    if plan.mode != "pr" or plan.read_only or not record:
        return None
    checkout.fetch(record)
    return commits.work_in(checkout, record)


def _limit_to_the_token(plan: Plan, is_fork: bool) -> None:
    if is_fork or os.environ.get("GITHUB_ACTOR") == "dependabot[bot]":
        plan.no_model = True
        source = "a fork" if is_fork else "Dependabot"
        _only_report(plan, f"A run for {source} has a read-only token, so nothing was pushed.")


def _fetch_pull(
    plan: Plan, checkout: Checkout, head: dict[str, Any], base: dict[str, Any]
) -> str | None:
    """Check the head commit out. Returns the commit that holds an earlier review, if any."""
    refs = [_branch_ref(checkout, side) for side in (head, base)]
    # Git allows no `edge-mcp/…` beside a branch `edge-mcp`. A proposal keeps the name that it got.
    flat = f"edge-mcp-{plan.name}"
    signs = ("refs/heads/edge-mcp", f"refs/heads/{flat}")
    tips = checkout.remote_tips(*refs, *signs, plan.record_ref)
    plan.branch = flat if tips.keys() & signs else f"edge-mcp/{plan.name}"
    if not plan.read_only and tips.get(refs[0]) != plan.head and plan.mode == "pr":
        plan.no_model = True
        _only_report(plan, SUPERSEDED)
    # The event's base commit can be older than one that the author has merged in.
    plan.base = tips.get(refs[1], base["sha"])
    plan.merge_base = checkout.fetch_merge_base(plan.base, plan.head)
    config = literal(checkout.repo.prefix + CONFIG_FILE)
    if checkout.run("diff-tree", "-r", plan.merge_base, plan.head, "--", config):
        plan.notes.append(f"This pull request's {CONFIG_FILE} applies once it is merged.")
    plan.return_to = checkout.switch(plan.head)
    return tips.get(plan.record_ref)


def _branch_ref(checkout: Checkout, side: dict[str, Any]) -> str:
    ref = f"refs/heads/{side['ref']}"
    is_valid = checkout.run("check-ref-format", "--normalize", ref, ok=(0, 1))
    if not is_valid or not re.fullmatch(r"[0-9a-f]{40,64}", side["sha"]):
        raise EdgeError(f"git does not accept the branch {side['ref']!r} or its commit; rename it")
    return ref


def _only_report(plan: Plan, reason: str) -> None:
    if plan.mode == "pr":
        plan.read_only = True
        plan.notes.append(reason)


def _skip(plan: Plan, reason: str) -> Work | None:
    plan.skip = True
    plan.notes.append(reason)
    return None
