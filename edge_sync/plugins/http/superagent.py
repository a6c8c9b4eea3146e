"""superagent, which builds a request in steps: `request.post("/notes").send(body)`."""

from collections.abc import Iterator

from edge_sync.infer.values import unknown
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send

_METHODS = {"del": "delete"} | {name: name for name in "get head post put patch delete".split()}


def _request(call: CallSite) -> Iterator[Send]:
    """Later steps may add a query or a body."""
    *before, last = (step.name for step in call.steps)
    if last in _METHODS and _METHODS.keys().isdisjoint(before):
        yield Send("request", call.address(0), (_METHODS[last],), query=unknown, body=unknown)


PLUGIN = Plugin(sends={(name, ANY): _request for name in ("superagent", "superagent-promise")})
