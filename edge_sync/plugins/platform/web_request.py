"""Requests and replies as the Web platform and Node spell them. Frameworks hand these out."""

import re

from edge_sync.contract.model import AS_FORM, AS_JSON
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.serving import (
    BODY,
    FORM,
    METHOD,
    OTHER,
    PAGE_QUERY,
    PATH,
    QUERY,
    REST,
    STREAM,
    Answer,
    Serving,
    Source,
    others,
    unread_sources,
)

_IN_TEMPLATE = re.compile(rb"""searchParams\.(?:get|getAll|has)\(["']([\w-]++)["']""")
_REQUEST = {
    "json()": BODY,
    "formData()": "form entries",
    "text()": "body text",
    "clone()": "request",
    "url": "url",
    "method": METHOD,
    **dict.fromkeys(("arrayBuffer()", "blob()", "bytes()", "rawBody", "file", "files"), "bytes"),
    **dict.fromkeys(("on", "once", "pipe", "read", "socket", "parts"), "bytes"),
    # What servers on Node add. Middleware adds more, which is not the caller's.
    "body": BODY,
    "query": QUERY,
    "params": PATH,
    "originalUrl": "url",
    "raw": "request",
    "param": "request",
    REST: OTHER,
}
_URL = {
    "URL(_)": "url",
    "searchParams": "query entries",
    "search": "query text",
    **others("URL(,_) origin protocol host hostname port pathname hash"),
}
# Of nuqs, use-query-params, VueUse and sveltekit-search-params.
_QUERY_HOOKS = """
    useQueryState useQueryStates createSearchParamsCache useQueryParam useQueryParams
    useRouteQuery useUrlSearchParams queryParam queryParameters
"""
_ASSERTING = ("assert", "node:assert", "invariant", "tiny-invariant")
_RESPONSE_STATUS = Answer("sets", status=0)


def _entries(data: str) -> dict[str, str]:
    steps = ("get(key)", "has(key)", "getAll(keys)", "Object.fromEntries(_)")
    return dict.fromkeys(steps, data) | {
        "entries()": "form entries" if data == FORM else "query entries"
    }


PLUGIN = Plugin(
    serving=Serving(
        sources=(
            Source("searchParams", PAGE_QUERY, in_markup=_IN_TEMPLATE),
            Source("useSearchParams", PAGE_QUERY, "call"),  # as many routers call it
            Source("search", "query text", beside=("location", "useLocation", "URLSearchParams")),
            Source("href", "url", beside=("location.href", "url.href", "URL.href")),
            Source("hash", "url", beside=("location.hash",)),  # where a router may keep the query
            Source("URL", "url", beside=("document.URL",)),
            Source("url", "url", beside=("router.url", "request.url")),
            *unread_sources(_QUERY_HOOKS),
        ),
        parts={
            PAGE_QUERY: {
                **_entries(QUERY),
                **dict.fromkeys(("URLSearchParams(_)", "use(_)"), PAGE_QUERY),
                **others("set append delete"),
            },
            "request": _REQUEST,
            "response": {
                "req": "request",
                "request": "request",
                "params": PATH,
                "write": STREAM,
                REST: OTHER,
            },
            "url": _URL,
            "query text": {"URLSearchParams(_)": "query entries"},
            "query entries": _entries(QUERY) | {"URLSearchParams(_)": "query entries"},
            "form entries": _entries(FORM),
            "body text": {"JSON.parse(_)": BODY, "URLSearchParams(_)": "form entries"},
            "bytes": {"JSON.parse(_)": BODY},
            BODY: {"JSON.parse(_)": BODY},
        },
        decoders={"json": AS_JSON, "formData": AS_FORM},
        assertions=(
            *((package, name) for package in _ASSERTING for name in ("default", "ok")),
            ("@epic-web/invariant", "invariant"),
            ("@epic-web/invariant", "invariantResponse"),
        ),
        answers={
            ("", "Response"): Answer("builds", 0, 1, is_text=True),
            ("", "Response.json"): Answer("builds", 0, 1),
            ("", "Response.redirect"): Answer("builds"),
            **{("response", name): _RESPONSE_STATUS for name in ("status", "code", "writeHead")},
            ("response", "statusCode="): _RESPONSE_STATUS,
            ("response", "json"): Answer("sends", 0),
            ("response", "send"): Answer("sends", 0, keeps_text=True),
            ("response", "end"): Answer("sends", 0, is_text=True),
            ("response", "sendStatus"): Answer("sends", status=0),
            **{("response", name): Answer("sends") for name in ("redirect", "render", "sendFile")},
        },
    )
)
