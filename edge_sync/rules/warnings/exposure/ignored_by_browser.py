"""The app asks something of WebMCP that browsers ignore without a word."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.calls import arguments_of
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.browser_api import context
from edge_sync.tools.browser_api.origins import exposed_origins
from edge_sync.tools.browser_api.uses import Uses

_EVENTS = ("toolchange", "toolactivated", "toolcancel")
_WITH_A_PATH = re.compile(r"https?://[^/?#]++(?!/?$)")


def check(facts: Facts) -> Iterator[Diagnosis]:
    for code, origin in exposed_origins(facts.index):
        if whole := _WITH_A_PATH.match(origin):
            message = f"exposedTo ignores a path, so all of {whole[0]} gets the tool"
            yield RULE.diagnose(None, code, message, (), "list the origin alone")
    for module in facts.project.modules_with(context.NAME):
        if (uses := Uses(module, facts.project)).is_the_apps:
            yield from _unknown_events(uses)


def _unknown_events(uses: Uses) -> Iterator[Diagnosis]:
    """Beside a listener for one of today's events, another may be for an older host."""
    found = uses.calls("addEventListener")
    events = [event for call in found for event in arguments_of(call)[:1]]
    if any(event.string in _EVENTS for event in events):
        return
    for event in events:
        if (event.string or "").startswith("tool"):
            message = f"modelContext has no event {event.string}, so this listener never runs"
            yield RULE.diagnose(None, event, message, (), f"it has {', '.join(_EVENTS)}")


RULE = Rule("ignored-by-browser", "warning", __doc__, check)
