"""The code that answers a request, wherever its route is declared."""

from __future__ import annotations

from edge_sync.history.behaviour.form import Inlines, behaviour_of
from edge_sync.history.behaviour.relevance import View
from edge_sync.history.behaviour.variables import Words
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.paths import served


def answer_to(message: Message, project: Project, view: View, inlines: Inlines) -> list[Words]:
    """Its middleware and its handler. Empty unless one entry of a router serves it."""
    matches = served(project, message)
    route = matches[0].route if len(matches) == 1 else None
    handler = route.handler(message.method) if route and route.code else None
    if not route or not handler or not handler.code:
        return []
    steps = (
        behaviour_of(one, project, view, inlines) for one in (*handler.middleware, handler.code)
    )
    return [[route.path.encode(errors="replace")], *steps]
