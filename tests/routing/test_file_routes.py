import pytest

from tests.routing.tables import PAGE, leads_to, listed, manifest, table
from tests.routing.trees import TREES

HANDLER = "export default defineEventHandler(() => 1);"


def content(path):
    if path.endswith((".tsx", ".jsx")):
        return PAGE
    return HANDLER if "server/" in path else "export const loader = () => 1;"


@pytest.mark.parametrize(("package", "files", "expected"), TREES.values(), ids=TREES)
def test_the_table_is_the_frameworks_own(repo, package, files, expected):
    routes = table(repo, {path: content(path) for path in expected} | files | manifest(package))
    found = {path: [] for path in expected}
    for route in routes.routes:
        if route.kind == "file" and route.file.endswith(".html"):
            continue
        methods = [name.upper() for name in route.handlers if name != "*"]
        kind = methods[0] if methods and package == "nuxt" and route.kind != "page" else route.kind
        found.setdefault(route.file, []).append(f"{kind} {route.path}")
    assert {path: ", ".join(sorted(some)) for path, some in found.items()} == expected


NEXT = manifest("next") | {"app/a/page.tsx": PAGE}
NUXT = manifest("nuxt") | {"pages/a.vue": "<template><p/></template>"}
KIT = manifest("@sveltejs/kit") | {"src/routes/a/+page.svelte": "<p/>"}
ASTRO = manifest("astro") | {"src/pages/a.astro": "<p/>"}
RULES = """
    import type { NextConfig } from 'next';
    import createMDX from '@next/mdx';
    const moved = ['x', 'y'].map((name) => ({ source: `/${name}`, destination: '/a' }));
    const config: NextConfig = {
      async redirects() { return moved; },
      rewrites: async () => ({ fallback: [{ source: '/v1/:path*', destination: process.env.API }] }),
    };
    export default createMDX({})(config);
"""
SETTINGS = {
    "Next.js rules behind a wrapper": (
        NEXT | {"next.config.ts": RULES},
        {"page /a", "redirect /x", "redirect /y", "rewrite /v1/:path*"},
    ),
    "a Next.js base path from a function": (
        NEXT | {"next.config.js": "module.exports = (phase) => ({ basePath: '/shop' });"},
        {"page /shop/a"},
    ),
    "a computed base path": (
        NEXT | {"next.config.js": "export default { basePath: process.env.BASE };"},
        {"page ~/a"},
    ),
    "rules from a package": (
        NEXT | {"next.config.js": "export default { redirects: require('rules').load };"},
        {"page /a", "unread /*"},
    ),
    "rules that are assigned later": (
        NEXT | {"next.config.js": "const c = {};\nc.rewrites = load;\nexport default c;"},
        {"page /a", "unread /*"},
    ),
    "middleware that rewrites": (
        NEXT | {"proxy.ts": "export default (r) => NextResponse.rewrite(pick(r));"},
        {"page /a", "unread /*"},
    ),
    "middleware that only guards": (
        NEXT | {"middleware.ts": "export default (r) => NextResponse.redirect('/login');"},
        {"page /a", "unread /login"},
    ),
    "Nuxt's route rules and base": (
        NUXT
        | {
            "nuxt.config.ts": "export default defineNuxtConfig({ app: { baseURL: '/s/' }, routeRules:"
            " { '/b': { redirect: '/a' }, '/c/**': { proxy: 'https://x.test/**' }, '/a': { swr: 1 } } });"
        },
        {"page /s/a", "redirect /s/b", "rewrite /s/c/*"},
    ),
    "Nuxt's locales": (
        NUXT | {"nuxt.config.ts": "export default { i18n: { locales: ['en', { code: 'de' }] } };"},
        {"page /:locale?/a"},
    ),
    "a Nuxt layer from a package": (
        NUXT | {"nuxt.config.ts": "export default defineNuxtConfig({ extends: '@acme/layer' });"},
        {"page /a", "unread /*"},
    ),
    "Nitro alone": (
        {"nitro.config.ts": "export default { srcDir: 'server' };", "server/api/a.put.ts": HANDLER},
        {"PUT /api/a"},
    ),
    "SvelteKit's base and reroute hook": (
        KIT
        | {
            "svelte.config.js": "export default { kit: { paths: { base: '/s' } } };",
            "src/hooks.ts": "export const reroute = ({ url }) => translate(url);",
        },
        {"page /s/a", "unread /s/*"},
    ),
    "Astro's redirects": (
        ASTRO | {"astro.config.mjs": "export default { redirects: { '/b/[id]': '/a' } };"},
        {"page /a", "redirect /b/:id"},
    ),
    "Remix on Vite": (
        manifest("@remix-run/react")
        | {
            "vite.config.ts": "import { vitePlugin as remix } from '@remix-run/dev';\n"
            "export default { plugins: [remix({ appDirectory: 'web', basename: '/s' })] };",
            "web/routes/a_.b.tsx": PAGE,
        },
        {"page /s/a/b"},
    ),
    "Gatsby": (manifest("gatsby") | {"src/pages/{Post.slug}.js": PAGE}, {"page /:Post.slug"}),
    "functions in api/, less a rule for the client's router": (
        {
            "api/a/[id].ts": "export function POST() {}",
            "api/_db.ts": "export default 1;",
            "vercel.json": '{"rewrites": [{"source": "/(.*)", "destination": "/index.html"}],'
            ' "redirects": [{"source": "/b", "destination": "/"}]}',
        },
        {"POST /api/a/:id", "redirect /b"},
    ),
    "Cloudflare's functions": (
        {"functions/api/[[rest]].ts": "export const onRequestPut = () => 1;"},
        {"PUT /api/:rest*"},
    ),
    "Netlify's rules, as Windows saves them": (
        {
            "public/_redirects": b"\xef\xbb\xbf/a /b 301\r\n# c\r\n/* /index.html 200",
            "netlify.toml": b'\xef\xbb\xbf[[redirects]]\r\nfrom = "/x/*"\r\nto = "/y/:splat"\r\nstatus = 200',
        },
        {"redirect /a", "rewrite /x/:splat*"},
    ),
    "rules that do not parse": ({"netlify.toml": "[[", "vercel.json": "{,"}, {"unread /*"}),
    "static pages": ({"index.html": "x", "public/a/b.html": "x"}, {"file /", "file /a/b"}),
}


@pytest.mark.parametrize(("files", "expected"), SETTINGS.values(), ids=SETTINGS)
def test_settings_are_read_or_marked_as_unread(repo, files, expected):
    assert listed(table(repo, files)) == expected


def test_a_rewrite_within_the_app_leads_to_its_target(repo):
    rule = "{ source: '/docs/:path*', destination: '/help/:path*' }"
    config = {"next.config.js": f"export default {{ rewrites: () => [{rule}] }};"}
    routes = table(repo, NEXT | config | {"app/help/a/[b]/page.tsx": PAGE})
    assert leads_to(routes, "/docs/a/1") == ["app/help/a/[b]/page.tsx"]
    assert leads_to(routes, "/docs/c") == []


def test_a_files_methods_are_proved_only_when_all_its_exports_are_known(repo):
    routes = table(
        repo,
        NEXT
        | {
            "app/api/a/route.ts": "// POST\nexport { list as GET } from '../../../list';",
            "list.ts": "const run = async () => 1;\nexport const list = withUser(run);",
            "app/api/b/route.ts": "export * from 'handlers';",
        },
    )
    assert routes.methods("/api/a") == {"get", "head", "options"}
    assert routes.methods("/api/b") is None
    assert routes.methods("/api/c") is None
    handler = routes.in_file("app/api/a/route.ts")[0].handler("get")
    assert handler.code.text == "async () => 1"
    assert [code.text for code in handler.middleware] == ["withUser(run)"]


def test_a_page_takes_a_post_only_with_form_actions(repo):
    routes = table(repo, KIT | {"src/routes/b/+page.server.ts": "export const actions = {};"})
    assert leads_to(routes, "/a", "post") == []
    assert leads_to(routes, "/b", "post") == ["src/routes/b/+page.server.ts"]


def test_with_no_dependencies_listed_only_telling_files_are_routes(repo):
    files = manifest() | {"app/a/page.tsx": PAGE, "src/pages/Home.tsx": PAGE}
    assert listed(table(repo, files)) == {"page /a"}
