import edge_sync
from tests.apps import TOOLS, rules
from tests.rules.histories import (
    ADD,
    CALL,
    CART,
    EXPRESS,
    FOLDER,
    HANDLER,
    INDEX,
    METHOD,
    NEXT,
    OBJECT,
    PARAMS,
    REDUCER,
    ROUTE,
    SCRIPTS,
    SERVER,
    SIZE,
    SWAP,
    TOOL,
    app,
    each,
    importing,
    play,
    register,
    sized,
)

OPTIONAL = "{ type: 'object', properties: { id: { type: 'string' }, n: { type: 'number' } }, required: ['id'] }"
ROUTER = '<Routes><Route path="/" element={<Home />} /><Route path="/shop/cart" element={<Cart />} /></Routes>'
PAGES = {
    "src/App.tsx": f"export const App = () => {ROUTER};",
    TOOL: register("location.assign('/shop/cart');"),
}

STILL_THERE = {
    "in a package's barrel": (app(), {CART: "export * from '@acme/cart';"}),
    "in a package's base class": (
        OBJECT,
        {
            CART: importing("Base", "lib")
            + "class Cart extends Base {}\nexport const cart = new Cart();"
        },
    ),
    "assigned in a constructor": (
        OBJECT,
        {
            CART: f"class Cart {{ constructor() {{ Object.assign(this, {{ {METHOD} }}); }} }}\nexport const cart = new Cart();"
        },
    ),
    "under a computed key": (
        OBJECT,
        {CART: "export const cart = {};\nfor (const verb of ['add']) cart[verb + 'Line'] = keep;"},
    ),
    "assigned at start-up": (
        OBJECT,
        {CART: "export const cart = {};\nexport function start() { cart.addLine = (a, b) => a; }"},
    ),
    "in a generated client": (
        OBJECT,
        {
            CART: importing("Api", "./gen/api") + "export const cart = new Api();",
            ".gitignore": "src/gen",
        },
    ),
    "in a required package": (
        {
            "src/cart.js": SCRIPTS["cart.js"] + "module.exports = { addLine };",
            TOOL: "const { addLine } = require('./cart');\n" + register(CALL),
        },
        {"src/cart.js": "module.exports = require('@acme/cart');"},
    ),
    "in a script from a CDN": (
        SCRIPTS,
        {"cart.js": None, "index.html": ("cart.js", "https://cdn.invalid/cart.js")},
    ),
    "in a minified script": (
        SCRIPTS,
        {
            "cart.js": None,
            "vendor/cart.min.js": "function addLine(a,b){}",
            "index.html": ("cart.js", "vendor/cart.min.js"),
        },
    ),
    "in a server's template": (
        SCRIPTS,
        {"cart.js": None, "views/cart.ejs": f"<script>{SCRIPTS['cart.js']}</script>"},
    ),
    "in a Nuxt layer": (
        {
            "nuxt.config.ts": "export default {};",
            "utils/cart.ts": ADD,
            "plugins/tools.ts": register(CALL),
        },
        {"utils/cart.ts": None, "nuxt.config.ts": ("{}", "{ extends: ['@acme/layer'] }")},
    ),
    "a route under a variable": (EXPRESS, {SERVER: ("'/api/cart'", "process.env.BASE + '/cart'")}),
    "a route as a pattern": (EXPRESS, {SERVER: ("'/api/cart'", r"/^\/api\/(cart|basket)$/")}),
    "a route behind a proxy": (
        EXPRESS,
        {SERVER: (HANDLER, "app.use('/api', createProxyMiddleware({ target }));")},
    ),
    "a route in a controller": (
        EXPRESS,
        {SERVER: (HANDLER, "@Controller('api/cart')\nclass Cart { @Post() add() {} }")},
    ),
    "a route in a required router": (
        EXPRESS,
        {
            SERVER: (HANDLER, "app.use('/api/cart', require('./cart'));"),
            "server/cart.js": "const app = require('express').Router();\napp.post('/', (req, res) => res.json(req.body));\nmodule.exports = app;",
        },
    ),
    "a route in another language": (
        EXPRESS,
        {
            SERVER: (HANDLER, ""),
            "api/main.go": 'func main() { r.Group("/api").POST("/cart", add) }',
        },
    ),
    "a route that became a static file": (
        {
            SERVER: "app.get('/data/items.json', (req, res) => res.json([]));",
            TOOL: register("fetch('/data/items.json');"),
        },
        {SERVER: "app.use(express.static('public'));", "public/data/items.json": "[]"},
    ),
    "a rewritten route": (
        NEXT,
        {
            ROUTE: None,
            "next.config.js": "export default { rewrites: () => [{ source: '/api/:rest*', destination }] };",
        },
    ),
    "a page in MDX": (
        NEXT
        | {
            "app/cart/page.tsx": "export default () => <p />;",
            TOOL: register("location.assign('/cart');"),
        },
        {"app/cart/page.tsx": None, "app/cart/page.mdx": "# Cart"},
    ),
    "a page under a constant": (
        PAGES,
        {
            "src/App.tsx": (
                '"/shop/cart"',
                "{PATHS.cart}",
                "export",
                "const SHOP = '/shop', PATHS = { cart: `${SHOP}/cart` };\nexport",
            )
        },
    ),
    "a page under a base name": (
        PAGES,
        {
            "src/App.tsx": (
                "/shop/cart",
                "/cart",
                "<Routes>",
                '<BrowserRouter basename="/shop"><Routes>',
                "</Routes>",
                "</Routes></BrowserRouter>",
            )
        },
    ),
    "an action of a package's reducer": (REDUCER, {CART: "export { reducer } from '@acme/cart';"}),
}

STILL_FITS = {
    "a new parameter of type void": (app(), {CART: (PARAMS, f"{PARAMS}, done: void")}),
    "parameters that only traded names": (
        app(cart="export function addLine(a: string, b: number) { return a.repeat(b); }"),
        {CART: "export function addLine(b: string, a: number) { return b.repeat(a); }"},
    ),
    "a parameter read from arguments": (
        SCRIPTS,
        {"cart.js": ("(id, qty)", "(id)", "qty]", "arguments[1]]")},
    ),
    "a swap followed through variables": (
        app("const a = id, b = n; addLine(a, b);"),
        {CART: SWAP},
        {TOOL: ("a = id, b = n", "a = n, b = id")},
    ),
    "a union that takes any string": (sized(SIZE), {CART: ("'m' | 'l'", "(string & {})")}),
    "a union with a package's type": (
        sized(SIZE),
        {CART: ("'m' | 'l';", "Big;\nimport type { Big } from 'lib';")},
    ),
    "a value that a guard turns away": (
        sized(SIZE, "['s', 'm', 'l', 'any']", "if (!isSize(n)) return; " + CALL),
    ),
    "an optional input that is asserted": (app("assertNumber(n); " + CALL, schema=OPTIONAL),),
    "a Zod schema made required": (
        app(
            "addLine(input);",
            cart="export function addLine(line: { n: number }) {}",
            params="input",
            schema="z.object({ n: z.number().optional() }).required()",
        ),
    ),
    "a description built in steps": (
        {
            TOOL: "let text = '';\ntext += 'Adds.';\n"
            + register("").replace("'Does a thing.'", "text")
        },
    ),
    "an unregistered tool whose file moved": (
        FOLDER,
        {INDEX: (importing("clear", "./clear"), "", ", clear]", "]")},
        {f"{TOOLS}/clear.ts": None, f"{TOOLS}/empty.ts": FOLDER[f"{TOOLS}/clear.ts"]},
    ),
}


def assert_left_in_peace(repo):
    assert not rules(repo, "error")
    assert not edge_sync.generate(repo.root, engine="builtin").edits


@each(STILL_THERE)
def test_what_may_live_on_out_of_sight_is_not_called_gone(repo, case):
    assert_left_in_peace(play(repo, *case))


@each(STILL_FITS)
def test_a_tool_that_still_fits_gets_no_error_and_no_edit(repo, case):
    assert_left_in_peace(play(repo, *case))


def test_a_label_in_a_type_is_no_use_of_a_name_that_is_gone(repo):
    head = "type Steps = { [step: string]: number };\nconst STEPS: Steps = {};\n"
    files = app("for (const step of [addLine]) step(id, STEPS[n]);")
    start = files | {TOOL: files[TOOL].replace("document.", f"{head}document.")}
    edit = ("for (const step of [addLine]) step(id", "addLine(id")
    assert_left_in_peace(play(repo, start, {TOOL: edit, CART: ("push", "unshift")}))


def test_a_formatter_that_rewrites_tokens_causes_no_review(repo):
    before = "export const addLine = (id, qty) => [id].map(x => ({ 'a': x + 'b', n: 1.50, qty }))"
    after = 'export const addLine = (id, qty) =>\n  [id].map((x) => ({ a: x + "b", n: 1.5, qty }));'
    assert not rules(play(repo, app(cart=before), {CART: after}))


def test_a_value_that_passes_through_very_many_patterns_is_unknown(repo):
    steps = (f"const {{ v: v{n + 1} }} = wide ? {{ v: v{n} }} : {{ v: v{n} }};" for n in range(200))
    cart = f"{ADD}const v0 = 1;\n{' '.join(steps)}\nexport const last = v200;\n"
    assert_left_in_peace(play(repo, app("addLine(id, last);", "addLine, last", cart)))
