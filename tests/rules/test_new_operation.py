import pytest

from tests.apps import CART, cart_app, findings, rules, tool_file
from tests.rules.histories import app, play

COUPON = "\nexport function applyCoupon(code: string) { localStorage.setItem('coupon', code); }\n"
GIFT = COUPON.replace("applyCoupon", "wrapGift").replace("'coupon'", "'gift'")


def button(call="applyCoupon(code)", source="./coupons", around="{}"):
    control = around.format(f"<button onClick={{() => {call}}} />")
    name = call.partition("(")[0]
    return (
        f"import {{ {name} }} from '{source}';\nexport const Box = ({{ code, user }}) => {control};"
    )


def proposed(repo, **options):
    found = findings(repo, **options)
    return [one.evidence[0].symbol for one in found if one.rule == "new-operation"]


def test_what_a_new_button_calls_is_proposed_with_its_command(repo):
    (finding,) = findings(cart_app(repo).write({"src/coupons.ts": COUPON, "src/Box.tsx": button()}))
    assert (finding.rule, finding.tool) == ("new-operation", None)
    assert "`click` at src/Box.tsx:2" in finding.message
    assert "edge-mcp add src/coupons.ts:applyCoupon" in finding.hint


IMPORT = "import { applyCoupon } from './coupons';"
CONTROLS = {
    "src/c.ts": f"{IMPORT}\n@Component({{ host: {{ '(click)': 'go()' }} }})\n"
    "export class C { go() { applyCoupon('a'); } }",
    "src/a.ts": f"{IMPORT}\nform.addEventListener('submit', () => applyCoupon(field.value));",
    "src/A.vue": f'<script setup>{IMPORT}</script><template><a @click.stop="applyCoupon(c)"/></template>',
    "src/A.svelte": f"<script>{IMPORT}\nconst go = () => applyCoupon('a');</script><a onclick={{go}}>a</a>",
    "src/b.ts": f"{IMPORT}\n@Component({{ template: '<a (click)=\"go()\"></a>' }})\n"
    "export class B { go() { applyCoupon('a'); } }",
}


@pytest.mark.parametrize("path", CONTROLS)
def test_a_control_is_read_in_each_kind_of_template(repo, path):
    cart_app(repo).write({"src/coupons.ts": COUPON, path: CONTROLS[path]})
    assert proposed(repo) == ["applyCoupon"]


NO_OPERATIONS = {
    "no control calls it": {"src/Box.tsx": None},
    "it only computes": {"src/coupons.ts": "export const applyCoupon = (code) => code.trim();"},
    "only admins see it": {"src/Box.tsx": button(around="user.isAdmin && {}")},
    "only admins see its component": {
        "src/Box.tsx": button().replace("export ", "")
        + "\nexport const Page = ({ user }) => user.isAdmin && <Box />;"
    },
    "it signs in": {"src/coupons.ts": COUPON.replace("'coupon'", "'token'")},
    "it is withheld": {"edge-mcp.toml": "withhold = ['src/**:apply*']"},
    "nobody causes the event": {"src/Box.tsx": button().replace("onClick", "onLoad")},
}


@pytest.mark.parametrize("case", NO_OPERATIONS)
def test_not_every_new_function_is_an_operation(repo, case):
    files = {"src/coupons.ts": COUPON, "src/Box.tsx": button()} | NO_OPERATIONS[case]
    assert proposed(cart_app(repo).write({k: v for k, v in files.items() if v})) == []


def test_a_lookup_is_proposed_for_a_new_control_and_not_for_an_old_one(repo):
    page = "import { loadRates } from './rates';\nasync function save() { await step(); }\n"
    page += "export const Box = () => <p>\n<button onClick={save} />\n</p>;"
    rates = "export async function loadRates() { return (await fetch('/api/rates')).json(); }"
    cart_app(repo.write({"src/Box.tsx": page, "src/rates.ts": ""})).write({"src/rates.ts": rates})
    assert proposed(repo.replace("src/Box.tsx", "step()", "loadRates()")) == []
    repo.replace("src/Box.tsx", "await loadRates()", "await step()")
    assert proposed(repo.replace("src/Box.tsx", "</p>", "<a onClick={loadRates} /></p>")) == [
        "loadRates"
    ]


def test_a_renamed_operation_is_not_new(repo):
    cart_app(repo.write({"src/coupons.ts": COUPON, "src/Box.tsx": button()}))
    repo.replace("src/coupons.ts", "applyCoupon", "redeem").write(
        {"src/Box.tsx": button("redeem(code)")}
    )
    assert rules(repo) == []


def test_a_new_wrapper_around_what_a_tool_calls_is_covered(repo):
    wrapper = "export function addOne(id: string) { addLine(id, 1); }"
    cart_app(repo).write(
        {"src/cart.ts": CART + wrapper, "src/Box.tsx": button("addOne(code)", "./cart")}
    )
    assert proposed(repo) == []


def test_the_operations_of_one_feature_share_a_cause(repo):
    cart_app(repo).write({"src/coupons.ts": COUPON + GIFT, "src/Box.tsx": button()})
    repo.write({"src/Gift.tsx": button("wrapGift(code)")})
    repo.write(
        {
            "src/notes.ts": GIFT.replace("wrapGift", "note"),
            "src/Note.tsx": button("note(code)", "./notes"),
        }
    )
    causes = {one.evidence[0].symbol: one.cause for one in findings(repo)}
    assert causes["applyCoupon"] == causes["wrapGift"] != causes["note"]


def test_an_old_proposal_is_shown_only_since_a_named_commit(repo):
    cart_app(repo).commit({"src/coupons.ts": COUPON, "src/Box.tsx": button()})
    for _ in range(19):
        repo.git("commit", "--allow-empty", "-m", "Other work")
    assert proposed(repo) == ["applyCoupon"]
    repo.git("commit", "--allow-empty", "-m", "Other work")
    assert proposed(repo) == []
    assert proposed(repo, since="HEAD~21") == ["applyCoupon"]


def test_a_new_action_is_proposed(repo):
    reducer = (
        "export function reduce(s, a) { switch (a.type) {\ncase 'ADD': return [...s, a.id];\n} }"
    )
    repo.commit({"src/r.ts": reducer, "src/tools.ts": tool_file("", "dispatch({ type: 'ADD' });")})
    repo.replace("src/r.ts", "\n} }", "\ncase 'CLEAR': return [];\n} }")
    repo.write({"src/A.tsx": "const A = () => <a onClick={() => dispatch({ type: 'CLEAR' })} />;"})
    assert proposed(repo) == ["CLEAR"]


ROUTE = (
    "export async function POST(req) { return Response.json(await save(req), { status: 201 }); }"
)


@pytest.mark.parametrize(("path", "expected"), [("gifts", ["POST /api/gifts"]), ("cart", [])])
def test_an_endpoint_that_a_control_requests_is_proposed_unless_a_tool_does(repo, path, expected):
    tool = tool_file("", "fetch('/api/cart', { method: 'POST' });")
    repo.commit({"app/api/cart/route.ts": ROUTE, "src/tools.ts": tool})
    control = f"const A = () => <a onClick={{() => fetch('/api/{path}', {{ method: 'POST' }})}} />;"
    assert proposed(repo.write({"app/api/gifts/route.ts": ROUTE, "app/A.tsx": control})) == expected


def test_a_new_form_is_proposed_and_a_changed_one_is_not(repo):
    form = '<form method="post" action="/tips"></form>'
    cart_app(repo.write({"index.html": form}))
    assert proposed(repo.replace("index.html", "/tips", "/hints")) == []
    assert proposed(repo.write({"index.html": form + form.replace("tips", "gifts")})) == ["form@2"]


def test_an_old_control_counts_when_a_function_behind_it_gains_the_call(repo):
    box = (
        "import * as coupons from './coupons';\nexport function Box() {\n"
        "function finish() {\n%s\n}\nconst go = () => finish();\nreturn <a onClick={go} />;\n}"
    )
    cart_app(repo).commit({"src/coupons.ts": "export {};", "src/Box.tsx": box % ""})
    repo.write({"src/coupons.ts": COUPON, "src/Box.tsx": box % "coupons.applyCoupon('a');"})
    assert proposed(repo, since="HEAD") == ["applyCoupon"]


def test_a_new_request_whose_address_is_put_together_is_proposed(repo):
    page = "const BASE = '/api';\nexport const Page = () => <p>{/* Controls */}</p>;\n"
    control = "<a onClick={() => fetch(`${BASE}/pins`, { method: 'POST' })} />"
    play(repo, app() | {"src/Page.jsx": page}, {"src/Page.jsx": ("{/* Controls */}", control)})
    assert rules(repo, "review") == ["new-operation"]
