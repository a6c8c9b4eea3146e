import json

import pytest

from tests.apps import findings, generate, tool_file

ROUTE = "app/api/reviews/route.ts"
TOOLS = "src/tools.ts"
HANDLER = """
    import { z } from 'zod';
    const Review = z.object({
      stars: z.number().int().max(5),
      mood: z.enum(['glad', 'sad']),
      note: z.string().optional(),
      source: z.enum(['web', 'agent']).optional(),
    });
    export async function POST(request: Request) {
      const review = Review.parse(await request.json());
      return Response.json({ saved: review.stars, tags: ['new'] });
    }
"""
SCHEMA = """{ type: 'object', required: ['stars', 'mood'], properties: {
    stars: { type: 'integer', maximum: 5 },
    mood: { type: 'string', enum: ['glad', 'sad'] },
    note: { type: 'string' } } }"""
BODY = """const reply = await fetch(`/api/reviews?t=${Date.now()}`, {
      method: 'POST', body: JSON.stringify({ stars, mood, note, source: 'agent', v: 2 }) });
    const data = await reply.json();
    return [data.saved, data.tags.map(String)];"""


@pytest.fixture
def app(repo):
    tool = tool_file("", BODY, name="post_review", schema=SCHEMA, params="{ stars, mood, note }")
    package = '{"dependencies": {"next": "*", "zod": "*"}}'
    return repo.write({"package.json": package, ROUTE: HANDLER, TOOLS: tool})


def said(app):
    return [(one.rule, one.message) for one in findings(app)]


def test_a_cache_buster_and_a_constant_extra_key_are_nothing(app):
    assert said(app.commit()) == []


FAULTS = [
    (TOOLS, "'POST'", "'PUT'", "missing-route", "post_review sends PUT to /api/reviews, which serves only POST"),
    (ROUTE, "max(5)", "max(3)", "schema-mismatch", "post_review allows stars up to 5, and POST /api/reviews accepts at most 3"),
    (ROUTE, "'glad', 'sad'", "'glad'", "schema-mismatch", "post_review offers sad for mood, which POST /api/reviews refuses"),
    (ROUTE, "z.string().optional()", "z.boolean().optional()", "schema-mismatch", "post_review offers note as string, and POST /api/reviews takes boolean"),
    (ROUTE, "z.string().optional()", "z.string()", "schema-mismatch", "POST /api/reviews requires note, and the schema of post_review leaves it optional"),
    (ROUTE, "  note:", "  order: z.string(), note:", "signature-mismatch", "post_review does not send order, which POST /api/reviews requires"),
    (ROUTE, "  note:", "  remark:", "signature-mismatch", "post_review sends note, which POST /api/reviews does not read"),
    (ROUTE, "'web', 'agent'", "'web', 'bot'", "signature-mismatch", "post_review offers agent for source, which POST /api/reviews refuses"),
    (ROUTE, "saved:", "stored:", "result-mismatch", "post_review reads saved, which the result of POST /api/reviews lacks"),
    (ROUTE, "['new']", "{ first: 'new' }", "result-mismatch", "post_review reads tags as array, and POST /api/reviews gives object"),
    (ROUTE, "z.string().opt", "z.string().min(1).max(80).opt", "unstated-bound", "post_review does not limit note, and POST /api/reviews accepts at most 80 characters"),
    (ROUTE, "z.string().opt", "z.string().min(2).max(80).opt", "unstated-bound", "post_review does not limit note, and POST /api/reviews accepts at most 80 characters and at least 2 characters"),
    (TOOLS, "'integer'", "'number'", "unstated-bound", "post_review offers stars as number, and POST /api/reviews takes integer"),
    (ROUTE, "'sad'", "'sad', 'calm'", "narrow-enum", "post_review does not offer calm for mood, which POST /api/reviews takes"),
]  # fmt: skip


@pytest.mark.parametrize(("file", "old", "new", "rule", "message"), FAULTS)
def test_a_fault_is_one_finding_with_no_history(app, file, old, new, rule, message):
    assert said(app.replace(file, old, new).commit()) == [(rule, message)]


def test_an_error_names_both_places_and_carries_its_differences(app):
    done = app.replace(ROUTE, "max(5)", "max(3)").commit().cli("check", "--format", "json")
    (found,) = json.loads(done.stdout)["findings"]
    assert (found["file"], found["excerpt"]) == (TOOLS, "stars: { type: 'integer', maximum: 5 },")
    assert (found["evidence"][0]["file"], found["evidence"][0]["line"]) == (ROUTE, 3)
    difference = {"part": "input", "path": "body.stars", "keyword": "maximum", "old": 5, "new": 3}
    assert (found["differences"], done.returncode) == ([difference], 1)


def test_a_renamed_required_key_is_one_error_and_no_review(app):
    app.commit().replace(ROUTE, "  mood:", "  feeling:").commit()
    (found,) = findings(app)
    assert [(one.path, one.new) for one in found.differences] == [
        (("body", "mood"), None),
        (("body", "feeling"), "required"),
    ]


def test_a_constant_key_that_the_app_used_to_read_is_an_error(app):
    app.commit().replace(ROUTE, "  source:", "  origin:").commit()
    (found,) = findings(app, "error")
    assert found.message == "post_review sends source, which POST /api/reviews does not read"
    assert found.hint.startswith("source was renamed to origin")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("v: 2", "v: 2, rating: stars"),  # it arrives under another key
        ("const reply", "if (stars > 3) return 'too many'; const reply"),
        ("{ stars, mood, note, source", "{ stars: Math.min(stars, 3), mood, note, source"),
    ],
)
def test_what_the_tool_takes_care_of_is_no_error(app, old, new):
    if "3" in new:
        app.replace(ROUTE, "max(5)", "max(3)")
    assert said(app.replace(TOOLS, old, new).commit()) == []


def test_a_value_that_is_picked_by_an_input_is_not_judged_by_that_inputs_enum(app):
    app.replace(TOOLS, "source: 'agent'", "source: mood === 'glad' ? 'web' : 'agent'")
    assert said(app.replace(ROUTE, "'agent'", "'agent', 'mail'").commit()) == []


def test_an_input_that_the_tool_applies_to_the_reply_need_not_be_read(app):
    app.replace(TOOLS, "tags.map(String)", "tags.filter((tag) => tag === note)")
    assert said(app.replace(ROUTE, "  note:", "  remark:").commit()) == []


def test_an_enum_that_was_a_copy_of_the_endpoints_follows_it(app):
    app.commit().replace(ROUTE, "'glad', 'sad'", "'glad', 'calm'").commit()
    generate(app)
    assert "enum: ['glad', 'calm']" in app.read(TOOLS)


def test_list_shows_the_contract_and_what_is_unknown(app):
    app.replace(ROUTE, "{ saved: review.stars, tags: ['new'] }", "await store(review)").commit()
    (tool,) = json.loads(app.cli("list", "--format", "json").stdout)["tools"]
    (contract,) = tool["contracts"]
    assert (contract["operation"], contract["unknown"]) == ("POST /api/reviews", ["gives"])
    stars = {"type": "integer", "maximum": 5}
    assert {"path": "body.stars", "required": True, "schema": stars, "input": "stars"} in contract[
        "sends"
    ]
    assert "agent" not in json.dumps(contract["sends"])
    assert "partial" in app.cli("list").stdout
    shown = app.cli("list", "--contracts").stdout
    assert "body.stars (required; integer; at most 5)" in shown
    assert "unknown what else the app gives" in shown


CLIENT = """async function api<T>(path: string, init?: RequestInit & { json?: unknown }): Promise<T> {
  const { json, ...rest } = init ?? {};
  return (await fetch(path, { ...rest, body: JSON.stringify(json) })).json();
}"""
GUARDED = """export async function PUT(request: Request) {
  if (Number(new URL(request.url).searchParams.get('stars')) > 5) throw new Error('Too many');
  return Response.json({ saved: true });
}"""


@pytest.mark.parametrize("stars", ["`${stars}`", "String(stars ?? 1)"])
def test_an_input_keeps_its_bound_as_text_behind_a_typed_client(app, stars):
    address = f"`/api/reviews?${{new URLSearchParams({{ stars: {stars} }})}}`"
    body = f"return (await api<any>({address}, {{ method: 'PUT' }})).saved;"
    app.write({ROUTE: GUARDED, TOOLS: tool_file(CLIENT, body, schema=SCHEMA, params="{ stars }")})
    assert findings(app, "error") == []
    (found,) = findings(app.replace(ROUTE, "> 5", "> 3"), "error")
    assert found.message.endswith("PUT /api/reviews accepts at most 3")
