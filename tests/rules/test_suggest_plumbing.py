"""What only serves the page is not suggested, beside what is like it and does more."""

import pytest

from tests.rules.test_suggest import component, suggested

STORE = """
    import { create } from 'zustand';
    export const useBox = create((set, get) => ({ items: [], isOpen: false, %s }));
"""
DROP = "drop: (id) => set((s) => ({ items: s.items.filter((one) => one !== id) }))"


def used(repo, source, name, call):
    page = component(f"import {{ {name} }} from './s';", "", call)
    return suggested(repo, {"src/s.js": source, "src/A.jsx": page})


@pytest.mark.parametrize(
    "source",
    [
        "export const run = async (key) => JSON.parse(localStorage.getItem(key));",
        "export const run = (url) => fetch(url, { method: 'POST' });",
        "export const run = (id) => { fetch('/api/seen', { method: 'POST', keepalive: true }) };",
    ],
)
def test_a_bare_client_and_a_beacon_are_no_operations(repo, source):
    assert used(repo, source, "run", "run(id)") == {}


def test_what_only_closes_something_is_left_out_and_what_opens_it_is_not(repo):
    source = STORE % "open: () => set({ isOpen: true }), shut: () => set({ isOpen: false })"
    page = """
        import { useBox } from './s';
        export function A() {
          const { open, shut } = useBox();
          return <p><a onClick={open} /><a onClick={shut} /></p>;
        }
    """
    assert suggested(repo, {"src/s.js": source, "src/A.jsx": page}) == {"useBox.open": "reversible"}


@pytest.mark.parametrize(
    ("others", "expected"),
    [("", ["useBox.drop"]), (", tell: (id) => { setTimeout(() => get().drop(id), 9) }", [])],
)
def test_removing_what_a_timer_removes_too_is_dismissing_a_notice(repo, others, expected):
    found = used(repo, STORE % (DROP + others), "useBox", "useBox.getState().drop(1)")
    assert list(found) == expected


def test_a_formatter_with_a_cache_hands_out_no_data(repo):
    source = """
        const made = new Map();
        export function money(locale) {
          if (!made.has(locale)) made.set(locale, new Intl.NumberFormat(locale));
          return made.get(locale);
        }
    """
    page = component("import { money } from './s';", "money('en');", "null")
    assert suggested(repo, {"src/s.js": source, "src/A.jsx": page}) == {}


def test_typing_into_a_form_that_asks_for_a_password_is_signing_in(repo):
    page = """
        import { useBox } from './s';
        export const A = () => <form>
          <input onChange={(e) => useBox.getState().setMail(e.target.value)} />
          <input type="password" />
        </form>;
    """
    source = STORE % "setMail: (mail) => set({ mail })"
    assert suggested(repo, {"src/s.js": source, "src/A.jsx": page}) == {}


def test_a_servers_form_for_a_new_password_is_known_by_its_file(repo):
    form = '<form method="post">{{ form }}<button>Send</button></form>'
    assert suggested(repo, {"templates/password_reset.html": form}) == {}
    assert suggested(repo, {"templates/book.html": form}) == {"form@1": "reversible"}


def test_a_request_whose_outcome_is_thrown_away_is_tracking(repo):
    source = """
        const post = async (id) => await fetch('/api/seen', { method: 'POST', body: id });
        export function run(id) { void post(id).catch(() => undefined) }
    """
    assert used(repo, source, "run", "run(id)") == {}


def test_the_apps_own_agent_is_not_for_an_agent(repo):
    source = """
        class Chat {
          said = [];
          send(text) { this.said.push(text); document.modelContext.executeTool(pick(text)); }
        }
        export const chat = new Chat();
    """
    assert used(repo, source, "chat", "chat.send(text)") == {}


def test_adding_a_record_that_ends_in_a_flag_closes_nothing(repo):
    source = "const all = [];\nexport function run(text) { all.push({ text, done: false }) }"
    assert used(repo, source, "run", "run(text)") == {"run": "reversible"}


def test_a_hooks_function_that_sets_a_typed_contexts_state_is_listed(repo):
    source = """
        import { createContext, useContext } from 'react';
        interface Held { put(lines: string[]): void }
        const Context = createContext<Held | null>(null);
        const useHeld = (): Held => useContext(Context)!;
        export function useCart() {
          const { put } = useHeld();
          const add = (line: string) => { put([line]) };
          return { add };
        }
    """
    page = component("import { useCart } from './s';", "const { add } = useCart();", "add('a')")
    assert list(suggested(repo, {"src/s.ts": source, "src/A.jsx": page})) == ["useCart.add"]
