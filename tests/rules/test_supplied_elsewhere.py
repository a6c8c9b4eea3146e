"""Each case is an app with an error, and the code elsewhere that makes the same tool sound."""

from tests.apps import descriptor, rules
from tests.rules.histories import CART, SERVER, TOOL, app, each, importing, play, register

UP_TO_NINE = (
    "{ type: 'object', properties: { n: { type: 'number', maximum: 9 } }, required: ['n'] }"
)
NOTHING = {"schema": "{ type: 'object' }", "params": ""}
CHECK = "(n) {\n    if (n > 5) throw new Error('Too many');\n  }"
CLASS = f"""export class Cart {{
  save(n) {{ this.check(n); keep(n); }}
  check{CHECK}
}}
export const cart = new Cart();
"""
SAVES = app("cart.save(n);", "cart", CLASS, schema=UP_TO_NINE, params="{ n }")
ROUTES = """import express from 'express';
const app = express();
const state = { open: true };
app.get('/api/shop', (req, res) => res.json(state));
app.get('/api/all', (req, res) => res.json([{ id: 1 }]));
app.get('/api/one', (req, res) => res.json({ id: 1, note: 'a' }));
app.get('/api/find', (req, res) => { if (!req.query.page_size) return res.status(400).end(); res.end(); });
"""
GET = "const get = async (path) => (await fetch(path)).json();\n"
SHOW = GET + "const show = (row) => ({ id: row.id, note: row.note });\n"
LISTS = register("return (await get('/api/all')).map(show);", **NOTHING)
SHOWS = register("return show(await get('/api/one'));", name="one", **NOTHING)
READS = {SERVER: ROUTES, TOOL: GET + register("return (await get('/api/shop')).why;", **NOTHING)}
FINDS = {
    SERVER: ROUTES,
    TOOL: "import axios from 'axios';\nimport qs from 'qs';\n"
    "const api = axios.create({ paramsSerializer: (params) => qs.stringify(params) });\n"
    + register("await api.get('/api/find', { params: { pageSize: 5 } });", **NOTHING),
}
DEFINE = "export const define = (tool) => document.modelContext.registerTool({ ...tool, execute: (input) => tool.execute({ ...input }) });\n"
LEAVES = descriptor("leave(user);", schema="{ type: 'object', properties: {} }", params="{ user }")
WRAPPED = {
    CART: "export function leave(user: string) { keep(user); }\n" + DEFINE,
    TOOL: importing("leave, define") + f"define({LEAVES});",
}
GUARDED = f"""const guard = (act) => (...given) => {{ try {{ return act(...given); }} catch (error) {{ throw error; }} }};
export const save = guard(function {CHECK});
"""
CASES = {
    "a subclass": (
        SAVES,
        {"src/big.ts": importing("Cart") + "export class Big extends Cart { check(n) {} }"},
    ),
    "an assigned method": (SAVES, {"src/big.ts": importing("cart") + "cart.check = () => {};"}),
    "a prototype": (SAVES, {"src/big.ts": importing("Cart") + "Cart.prototype.check = () => {};"}),
    "an exported object": (READS, {SERVER: ("const state", "export const state")}),
    "an error middleware": (
        READS,
        {SERVER: ROUTES + "app.use((e, req, res, next) => res.status(500).json({ why: e.code }));"},
    ),
    "a formatter of two replies": (
        {SERVER: ROUTES, TOOL: SHOW + LISTS},
        {TOOL: SHOW + LISTS + SHOWS},
    ),
    "a serializer": (FINDS, {TOOL: ("stringify(params)", "stringify(snakeCase(params))")}),
    "a wrapper's input": (WRAPPED, {CART: ("{ ...input }", "{ ...input, user: 'me' }")}),
    "a second try": (
        app("save(n);", "save", GUARDED, schema=UP_TO_NINE, params="{ n }"),
        {CART: ("throw error;", "return act(5);")},
    ),
}


@each(CASES)
def test_code_elsewhere_can_make_a_tool_sound(repo, case):
    start, change = case
    assert rules(repo.commit(start), "error")
    for path, edit in change.items():
        repo.commit({path: repo.read(path).replace(*edit) if isinstance(edit, tuple) else edit})
    assert not rules(repo, "error")


def test_a_method_of_that_name_in_another_class_undoes_nothing(repo):
    repo.commit(SAVES | {"src/other.ts": "export class Other extends Map { check(n) {} }"})
    assert rules(repo, "error") == ["schema-mismatch"]


def test_a_member_that_one_reply_loses_is_an_error_though_another_keeps_it(repo):
    start = {
        SERVER: ROUTES.replace("[{ id: 1 }]", "[{ id: 1, note: 'a' }]"),
        TOOL: SHOW + LISTS + SHOWS,
    }
    assert rules(play(repo, start, {SERVER: ROUTES}), "error") == ["result-mismatch"]


def test_a_member_that_a_handler_loses_is_an_error_though_a_middleware_gives_it(repo):
    middleware = CASES["an error middleware"][1][SERVER]
    start = READS | {SERVER: middleware.replace("open: true", "open: true, why: ''")}
    assert rules(play(repo, start, {SERVER: middleware}), "error") == ["result-mismatch"]
