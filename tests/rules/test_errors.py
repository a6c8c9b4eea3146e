import pytest

import edge_sync
from tests.apps import CART, TOOLS, cart_app, descriptor, findings, rename, rules, tool_file


def test_an_app_in_step_has_no_findings(repo, shop):
    assert findings(cart_app(repo)) == findings(shop) == []


def test_a_renamed_function_is_an_error_that_says_where_it_went(repo):
    rename(cart_app(repo), "addLine", "addItem", "src/cart.ts", "src/ui.ts").commit()
    (finding,) = findings(repo)
    assert (finding.rule, finding.tool, finding.line) == ("missing-symbol", "cart.add", 8)
    assert f"renamed to addItem in {repo.git('rev-parse', '--short=7', 'HEAD')}" in finding.hint
    assert (finding.evidence[0].file, finding.evidence[0].symbol) == ("src/cart.ts", "addItem")


def test_no_later_commit_hides_an_error(repo):
    repo.commit(
        {
            "src/r.ts": "switch (a.type) { case 'ADD': go(); }",
            "src/tools.ts": tool_file("", "dispatch({ type: 'ADD' });"),
        }
    )
    repo.replace("src/r.ts", "ADD", "PUT").commit()
    for word in ("one", "two", "three"):
        repo.replace("src/tools.ts", "Does", f"Does {word}").commit()
    assert rules(repo, since="HEAD") == ["missing-action"]


STORES = {
    "class": (
        "export class Cart { add(id: string) { return keep(id); } }\nexport const cart = new Cart();",
        "cart.add(id);",
    ),
    "object": ("export const cart = { add(id: string) { return keep(id); } };", "cart.add(id);"),
    "Pinia": (
        "export const cart = defineStore('c', { actions: { add(id: string) { return keep(id); } } });",
        "cart().add(id);",
    ),
    "Zustand": (
        "import { create } from 'zustand';\nexport const cart = create(() => ({ add: (id: string) => keep(id) }));",
        "const { add } = cart.getState(); add(id);",
    ),
}


@pytest.mark.parametrize(("store", "body"), STORES.values(), ids=STORES)
def test_a_removed_method_is_an_error(repo, store, body):
    repo.commit(
        {"src/cart.ts": store, "src/tools.ts": tool_file("import { cart } from './cart';", body)}
    )
    repo.write({"src/cart.ts": store.replace("add", "other").replace("keep(id)", "0")})
    assert rules(repo, "error") == ["missing-symbol"]


def test_a_method_of_a_global_that_is_gone_is_an_error(repo):
    app = "window.shop = { applyFilters() { draw(); } };"
    repo.commit({"app.js": app, "mcp.js": tool_file("", "window.shop.applyFilters();")})
    assert rules(repo.commit({"app.js": "window.shop = {};"}), "error") == ["missing-symbol"]


UNKNOWABLE = {
    "a file that does not parse": ("./cart", {"src/cart.ts": "export function addLine( {{{"}),
    "an ignored, generated module": ("./api/client", {".gitignore": "src/api/\n"}),
    "a generated module": ("./generated/client", {}),
    "an unknown alias": ("@/nowhere", {}),
}


@pytest.mark.parametrize(("specifier", "files"), UNKNOWABLE.values(), ids=UNKNOWABLE)
def test_not_knowing_is_a_notice_and_not_an_error(repo, specifier, files):
    repo.commit(
        {
            "src/tools.ts": tool_file(f"import {{ addLine }} from '{specifier}';", "addLine();"),
            **files,
        }
    )
    result = edge_sync.check(repo.root)
    assert (result.findings, result.unlinked, len(result.notices)) == ((), ("cart.add",), 1)


INNOCENT = {
    "a package's barrel": ("export * from 'lib';", "import { go } from './cart';", "go();"),
    "an unknown base class": (
        "import { Base } from 'lib';\nexport const c = new (class extends Base {})();",
        "import { c } from './cart';",
        "c.goNow();",
    ),
    "a member added later": (
        "export const c = {};\nc.goNow = () => 1;",
        "import { c } from './cart';",
        "c.goNow();",
    ),
    "a cast": ("export const c = { a: 1 };", "import { c } from './cart';", "(c as any).goNow();"),
    "an optional call": (
        "export const c = { a: 1 };",
        "import { c } from './cart';",
        "c.goNow?.();",
    ),
    "overloads": (
        "export function f(): void;\nexport function f(a: 1, b: 2): void;\nexport function f(a?: any, b?: any) {}",
        "import { f } from './cart';",
        "f();",
    ),
    "a rest parameter": (
        "export function f(...a: string[]) {}",
        "import { f } from './cart';",
        "f(id, id, id);",
    ),
    "a spread": (
        "export function f(a: string, b: string) {}",
        "import { f } from './cart';",
        "f(...pair());",
    ),
    "a wider declared type": (
        "type H = (a: string) => void;\nexport const f: H = () => {};",
        "import { f } from './cart';",
        "f(id);",
    ),
    "a route of another server": ("", "", "fetch('/api/elsewhere');"),
    "an asset": ("", "import logo from './logo.svg';", "return logo;"),
}


@pytest.mark.parametrize(("app", "head", "body"), INNOCENT.values(), ids=INNOCENT)
def test_valid_code_raises_no_alarm(repo, app, head, body):
    assert findings(repo.commit({"src/cart.ts": app, "src/tools.ts": tool_file(head, body)})) == []


def test_a_deleted_page_is_an_error_and_a_redirected_one_is_a_review(repo):
    repo.commit(
        {
            "app/orders/page.tsx": "export default 1;",
            "src/tools.ts": tool_file("", "router.push('/orders');"),
        }
    )
    assert rules(repo.commit({"app/orders/page.tsx": None})) == ["missing-route"]
    repo.commit({"next.config.js": "const redirects = [{ source: '/orders', destination: '/' }];"})
    assert rules(repo) == ["lost-string"]


def test_an_action_that_its_type_lacks_needs_no_history(repo):
    head = "import type { Dispatch } from 'react';\nimport type { Action } from './r';\ndeclare const dispatch: Dispatch<Action>;"
    repo.write(
        {
            "src/r.ts": "export type Action = { type: 'A' } | { type: 'B' };",
            "src/tools.ts": tool_file(head, "dispatch({ type: 'C' });"),
        }
    )
    assert rules(repo) == ["missing-action"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("qty: number", "qty: number, userId: string"),
        ("productId: string, qty: number", "qty: number, productId: string"),
        (", qty: number", ""),
        (
            "productId: string, qty: number",
            "{ productId, qty }: { productId: string; qty: number }",
        ),
    ],
)
def test_a_changed_signature_is_an_error(repo, old, new):
    assert rules(cart_app(repo).replace("src/cart.ts", old, new), "error") == ["signature-mismatch"]


@pytest.mark.parametrize(
    ("old", "new"), [("qty: number", "qty: number, note = ''"), ("qty", "amount")]
)
def test_a_compatible_signature_is_no_error(repo, old, new):
    assert rules(cart_app(repo).replace("src/cart.ts", old, new), "error") == []


def test_a_new_parameter_in_javascript_is_required_if_the_app_passes_it(repo):
    ui = "import { add } from './cart.js';\nadd('a');"
    repo.commit(
        {
            "cart.js": "export function add(id) {}",
            "ui.js": ui,
            "mcp.js": tool_file("import { add } from './cart.js';", "add(id);"),
        }
    )
    assert rules(repo.replace("cart.js", "(id)", "(id, user)"), "error") == []
    assert rules(repo.replace("ui.js", "'a'", "'a', me"), "error") == ["signature-mismatch"]


SORT = "export type Sort = 'new' | 'top';\nexport function list(sort: Sort) {}\nexport function find(q: { sort: Sort }) {}"


def sort_app(
    repo, values="'new', 'top'", body="list(input.sort);", required="['sort']", kind="string"
):
    enum = f", enum: [{values}]" if values else ""
    schema = f"{{ type: 'object', properties: {{ sort: {{ type: '{kind}'{enum} }} }}, required: {required} }}"
    tools = tool_file("import { list, find } from './cart';", body, schema=schema, params="input")
    return repo.commit({"src/cart.ts": SORT, "src/tools.ts": tools})


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"values": "'new', 'top', 'old'"}, ["schema-mismatch"]),
        ({"values": "'new', 'top', 'old'", "body": "find(input);"}, ["schema-mismatch"]),
        (
            {
                "values": "'new', 'top', 'all'",
                "body": "if (input.sort !== 'all') list(input.sort);",
            },
            [],
        ),
        ({"values": "'new'"}, ["narrow-enum"]),
        ({"required": "[]"}, ["schema-mismatch"]),
        ({"required": "[]", "body": "find(input);"}, ["schema-mismatch"]),
        ({"required": "[]", "body": "list(input.sort ?? 'new');"}, []),
        ({"required": "[]", "body": "if (!input.sort) return; list(input.sort);"}, []),
        ({"values": "", "kind": "number"}, ["schema-mismatch"]),
        ({"body": "list('old');"}, ["signature-mismatch", "unread-input"]),
    ],
)
def test_the_schema_is_held_to_the_types_that_it_feeds(repo, parts, expected):
    assert rules(sort_app(repo, **parts)) == expected


def test_an_enum_that_mirrored_a_type_falls_behind_and_a_narrowed_one_does_not(repo):
    assert rules(sort_app(repo).replace("src/cart.ts", "'top'", "'top' | 'hot'")) == ["enum-behind"]
    assert rules(sort_app(repo, "'new'").replace("src/cart.ts", "'top'", "'top' | 'hot'")) == [
        "narrow-enum"
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("cart.add", "cart add", "invalid-descriptor"),
        ("Does a thing.", "", "invalid-descriptor"),
        ("  description: 'Does a thing.',\n", "", "invalid-descriptor"),
        ("'number'", "'int'", "invalid-schema"),
        ("['id', 'n']", "true", "invalid-schema"),
    ],
)
def test_what_a_browser_or_a_validator_rejects_is_an_error(repo, old, new, rule):
    assert rule in rules(cart_app(repo).replace("src/tools.ts", old, new), "error")


def test_one_name_may_serve_on_two_pages_but_not_twice_on_one(repo):
    page = tool_file("", "return 1;")
    assert rules(repo.commit({"a.js": page, "b.js": page})) == []
    assert rules(repo.commit({"b.js": page + page})) == ["invalid-descriptor"]


def test_a_registrar_that_disagrees_with_its_folder_is_an_error(shop):
    shop.write(
        {
            f"{TOOLS}/new.ts": f"export const tool = {descriptor('', 'new')};".encode(),
            f"{TOOLS}/cart-add.ts": None,
        }
    )
    assert rules(shop) == ["registrar-mismatch"] * 2


def test_a_tool_that_someone_took_out_stays_out(shop):
    shop.replace(f"{TOOLS}/index.ts", "import { tool as cartAdd } from './cart-add';\n", "")
    assert rules(shop.replace(f"{TOOLS}/index.ts", "  cartAdd,\n", "")) == []
    assert rules(shop.commit().commit({"src/other.ts": CART})) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    return add", "    // edge-mcp-ignore: code-changed, missing-symbol\n    return add"),
        ("(id, n);", "(id, n); // edge-mcp-ignore: missing-symbol"),
        ("document.", "// edge-mcp-ignore: missing-symbol\ndocument."),
    ],
)
def test_a_comment_accepts_a_finding(repo, old, new):
    cart_app(repo).commit({"src/cart.ts": "export {};"})
    assert rules(repo) == ["missing-symbol"]
    assert rules(repo.replace("src/tools.ts", old, new)) == []


def test_the_config_ignores_a_rule_and_corrects_a_misspelt_one(repo):
    cart_app(repo).write(
        {"src/cart.ts": "export {};", "edge-mcp.toml": "ignore = ['missing-symbol']"}
    )
    assert rules(repo) == []
    with pytest.raises(edge_sync.EdgeError, match="did you mean `missing-symbol`"):
        rules(repo.replace("edge-mcp.toml", "symbol", "symbl"))
