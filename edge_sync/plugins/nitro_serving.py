"""How h3, on which Nitro and Nuxt serve, spells a request and its reply."""

from edge_sync.routing.serving import BODY, METHOD, OTHER, PATH, QUERY, REST, Answer, Serving

_READERS = {
    **dict.fromkeys(("readBody", "readValidatedBody"), BODY),
    **dict.fromkeys(("getQuery", "getValidatedQuery"), QUERY),
    **dict.fromkeys(("getRouterParams", "getValidatedRouterParams"), PATH),
    "readFormData": "form entries",
    "readRawBody": "body text",
    "readMultipartFormData": "bytes",
    "getRequestURL": "url",
    "getMethod": METHOD,
    "toWebRequest": "request",
}
_READ_NO_DATA = """
    appendHeader appendResponseHeader assertMethod deleteCookie getCookie getHeader getHeaders
    getRequestHeader getRequestHeaders getRequestHost getRequestIP getRequestProtocol getRouterParam
    getSession handleCacheHeaders handleCors isMethod parseCookies setCookie setHeader setHeaders
    setResponseHeader setResponseHeaders useSession
""".split()
# Of Nitro itself, and of nuxt-auth-utils. They take the event for its context and its cookies.
_OF_OTHERS = "useRuntimeConfig getUserSession requireUserSession setUserSession clearUserSession"
_ANSWERS = {
    "createError": Answer("refuses"),
    "sendError": Answer("refuses"),
    "setResponseStatus": Answer("sets", status=1),
    **dict.fromkeys(("sendRedirect", "sendNoContent", "sendStream", "send"), Answer("sends")),
}
_WRAPPERS = (
    "defineEventHandler", "eventHandler", "defineHandler", "defineCachedEventHandler",
    "cachedEventHandler",
)  # fmt: skip

AUTO_IMPORTS = {name: ("h3", name) for name in (*_READERS, *_READ_NO_DATA, *_ANSWERS, *_WRAPPERS)}

SERVING = Serving(
    parts={
        "h3 event": {
            **{f"{name}(_)": part for name, part in _READERS.items()},
            **{f"{name}(_)": OTHER for name in (*_READ_NO_DATA, *_ANSWERS, *_OF_OTHERS.split())},
            **dict.fromkeys(("node", "web"), "h3 event"),
            **dict.fromkeys(("req", "request"), "request"),
            **dict.fromkeys(("path", "url"), "url"),
            "res": "response",
            "method": METHOD,
            REST: OTHER,
        }
    },
    answers={("h3", name): answer for name, answer in _ANSWERS.items()},
    parameters=("h3 event",),
    returns_data=True,
    wrappers=_WRAPPERS,
    middleware_files=r"server/middleware/[^/]+$",
    ambient="useEvent(",
)
