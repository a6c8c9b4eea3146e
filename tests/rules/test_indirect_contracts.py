"""What a tool reaches by way of a framework: hooks, actions, route names and a store's setter."""

import pytest

from tests.apps import findings, generate, tool_file
from tests.routing.tables import manifest

TOOLS = "src/tools.ts"


def errors(repo):
    return [one.message for one in findings(repo, "error")]


def get(parameter, url):
    return f"export const GET = ({parameter}) => Response.json([{url}.searchParams.get('n')]);"


NEXT = manifest("next") | {
    "app/find/page.tsx": "export default ({ searchParams }) => <p>{searchParams.n}</p>;",
    "app/api/find/route.ts": get("request", "request.nextUrl"),
}
KIT = manifest("@sveltejs/kit") | {"src/routes/api/find/+server.ts": get("{ url }", "url")}
NUXT = manifest("nuxt") | {
    "pages/find.vue": "<script setup>show(useRoute().query.n);</script>",
    "server/api/find.ts": "export default defineEventHandler((e) => [getQuery(e).n]);",
}
OPEN, FETCH = "location.assign(`/find?n=${n}&id=${id}`);", "fetch(`/api/find?n=${n}&id=${id}`);"
RULES = '[{"source": "/:all*", "has": [{"type": "query", "key": "id"}], "destination": "/old"}]'
READERS = {
    "a redirect": (
        NEXT,
        OPEN,
        {"next.config.js": f"export default {{ redirects: () => {RULES} }};"},
    ),
    "an imported rewrite": (
        NEXT,
        FETCH,
        {
            "next.config.js": "import { all } from './all';\nexport default { rewrites: () => all };",
            "all.js": f"export const all = {RULES};",
        },
    ),
    "a host's rule": (NEXT, FETCH, {"vercel.json": f'{{"redirects": {RULES}}}'}),
    "a host's list": (NEXT, OPEN, {"public/_redirects": "/find id=:id /old/:id 301!"}),
    "middleware": (NEXT, OPEN, {"middleware.ts": "export default (r) => r.url.includes('id=');"}),
    "a library": (NEXT, OPEN, {"middleware.ts": "import f from 'x';\nexport default (r) => f(r);"}),
    "reroute": (KIT, FETCH, {"src/hooks.ts": "export const reroute = (e) => has(e.url, 'id');"}),
    "a server plug-in": (
        NUXT,
        OPEN,
        {
            "server/plugins/a.ts": "export default (a) => a.hooks.hook('request', (e) => getQuery(e).id);"
        },
    ),
}


@pytest.mark.parametrize(("app", "body", "reader"), READERS.values(), ids=READERS)
def test_a_key_that_is_read_before_the_route_is_not_unread(repo, app, body, reader):
    repo.write(app | {TOOLS: tool_file("", body)})
    (message,) = errors(repo)
    assert message.startswith("cart.add sends id, which")
    repo.write(reader)
    assert errors(repo) == []


def test_a_rule_for_another_key_leaves_a_key_unread(repo):
    config = f"// id\nexport default {{ redirects: () => {RULES.replace('id', 'old')} }};"
    repo.write(NEXT | {TOOLS: tool_file("", OPEN), "next.config.js": config})
    assert errors(repo) == ["cart.add sends id, which /find does not read"]


def test_a_rewrite_may_supply_a_required_key(repo):
    route = """export function GET({ nextUrl }) {
      if (!nextUrl.searchParams.get('id')) return Response.json({}, { status: 400 });
      return Response.json([]);
    }"""
    rule = "{ source: '/find/:id', destination: '/api/find?id=:id' }"
    config = f"export default {{ rewrites: () => [{rule}] }};"
    repo.write(manifest("next") | {"app/api/find/route.ts": route, "next.config.js": config})
    repo.write({TOOLS: tool_file("", "fetch(`/find/${id}`);")})
    assert errors(repo) == []
    repo.write({TOOLS: tool_file("", "fetch('/api/find');")})
    assert errors(repo) == ["cart.add does not send id, which GET /api/find requires"]


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ("add: () => {}", []),
        ("async add() {}, drop", []),
        ("...shared", []),
        ("put() {}", ["cart.add posts to /cart?/add, which is not among the actions of /cart"]),
    ],
)
def test_a_post_is_held_to_the_actions_of_its_page(repo, actions, expected):
    tools = tool_file("", "fetch('/cart?/add', { method: 'POST', body: new FormData() });")
    page = {"src/routes/cart/+page.server.ts": f"export const actions = {{ {actions} }};"}
    repo.write(manifest("@sveltejs/kit") | page | {TOOLS: tools})
    assert errors(repo) == expected


ACTIONS = """import { defineAction } from 'astro:actions';
import { z } from 'astro:schema';
const add = defineAction({
  input: z.object({ id: z.string(), n: z.number() }), handler: async () => ({ lines: 1 }),
});
export const server = { cart: { add } };"""


@pytest.mark.parametrize("call", ["add({ id, n })).data", "add.orThrow({ id, n }))"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("n: z.number()", "n: z.string()", ["cart.add offers n as number, and add takes string"]),
        ("id: z", "at: z.string(), id: z", ["cart.add does not send at, which add requires"]),
        ("lines: 1", "size: 1", ["cart.add reads lines, which the result of add lacks"]),
        ("id: z", "at: z.string().optional(), id: z", []),
        ("input: z.object({", "accept: 'form', input: z.object({ gift: z.boolean(),", []),
    ],
)
def test_a_call_is_held_to_its_astro_action(repo, call, old, new, expected):
    body = f"return (await actions.cart.{call}.lines + 1;"
    tools = tool_file("import { actions } from 'astro:actions';", body)
    repo.write(manifest("astro") | {"src/actions/index.ts": ACTIONS, TOOLS: tools})
    assert errors(repo) == []
    repo.replace("src/actions/index.ts", old, new)
    assert errors(repo) == expected


BASKET = "{ path: '/basket', name: 'basket', component: Basket }"
ROUTER = f"""import {{ createRouter }} from 'vue-router';
export const router = createRouter({{ routes: [{{ path: '/', component: Home }}, {BASKET}] }});"""
NO_ROUTE = ["cart.add goes to the route basket, which the app no longer serves"]


def routed(repo, old, new):
    tools = tool_file("import { router } from './router';", "router.push({ name: 'basket' });")
    repo.commit(manifest("vue-router") | {"src/router.ts": ROUTER, TOOLS: tools})
    assert errors(repo) == []
    repo.replace("src/router.ts", old, new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (BASKET, "", NO_ROUTE),
        ("'/basket'", "'/bag'", []),
        ("'/basket'", "'/:all(.*)*'", []),
        ("'basket'", "nameOf(Basket)", []),
        (BASKET, "...more()", []),
    ],
)
def test_a_route_name_is_lost_only_if_all_names_are_known(repo, old, new, expected):
    routed(repo, old, new)
    assert errors(repo) == expected


def test_a_renamed_route_name_is_followed(repo):
    routed(repo, "'basket'", "'bag'")
    assert errors(repo) == NO_ROUTE
    generate(repo)
    assert "push({ name: 'bag' })" in (repo.root / TOOLS).read_text()


ZUSTAND = """import { create } from 'zustand';
export const store = create(() => ({ lines: [], id: '', open: false }));"""
PINIA = """import { defineStore } from 'pinia';
export const store = defineStore('cart', { state: () => ({ lines: [], id: '', open: false }) });"""


def stored(repo, store, body, new):
    tools = tool_file("import { store } from './store';", body)
    repo.commit(manifest("zustand", "pinia") | {"src/store.ts": store, TOOLS: tools})
    assert errors(repo) == []
    repo.replace("src/store.ts", "id: '',", new)


@pytest.mark.parametrize(
    ("store", "body", "repaired"),
    [
        (ZUSTAND, "store.setState({ id, added: n });", "setState({ chosen: id, added: n })"),
        (ZUSTAND, "store.setState(() => ({ id: id }));", "({ chosen: id })"),
        (ZUSTAND, "store.setState((s) => { return { open: s.id === id }; });", "s.chosen === id"),
        (PINIA, "store().$patch({ id });", "$patch({ chosen: id })"),
        (PINIA, "store().$patch((s) => { s.id = id; });", "s.chosen = id"),
        (PINIA, "const cart = store(); cart.id = id;", "cart.chosen = id"),
    ],
)
def test_a_renamed_field_is_followed_into_a_setter(repo, store, body, repaired):
    stored(repo, store, body, "chosen: '',")
    assert errors(repo) == ["cart.add uses id, which src/store.ts no longer has"]
    generate(repo)
    assert repaired in (repo.root / TOOLS).read_text()


def test_a_setter_may_add_a_field_that_has_no_first_value(repo):
    stored(repo, ZUSTAND, "store.setState({ id });", "")
    assert errors(repo) == []
