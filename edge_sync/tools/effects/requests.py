"""What a request does: what its method says, or for a POST, what its handler does."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from edge_sync.contract.model import Effect
from edge_sync.plugins.sending import Send
from edge_sync.routing.route import Handler
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import references
from edge_sync.tools.effects.acts import Act, Doings, Frame
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import messages

BY_METHOD: dict[str, Effect] = {
    **dict.fromkeys(("get", "head", "options"), "reads"),
    **dict.fromkeys(("post", "put", "patch"), "writes"),
    "delete": "deletes",
}


def of_request(send: Send, site: Code, frame: Frame, read: Callable[[Code], Doings]) -> Doings:
    """`read` says what a handler does."""
    acts: list[Act] = []
    is_complete = bool(send.methods)
    for method in send.methods:
        handlers = list(_handlers(site, frame)) if method == "post" else []
        if len(handlers) == 1 and handlers[0].code:
            inner = of_post(site, read(handlers[0].code), handlers[0].code)
            acts, is_complete = [*acts, *inner.acts], is_complete and inner.is_complete
        elif method in BY_METHOD:
            is_telling = method != "post" or _is_only_waited_for(site)
            acts.append(Act(BY_METHOD[method], "request", site, is_telling, method))
        else:
            is_complete = False
    return Doings(acts, is_complete)


def of_post(site: Code, handler: Doings, code: Code) -> Doings:
    changes = [act for act in handler.acts if act.effect in ("writes", "deletes")]
    is_created = _says_created(code)
    if handler.is_complete and not changes and not is_created:
        return Doings([Act("reads", "request", site, True, "post")], True)
    acts = [act.replace(request=site) for act in changes]
    if is_created or not changes:
        acts.append(Act("writes", "request", site, is_created, "post"))
    return Doings(acts, handler.is_complete)


def _says_created(handler: Code) -> bool:
    return any(one.kind == "number" and one.raw == b"201" for one in handler.walk())


def _handlers(site: Code, frame: Frame) -> Iterator[Handler]:
    for message in messages(site, frame.env).spelled:
        if message.text and message.sure:
            for match in paths.served(frame.env.project, message.replace(method="post")):
                yield match.route.handler("post") or Handler(None)


def _is_only_waited_for(site: Code) -> bool:
    """A search is sent for its reply, and nobody waits for analytics."""
    whole = site.wrapped()
    if whole.kind != "await_expression":
        return False
    name = whole.parent.field("name") if whole.parent.kind == "variable_declarator" else None
    if name and name.is_name:
        return all(one.parent.children[-1].text in ("ok", "status") for one in references(name))
    return whole.parent.kind == "expression_statement"
