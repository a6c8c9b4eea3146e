import pytest

from tests.apps import (
    CART,
    TOOLS,
    cart_app,
    compile_and_run,
    descriptor,
    generate,
    rename,
    rules,
    tool_file,
)

LOG = "export const log: unknown[] = [];\n"
PAGE = "declare const document: any, dispatch: any, fetch: any;"
RUN = """
const tools = {}, { log } = require('./log');
globalThis.document = { modelContext: { registerTool: (tool) => { tools[tool.name] = tool } } };
globalThis.dispatch = (action) => log.push(require('./cart').reduce(0, action));
globalThis.fetch = (path) => log.push(path);
require('./tools');
Promise.all(Object.values(tools).map((tool) => tool.execute({ id: 'a', n: 2, sort: 'hot' }))).then(() =>
  console.log(JSON.stringify({ log, schemas: Object.values(tools).map((tool) => tool.inputSchema) })));
"""
ADD = "export function addLine(productId: string, qty: number) { log.push({ productId, qty }); }\n"
CALLED = [{"productId": "a", "qty": 2}]


def typed_app(
    repo, app=ADD, head="import { addLine } from './cart';", body="addLine(id, n);", **parts
):
    tools = tool_file(f"{head}\n{PAGE}", body, **{"params": "{ id, n }: any", **parts})
    cart = f"import {{ log }} from './log';\n{app}"
    return repo.commit(
        {"src/log.ts": LOG, "src/cart.ts": cart, "src/tools.ts": tools + b"export {};\n"}
    )


def repaired(repo, **options):
    """What the repaired tools do when they run."""
    result = generate(repo, **options)
    assert [f for f in result.findings if f.severity == "error"] == []
    return compile_and_run(repo, RUN)


def move(repo, old, new):
    text = repo.read(old).replace("'./log'", "'../log'")
    return repo.write({old: None, new: text.encode()})


def test_a_renamed_function_is_followed(repo):
    before = typed_app(repo).read("src/tools.ts")
    assert repaired(repo.replace("src/cart.ts", "addLine", "addItem").commit())["log"] == CALLED
    assert repo.read("src/tools.ts") == before.replace("addLine", "addItem")


def test_a_moved_file_is_followed(repo):
    before = typed_app(repo).read("src/tools.ts")
    assert repaired(move(repo, "src/cart.ts", "src/store/basket.ts"))["log"] == CALLED
    assert repo.read("src/tools.ts") == before.replace("./cart", "./store/basket")


def test_a_function_renamed_and_moved_over_several_commits_is_followed(repo):
    typed_app(repo).replace("src/cart.ts", "addLine", "addItem").commit()
    move(repo, "src/cart.ts", "src/store/basket.ts").commit()
    repo.replace("src/store/basket.ts", "addItem", "put").commit()
    assert repaired(repo)["log"] == CALLED


def test_one_of_two_imports_moving_splits_the_import(repo):
    other = "export function done() { log.push('done'); }\n"
    typed_app(
        repo, ADD + other, "import { addLine, done } from './cart';", "addLine(id, n); done();"
    )
    repo.replace("src/cart.ts", ADD, "").write(
        {"src/add.ts": f"import {{ log }} from './log';\n{ADD}"}
    )
    assert repaired(repo)["log"] == [*CALLED, "done"]
    assert repo.read("src/tools.ts").startswith(
        "import { done } from './cart';\nimport { addLine } from './add';\n"
    )


def test_a_renamed_method_and_a_renamed_type_are_followed(repo):
    app = f"export type Id = string;\nexport const cart = new (class {{ {ADD[16:]} }})();"
    typed_app(repo, app, "import { cart, type Id } from './cart';", "cart.addLine(id as Id, n);")
    repo.replace("src/cart.ts", "addLine", "addItem").replace("src/cart.ts", "type Id", "type Key")
    assert repaired(repo)["log"] == CALLED


def test_a_new_name_that_the_tool_already_uses_becomes_an_alias(repo):
    typed_app(repo, body="const add = addLine(id, n); return add;").replace(
        "src/cart.ts", "addLine", "add"
    )
    assert repaired(repo)["log"] == CALLED
    assert "import { add as addLine }" in repo.read("src/tools.ts")


@pytest.mark.parametrize(
    ("parameters", "call"),
    [
        ("qty: number, productId: string", "addLine(n, id)"),
        (
            "{ productId, qty }: { productId: string; qty: number }",
            "addLine({ productId: id, qty: n })",
        ),
        ("productId: string, { qty }: { qty: number }", "addLine(id, { qty: n })"),
    ],
)
def test_rearranged_parameters_are_followed(repo, parameters, call):
    typed_app(repo).replace("src/cart.ts", "productId: string, qty: number", parameters)
    assert repaired(repo.commit())["log"] == CALLED
    assert call in repo.read("src/tools.ts")
    assert not generate(repo.commit()).edits


def test_arguments_that_were_swapped_ahead_of_the_app_are_not_swapped_back(repo):
    typed_app(
        repo,
        ADD.replace("number", "any").replace("string", "any"),
        body="addLine(qty, productId);",
        params="{ productId, qty }: any",
    )
    repo.replace("src/cart.ts", "productId: any, qty: any", "qty: any, productId: any")
    assert not generate(repo, unsafe=True).edits


def test_an_input_that_only_fed_a_removed_parameter_leaves_the_schema(repo):
    typed_app(repo, params="{ id, n }: { id: string; n: number }")
    ran = repaired(
        repo.replace("src/cart.ts", ", qty: number", "").replace("src/cart.ts", ", qty }", " }"),
        unsafe=True,
    )
    assert ran["log"] == [{"productId": "a"}]
    assert ran["schemas"] == [
        {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
    ]
    assert "({ id }: { id: string })" in repo.read("src/tools.ts")


def test_an_input_with_another_use_stays(repo):
    typed_app(repo, body="addLine(id, n); return `${n} added`;")
    ran = repaired(
        repo.replace("src/cart.ts", ", qty: number", "").replace("src/cart.ts", ", qty }", " }"),
        unsafe=True,
    )
    assert ran["schemas"][0]["required"] == ["id", "n"]


def test_an_enum_follows_its_type_and_the_report_names_the_new_value(repo):
    app = (
        "export type Sort = 'new' | 'top';\nexport function addLine(sort: Sort) { log.push(sort); }"
    )
    schema = (
        "{ type: 'object', properties: { sort: { enum: ['new', 'top'] } }, required: ['sort'] }"
    )
    typed_app(
        repo, app, body="addLine(sort);", schema=schema, params="{ sort }: { sort: 'new' | 'top' }"
    )
    result = generate(repo.replace("src/cart.ts", "'top'", "'hot'"))
    assert "hot" in result.changes[0].reason
    ran = compile_and_run(repo, RUN)
    assert (ran["log"], ran["schemas"][0]["properties"]["sort"]) == (
        ["hot"],
        {"enum": ["new", "hot"]},
    )


def test_a_renamed_action_is_followed(repo):
    app = "export function reduce(s: number, a: any) { switch (a.type) { case 'ADD': return a.id ? s + a.n + log.length : s; } }"
    typed_app(repo, app, "", "dispatch({ type: 'ADD', id, n });").replace(
        "src/cart.ts", "ADD", "ADD_ITEM"
    )
    assert repaired(repo)["log"] == [2]


@pytest.mark.parametrize("served_by", ["a file", "a table"])
def test_a_renamed_route_is_followed(repo, served_by):
    handler = "export function GET(request) { return load(request.url, 1); }"
    repo.write(
        {"app/api/orders/[id]/route.js": handler}
        if served_by == "a file"
        else {"server.js": "app.get('/api/orders/:id', show);"}
    )
    typed_app(repo, head="", body="fetch(`/api/orders/${id}?orders=${n}`);")
    if served_by == "a file":
        repo.write(
            {"app/api/orders/[id]/route.js": None, "app/api/purchases/[id]/route.js": handler}
        )
    else:
        repo.replace("server.js", "orders", "purchases")
    assert repaired(repo)["log"] == ["/api/purchases/a?orders=2"]


def test_a_tool_whose_operation_is_gone_is_removed_with_all_that_only_it_used(repo):
    other = "export function wish(id: string) { log.push([id, 'wished', 'for']); }\n"
    keep = f"const add = {descriptor('addLine(id, n);', params='{ id, n }: any')};\n\n"
    drop = f"const WISH = {{}};\n\n/** Wishes. */\nconst wishes = {descriptor('wish(id);', 'wish', 'WISH', '{ id }: any')};\n\n"
    text = f"import {{ addLine, wish }} from './cart';\n{PAGE}\n\n{keep}{drop}for (const t of [add, wishes]) document.modelContext.registerTool(t);\n"
    typed_app(repo, ADD + other).commit({"src/tools.ts": text.encode()})
    assert repaired(repo.replace("src/cart.ts", other, ""), unsafe=True)["log"] == CALLED
    assert repo.read("src/tools.ts") == text.replace(drop, "").replace(", wishes", "").replace(
        ", wish ", " "
    )


def test_a_tool_in_its_own_file_is_removed_with_its_registration(shop):
    before = shop.read(f"{TOOLS}/index.ts").splitlines()
    main = [
        line for line in shop.read("src/main.ts").splitlines(True) if "wishlist" not in line.lower()
    ]
    shop.write(
        {
            "src/store/wishlist.ts": None,
            "src/ui/wishlist.ts": None,
            "src/main.ts": "".join(main).encode(),
        }
    )
    assert [(c.action, c.tool) for c in generate(shop.commit(), unsafe=True).changes] == [
        ("removed", "wishlist.add")
    ]
    assert shop.read(f"{TOOLS}/index.ts").splitlines() == [
        line for line in before if "wishlist" not in line
    ]


COPY = CART.split("\n\n")[1]
JUDGEMENT = {
    "two plausible successors": {
        "src/cart.ts": CART.replace("addLine", "addItem") + COPY.replace("addLine", "addEntry")
    },
    "a rename that changed arguments": {
        "src/cart.ts": CART.replace(
            "addLine(productId: string, qty: number", "addItem(qty: number, productId: string"
        )
    },
    "a new parameter": {"src/cart.ts": CART.replace("qty: number", "qty: number, userId: string")},
    "a new parameter among reordered ones": {
        "src/cart.ts": CART.replace(
            "productId: string, qty: number", "qty: number, userId: string, productId: string"
        )
    },
    "a new call in the old caller": {
        "src/cart.ts": "export {};",
        "src/ui.ts": "export function onBuy(id: string) { server.buy(id); }",
    },
    "a likely successor": {
        "src/cart.ts": "export function setLine(line: object) {}",
        "src/ui.ts": "",
    },
    "a withheld successor": {
        "src/cart.ts": CART.replace("addLine", "adminAdd"),
        "edge-mcp.toml": "withhold = ['**:admin*']",
    },
}


@pytest.mark.parametrize("files", JUDGEMENT.values(), ids=JUDGEMENT)
def test_what_takes_judgement_stays_an_error(repo, files):
    result = generate(cart_app(repo).write(files))
    assert (result.edits, result.exit_code) == ({}, 1)


def test_a_tool_with_an_operation_left_is_not_removed(repo):
    cart_app(repo).commit(
        {
            "src/tools.ts": tool_file(
                "import { addLine, countLines } from './cart';",
                "addLine(id, n); return countLines();",
            )
        }
    )
    assert not generate(
        repo.write({"src/cart.ts": CART.replace(COPY, ""), "src/ui.ts": ""}), unsafe=True
    ).edits


def test_an_opposite_is_not_taken_for_a_rename(repo):
    app, ui = (
        "export function enable(id) { flags.set(id, true); save(flags); }",
        "import { enable } from './cart';\nenable('a');",
    )
    repo.commit(
        {
            "src/cart.ts": app,
            "src/ui.ts": ui,
            "src/tools.ts": tool_file("import { enable } from './cart';", "enable(id);"),
        }
    )
    rename(repo, "enable", "disable", "src/cart.ts", "src/ui.ts").replace(
        "src/cart.ts", "true", "false"
    )
    assert not generate(repo, unsafe=True).edits


def test_a_file_that_does_not_parse_is_left_alone(repo):
    cart_app(repo).write({"src/cart.ts": "export function count( {{"})
    assert not generate(repo, unsafe=True).edits


def test_a_repair_does_not_hide_a_change_of_behaviour(repo):
    rename(cart_app(repo), "addLine", "addItem", "src/cart.ts", "src/ui.ts").commit()
    result = generate(
        repo.replace("src/cart.ts", "  return lines.size", "  notify();\n  return lines.size")
    )
    assert "addItem(id, n)" in repo.read("src/tools.ts")
    assert [finding.rule for finding in result.findings] == ["code-changed"]


def test_app_code_beside_a_tool_is_not_edited(repo):
    cart_app(repo).commit(
        {
            "src/tools.ts": repo.read("src/tools.ts").encode()
            + b"export const buy = () => addLine('x', 1);\n"
        }
    )
    generate(rename(repo, "addLine", "addItem", "src/cart.ts", "src/ui.ts"))
    assert "export const buy = () => addLine('x', 1);" in repo.read("src/tools.ts")


def test_line_ends_a_byte_order_mark_and_a_latin_1_comment_stay(repo):
    text = (
        b"\xef\xbb\xbf// caf\xe9\r\n"
        + cart_app(repo).read("src/tools.ts").replace("\n", "\r\n").encode()
    )
    generate(
        rename(
            repo.commit({"src/tools.ts": text}), "addLine", "addItem", "src/cart.ts", "src/ui.ts"
        )
    )
    assert (repo.root / "src/tools.ts").read_bytes() == text.replace(b"addLine", b"addItem")
    assert rules(repo) == []
