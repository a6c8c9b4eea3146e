"""Guards that ask about the record, come by a prop, end a render, or stand before an endpoint."""

from tests.apps import findings, rules
from tests.rules.histories import EXPRESS, SERVER, app, each, importing, play

ROW, LIST, CARD = "src/Row.tsx", "src/List.tsx", "src/Card.vue"
HEAD = importing("addLine") + importing("useAuth", "./session")
FILES = {
    "src/session.ts": "export const useAuth = () => ({ owner: load() });",
    ROW: HEAD
    + """import { useUser } from '@clerk/clerk-react';
export function Row({ item, mayBuy, isOpen }) {
  const { owner } = useAuth();
  const { isSignedIn, isLoaded } = useUser();
  const buy = () => { addLine(item.id, 1); };
  return <p><button onClick={buy}>Buy</button></p>;
}""",
    LIST: HEAD
    + importing("Row", "./Row")
    + """export function List({ item }) {
  const { owner } = useAuth();
  const [isOpen] = useState(false);
  return <Row item={item} mayBuy={owner} isOpen={isOpen} />;
}""",
}
VUE = f'<script setup>{HEAD}</script>\n<template><a @click="addLine(item.id, 1)" /></template>'
BUTTON, RENDER = "<button onClick={buy}>Buy</button>", "return <p>"


def changed(repo, path, *edit):
    return play(repo, app() | ({CARD: VUE} if path == CARD else FILES), {path: edit})


@each(
    {
        "a field": (ROW, "{ addLine", "{ if (item.soldOut) return; addLine", "soldOut"),
        "a disabled control": (ROW, "onClick", "disabled={item.stock < 1} onClick", "stock"),
        "a template": (CARD, "<a", '<a v-if="!item.soldOut"', "soldOut"),
        "a prop": (ROW, BUTTON, f"{{mayBuy && {BUTTON}}}", "mayBuy"),
        "a redirect": (ROW, RENDER, f'if (!owner) return <Navigate to="/" />; {RENDER}', "owner"),
        "a sign-in": (ROW, RENDER, f"if (!isSignedIn) return <SignIn />; {RENDER}", "isSignedIn"),
    }
)
def test_a_guard_that_the_ui_gains_is_a_review(repo, case):
    (finding,) = findings(changed(repo, *case[:3]), "review")
    assert finding.message == f"the app now checks {case[3]} before addLine; cart.add does not"


@each(
    {
        "the field that is passed": (ROW, "{ addLine", "{ if (!item.id) return; addLine"),
        "the same in a template": (CARD, "<a", '<a v-if="item && item.id"'),
        "a prop of the parent's own": (ROW, BUTTON, f"{{isOpen && {BUTTON}}}"),
        "data that has not come": (ROW, RENDER, f"if (!owner) return <Spinner />; {RENDER}"),
        "a library that is loading": (ROW, RENDER, f"if (!isLoaded) return null; {RENDER}"),
    }
)
def test_a_test_that_guards_nothing_is_no_review(repo, case):
    assert rules(changed(repo, *case), "review") == []


MIDDLEWARE = """
const signedIn = (req, res, next) => (req.user ? next() : res.status(401).end());
const logged = (req, res, next) => { console.log(req.url); next(); };
"""


@each(
    {
        "for all": ("app.use(signedIn);", 1),
        "for its folder": ("app.use('/api/cart', signedIn);", 1),
        "for another folder": ("app.use('/admin', signedIn);", 0),
        "a log": ("app.use(logged);", 0),
    }
)
def test_middleware_that_may_turn_a_request_away_is_a_review(repo, case):
    start = EXPRESS | {SERVER: MIDDLEWARE + EXPRESS[SERVER]}
    play(repo, start, {SERVER: ("app.post(", f"{case[0]}\napp.post(")})
    said = [one.message for one in findings(repo, "review")]
    assert said == ["cart.add uses /api/cart, which changed: it now checks signedIn"] * case[1]


FORM = (
    importing("addLine")
    + """const rules = z.object({ n: z.number().max(50) });
export function save(id, n) { addLine(id, n); }"""
)
UP_TO_50 = "{ type: 'object', required: ['id', 'n'], properties: { id: { type: 'string' }, n: { type: 'number', maximum: 50 } } }"


@each(
    {
        "a lower limit": ("{ addLine", "{ if (n > 10) return; addLine", "checks n > 10 before"),
        "a length": ("{ addLine", "{ if (id.length > 8) return; addLine", "checks id.length > 8"),
        "its validator": ("max(50)", "max(10)", "n was at most 50, and is now at most 10"),
        "the tool's own limit": ("{ addLine", "{ if (n > 50) return; addLine", None),
        "a higher limit": ("{ addLine", "{ if (n > 99) return; addLine", None),
        "at least one": ("{ addLine", "{ if (n < 1) return; addLine", None),
    }
)
def test_a_limit_that_the_ui_sets_and_the_tool_lacks_is_a_review(repo, case):
    play(repo, app(schema=UP_TO_50) | {ROW: FORM}, {ROW: case[:2]})
    assert [case[2] in one.message for one in findings(repo, "review")] == [True] * bool(case[2])


@each(
    {
        "in JSX": (
            ROW,
            "const a = <form onSubmit={() => addLine(id, n)}>{}</form>;",
            "value={n} max={50}",
        ),
        "in a template": (
            CARD,
            '<template><a @click="addLine(id, n)" />{}</template>',
            'v-model="n" :max="50"',
        ),
    }
)
def test_a_limit_that_a_control_changes_and_the_tool_copied_is_a_review(repo, case):
    path, markup, attributes = case
    head = f"<script setup>{HEAD}</script>" if path == CARD else HEAD
    controls = f'<input {attributes} />\n<input name="gift" max="30" />'
    start = app(schema=UP_TO_50) | {path: head + markup.replace("{}<", f"{controls}<")}
    assert rules(play(repo, start, {path: ("30", "20")}), "review") == []
    repo.replace(path, "50", "10")
    (finding,) = findings(repo, "review")
    assert finding.message.endswith("n was at most 50, and is now at most 10")
