"""Middleware that has come before an endpoint, and may refuse a tool's request."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.calls import callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import as_function, root_env
from edge_sync.report.difference import Difference
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.changes.change import Change
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.providers import sign_in_library_of
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.paths import served

_TURNS_AWAY = re.compile(rb"\b40[13]\b")


def middleware_changes(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Change]:
    for message in messages_of(tool):
        now = _guards(message, facts.project) if message.kind == "request" else []
        edited = list(filter(snapshot.may_differ, now))
        if not edited or not served(snapshot.project, message):
            continue
        before = _guards(message, snapshot.project)
        gained = [code for code in edited if code.text not in (old.text for old in before)]
        if gained and len(now) > len(before):  # else one stands in for another
            differences = [_as_difference(code) for code in gained]
            path = served(facts.project, message)[0].route.path
            yield Change(path, message.code, differences, [])


def _guards(message: Message, project: Project) -> list[Code]:
    handlers = (match.route.handler(message.method) for match in served(project, message)[:1])
    steps = (code for handler in filter(None, handlers) for code in handler.middleware)
    return [code for code in steps if _asks_who_calls(code, project)]


def _asks_who_calls(step: Code, project: Project) -> bool:
    function = as_function(evaluate(step, root_env(project)))
    if function and function.code:
        return bool(_TURNS_AWAY.search(function.code.raw))
    return bool(sign_in_library_of(callee_of(step), project))


def _as_difference(step: Code) -> Difference:
    name = callee_of(step).text if callee_of(step).is_name else "who is signed in"
    return Difference("effect", (name,), "checks", False, True, None, (None, place_of(step)))
