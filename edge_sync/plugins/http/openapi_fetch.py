"""openapi-fetch, whose client has a method for each of HTTP's: `client.GET("/pets/{id}")`."""

from collections.abc import Iterator

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import METHODS, CallSite, Send, given_to, option


def _request(call: CallSite) -> Iterator[Send]:
    method, settings = call.steps[-1].name.lower(), call.argument(1)
    if method in METHODS and call.is_on("createClient"):
        yield Send(
            "request",
            call.address(0),
            (method,),
            option(given_to(call.steps[0]), "baseUrl"),
            lambda: option(option(settings, "params"), "query"),
            lambda: option(settings, "body"),
            ("data",),
        )


PLUGIN = Plugin(sends={("openapi-fetch", ANY): _request})
