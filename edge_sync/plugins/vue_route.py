"""How Vue Router, and Nuxt with it, give code the query of its page."""

import re

from edge_sync.routing.serving import OTHER, PAGE_QUERY, REST, Source

_GIVE_A_ROUTE = (
    "beforeEach", "beforeEnter", "beforeRouteEnter", "beforeRouteUpdate", "onBeforeRouteUpdate",
    "createRouter", "RouteRecordRaw", "defineNuxtRouteMiddleware", "definePageMeta",
)  # fmt: skip
_IN_TEMPLATE = re.compile(rb"""[rR]oute\??\.query(?:\??\.|\[["'])([\w$]++)""")

SOURCES = (
    Source("useRoute", "vue route", "call", in_markup=_IN_TEMPLATE),
    Source("$route", "vue route", in_markup=_IN_TEMPLATE),
    Source("currentRoute", "vue route"),
    Source("query", PAGE_QUERY, beside=_GIVE_A_ROUTE),
)
PARTS = {
    "vue route": {
        "query": PAGE_QUERY,
        "value": "vue route",
        "fullPath": "url",
        "href": "url",
        REST: OTHER,
    }
}
