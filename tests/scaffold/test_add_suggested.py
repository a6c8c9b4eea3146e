"""Kinds of operation that `suggest` finds, each with the tool that `add` writes for it."""

import pytest

import edge_sync
from tests.scaffold.test_add_kinds import added, app_with, inputs


def offered(app):
    found = edge_sync.suggest(app.root).operations
    return {one.symbol: one.level for one in found}


def tool_for_the_only_one(app):
    (one,) = edge_sync.suggest(app.root).operations
    result = added(app, f"{one.file}:{one.symbol}")
    assert offered(app) == {}
    return result


def test_a_table_that_a_page_lists_is_a_read_and_its_menu_is_not(repo):
    data = """
        export const talks = [{ title: 'A', year: 1, tags: ['x'] }, { title: 'B', year: 2, tags: [] }];
        export const menu = [{ id: 1, title: 'A', to: '/a', rank: 1 }, { id: 2, title: 'B', to: '/b' }];
    """
    page = """
        <script setup>import { menu, talks } from './data';</script>
        <template><a v-for="one in menu" /><p v-for="one in talks" /></template>
    """
    app = app_with(repo, "vue", {"src/data.ts": data, "src/Talks.vue": page})
    result = tool_for_the_only_one(app)
    assert (result.tool["name"], result.level) == ("data.getTalks", "read")
    assert "const result = talks;" in result.source


CART = """
    class Cart {
      lines: string[] = [];
      get size() { return this.lines.length; }
      add(line: string) { this.lines.push(line); this.tidy(); }
      tidy() { this.lines.splice(9); }
      empty() { this.lines.splice(0); }
      restore(old: string) { this.lines.push(old); }
      getToken() { return this.token; }
      order() { return fetch('/api/orders', { method: 'POST' }); }
    }
    export const cartStore = new Cart();
"""


def shop(repo):
    files = {
        "src/cart.ts": CART,
        "src/start.ts": "import { cartStore } from './cart';\ncartStore.restore('a');",
        "src/Buy.tsx": "import { cartStore } from './cart';\n"
        "export const Buy = () => <a onClick={() => cartStore.add('a')} />;",
    }
    return app_with(repo, "react", files)


def test_what_else_a_store_offers_follows_what_the_ui_calls(repo):
    assert list(offered(shop(repo))) == ["Cart.add", "Cart.empty", "Cart.size"]


@pytest.mark.parametrize("member", ["lines", "size"])
def test_a_field_or_a_getter_of_an_instance_is_read(repo, member):
    result = added(shop(repo), f"src/cart.ts:Cart.{member}")
    assert result.level == "read" and f"const result = cartStore.{member};" in result.source


@pytest.mark.parametrize(
    ("fetcher", "callee"),
    [
        ("import { get } from './get';", "get"),
        ("const get = (url: string) => fetch(url);", "((url) => fetch(url))"),
    ],
)
def test_what_swr_fetches_is_fetched_by_its_fetcher(repo, fetcher, callee):
    page = f"""
        import useSWR from 'swr';
        {fetcher}
        export function Note({{ id }}) {{
          const {{ data }} = useSWR(id ? `/api/notes/${{id}}` : null, get);
          return <p>{{data}}</p>;
        }}
    """
    files = {"src/Note.tsx": page, "src/get.ts": "export const get = (url: string) => fetch(url);"}
    result = tool_for_the_only_one(app_with(repo, "react swr", files))
    assert f"await {callee}(`/api/notes/${{encodeURIComponent(id)}}`)" in result.source


def test_a_request_to_a_host_that_a_constant_holds_is_repeated(repo):
    page = """
        import { API } from './api';
        export const A = ({ id }) => <a onClick={() => fetch(`${API}/notes/${id}`, { method: 'PUT' })} />;
    """
    files = {"src/A.tsx": page, "src/api.ts": "export const API = 'https://example.invalid/v1';"}
    result = tool_for_the_only_one(app_with(repo, "react", files))
    assert "fetch(`${API}/notes/${encodeURIComponent(id)}`" in result.source


def test_what_a_sveltekit_page_loads_is_preloaded_by_its_address(repo):
    load = """
        export async function load({ params, url }) {
          return { post: await find(params.slug, url.searchParams.get('page')) };
        }
    """
    files = {
        "svelte.config.js": "export default {};",
        "src/routes/posts/[slug]/+page.svelte": "<p />",
        "src/routes/posts/[slug]/+page.server.ts": load,
        "src/routes/old/+page.server.ts": "export async function load() { await leave(); }",
    }
    result = tool_for_the_only_one(app_with(repo, "@sveltejs/kit svelte", files))
    assert (result.level, list(inputs(result))) == ("read", ["slug", "page"])
    assert "preloadData(`/posts/${encodeURIComponent(slug)}?${searchParams}`)" in result.source
    assert "JSON.stringify(result, toJson)" in result.source
