"""The keys of a query that a template or a plain HTML page reads."""

import pytest

from tests.apps import findings, tool_file

READ = "show(new URLSearchParams(location.search).get('town'));"
SETUP = "<script setup>const route = useRoute()</script>"
SCHEMA = "{ type: 'object', required: ['town'], properties: { town: { type: 'string' } } }"
PAGES = [
    ("nuxt", "/map", {"pages/map.vue": '<template><Map :at="$route.query.town" /></template>'}),
    ("nuxt", "/map", {"pages/map.vue": SETUP + "<template>{{ route.query['town'] }}</template>"}),
    ("@sveltejs/kit", "/map", {"src/routes/map/+page.svelte": "{url.searchParams.get('town')}"}),
    ("vite", "/map.html", {"map.html": f"<script>{READ}</script>"}),
    ("vite", "/map.html", {"js/show.js": READ, "map.html": '<script src="js/show.js"></script>'}),
]


def changed(repo, package, address, files, new):
    body = f"location.href = `{address}?town=${{town}}`;"
    tool = tool_file("", body, schema=SCHEMA, params="{ town }")
    manifest = f'{{"dependencies": {{"{package}": "*"}}}}'
    repo.commit({"package.json": manifest, "src/tools.ts": tool, **files})
    found = findings(repo.replace(next(iter(files)), "town", new).commit())
    assert not any("refuses" in one.message for one in found)  # a page only ignores a key
    return [one.rule for one in found if one.severity != "warning"]


@pytest.mark.parametrize(("package", "address", "files"), PAGES)
def test_a_renamed_key_is_an_error(repo, package, address, files):
    assert changed(repo, package, address, files, "city") == ["signature-mismatch"]


def test_a_key_that_is_no_longer_seen_is_a_review(repo):
    assert changed(repo, *PAGES[0], "city || 'Rome'") == ["contract-changed"]


def test_so_is_one_that_only_the_pages_loader_read(repo):
    loader = "export const load = ({ url }) => ({ at: url.searchParams.get('town') });"
    files = {"src/routes/map/+page.server.ts": loader, "src/routes/map/+page.svelte": "<p />"}
    changed(repo, "@sveltejs/kit", "/map", files, "town")
    repo.commit({"src/routes/map/+page.server.ts": "export const load = () => ({});"})
    assert [one.rule for one in findings(repo, "review")] == ["contract-changed"]


def test_a_key_that_is_still_read_beside_its_new_name_is_no_error(repo):
    assert "signature-mismatch" not in changed(repo, *PAGES[0], "city ?? $route.query.town")


def test_a_renamed_key_is_an_error_though_its_line_was_edited_before(repo):
    ((page, template),) = PAGES[0][2].items()
    changed(repo, *PAGES[0], "town || 'Rome'")
    repo.commit({page: template.replace("town", "city || 'Rome'")})
    assert [one.rule for one in findings(repo, "error")] == ["signature-mismatch"]


HELPER = "export const useParam = (key) => useSearchParams().get(key);"
SHOW = "export default function Page() {\n  return READ;\n}"
BASED = "export default { plugins: [sveltekit({ files: { routes: 'src/pages' } })] };"


def page(head, read):
    return {"app/map/page.tsx": f"import {head};\n" + SHOW.replace("READ", read)}


@pytest.mark.parametrize(
    ("package", "address", "files"),
    [
        ("vite", "/", {"index.html": f"<script>{READ}</script>"}),
        (
            "next",
            "/map",
            page("{ useParam } from '../q'", "useParam('town')") | {"app/q.ts": HELPER},
        ),
        ("next", "/map", page("{ useQueryState } from 'nuqs'", "useQueryState('town')")),
        ("next", "/map", page("{ useQueryStates } from 'nuqs'", "useQueryStates({ town: text })")),
        (
            "@sveltejs/kit",
            "/map",
            {
                "src/pages/map/+page.svelte": "{url.searchParams.get('town')}",
                "vite.config.js": BASED,
            },
        ),
    ],
)
def test_a_renamed_key_is_found_at_the_root_and_behind_a_helper(repo, package, address, files):
    assert changed(repo, package, address, files, "city") == ["signature-mismatch"]
