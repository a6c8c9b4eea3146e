"""Our branch, and our pull request from it into the author's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.git import GitError
from edge_sync.github import commits
from edge_sync.github.checkout import Checkout
from edge_sync.github.client import ApiError, Client
from edge_sync.github.state import Plan, Work
from edge_sync.report import markdown

PUSH_ATTEMPTS = 3

_DENIED = re.compile(r"\b403\b|Permission to \S+ denied|Write access .{0,100} not granted")
_SETTING = (
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions,'
    " General."
)


class NotProposed(Exception):
    """The changes can only be reported. The message says why."""


class Superseded(NotProposed):
    """A newer commit has a run of its own, whose results must stand."""


@dataclass
class Proposal:
    plan: Plan
    checkout: Checkout
    client: Client
    url: str = ""  # of our open pull request

    def update(self, work: Work, tree: str) -> None:
        """Make the branch and the pull request hold `tree`, or with none remove them."""
        try:
            pulls = self._pulls()
            # A person who closes our pull request unmerged has declined this very patch.
            marker = f"<!-- edge-mcp patch {_patch_id(work.patch)} -->"
            if tree and pulls and not self.url and _was_declined(pulls[0], marker):
                raise NotProposed(f"These changes were declined in #{pulls[0]['number']}.")
            if tree:
                self._move_branch(commits.commit(self.checkout, tree, self.plan.head), pulls)
                self._open(pulls, f"{marker}\n{self._body(work)}")
            else:
                self._move_branch("", pulls)
        except ApiError as error:
            if error.status not in (403, 404):
                raise
            fix = _SETTING if "not permitted" in str(error) else needs("pull-requests")
            raise NotProposed(f"No pull request could be opened or updated. {fix}") from None

    def require_newest(self) -> None:
        ref = f"refs/heads/{self.plan.head_branch}"
        if self.checkout.remote_tips(ref).get(ref) != self.plan.head:
            raise Superseded

    def _pulls(self) -> list[Any]:
        """Those from our branch, the open one first and then the newest."""
        head = f"{self.client.repository.partition('/')[0]}:{self.plan.branch}"
        pulls = list(self.client.pages("pulls", head=head, state="all"))
        pulls.sort(key=lambda pull: (pull["state"] != "open", -pull["number"]))
        self.url = pulls[0]["html_url"] if pulls and pulls[0]["state"] == "open" else ""
        return pulls

    def _move_branch(self, commit: str, pulls: list[Any]) -> None:
        ref = f"refs/heads/{self.plan.branch}"
        tip = self.checkout.remote_tips(ref).get(ref, "")
        for _ in range(PUSH_ATTEMPTS):
            if tip not in ("", commit) and not self._may_replace(tip, pulls):
                self._leave_alone(has_changes=bool(commit))
                return
            if not commit and self.url:
                self._close(pulls[0])
            if tip == commit:
                return
            try:
                self.checkout.push(commit, ref, replacing=tip)
                return
            except GitError as error:
                seen, tip = tip, self.checkout.remote_tips(ref).get(ref, "")
                if tip == seen:
                    raise _refusal(error) from None
            self.require_newest()
        raise EdgeError(f"{self.plan.branch} keeps moving; run the job again")

    def _leave_alone(self, *, has_changes: bool) -> None:
        if has_changes or self.url:
            raise NotProposed(
                f"Someone has pushed to {self.plan.branch}, so it was left alone."
                " Merge it or delete it, and the next run starts afresh."
            )

    def _may_replace(self, tip: str, pulls: list[Any]) -> bool:
        if any(pull["merged_at"] and pull["head"]["sha"] == tip for pull in pulls):
            return True
        repo = self.checkout.repo
        if not repo.commit(tip):
            self.checkout.fetch(tip)
        return commits.is_ours(self.checkout, tip) or repo.merge_base(tip, self.plan.head) == tip

    def _open(self, pulls: list[Any], body: str) -> None:
        body = markdown.fit(body, markdown.COMMENT_LIMIT)
        if not self.url:
            ends = {"head": self.plan.branch, "base": self.plan.head_branch}
            title = f"{commits.TITLE} for #{self.plan.number}"
            title += f" ({self.plan.app})" if re.fullmatch(r"[\w./-]+", self.plan.app) else ""
            try:
                created = self.client.call("POST", "pulls", title=title[:250], body=body, **ends)
                self.url = created["html_url"]
                return
            except ApiError as error:
                # Another run, or a retry of ours, may have opened it.
                pulls = self._pulls() if error.status == 422 else pulls
                if not self.url:
                    raise
        if pulls[0]["body"] != body:
            self.client.call("PATCH", f"pulls/{pulls[0]['number']}", body=body)

    def _close(self, pull: Any) -> None:
        body = f"Closed by edge-mcp: #{self.plan.number} has nothing left to change."
        self.client.call("PATCH", f"pulls/{pull['number']}", state="closed", body=body)
        self.url = ""

    def _body(self, work: Work) -> str:
        opening = (
            f"Merge this to bring the WebMCP tools in step with #{self.plan.number}."
            " edge-mcp rewrites this branch after each push there, unless you have added to it."
        )
        return markdown.page(opening, work.changes, work.verdicts, work.remarks)


def needs(permission: str) -> str:
    return f"The token needs `{permission}: write` under the workflow's `permissions`."


def _refusal(error: GitError) -> Exception:
    if _DENIED.search(error.stderr):
        return NotProposed(f"The token is read-only, so nothing was pushed. {needs('contents')}")
    if "remote rejected" in error.stderr:
        return NotProposed(f"The repository refused our branch: {error.stderr}")
    return error


def _was_declined(pull: Any, marker: str) -> bool:
    return not pull["merged_at"] and (pull["body"] or "").startswith(marker)


def _patch_id(patch: str) -> str:
    lines = [line for line in patch.split("\n") if line.startswith(("+", "-"))]
    return sha256(ascii(lines).encode()).hexdigest()[:16]
