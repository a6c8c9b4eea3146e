from tests.apps import findings, rules
from tests.rules.histories import CALL, UI, app, each, importing, play

SESSION = """
export const session = { owner: false };
export const useAuth = () => useContext(Auth);
export function ifOwner(run) { if (session.owner) run(); }
export class Auth { isSignedIn() { return Boolean(this.token); } }
"""
HEAD = importing("addLine") + importing("session, useAuth, Auth, ifOwner", "./session")
PLAIN = "export function onBuy(id) {\n  addLine(id, 1);\n}"
REACT = """export function Buy({ id }) {
  const { user } = useAuth();
  const [busy, setBusy] = useState(false);
  const buy = () => { addLine(id, 1); };
  return <button onClick={buy}>Buy</button>;
}"""
ANGULAR = "export class Page { auth = inject(Auth); buy(id) { addLine(id, 1); } }"
NESTED = "function run(id) { addLine(id, 1); }\nexport function onBuy(id) { run(id); }"
BUY = "addLine(id, 1);"


def guarded(repo, ui, guard, at=BUY, **parts):
    files = app(**parts) | {f"{UI}x": HEAD + ui, "src/session.ts": SESSION}
    return play(repo, files, {f"{UI}x": (at, f"{guard} {at}")})


@each(
    {
        "a role": (PLAIN, "if (!session.owner) return;"),
        "a branch": (PLAIN, "if (session.owner)"),
        "a confirmation": (PLAIN, "if (!confirm('Buy?')) return;"),
        "a kept answer": (PLAIN, "const ok = window.confirm('Buy?'); if (ok)"),
        "a hook": (REACT, "if (!user) return;"),
        "a dialog of the page's": (REACT, "if (!agreed) { setAsking(true); return; }"),
        "an awaited answer": (
            PLAIN.replace("function", "async function"),
            "if (!(await ask())) return;",
        ),
        "a disabled control": (REACT, "disabled={!user}", "onClick"),
        "a service": (ANGULAR, "if (!this.auth.isSignedIn()) return;"),
        "a caller": (NESTED, "if (!session.owner) return;", "run(id);"),
    }
)
def test_a_guard_that_the_ui_gains_is_a_review(repo, case):
    (finding,) = findings(guarded(repo, *case), "review")
    assert finding.rule == "usage-changed"
    assert "now checks" in finding.message
    assert finding.differences
    assert case[1] in finding.change.lines[-1]


@each(
    {
        "an argument is there": (PLAIN, "if (!id) { toast('Pick one'); return; }"),
        "a second click": (REACT, "if (busy) return;"),
        "a control that is busy": (REACT, "disabled={busy}", "onClick"),
        "a log": (PLAIN, "console.log(id);"),
    }
)
def test_a_test_that_guards_nothing_is_no_review(repo, case):
    assert rules(guarded(repo, *case), "review") == []


def test_a_guard_before_a_function_that_only_wraps_its_arguments_is_no_review(repo):
    cart = "export function addLine(id, n) { return { ok: false, line: { id, n } }; }"
    assert rules(guarded(repo, PLAIN, "if (!session.owner) return;", cart=cart), "review") == []


def test_a_guard_that_the_tool_has_too_is_no_review(repo):
    body = f"if (!window.session.owner) return; {CALL}"
    assert rules(guarded(repo, PLAIN, "if (!session.owner) return;", body=body), "review") == []


def test_a_confirmation_is_no_review_for_a_tool_that_the_browser_confirms(repo):
    hint = "annotations: { consequentialHint: true },"
    assert rules(guarded(repo, PLAIN, "if (!confirm('Buy?')) return;", more=hint), "review") == []


BUTTON = "<button onClick={buy}>Buy</button>"


@each(
    {
        "a hidden control": (REACT, (BUTTON, f"<p>{{user && {BUTTON}}}</p>")),
        "a wrapper": (PLAIN, (BUY, "ifOwner(() => addLine(id, 1));")),
        "another handler for strangers": (REACT, ("{buy}", "{user ? buy : signIn}")),
        "a promised answer": (PLAIN, (BUY, f"ask().then((yes) => {{ if (yes) {BUY} }});")),
        "a dialog that rejects": (
            PLAIN.replace("function", "async function"),
            (BUY, f"await boxes.confirm('Buy?'); {BUY}"),
        ),
        "a dialog's event": (REACT, (BUTTON, "<Modal open={busy} onConfirm={buy} />")),
        "a dialog's button": (REACT, (BUTTON, f"<AlertDialog>{BUTTON}</AlertDialog>")),
    }
)
def test_a_guard_around_the_operation_is_a_review(repo, case):
    files = app() | {f"{UI}x": HEAD + case[0], "src/session.ts": SESSION}
    (finding,) = findings(play(repo, files, {f"{UI}x": case[1]}), "review")
    assert "now checks" in finding.message


@each(
    {
        "a layout": (REACT, (BUTTON, f"<Card><Menu open={{busy}}>{BUTTON}</Menu></Card>")),
        "a dialog beside it": (REACT, (BUTTON, f"<p>{BUTTON}<Modal onConfirm={{leave}} /></p>")),
        "data that has come": (
            PLAIN,
            (BUY, f"load().then((row) => {{ if (row) {{ {BUY} keep(row); }} }});"),
        ),
    }
)
def test_what_only_stands_around_the_operation_is_no_review(repo, case):
    files = app() | {f"{UI}x": HEAD + case[0], "src/session.ts": SESSION}
    assert rules(play(repo, files, {f"{UI}x": case[1]}), "review") == []


GATES = """import { useAuth } from './session';
export function Members({ children }) { const { user } = useAuth(); if (!user) return null; return <p>{children}</p>; }
export const Owners = (props) => (useAuth().owner ? props.children : null);
export function Modal({ open, children }) { return open ? <p>{children}</p> : null; }
export function Card({ children }) { const { user } = useAuth(); return <p>{user && <b />}{children}</p>; }
"""


@each(
    {
        "an early return": ("Members", "./gates", True),
        "a choice": ("Owners", "./gates", True),
        "a sign-in library's": ("SignedIn", "@clerk/nextjs", True),
        "its own prop": ("Modal", "./gates", False),
        "a test of something else": ("Card", "./gates", False),
        "another library's": ("Tooltip", "@mui/material", False),
    }
)
def test_a_component_that_shows_a_control_only_to_some_users_is_a_guard(repo, case):
    tag, source, is_guard = case
    files = app() | {f"{UI}x": HEAD + REACT, "src/session.ts": SESSION, "src/gates.tsx": GATES}
    edit = (HEAD, HEAD + importing(tag, source), BUTTON, f"<{tag}>{BUTTON}</{tag}>")
    said = [one.message for one in findings(play(repo, files, {f"{UI}x": edit}), "review")]
    assert said == [f"the app now checks {tag} before addLine; cart.add does not"] * is_guard


@each(
    {
        "a sign-in library": ("next-auth/react", "const { data: who } = use();", ["who"]),
        "a selector": ("./session", "const who = use((state) => state.owner);", ["owner"]),
        "another library": ("react-dom", "const { pending: who } = use();", []),
    }
)
def test_a_test_of_what_a_hook_gives_is_a_guard_if_that_is_the_apps_state(repo, case):
    source, line, words = case
    page = importing("use", source) + HEAD + REACT.replace("const { user } = useAuth();", line)
    files = app() | {f"{UI}x": page, "src/session.ts": SESSION + "export function use(f) {}"}
    found = findings(play(repo, files, {f"{UI}x": (BUY, f"if (!who) return; {BUY}")}), "review")
    assert [one.differences[0].path[0] for one in found] == words


SCRIPT = f"{HEAD}const auth = useAuth();\nlet busy = false;\nfunction buy() {{ {BUY} }}\n"
VUE = f'<script setup>{SCRIPT}</script>\n<template><p><button @click="buy">Buy</button></p></template>'
SVELTE = f"<script>{SCRIPT}</script>\n<p><button onclick={{() => addLine('a', 1)}}>Buy</button></p>"


def templated(repo, page, *edit):
    path = "src/Buy.vue" if page is VUE else "src/Buy.svelte"
    return play(repo, app() | {path: page, "src/session.ts": SESSION}, {path: edit})


@each(
    {
        "v-if": (VUE, "<button", '<button v-if="session.owner"'),
        "v-if around it": (VUE, "<p>", '<p v-if="auth.owner">'),
        "a disabled control": (VUE, "<button", '<button :disabled="!auth?.owner"'),
        "a block": (SVELTE, "<p>", "{#if session.owner}<p>", "</p>", "</p>{/if}"),
        "a listener's own test": (VUE, '"buy"', '"session.owner && buy()"'),
        "a store": (SVELTE, "<button", "<button disabled={!$session.owner}"),
        "a library": (VUE, "useAuth()", "useUserSession()", "<p>", '<p v-if="auth.owner">'),
    }
)
def test_a_guard_that_a_template_gains_is_a_review(repo, case):
    (finding,) = findings(templated(repo, *case), "review")
    assert finding.message == "the app now checks owner before addLine; cart.add does not"
    assert "owner" in finding.change.lines[0]


@each(
    {
        "the component's own state": (VUE, "<button", '<button :disabled="busy"'),
        "another element": (VUE, "<p>", '<p><b v-if="session.owner">Owner</b>'),
        "a block that has ended": (SVELTE, "<p>", "{#if session.owner}<b>Owner</b>{/if}<p>"),
        "a second control": (VUE, "<p>", '<p><a v-if="session.owner" @click="buy">Buy</a>'),
    }
)
def test_a_test_in_a_template_that_guards_nothing_is_no_review(repo, case):
    assert rules(templated(repo, *case), "review") == []


@each(
    {
        "the browser's": (SVELTE, "=> addLine", "=> confirm('Buy?') && addLine"),
        "a component's": (VUE, '<button @click="buy">Buy</button>', '<Ask @confirm="buy" />'),
    }
)
def test_a_confirmation_that_a_template_gains_is_a_review(repo, case):
    (finding,) = findings(templated(repo, *case), "review")
    assert "confirm before addLine" in finding.message


@each(
    {
        "a directive": (True, "<button", '<button *ngIf="auth.isSignedIn()"'),
        "a block": (True, "<p>", "@if (auth.isSignedIn()) {<p>", "</p>", "</p>}"),
        "a disabled control": (True, "<button", '<button [disabled]="!auth.isSignedIn()"'),
        "a block that has ended": (False, "<p>", "@if (auth.isSignedIn()) { {{ name }} }<p>"),
        "the component's own state": (False, "<button", '<button [disabled]="busy"'),
    }
)
def test_a_template_in_a_file_of_its_own_is_read_with_its_class(repo, case):
    page = importing("Component, inject", "@angular/core") + HEAD
    page += "@Component({ templateUrl: './page.html' })\n" + ANGULAR.replace(
        "{ auth", "{ busy = false; auth"
    )
    files = app() | {"src/page.ts": page, "src/session.ts": SESSION}
    files["src/page.html"] = '<p><button (click)="buy(1)">Buy</button></p>'
    found = rules(play(repo, files, {"src/page.html": case[1:]}), "review")
    assert found == ["usage-changed"] * case[0]


def test_a_method_with_a_common_name_is_told_by_its_owner(repo):
    files = app("cart.add(id, n);", "cart", "export const cart = { add(id, n) { keep(id, n); } };")
    files[UI] = importing("cart") + "export function a() { cart.add(1, 2); }"
    files["src/tags.ts"] = "export function b(tags) { tags.add(1); }"
    asked = "if (!confirm('Sure?')) return; "
    assert rules(play(repo, files, {"src/tags.ts": ("tags.add", asked + "tags.add")})) == []
    assert rules(repo.replace(UI, "cart.add", asked + "cart.add")) == ["usage-changed"]


def test_a_guard_before_a_clients_other_request_is_no_review(repo):
    client = "export const api = { drop(path) { return send(path); } };"
    files = app("api.drop(`/lines/${id}`);", "api", client)
    files[UI] = importing("api") + "export function a(id) { api.drop(`/lines/${id}`); }"
    files["src/tags.ts"] = importing("api") + "export function b() { api.drop('/tags'); }"
    asked = ("api.drop", "if (confirm('Sure?')) api.drop")
    assert rules(play(repo, files, {"src/tags.ts": asked}), "review") == []
    assert rules(repo.replace(UI, *asked), "review") == ["usage-changed"]


READS = "export function addLine(id, n) { return localStorage.getItem(id + n); }"
WRITES = "export function addLine(id, n) { localStorage.setItem(id, n); return n; }"


@each(
    {
        "before a read": (READS, f"ifOwner(); {BUY}", True),
        "after a read": (READS, f"{BUY} ifOwner();", False),
        "a second read": (READS, f"const more = await ifOwner(); {BUY}", False),
        "after a write": (WRITES, f"{BUY} ifOwner();", True),
    }
)
def test_a_new_step_beside_a_read_counts_only_if_it_prepares_for_it(repo, case):
    files = app(cart=case[0]) | {UI: HEAD + "export async function onBuy(id) { " + BUY + " }"}
    play(repo, files | {"src/session.ts": SESSION}, {UI: (BUY, case[1])})
    assert rules(repo, "review") == ["usage-changed"] * case[2]
