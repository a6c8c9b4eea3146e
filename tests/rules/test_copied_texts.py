from tests.apps import SCHEMA, findings, rules
from tests.rules.histories import BUY, CALL, TOOL, UI, app, each, play

SITE = "src/site.tsx"
PAGE = """
export const NAME = 'Corner Shop';
export const HOME = 'https://corner.example';
export const HELP = 'https://docs.example/.guide/cart';
export const AISLES = ['Bakery', 'Dairy'];
export const state = (order) => (order.left ? 'shipped' : 'open');
export const Page = () => <main><h1>Add</h1><button>Pay now</button><p>Cart is empty</p></main>;
"""


def shop(repo, edit, body="", description="Does a thing."):
    files = app(CALL + body) | {SITE: PAGE}
    files[TOOL] = files[TOOL].replace("'Does a thing.'", f'"{description}"')
    return play(repo, files, {SITE: edit})


@each(
    {
        "a name": (("Corner Shop", "Pantry"), "", "Buy from Corner Shop."),
        "a quoted example": (("Dairy", "Chilled"), "", "Pick an aisle, like 'Dairy'."),
        "a listed example": (("shipped", "sent"), "", "Find orders (e.g. open or shipped)."),
        "an origin": (
            ("https://corner.example", "https://pantry.example"),
            "return `https://corner.example/${id}`;",
        ),
        "a URL": (
            ("https://docs.example/.guide/cart", "https://docs.example/cart"),
            "return 'See https://docs.example/.guide/cart.';",
        ),
        "a compared value": (("shipped", "sent"), "return window.order.state === 'shipped';"),
        "a label": (("Pay now", "Check out"), "press('Pay now');"),
    }
)
def test_a_text_that_the_app_changed_is_a_review_with_both_spellings(repo, case):
    (finding,) = findings(shop(repo, *case), "review")
    assert finding.rule == "lost-string"
    assert [(one.old, one.new) for one in finding.differences] == [case[0]]
    assert [line[0] for line in finding.change.lines] == ["-", "+"]


@each(
    {
        "a sentence's first word": (("<h1>Add</h1>", ""), "", "Add a line."),
        "words for the agent": (("Cart is empty", "Nothing here"), "return 'Cart is empty';"),
        "words that a helper wraps": (
            ("Cart is empty", "Nothing here"),
            "const wrap = (value) => ({ text: JSON.stringify(value) });"
            " return wrap({ error: 'Cart is empty' });",
        ),
        "a name that is still there": (
            ("'Corner Shop'", "`Corner Shop ${city}`"), "", "Buy from Corner Shop.",
        ),
        "a part of a sentence": (("Cart is empty", "Nothing here"), "", "Fill the Cart."),
    }
)  # fmt: skip
def test_a_text_that_is_no_copy_or_not_gone_is_no_review(repo, case):
    assert rules(shop(repo, *case), "review") == []


LABELS = "src/locales/en.json"


@each(
    {
        "a label among the translations": (LABELS, "Place order", "Press 'Place order'."),
        "a record's id": ("src/data/items.json", "red-mug", "Takes an id such as red-mug."),
        "an email address": (SITE, "help@corner.example", "Write to help@corner.example."),
        "a path": (SITE, "/pricing", "Prices are at /pricing."),
    }
)
def test_a_description_may_copy_from_content_too(repo, case):
    path, text, description = case
    files = app() | {path: f'["{text}"]\n'}
    files[TOOL] = files[TOOL].replace("'Does a thing.'", f'"{description}"')
    (found,) = findings(play(repo, files, {path: (text, "another")}), "review")
    assert f'"{text}", which the app no longer has' in found.message


def test_a_label_that_moves_to_the_translations_is_not_lost(repo):
    files = app(f"{CALL} return `Ask the user to press 'Place order'.`;")
    files[SITE] = "export const Buy = () => <button>Place order</button>;"
    moved = {SITE: ("Place order", "{t('buy')}"), LABELS: '{"buy": "Place order"}'}
    assert rules(play(repo, files, moved), "review") == []
    assert rules(repo.replace(LABELS, "Place order", "Pay"), "review") == ["lost-string"]


def test_a_url_is_not_lost_while_the_app_has_a_page_there(repo):
    page, link = "app/orders/[id]/page.tsx", "`https://corner.example/orders/${id}`"
    files = app(f"{CALL} return {link};") | {
        "package.json": '{"dependencies": {"next": "15"}}',
        page: "export default function Order() { return <p>Order</p>; }",
        SITE: f"{PAGE}export const mail = (id) => send({link});",
    }
    assert rules(play(repo, files, {SITE: PAGE}), "review") == []
    assert rules(repo.commit({page: None}), "review") == ["lost-string"]


def test_a_url_is_not_lost_while_the_app_spells_its_path(repo):
    links = "export const all = ['https://shop.test/llms.txt', 'https://shop.test/feed.xml'];\n"
    own = "export const origin = 'https://shop.test', guide = `${origin}/llms.txt`;"
    files = app("return ['https://shop.test/llms.txt', 'https://shop.test/feed.xml'];")
    (found,) = findings(play(repo, files | {SITE: links + own}, {SITE: own}), "review")
    assert "feed.xml" in found.message


def test_a_value_that_left_a_list_is_a_review_though_the_tools_constant_keeps_it(repo):
    files = app(schema=SCHEMA.replace("type: 'string'", "enum: OFFERED"))
    files[TOOL] = "import { OFFERED } from './offer';\n" + files[TOOL]
    files["src/offer.ts"] = "export const OFFERED = ['tea', 'jam', 'oil', 'rye'];"
    files[SITE] = "export const ICONS = { tea: 1, jam: 2, oil: 3, rye: 4 };"
    (finding,) = findings(play(repo, files, {SITE: (" oil: 3,", "")}), "review")
    assert finding.differences[0].new == ["tea", "jam", "rye"]
    repo.commit(
        {SITE: "import { OFFERED } from './offer';\nexport const ICONS = iconsOf(OFFERED);"}
    )
    assert rules(repo, "review") == []


def test_an_option_that_left_a_form_is_a_review_though_other_code_spells_it(repo):
    files = app(schema=SCHEMA.replace("type: 'string'", "enum: ['tea', 'jam', 'oil']"))
    files["index.html"] = '<option value="tea">\n<option value="jam">\n<option value="oil">\n'
    files[SITE] = "export const isFat = (kind) => kind === 'oil';"
    (finding,) = findings(play(repo, files, {"index.html": ('"oil"', '"olive"')}), "review")
    assert finding.differences[0].new == ["tea", "jam"]


@each(
    {
        "Python's": r"Gr\u00f6\u00dfe S/M",
        "PHP's": r"Gr\u00f6\u00dfe S\/M",
        ".NET's": r"Gr\u00F6\u00DFe S/M",
    }
)
def test_a_translation_is_the_same_with_escapes(repo, case):
    files = app(CALL + "press('Größe S/M');") | {LABELS: '{"size": "Größe S/M"}'}
    assert rules(play(repo, files, {LABELS: ("Größe S/M", case)})) == []
    repo.commit({TOOL: repo.read(TOOL).replace("Does a", "Does one")})
    assert rules(repo.replace(LABELS, "Gr", "Bl").commit()) == ["lost-string"]


LABEL = "Then ask the user to press 'Pay now'."


@each(
    {
        "other capitals": ({SITE: ("Pay now", "Pay Now")}, False),
        "another line": ({SITE: ("Pay now", "Pay\n  now")}, False),
        "a catalog": ({SITE: ("Pay now", "{t(1)}"), "locales/en.po": 'msgstr "Pay now"'}, False),
        "a changelog": ({SITE: ("Pay now", "Buy"), "CHANGELOG.md": "Pay now is Buy"}, True),
    }
)
def test_a_label_that_is_only_spelled_or_kept_another_way_is_not_lost(repo, case):
    files = app() | {SITE: PAGE}
    files[TOOL] = files[TOOL].replace("'Does a thing.'", f'"{LABEL}"')
    assert rules(play(repo, files, case[0]), "review") == ["lost-string"] * case[1]


@each(
    {
        "a placeholder": ('<input placeholder="Oslo" />', "<input />", "", "A city, e.g. Oslo."),
        "a media type": ("'application/json'", "null", "send('application/json');", "Sends."),
        "a link": (
            "'https://forge.example/us'",
            "null",
            "go('https://forge.example/it');",
            "Goes.",
        ),
    }
)
def test_a_text_that_was_never_the_apps_own_is_not_lost(repo, case):
    files = app(CALL + case[2]) | {SITE: f"export const one = {case[0]};"}
    files[TOOL] = files[TOOL].replace("Does a thing.", case[3])
    assert rules(play(repo, files, {SITE: case[:2]}), "review") == []


LISTENS = "addEventListener('cart:open', show);"


@each(
    {
        "a template": ("addEventListener(`${SCOPE}:open`, show);", False),
        "a sum": ("addEventListener('cart:' + verb, show);", False),
        "a decorator": ("class Page { @HostListener('window:cart:open') show() {} }", False),
        "another name": ("addEventListener(`${SCOPE}:show`, show);", True),
    }
)
def test_an_event_is_not_lost_when_its_name_is_put_together(repo, case):
    files = app(CALL + "dispatchEvent(new Event('cart:open'));") | {SITE: LISTENS}
    assert rules(play(repo, files, {SITE: case[0]}), "review") == ["lost-string"] * case[1]


def test_an_operation_that_the_ui_now_loads_lazily_is_still_used(repo):
    lazy = "export const onBuy = (id) => import('./cart').then((cart) => cart.addLine(id, 1));"
    assert rules(play(repo, app() | {UI: BUY}, {UI: lazy}), "review") == []
