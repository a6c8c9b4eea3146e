"""wretch, which builds a request in steps: `wretch("/api").url("/notes").post(body).json()`."""

from collections.abc import Iterator, Sequence

from edge_sync.infer.evaluate import concatenate
from edge_sync.infer.values import Const, Foreign, Value, is_nothing
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import NOTHING, CallSite, Send, given_to

_WITH_BODY = ("post", "put", "patch")
_VERBS = (*_WITH_BODY, "get", "delete", "head")


def _request(call: CallSite) -> Iterator[Send]:
    *steps, last = call.steps
    if last.name not in _VERBS or any(step.name in _VERBS for step in steps):
        return
    has_body = last.name in _WITH_BODY
    parts = [part for part in (*_urls(steps), call.argument(int(has_body))) if not is_nothing(part)]
    if not parts:
        return

    def body() -> Value:
        given = call.argument(0) if has_body else NOTHING
        return _stated(steps, "json", "body", "formData") if is_nothing(given) else given

    # The parts are joined as they are, with no slash between them.
    address = concatenate(parts, parts[-1].code or call.code)
    query = _stated(steps, "query")
    yield Send("request", address, (last.name,), NOTHING, lambda: query, body, ("json()",))


def _urls(steps: Sequence[Foreign]) -> list[Value]:
    """`url(path, true)` replaces the address so far."""
    parts = [given_to(steps[0])] if steps else []
    for step in steps:
        if step.name == "url":
            replaces = given_to(step, 1)
            if isinstance(replaces, Const) and replaces.value:
                parts.clear()
            parts.append(given_to(step))
    return parts


def _stated(steps: Sequence[Foreign], *names: str) -> Value:
    return next((given_to(step) for step in reversed(steps) if step.name in names), NOTHING)


PLUGIN = Plugin(sends={("wretch", ANY): _request})
