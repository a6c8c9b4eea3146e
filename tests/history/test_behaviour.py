from edge_sync.rules.run import analyse
from edge_sync.workspace.app import open_app
from tests.apps import findings, rules
from tests.rules.histories import (
    ADD,
    CALL,
    CART,
    REDUCER,
    TOOL,
    UI,
    app,
    each,
    importing,
    play,
    register,
)

START = """
import { audit } from './log';
const LIMITS = { line: 9, cart: 99 };
export function addLine(id: string, qty: number, options?: { gift?: boolean }) {
  const capped = Math.min(qty, LIMITS.line);
  if (options?.gift) wrap(id);
  lines.push({ id, qty: capped });
  return lines.length;
}
"""
LOG = "export function audit(text) { if (DEBUG) console.info(`[shop] ${text}`); }"
PUSH = "lines.push({ id, qty: capped });"
KEEP = "function keep(key, count) { lines.push({ id: key, qty: count }); }\nconst LIMITS"


def changed(repo, edit):
    return play(repo, app(cart=START) | {"src/log.ts": LOG}, {CART: edit})


@each(
    {
        "logging": (PUSH, f"console.log('adding', id);\n{PUSH}"),
        "the app's logger": (PUSH, f"audit(`adding ${{id}}`);\n{PUSH}"),
        "timing for a log": (
            PUSH,
            f"const t = Date.now();\n{PUSH}\nconsole.debug(Date.now() - t);",
        ),
        "a package's logger": (
            PUSH,
            f"pino().info(id);\n{PUSH}",
            "import {",
            "import pino from 'pino';\nimport {",
        ),
        "analytics": (PUSH, f"window.gtag?.('event', 'add', {{ id }});\n{PUSH}"),
        "a package's analytics": (
            PUSH,
            f"track('add', {{ id }});\n{PUSH}",
            "import {",
            "import { track } from '@vercel/analytics/react';\nimport {",
        ),
        "a failure that is logged": (PUSH, f"try {{ {PUSH} }} catch (e) {{ audit(e); throw e; }}"),
        "a spinner that is always stopped": (
            PUSH,
            f"view.busy = true; try {{ {PUSH} }} finally {{ view.busy = false; }}",
        ),
        "an analytics queue": (PUSH, f"window.dataLayer = window.dataLayer || [];\n{PUSH}"),
        "a local name": ("capped", "allowed"),
        "a parameter's name": ("qty: number", "count: number", "min(qty", "min(count"),
        "a type annotation": ("const capped", "const capped: number", "}) {", "}): number {"),
        "an extracted helper": (PUSH, "keep(id, capped);", "const LIMITS", KEEP),
        "a variable for a step": ("return lines.length", "const n = lines.length;\nreturn n"),
        "an arrow function": ("function addLine(", "const addLine = (", "}) {", "}) => {"),
        "a guard against a missing object": ("lines.push(", "lines?.push("),
        "an empty fallback": ("{ id, qty: capped }", "{ id: id ?? '', qty: capped }"),
        "another key of a table": ("cart: 99", "cart: 50, gifts: 2"),
        "a branch that the tool's call cannot take": ("wrap(id)", "wrapInGold(id)"),
    }
)
def test_a_change_that_cannot_reach_the_tool_is_no_review(repo, case):
    assert rules(changed(repo, case), "review") == []


@each(
    {
        "the key that is read": ("line: 9", "line: 5"),
        "a log that acts": (PUSH, f"console.log(lines.pop());\n{PUSH}"),
        "a failure that is swallowed": (PUSH, f"try {{ {PUSH} }} catch (e) {{ audit(e); }}"),
        "a step that always follows": (PUSH, f"try {{ {PUSH} }} finally {{ lines.pop(); }}"),
        "an unknown call": (PUSH, f"report(id);\n{PUSH}"),
        "an altered helper": (PUSH, "keep(id, capped + 1);", "const LIMITS", KEEP),
        "another order": (
            PUSH,
            "",
            "return lines.length",
            f"const n = lines.length;{PUSH}return n",
        ),
        "a branch that is now taken": ("(options?.gift)", "(!options?.gift)"),
        "a fallback with a value": ("qty: capped }", "qty: capped ?? 1 }"),
        "a way out": (PUSH, f"if (closed) return 0;\n{PUSH}"),
    }
)
def test_a_change_that_can_reach_the_tool_is_a_review(repo, case):
    assert [one.tool for one in findings(changed(repo, case), "review")] == ["cart.add"]


SPELLED = """
import { db } from './db';
class Cart {
  private rows = [];
  put(id) { this.rows.push(id); this.note(id, 9); }
}
const cart = new Cart();
let count = 0;
export function addLine(id, n) {
  const item = db.get(id);
  if (!item.size) return 'no ' + id;
  cart.put(id);
  count++;
  return { size: item.size, name: item.name };
}
"""


@each(
    {
        "a private field's name": ("rows", "lines"),
        "an import's local name": ("{ db }", "{ db as store }", "db.get", "store.get"),
        "a template": ("'no ' + id", "`no ${id}`"),
        "a text in two parts": ("'no '", "'n' + 'o '"),
        "the order of keys": (
            "size: item.size, name: item.name",
            "name: item.name, size: item.size",
        ),
        "a pattern": ("item =", "{ size, name } =", "item.", ""),
        "a pattern of a variable": (
            "cart.put",
            "const { name: a } = item; cart.put",
            "item.name",
            "a",
        ),
        "adding one": ("count++", "count += 1"),
        "an else after a return": ("cart.put", "else { cart.put", "name };", "name }; }"),
        "a mark for the profiler": ("count++", "performance.mark('add'); count++"),
    }
)
def test_another_spelling_is_no_review(repo, case):
    assert rules(play(repo, app(f"return {CALL}", cart=SPELLED), {CART: case}), "review") == []


@each(
    {
        "another import": ("{ db }", "{ cache as store }", "db.get", "store.get"),
        "another text": ("'no ' + id", "`no ${n}`"),
        "a sum before the text": ("'no ' + id", "'no ' + (id + n)"),
        "values that change places": ("item.size, name: item.name", "item.name, name: item.size"),
        "another key in a pattern": ("item =", "{ size, title: name } =", "item.", ""),
        "counting down": ("count++", "count--"),
        "a field for a constant": (
            "id, 9",
            "id, this.most",
            "private rows",
            "most = 9; private rows",
        ),
    }
)
def test_what_only_looks_like_another_spelling_is_a_review(repo, case):
    assert rules(play(repo, app(f"return {CALL}", cart=SPELLED), {CART: case}), "review")


WAYS = "if (req.method === 'GET') return list(); return save(req.body);"


@each(
    {
        "a function": f"export default async function handler(req) {{ {WAYS} }}",
        "in a wrapper": f"export default withUser(async (req) => {{ {WAYS} }});",
        "handed to a wrapper": f"function run(req) {{ {WAYS} }}\nexport default withUser(run);",
        "from a context": f"export default ({{ request: req }}) => {{ {WAYS} }};",
        "in capitals": f"export default (req) => {{ {WAYS.replace('method', 'method.toUpperCase()')} }};",
    }
)
def test_only_the_method_that_a_tool_requests_counts(repo, case):
    tool = register("await fetch('/api/cart', { method: 'POST' });")
    play(repo, {"api/cart.ts": case, TOOL: tool}, {"api/cart.ts": ("list()", "list(10)")})
    assert rules(repo, "review") == []
    assert rules(repo.replace("api/cart.ts", "save(", "replace("), "review") == ["code-changed"]


def test_a_later_change_in_an_extracted_helper_is_a_review(repo):
    changed(repo, (PUSH, "keep(id, capped);", "const LIMITS", KEEP))
    (finding,) = findings(repo.replace(CART, "qty: count", "qty: -count"), "review")
    assert {place.symbol for place in finding.evidence} == {"addLine", "keep"}


def test_an_extracted_helper_is_read_as_the_tool_uses_it(repo):
    cart = "export function addLine(id, gift) { if (gift) wrap(id); return { id, more: 1 }; }"
    head = "{ return make(id, gift); }\nfunction make(id, gift) { if"
    play(repo, app("return addLine(id, false).id;", cart=cart), {CART: ("{ if", head)})
    assert rules(repo, "review") == []
    assert rules(repo.replace(CART, "if (gift)", "if (!gift)"), "review") == ["code-changed"]


def test_only_the_branch_for_a_tools_action_counts(repo):
    cart = "export function reduce(state, action) {\n if (action.type === 'cart/add') { add(1); }"
    cart += "\n else if (action.type === 'cart/clear') { clear(1); }\n}"
    play(repo, REDUCER | {CART: cart}, {CART: ("clear(1)", "clear(2)")})
    assert [one.tool for one in findings(repo, "review")] == ["cart.clear"]


def test_new_code_that_the_tools_helper_takes_up_is_no_review(repo):
    head = importing("addLine") + "const put = (id, n) => addLine(id, n);\n"
    tools = head + register("put(id, n);") + register("put(id, 2 * n);", name="cart.double")
    edit = ("addLine }", "addLine, keyOf }", "addLine(id", "addLine(keyOf(id)")
    key = "export const keyOf = (id) => id.trim();\n"
    play(repo, {CART: ADD, TOOL: tools}, {CART: ADD + key, TOOL: edit})
    assert rules(repo, "review") == []


def test_what_a_worker_imports_lies_behind_the_tool_that_starts_it(repo):
    files = app("new Worker(new URL('./worker.ts', import.meta.url)).postMessage(id);")
    files["src/worker.ts"] = (
        importing("shrink", "./shrink") + "self.onmessage = (e) => shrink(e.data);"
    )
    files["src/shrink.ts"] = "export function shrink(image) { return scale(image, 2); }"
    assert rules(play(repo, files, {"src/shrink.ts": ("2", "4")}), "review") == ["code-changed"]


def test_the_function_of_a_mutation_lies_behind_its_mutate(repo):
    cart = importing("useMutation", "@tanstack/react-query")
    cart += "const saving = useMutation({ mutationFn: (id) => keep(id, 1) });\n"
    cart += "export const addLine = (id, n) => saving.mutate(id);"
    files = app(cart=cart) | {"package.json": '{"dependencies": {"@tanstack/react-query": "5"}}'}
    assert rules(play(repo, files, {CART: ("id, 1", "id, 2")}), "review") == ["code-changed"]


def layered(users):
    files = app(cart=importing("save", "./store") + "export const addLine = (a, b) => save(a, b);")
    files["src/store.ts"] = (
        importing("send", "./http") + "export const save = (a, b) => send(a, b);"
    )
    files["src/http.ts"] = "export function send(a, b) { return post(a, b, 1); }"
    for number in range(users):
        files[f"src/page{number}.ts"] = importing("send", "./http") + "send(1, 2);"
    return files


def test_a_change_far_down_is_a_review_unless_others_share_it(repo):
    play(repo, layered(0), {"src/http.ts": ("b, 1", "b, 2")})
    assert rules(repo, "review") == ["code-changed"]
    assert rules(repo.commit(layered(2) | {"src/http.ts": repo.read("src/http.ts")})) == []
    opened = open_app(repo.root)
    result = analyse(opened, opened.tree)
    changes = result.changes.in_file("src/http.ts")
    assert [one.tools for one in changes if one.symbol == "send"] == [("cart.add",)]


OPENS = {
    "SQL": (
        "function open() { db.exec('CREATE TABLE lines (id)'); return db; }",
        ("return db", "if (old) db.prepare(`ALTER TABLE lines ADD note`).run(); return db"),
    ),
    "IndexedDB": (
        "const V = 1;\nfunction open() { const r = indexedDB.open('shop', V);\n"
        "r.onupgradeneeded = () => { r.result.createObjectStore('a'); }; return r; }",
        ("V = 1", "V = 2", "('a');", "('a'); r.result.createObjectStore('b');"),
    ),
    "a wrapper": (
        "const open = () => connect('shop', 1, { upgrade(db) { db.createObjectStore('a'); } });",
        ("1, {", "2, {", "('a');", "('a').createIndex('n', 'n');"),
    ),
}


@each(OPENS)
def test_a_migration_is_no_review(repo, case):
    cart = f"{case[0]}\nexport const addLine = (id, n) => open().put(id, n);"
    assert rules(play(repo, app(cart=cart), {CART: case[1]}), "review") == []


def test_what_a_listener_calls_counts_only_if_the_call_waits_for_it(repo):
    listens = "socket.onmessage = (event) => show(event);"
    cart = f"function show(e) {{ keep(e.data); }}\nexport function addLine(id, n) {{ {listens} }}"
    assert rules(play(repo, app(cart=cart), {CART: ("e.data", "e.text")}), "review") == []
    waits = "return new Promise((done) => { socket.onmessage = (e) => done(show(e)); });"
    repo.replace(CART, listens, waits).commit()
    assert rules(repo.replace(CART, "e.text", "e.body"), since="HEAD") == ["code-changed"]


SAVES = "function save({ id, size = 1 }) { keep(id, size); }\nexport const addLine = (id, n) => "


@each({"left out": "save({ id });", "passed": "save({ id, size: n });", "unknown": "save(id);"})
def test_a_changed_default_in_a_helper_is_a_review(repo, case):
    assert rules(play(repo, app(cart=SAVES + case), {CART: ("= 1", "= 2")}), "review")


def test_a_constant_that_moves_and_gains_a_type_is_no_review(repo):
    cart = "const MOST = [1, 9];\nexport const addLine = (id, n) => keep(id, n, MOST);"
    moved = {
        CART: ("const MOST = [1, 9];", importing("MOST", "./most")),
        "src/most.ts": "export const MOST: number[] = [1, 9];",
    }
    assert rules(play(repo, app(cart=cart), moved), "review") == []


def test_a_text_that_is_put_together_from_another_constant_is_no_review(repo):
    cart = "export const HOST = 'shop', HOME = 'shop/cart';\n"
    cart += "export const addLine = (id, n) => keep(HOME);"
    assert rules(play(repo, app(cart=cart), {CART: ("'shop/cart'", "`${HOST}/cart`")})) == []
    assert rules(repo.replace(CART, "/cart`", "/bag`"), "review") == ["code-changed"]


def test_how_the_ui_calls_a_logger_is_no_review(repo):
    log = "export function note(facts) { window.dataLayer.push(facts); }"
    files = app("note({ id });", "note", log) | {UI: importing("note") + "note({ id, name });"}
    assert rules(play(repo, files, {UI: ("id, name", "id, page")}), "review") == []


def test_the_looks_of_markup_in_a_string_are_no_review(repo):
    cart = 'export function addLine(id, n) { row.innerHTML = `<p class="big">${n}</p>`; }'
    assert rules(play(repo, app(cart=cart), {CART: ("big", "small")}), "review") == []
    assert rules(repo.replace(CART, "${n}", "${id}"), "review") == ["code-changed"]
