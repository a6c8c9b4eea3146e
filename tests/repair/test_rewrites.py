import pytest

from tests.apps import findings, generate, rules, tool_file

ROUTE, TOOLS = "app/api/orders/route.ts", "src/tools.ts"
HANDLER = """
    import { z } from 'zod';
    const Order = z.object({ loaf: z.string(), count: z.number().max(12) });
    export async function PUT(request: Request) {
      const order = Order.parse(await request.json());
      const shop = new URL(request.url).searchParams.get('shop');
      return Response.json({ total: order.count * 3, label: order.loaf + shop });
    }
"""
SCHEMA = """{ type: 'object', required: ['loaf', 'count', 'shop'], properties: {
    loaf: { type: 'string' }, shop: { type: 'string' }, count: { type: 'number', maximum: 12 } } }"""
BODY = """const reply = await fetch(`/api/orders?shop=${shop}`, {
      method: 'PUT', body: JSON.stringify({ loaf, count }) });
    const data = await reply.json();
    return [data.total, data.total * 2, data.label];"""


@pytest.fixture
def app(repo):
    tool = tool_file("", BODY, name="order", schema=SCHEMA, params="{ loaf, count, shop }")
    package = '{"dependencies": {"next": "*", "zod": "*"}}'
    return repo.commit({"package.json": package, ROUTE: HANDLER, TOOLS: tool})


def change(app, file, *pairs):
    text = app.read(file)
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return app.write({file: text.encode()})


def offers(app):
    return [one.repair for one in findings(app, "error")]


FOLLOWED = [
    (("loaf", "bread"), "({ loaf, count })", "({ bread: loaf, count })"),
    (("loaf", "bread", "count", "qty"), "({ loaf, count })", "({ bread: loaf, qty: count })"),
    (("'shop'", "'branch'"), "?shop=", "?branch="),
    (("total", "sum"), "data.total", "data.sum"),
    (("PUT", "PATCH"), "'PUT'", "'PATCH'"),
    (("max(12)", "max(6)"), "maximum: 12", "maximum: 6"),
]


@pytest.mark.parametrize(("in_app", "old", "new"), FOLLOWED)
@pytest.mark.parametrize("is_committed", [True, False])
def test_the_tool_follows_and_nothing_is_left(app, in_app, old, new, is_committed):
    expected = app.read(TOOLS).replace(old, new)
    change(app, ROUTE, *in_app)
    if is_committed:
        app.commit()
    assert offers(app) == ["safe"]
    generate(app)
    assert (app.read(TOOLS), rules(app)) == (expected, [])


@pytest.mark.parametrize(("in_app", "old", "new"), FOLLOWED)
def test_edits_in_other_commits_do_not_stop_a_repair(app, in_app, old, new):
    change(app, ROUTE, "* 3", "* 4").commit()
    change(app, ROUTE, *in_app).commit()
    change(app, TOOLS, "method:", "cache: 'no-store', method:").commit()
    change(app, ROUTE, "* 4", "* 5").commit()
    generate(app)
    assert new in app.read(TOOLS)
    assert rules(app) == ["code-changed"]


@pytest.mark.parametrize(
    "in_app",
    [
        ("count", "dozens", "* 3", "* 36"),
        ("total", "cents", "* 3", "* 300"),
        ("PUT", "PATCH", "* 3", "* 4"),
    ],
)
def test_a_change_to_the_code_in_the_same_commit_makes_it_a_suggestion(app, in_app):
    assert offers(change(app, ROUTE, *in_app).commit()) == ["suggested"]
    assert not generate(app).edits


def test_a_key_of_another_type_is_no_successor(app):
    change(app, ROUTE, "loaf: z.string()", "rush: z.boolean()", "order.loaf", "order.rush")
    assert offers(app.commit()) == [None]


def test_a_key_that_was_renamed_twice_is_followed_to_its_last_name(app):
    change(app, ROUTE, "loaf", "bread").commit()
    generate(change(app, ROUTE, "bread", "item").commit())
    assert "{ item: loaf, count }" in app.read(TOOLS)


@pytest.mark.parametrize(
    ("in_tool", "in_app"),
    [
        (("{ loaf, count, shop }", "input", "{ loaf, count }", "input", "${shop}", "${input.shop}"), ("loaf", "bread")),
        (("{ loaf, count }", "body", "const reply", "const body = { loaf, count }; const reply", "data.label", "body.loaf"), ("loaf", "bread")),
        (("`/api/orders?shop=${shop}`", "count ? `/api/orders?shop=${shop}` : `/api/orders?x=1&shop=${shop}`"), ("'shop'", "'branch'")),
        (("maximum: 12", "maximum: 10"), ("max(12)", "max(6)")),
        (("{ loaf, count }", "body", "const reply", "const body: { loaf: string; count: number } = { loaf, count }; const reply"), ("loaf", "bread")),
    ],
    ids=["the input is the key", "the key is read again", "the key is spelled twice", "the bound was no copy", "a type has the key"],
)  # fmt: skip
def test_what_cannot_be_mended_whole_is_left(app, in_tool, in_app):
    change(app, TOOLS, *in_tool).commit()
    assert offers(change(app, ROUTE, *in_app).commit()) == [None]


@pytest.mark.parametrize("more", ["description: 'Up to 12.'", "default: 10"])
def test_a_bound_that_the_tool_leans_on_elsewhere_is_a_suggestion(app, more):
    change(app, TOOLS, "maximum: 12", f"maximum: 12, {more}").commit()
    assert offers(change(app, ROUTE, "max(12)", "max(6)").commit()) == ["suggested"]


def test_the_tools_own_type_for_a_reply_follows(app):
    change(app, TOOLS, "const data", "const data: { total: number; label: string }").commit()
    generate(change(app, ROUTE, "total", "sum").commit())
    assert "total" not in app.read(TOOLS)


def test_a_constant_key_is_followed_after_a_later_edit_to_the_call(app):
    change(app, TOOLS, "${shop}", "north").commit()
    change(app, ROUTE, "'shop'", "'branch'").commit()
    generate(change(app, TOOLS, "method:", "cache: 'no-store', method:").commit())
    assert "?branch=north" in app.read(TOOLS)


OPTIONS = "export function bake({ minutes }: { minutes: number }) { return minutes * 60; }"
REDUCER = """export function reducer(state, action) {
  switch (action.type) { case 'BAKE': return { ...state, timer: action.minutes }; }
}"""


@pytest.mark.parametrize(
    ("source", "call"),
    [(OPTIONS, "bake({ minutes: n })"), (REDUCER, "dispatch({ type: 'BAKE', minutes: n })")],
)
def test_a_key_of_an_options_object_or_a_payload_follows(repo, source, call):
    head = "import { bake } from './oven';" if "bake(" in call else "declare const dispatch: any;"
    repo.commit({"src/oven.ts": source, TOOLS: tool_file(head, f"return {call};")})
    generate(change(repo, "src/oven.ts", "minutes", "time").commit())
    assert call.replace("minutes", "time") in repo.read(TOOLS)


def test_a_renamed_key_whose_test_was_later_turned_round_is_only_suggested(app):
    change(app, ROUTE, "const shop", "if (order.loaf) bake();\nconst shop").commit()
    change(app, ROUTE, "loaf", "bread").commit()
    change(app, ROUTE, "(order.bread)", "(!order.bread)").commit()
    assert offers(app) == ["suggested"]
