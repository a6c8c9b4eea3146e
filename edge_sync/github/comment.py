"""Our one comment on the author's pull request."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from edge_sync.github.client import ApiError, Client
from edge_sync.github.state import Plan
from edge_sync.report import markdown


def keep_comment(client: Client, plan: Plan, text: str, *, has_news: bool) -> None:
    """Without `has_news` an earlier comment is brought up to date, and none is started."""
    marker = f"<!-- edge-mcp {plan.name} -->"
    body = markdown.fit(f"{marker}\n{text}", markdown.COMMENT_LIMIT)
    path = f"issues/{plan.number}/comments"
    login = _our_login(client)

    def ours() -> list[Any]:
        marked = (each for each in client.pages(path) if (each["body"] or "").startswith(marker))
        return [each for each in marked if _is_by(each["user"] or {}, login)]

    comments = ours()
    if has_news and not comments:
        client.call("POST", path, body=body)
        # Another run, or a retry of ours, may have posted too. Each keeps the oldest.
        comments = ours()
    if comments and comments[0]["body"] != body:
        client.call("PATCH", f"issues/comments/{comments[0]['id']}", body=body)
    for extra in comments[1:]:
        with suppress(ApiError):  # the other run was first
            client.call("DELETE", f"issues/comments/{extra['id']}")


def _our_login(client: Client) -> str | None:
    """None for a GitHub App, whose token may not ask."""
    if os.environ.get("IS_WORKFLOW_TOKEN") == "true":
        return "github-actions[bot]"
    try:
        return str(client.call("GET", "/user")["login"])
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def _is_by(user: dict[str, str], login: str | None) -> bool:
    if login:
        return user.get("login") == login
    return user.get("type") == "Bot" and user["login"] != "github-actions[bot]"
