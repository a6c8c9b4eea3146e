from tests.rules.test_suggest import component, suggested


def buttons(names, calls):
    return {
        f"src/B{n}.jsx": component(f"import {{ {names} }} from './s';", "", call)
        for n, call in enumerate(calls)
    }


def test_a_tracker_that_every_control_calls_does_not_hide_what_they_do(repo):
    source = """
        const ids = [];
        export const track = (event) => fetch('/events', { method: 'POST', body: event });
        export const pin = (id) => { ids.push(id); };
    """
    pages = buttons("pin, track", [f"track('seen{n}') && pin(id)" for n in range(6)])
    assert list(suggested(repo, {"src/s.js": source} | pages)) == ["pin"]


def test_a_wrapper_of_analytics_and_a_static_file_are_no_operations(repo):
    source = """
        const queue = [];
        export const report = (name) => { queue.push(name); window.gtag('event', name); };
        export const pin = (id) => { queue.push(id); window.gtag('event', 'pin', id); };
    """
    pages = buttons("pin, report", ["report(seen)", "pin(id)", "fetch('/maps/world.json')"])
    assert list(suggested(repo, {"src/s.js": source} | pages)) == ["pin"]


def test_an_action_that_is_selected_from_a_typed_store_is_listed(repo):
    store = """
        import { create } from 'zustand';
        interface Cart { ids: string[]; add: (id: string) => void }
        export const useCart = create<Cart>((set) => ({
          ids: [],
          add: (id) => set((cart) => ({ ids: [...cart.ids, id] })),
        }));
    """
    page = component(
        "import { useCart } from './s';", "const add = useCart((s) => s.add);", "add(id)"
    )
    assert suggested(repo, {"src/s.ts": store, "src/B.tsx": page}) == {"useCart.add": "reversible"}


def test_a_method_that_a_wrapper_hides_is_that_of_the_endpoint(repo):
    files = {
        "package.json": '{"dependencies": {"nuxt": "4"}}',
        "server/api/links.get.ts": "export default defineEventHandler(() => []);",
        "server/api/link.post.ts": "export default defineEventHandler(() => db.insert(1));",
        "src/s.js": "export const useApi = (path, more) => $fetch(path, merge(more, {}));",
    }
    pages = buttons("useApi", ["useApi('/api/links')", "useApi('/api/link', { method: 'POST' })"])
    found = suggested(repo, files | pages)
    assert found == {"GET /api/links": "read", "POST /api/link": "reversible"}


def test_a_getter_that_starts_a_request_on_the_side_is_no_change(repo):
    source = """
        function renew() { fetch('/renew', { method: 'POST' }); }
        export function isPaid() { renew(); return true; }
    """
    assert suggested(repo, {"src/s.js": source} | buttons("isPaid", ["isPaid()"])) == {}


def test_a_record_comes_before_a_preference_that_more_controls_set(repo):
    source = """
        export function setUnit(unit) { localStorage.setItem('unit', unit); }
        export function keep(note) { localStorage.setItem('note', JSON.stringify(note)); }
    """
    pages = buttons("keep, setUnit", ["setUnit(a)", "setUnit(b)", "keep(note)"])
    assert list(suggested(repo, {"src/s.js": source} | pages)) == ["keep", "setUnit"]


def test_a_look_up_gets_among_the_best_of_many_changes(repo):
    page = "".join(f'<form method="post" action="/do/{n}"></form>\n' for n in range(30))
    found = suggested(repo, {"index.html": page + '<form action="/find"><input name="q"></form>'})
    assert found["form@31"] == "read"


def test_a_components_own_list_counts_unless_it_is_a_draft(repo):
    body = "const [all, setAll] = useState([]); const add = (one) => setAll([...all, one]);"
    page = component("import { useState } from 'react';", body, "add(1)")
    assert suggested(repo, {"src/A.jsx": page}) == {"Box.add": "reversible"}
    draft = page.replace("const add", "const send = async () => { await post(all); }; const add")
    assert suggested(repo, {"src/A.jsx": draft}) == {}


def test_a_build_script_is_no_part_of_the_ui(repo):
    script = "import fs from 'node:fs';\nfs.writeFileSync('a', `<p>${await fetch('/api/a')}</p>`);"
    assert suggested(repo, {"scripts/pages.js": script}) == {}


def test_what_a_getter_sets_up_once_does_not_make_a_look_up_a_change(repo):
    source = """
        let device;
        function deviceId() {
          if (device) return device;
          device = Math.random();
          localStorage.setItem('device', device);
          return device;
        }
        export async function listAll() { return fetch(`/all?for=${deviceId()}`); }
    """
    page = component("import { listAll } from './s';", "useEffect(() => { listAll(); });", "null")
    assert list(suggested(repo, {"src/s.js": source, "src/A.jsx": page})) == ["listAll"]


def test_a_function_that_promises_records_is_a_look_up_though_their_source_is_unknown(repo):
    source = """
        import { rows } from 'some-store';
        type Stay = { id: number; city: string; price: number; nights: number };
        export async function stays(): Promise<Stay[]> { return rows('stays'); }
    """
    page = component("import { stays } from './s';", "useEffect(() => { stays(); });", "null")
    assert suggested(repo, {"src/s.ts": source, "src/A.jsx": page}) == {"stays": "confirm"}
