"""What `check` and `generate` make of a change to the routes."""

import pytest

from tests.apps import findings, generate, rules, tool_file
from tests.routing.tables import PAGE, manifest

TOOL = "src/tools.ts"
GET = "export async function GET() { return Response.json(await db.notes.all()); }"


def app(package, body, files):
    return manifest(package) | files | {TOOL: tool_file("", body)}


def config(text):
    return {"next.config.js": f"export default {{ {text} }};"}


HOME = {"app/page.tsx": "export default () => null;"}
HELP = app("next", "location.assign('/help');", HOME | {"app/help/page.tsx": PAGE})
NOTES = app("next", "fetch('/api/notes');", HOME | {"app/api/notes/route.ts": GET})
NO_HELP, NO_NOTES = {"app/help/page.tsx": None}, {"app/api/notes/route.ts": None}
TABLE = "export const routes = [{ path: 'shop', children: [{ path: 'cart', component: Cart }] }];"
CART = app("@angular/router", "router.navigate(['/shop', 'cart']);", {"src/routes.ts": TABLE})
SERVER = "import express from 'express';\nconst app = express();\napp.get('/up', up);\n"
LIST = "app.get('/notes', (req, res) => res.json(db.all()));\n"
EXPRESS = app("express", "fetch('/notes');", {"server.js": SERVER + LIST})
PROXY = {"vite.config.js": "export default { server: { proxy: { '/api': BACKEND } } };"}
MARKDOWN = app("astro", "location.assign('/help');", {"src/pages/help.md": "# Help"})

BROKEN = {
    "a page in a private folder": (HELP, NO_HELP | {"app/_old/help/page.tsx": PAGE}),
    "a page that lost its extension": (HELP, config("pageExtensions: ['page.tsx']")),
    "a Markdown page": (MARKDOWN, {"src/pages/help.md": None}),
    "a page, though a script has the word redirect": (
        HELP,
        NO_HELP | {"src/a.ts": "export const redirectDelay = 3, label = 'help';"},
    ),
    "a page, though another is redirected": (
        HELP,
        NO_HELP | config("redirects: () => [{ source: '/faq', destination: '/' }]"),
    ),
    "an endpoint, though a page takes every path": (
        NOTES,
        NO_NOTES | {"app/[...all]/page.tsx": PAGE},
    ),
    "an endpoint behind the development proxy": (NOTES | PROXY, NO_NOTES),
    "a method": (EXPRESS, {"server.js": SERVER + LIST.replace("get", "post")}),
    "an endpoint behind a host's proxy": (
        EXPRESS | {"_redirects": "/* https://api.example.test/:splat 200"},
        {"server.js": SERVER},
    ),
}
IN_DOUBT = {
    "under a new locale": (HELP, NO_HELP | {"app/[locale]/help/page.tsx": PAGE}),
    "taken by a parameter": (HELP | {"app/[slug]/page.tsx": "export default 1;"}, NO_HELP),
    "taken from a parameter": (
        HELP | NO_HELP | {"app/[slug]/page.tsx": "export default 1;"},
        {"app/help/page.tsx": PAGE},
    ),
    "under a new base path": (NOTES, config("basePath: '/shop'")),
    "rewritten all along": (
        NOTES | config("rewrites: () => [{ source: '/api/:p*', destination: process.env.API }]"),
        NO_NOTES,
    ),
    "behind a new development proxy": (NOTES, NO_NOTES | PROXY),
    "redirected though it is there": (
        HELP,
        config("redirects: () => [{ source: '/help', destination: '/' }]"),
    ),
    "with config that cannot be read": (HELP | config("...require('shared')"), NO_HELP),
}
UNHARMED = {
    "in a group": (HELP, NO_HELP | {"app/(info)/help/page.tsx": PAGE}),
    "in the other router": (HELP, NO_HELP | {"pages/help.tsx": PAGE}),
    "under a base path that the router adds": (
        HELP | {TOOL: tool_file("", "router.push('/help');")},
        config("basePath: '/shop'"),
    ),
    "rewritten to its new place": (
        HELP,
        NO_HELP
        | {"app/faq/page.tsx": PAGE}
        | config("rewrites: () => [{ source: '/help', destination: '/faq' }]"),
    ),
    "redirected for some visitors": (
        HELP,
        config("redirects: () => [{ source: '/help', has: [guest], destination: '/' }]"),
    ),
    "as a component": (MARKDOWN, {"src/pages/help.md": None, "src/pages/help.astro": "<p/>"}),
}
FOLLOWED = {
    "a renamed parent": (
        CART | {TOOL: tool_file("", "router.navigateByUrl('/shop/cart');")},
        {"src/routes.ts": TABLE.replace("shop", "store")},
        "'/store/cart'",
    ),
    "a page beside a parameter": (
        HELP | {"app/[slug]/page.tsx": "export default 1;"},
        NO_HELP | {"app/faq/page.tsx": PAGE},
        "'/faq'",
    ),
    "a new prefix": (
        EXPRESS,
        {"server.js": SERVER + LIST.replace("/notes", "/v2/notes")},
        "'/v2/notes'",
    ),
    "a versioned endpoint that the app follows": (
        NOTES | {"src/ui.ts": "fetch('/api/notes');"},
        NO_NOTES | {"app/api/v2/notes/route.ts": GET, "src/ui.ts": "fetch('/api/v2/notes');"},
        "'/api/v2/notes'",
    ),
}


def change(repo, start, later):
    repo.commit({path: content for path, content in start.items() if content is not None})
    assert findings(repo) == []
    return repo.commit(later)


@pytest.mark.parametrize("case", BROKEN.values(), ids=BROKEN)
def test_a_route_that_nothing_serves_is_an_error(repo, case):
    assert rules(change(repo, *case)) == ["missing-route"]


@pytest.mark.parametrize("case", IN_DOUBT.values(), ids=IN_DOUBT)
def test_a_path_that_may_lead_elsewhere_is_a_review(repo, case):
    assert rules(change(repo, *case)) == ["lost-string"]
    assert not generate(repo).edits


@pytest.mark.parametrize("case", UNHARMED.values(), ids=UNHARMED)
def test_a_route_that_is_still_served_raises_nothing(repo, case):
    assert rules(change(repo, *case)) == []


@pytest.mark.parametrize(("start", "later", "path"), FOLLOWED.values(), ids=FOLLOWED)
def test_a_path_follows_its_route(repo, start, later, path):
    generate(change(repo, start, later))
    assert path in repo.read(TOOL)


def test_a_review_says_where_the_path_leads_now(repo):
    (finding,) = findings(change(repo, *IN_DOUBT["taken by a parameter"]))
    assert finding.message.endswith("which now leads to /:slug in app/[slug]/page.tsx")


def test_a_renamed_child_is_an_error_for_an_array_of_segments(repo):
    later = {"src/routes.ts": TABLE.replace("'cart'", "'basket'")}
    assert rules(change(repo, CART, later)) == ["missing-route"]


@pytest.mark.parametrize(("old", "expected"), [("json(1)", []), ("json(2)", ["code-changed"])])
def test_in_a_chain_only_a_routes_own_handler_concerns_its_tool(repo, old, expected):
    chain = """
        import { Hono } from 'hono';
        export default new Hono()
          .get('/a', (c) => c.json(1))
          .get('/notes', (c) => c.json(2));
    """
    start = app("hono", "fetch('/notes');", {"server.ts": chain})
    assert rules(change(repo, start, {"server.ts": chain.replace(old, "json(save())")})) == expected
