"""How Vue Router, and Nuxt with it, give code the query of its page."""

from edge_sync.routing.serving import OTHER, PAGE_QUERY, REST, Source

_GIVE_A_ROUTE = (
    "beforeEach", "beforeEnter", "beforeRouteEnter", "beforeRouteUpdate", "onBeforeRouteUpdate",
    "createRouter", "RouteRecordRaw", "defineNuxtRouteMiddleware", "definePageMeta",
)  # fmt: skip

SOURCES = (
    Source("useRoute", "vue route", "call"),
    Source("$route", "vue route"),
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
