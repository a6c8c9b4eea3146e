"""Angular's `HttpClient`. A call gives an observable, and an interceptor may add a base."""

from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import (
    UNKNOWN,
    Foreign,
    Member,
    Struct,
    Value,
    is_nothing,
    merged,
    text_of,
)
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import METHODS, CallSite, Send, given_to, methods_of, option

_PACKAGE = "@angular/common"
_AWAITERS = ("firstValueFrom", "lastValueFrom")
_WITH_BODY = ("post", "put", "patch")


def _verb(call: CallSite) -> Iterator[Send]:
    verb = call.steps[-1].name
    settings = call.argument(2 if verb in _WITH_BODY else 1)
    yield Send(
        "request",
        call.address(0),
        (verb,),
        UNKNOWN,
        query=lambda: _query(settings),
        body=lambda: call.argument(1) if verb in _WITH_BODY else option(settings, "body"),
        reply=("subscribe()",),
        awaiters=_AWAITERS,
    )


def _request(call: CallSite) -> Iterator[Send]:
    yield Send(
        "request",
        call.address(1),
        methods_of(call.argument(0)),
        UNKNOWN,
        query=lambda: _query(call.argument(2)),
        body=lambda: option(call.argument(2), "body"),
        reply=("subscribe()",),
        awaiters=_AWAITERS,
    )


def _query(settings: Value) -> Value:
    """An object, or `new HttpParams({ fromObject }).set("page", page)`."""
    params = option(settings, "params")
    if not isinstance(params, Foreign):
        return params
    *added, made = params.chain
    if made.name != "HttpParams" or made.arguments is None:
        return UNKNOWN
    has_text = not is_nothing(option(given_to(made), "fromString"))
    first = UNKNOWN if has_text else option(given_to(made), "fromObject")
    return merged([first, *map(_added, reversed(added))])


def _added(step: Foreign) -> Value:
    key = text_of(given_to(step)) if step.name in ("set", "append") else None
    if key is None:
        return UNKNOWN
    return Struct({key: Member(key, step.code, partial(given_to, step, 1))}, True, step.code)


PLUGIN = Plugin(
    sends={
        **{(_PACKAGE, f"HttpClient.{verb}"): _verb for verb in METHODS},
        (_PACKAGE, "HttpClient.request"): _request,
    }
)
