"""Angular's `HttpClient`. A call gives an observable, and an interceptor may add a base."""

from collections.abc import Iterator

from edge_sync.infer.values import UNKNOWN
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import METHODS, CallSite, Send, methods_of, option

_PACKAGE = "@angular/common"
_WITH_BODY = ("post", "put", "patch")


def _verb(call: CallSite) -> Iterator[Send]:
    verb = call.steps[-1].name
    settings = call.argument(2 if verb in _WITH_BODY else 1)
    yield Send(
        "request",
        call.address(0),
        (verb,),
        UNKNOWN,
        query=lambda: option(settings, "params"),
        body=lambda: call.argument(1) if verb in _WITH_BODY else option(settings, "body"),
        reply=("subscribe()",),
    )


def _request(call: CallSite) -> Iterator[Send]:
    yield Send(
        "request",
        call.address(1),
        methods_of(call.argument(0)),
        UNKNOWN,
        query=lambda: option(call.argument(2), "params"),
        body=lambda: option(call.argument(2), "body"),
        reply=("subscribe()",),
    )


PLUGIN = Plugin(
    sends={
        **{(_PACKAGE, f"HttpClient.{verb}"): _verb for verb in METHODS},
        (_PACKAGE, "HttpClient.request"): _request,
    }
)
