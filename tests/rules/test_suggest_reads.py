import pytest

import edge_sync
from tests.rules.test_suggest import API, component, suggested

STORES = {
    "Pinia's options": (
        "import { defineStore } from 'pinia';\nexport const useCart = defineStore('c', {"
        " state: () => ({ lines: [], isOpen: false }), getters: { total: (s) => s.lines.length } });",
        "src/A.vue",
        "<script setup>import { useCart } from './s';\nconst cart = useCart();</script>"
        '<template><p v-if="cart.isOpen">{{ cart.lines }} {{ cart.total }}</p></template>',
    ),
    "Pinia's set-up": (
        "import { defineStore } from 'pinia';\nimport { computed, ref } from 'vue';\n"
        "export const useCart = defineStore('c', () => { const lines = ref([]), isOpen = ref(false);"
        " const total = computed(() => lines.value.length); return { lines, isOpen, total }; });",
        "src/A.vue",
        "<script setup>import { storeToRefs } from 'pinia';\nimport { useCart } from './s';\n"
        "const { lines, isOpen, total } = storeToRefs(useCart());</script><template><p /></template>",
    ),
    "Zustand": (
        "import { create } from 'zustand';\nexport const useCart = create((set, get) => ({"
        " lines: [], isOpen: false, total: () => get().lines.length }));",
        "src/A.jsx",
        "import { useCart } from './s';\nexport function A() { const all = useCart((s) => s.lines);"
        " const { total, isOpen } = useCart(); return <p>{total()}</p>; }",
    ),
}


@pytest.mark.parametrize("store", STORES)
def test_a_stores_lists_and_getters_are_reads_and_its_flags_are_not(repo, store):
    source, path, page = STORES[store]
    found = suggested(repo, {"src/s.js": source, path: page})
    assert found == {"useCart.lines": "read", "useCart.total": "read"}


def test_a_selector_is_a_read(repo):
    source = "export const lines = (state) => state.cart.lines;\nexport const upper = (a) => a.b;"
    page = component("import { lines, upper } from './s';", "upper(useSelector(lines));", "null")
    assert suggested(repo, {"src/s.js": source, "src/A.jsx": page}) == {"lines": "read"}


def test_a_look_up_a_search_and_a_report_are_reads_and_formatting_is_not(repo):
    source = """
        type Stay = { id: number; city: string; price: number; nights: number };
        type Report = { count: number; nights: number; least: number; most: number };
        const STAYS: Stay[] = [{ id: 1, city: 'a', price: 2, nights: 3 }];
        const TABS = [{ id: 1, label: 'a' }];
        export const stay = (id: number) => STAYS.find((one) => one.id === id);
        export const tab = (id: number) => TABS.find((one) => one.id === id);
        export const under = (all: Stay[], most: number) => all.filter((one) => one.price < most);
        export function report(all: Stay[]): Report { return { count: all.length }; }
        export function asText(all: Stay[]): string { return all.join(); }
    """
    page = """
        import { asText, report, stay, tab, under } from './s';
        export const A = ({ all }) => <p>{stay(1)}{tab(1)}{report(under(all, 9))}{asText(all)}</p>;
    """
    found = suggested(repo, {"src/s.ts": source, "src/A.tsx": page})
    assert found == {"stay": "read", "under": "read", "report": "read"}


def test_what_only_a_server_component_reads_gets_no_command(repo):
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "app/api.js": API,
        "app/page.jsx": "import { listNotes } from './api';\n"
        "export default async function Page() { return <p>{await listNotes()}</p>; }",
    }
    (one,) = edge_sync.suggest(repo.write(files).root).operations
    assert (one.symbol, one.command) == ("listNotes", None)
    assert "only the server calls it" in one.by_hand


def test_a_form_that_a_macro_writes_is_listed_for_each_page_but_those_for_signing_in(repo):
    macro = '{% macro fields(form) %}<form method="post">{{ form.all() }}</form>{% endmacro %}'
    call = "{{ parts.fields(form) }}"
    files = {"t/parts.html": macro, "t/profile.html": call, "t/auth/enter.html": call}
    (one,) = edge_sync.suggest(repo.write(files).root).operations
    assert (one.file, one.command) == ("t/profile.html", None)


def test_a_database_that_is_opened_after_something_else_is_known(repo):
    source = """
        import { openDB } from 'idb';
        const open = () => version().then((number) => openDB('notes', number));
        export async function drop(id) { await (await open()).delete('notes', id); }
    """
    page = component("import { drop } from './s';", "", "drop(id)")
    (one,) = edge_sync.suggest(repo.write({"src/s.js": source, "src/A.jsx": page}).root).operations
    assert "deletes data in the browser" in one.reason
