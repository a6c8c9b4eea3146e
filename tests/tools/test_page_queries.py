"""The keys of the query that a page reads, and when they are known to be all."""

import pytest

from edge_sync.routing.table import Address
from edge_sync.tools.contracts.routes.pages import page_query
from edge_sync.tools.linking.paths import route_table
from tests.tools.endpoints import members, project_of


def keys(folder, packages, files, sent="lang"):
    project = project_of(folder, packages, files)
    (match,) = route_table(project).find(Address("page", "/find"))
    return members(page_query(project, match.route, [("query", sent)]), "query")


def next_page(body, parameter=""):
    return {"app/find/page.tsx": f"export default function Page({parameter}) {{ {body} }}"}


def vue_page(script, markup=""):
    return {"pages/find.vue": f"<script setup>\n{script}\n</script>\n<template>{markup}</template>"}


def angular_page(body, config=""):
    return {
        "src/routes.ts": f"""import {{ Find }} from "./find"; import {{ Other }} from "./other";
            provideRouter([{{ path: "find", component: Find }}, {{ path: "b", component: Other }}]
            {config});""",
        "src/find.ts": f"export class Find {{ start() {{ {body} }} }}",
        "src/other.ts": "export class Other { start() { send(this.r.snapshot.queryParams); } }",
    }


def tanstack_page(option):
    return {
        "src/routes/find.tsx": f"""import {{ z }} from "zod";
            export const Route = createFileRoute("/find")({{ validateSearch: {option} }});"""
    }


READS = 'const q = useSearchParams().get("q");'
REACT_ROUTER = {
    "src/App.tsx": """import Find from "./Find"; const Other = lazy(() => import("./Other"));
        export const App = () => <Routes>
          <Route path="/find" element={<Find />} /><Route path="/b" element={<Other />} />
        </Routes>;""",
    "src/Find.tsx": """import { useEffect } from "react";
        export default function Find() {
          const [params, setParams] = useSearchParams();
          useEffect(() => { load(params.get("q")); setParams({ a: 1 }); }, [params]);
        }""",
    "src/Other.tsx": 'export default function Other() { useSearchParams()[0].get("lang"); }',
}
SVELTE = {
    "src/routes/find/+page.svelte": "<p>Found</p>",
    "src/routes/find/+page.ts": 'export const load = ({ url }) => find(url.searchParams.get("q"));',
    "src/routes/b/+page.svelte": "<p>Other</p>",
    "src/routes/b/+page.ts": "export const load = ({ url }) => find(url.searchParams);",
}


@pytest.mark.parametrize(
    ("packages", "files"),
    [
        ("next", next_page(READS)),
        ("next", next_page("const { q } = await searchParams;", "{ searchParams }")),
        (
            "next",
            next_page("const A = ({ b }) => b.q; <A b={searchParams} />;", "{ searchParams }"),
        ),
        ("next", next_page("show((await props.searchParams).q);", "props")),
        ("next", next_page('new URLSearchParams(window.location.search).get("q");')),
        ("next", {"pages/find.js": 'import { useRouter } from "next/router"; useRouter().query.q'}),
        ("nuxt", vue_page("const route = useRoute(); const a = computed(() => route.query.q);")),
        ("nuxt", vue_page("const { query: { q } } = useRoute();")),
        ("react-router-dom", REACT_ROUTER),
        ("@sveltejs/kit", SVELTE),
        ("astro", {"src/pages/find.astro": '---\nAstro.url.searchParams.get("q");\n---\n<p />'}),
        ("@angular/router", angular_page('this.r.snapshot.queryParamMap.get("q");')),
        ("@angular/router", angular_page('this.r.queryParams.subscribe(p => show(p["q"]));')),
        ("@angular/router", angular_page("this.r.queryParams.pipe(take(1), map((p) => p.q));")),
        ("@tanstack/react-router zod", tanstack_page("z.object({ q: z.string() })")),
        ("@tanstack/react-router", tanstack_page("(given) => ({ text: given.q })")),
    ],
)
def test_a_page_that_reads_one_key_reads_no_other(tmp_path, packages, files):
    assert keys(tmp_path, packages, files) == "q"


@pytest.mark.parametrize(
    ("packages", "files"),
    [
        ("next", next_page(READS + "fetch(`/api?${useSearchParams()}`);")),
        ("next", next_page(READS + "useSearchParams().get(name);")),
        ("next", next_page(READS + "useSearchParams().forEach((value) => show(value));")),
        ("next", next_page(READS) | {"app/layout.tsx": 'import { useSearchParams as a } from "b";'}),
        ("@sveltejs/kit", SVELTE | {"src/routes/find/+page.server.ts": "export const load = ({ url }) => read(url);"}),
        ("next", next_page(READS + "useQueryState(name);")),
        ("next", next_page(READS + 'location.href.split("lang=");')),
        ("next", next_page(READS) | {"app/@side/[...all]/page.tsx": "send(useSearchParams());"}),
        ("nuxt", vue_page('const route = useRoute(); route.query.q; route.fullPath.split("?");')),
        ("@angular/router", angular_page('this.r.snapshot.queryParams.q; this.r.snapshot["queryParams"].a;')),
        ("next", next_page("searchParams.q; return <A b={searchParams} />;", "{ searchParams }")),
        ("next", next_page(READS) | {"app/layout.tsx": "send(location.search);"}),
        ("nuxt", vue_page("useRoute().query.q;", "{{ f($route.query) }}")),
        ("nuxt", vue_page("const route = useRoute(); route.query.q;", "{{ f(route.query) }}")),
        ("nuxt", vue_page("useRoute().query.q;") | {"components/A.vue": "<script>f(useRoute())</script>"}),
        ("@angular/router", angular_page("this.r.snapshot.queryParams.q;", ", withComponentInputBinding()")),
        ("@angular/router", angular_page("this.r.snapshot.queryParams.q; f(this.r.queryParams);")),
    ],
)  # fmt: skip
def test_a_query_that_is_handed_on_may_have_more_keys(tmp_path, packages, files):
    assert keys(tmp_path, packages, files) == "q …"


def test_a_page_that_reads_no_key_proves_nothing(tmp_path):
    assert keys(tmp_path, "next", next_page("return <Results />;")) == "…"


def test_a_key_counts_in_a_component_and_a_layout_but_not_on_another_page(tmp_path):
    files = {
        "app/find/page.tsx": 'import { List } from "../../ui/list"; export default List;',
        "ui/list.tsx": f"export function List() {{ {READS} }}",
        "app/layout.tsx": 'useSearchParams().get("lang"); useSearchParams().get("theme");',
        "app/b/page.tsx": 'import "../../ui/other"; useSearchParams().get("sort");',
        "ui/other.tsx": "send(useSearchParams());",
    }
    assert keys(tmp_path, "next", files) == "lang q"
    assert keys(tmp_path, "next", files, sent="sort") == "q"


def test_a_file_that_another_page_imports_may_be_imported_here_by_the_framework(tmp_path):
    files = vue_page("useRoute().query.q; useLang();") | {
        "composables/lang.ts": "export const useLang = () => useRoute().query.lang;",
        "pages/b.vue": '<script setup>import { useLang } from "../composables/lang";</script>',
    }
    assert keys(tmp_path, "nuxt", files) == "lang q"
