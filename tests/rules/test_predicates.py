"""Bounds and lists of values that a validator checks with a function of the app's."""

import json
import subprocess

import pytest

from tests.apps import findings
from tests.rules.histories import NEXT, POST, ROUTE, TOOL, play, register
from tests.scratch import PROJECT

HEAD = """import { z } from 'zod';
const LIMIT = 6, SHORT = ['ab'], fits = (n) => n <= LIMIT;
const Id = z.enum(['ab', 'CDE']);
const Line = z.object({ id: z.string(), n: z.number() });
const withN = (n) => z.object({ id: z.string(), n });
"""
SCHEMA = """{ type: 'object', required: ['id', 'n'], properties: {
  id: { type: 'string', enum: ['ab', 'CDE'] }, n: { type: 'integer', minimum: 1, maximum: 12 } } }"""
OFFERED = [{"id": id, "n": n} for id in ("ab", "CDE") for n in (1, 12)]
UP_TO_6 = "allows n up to 12, and POST /api/cart accepts at most 6"
ISSUE = "ctx.addIssue({ code: 'custom' })"

REFUSING = {
    "withN(z.number().refine((n) => n <= 6, 'Too many'))": UP_TO_6,
    "withN(z.number().refine(fits).optional())": UP_TO_6,
    "withN(z.number().optional().refine((n) => n === undefined || n <= 6))": UP_TO_6,
    "withN(z.number().refine(function (n) { if (n > 6) return false; return true; }))": UP_TO_6,
    "withN(z.number().check(z.refine(fits)))": UP_TO_6,
    "Line.refine((line) => line.n <= LIMIT)": UP_TO_6,
    "Line.refine(({ n }) => fits(n))": UP_TO_6,
    f"Line.superRefine((line, ctx) => {{ if (line.n > 6) {ISSUE}; }})": UP_TO_6,
    "Line.extend({ id: z.string().refine((id) => id.length < 3) })": "at most 2 characters",
    "Line.extend({ id: z.string().refine((id) => SHORT.includes(id)) })": "offers CDE for id",
    "Line.extend({ id: Id.exclude(['CDE']) })": "offers CDE for id",
    "Line.extend({ id: Id.extract(SHORT) })": "offers CDE for id",
}
ACCEPTING = [
    "withN(z.number().refine((n) => n <= 12))",
    "withN(z.number().refine((n) => n <= 6 || n % 2 === 0))",
    "withN(z.number().refine(fits).catch(6))",
    "withN(z.number().refine(fits).or(z.literal(12)))",
    "withN(z.number().transform((n) => n / 2).refine(fits))",
    "withN(z.number().transform((n) => n / 2)).refine((line) => line.n <= 6)",
    "withN(z.number().overwrite((n) => Math.min(n, 6)).refine(fits))",
    "withN(z.number().refine((n) => { n = n / 2; return n <= 6; }))",
    "Line.refine((line) => { line.n = Math.min(line.n, 6); return line.n <= 6; })",
    "Line.refine((line) => line.id !== 'other' || line.n <= 6)",
    "Line.superRefine((line) => { if (line.n > 6) console.debug; })",
    f"Line.superRefine((line, ctx) => {{ if (line.id === 'other' && line.n > 6) {ISSUE}; }})",
    "Line.extend({ id: z.string().toLowerCase().refine((id) => ['ab', 'cde'].includes(id)) })",
]


def shop(schema, parse="S.parse(", head=HEAD):
    package = json.dumps({"dependencies": dict.fromkeys(("next", "zod", "valibot"), "*")})
    route = f"""{head}const S = {schema};
    export async function POST(request) {{
      return Response.json(db.insert({parse}await request.json())));
    }}"""
    return NEXT | {"package.json": package, ROUTE: route, TOOL: register(POST, schema=SCHEMA)}


@pytest.mark.parametrize("schema", REFUSING)
def test_a_value_that_a_predicate_refuses_is_an_error(repo, schema):
    (found,) = findings(repo.commit(shop(schema)), "error")
    assert REFUSING[schema] in found.message


@pytest.mark.parametrize("schema", ACCEPTING)
def test_a_predicate_that_lets_every_value_by_is_no_error(repo, schema):
    assert findings(repo.commit(shop(schema)), "error") == []


def test_valibots_check_is_a_predicate_too(repo):
    schema = "v.object({ id: v.string(), n: v.pipe(v.number(), v.check((n) => n <= 6)) })"
    repo.commit(shop(schema, "v.parse(S, ", "import * as v from 'valibot';"))
    assert [UP_TO_6 in one.message for one in findings(repo, "error")] == [True]


def test_zod_agrees_with_those_cases():
    each = ",".join([*REFUSING, *ACCEPTING])
    passes = f"(S) => {json.dumps(OFFERED)}.every((one) => S.safeParse(one).success)"
    script = f"{HEAD}console.log(JSON.stringify([{each}].map({passes})));"
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=PROJECT)
    assert json.loads(printed) == [False] * len(REFUSING) + [True] * len(ACCEPTING)


def test_a_bound_that_moves_into_a_predicate_is_not_called_gone(repo):
    moved = ("max(12)", "refine((n) => rules.allow(n))")
    play(repo, shop("withN(z.number().max(12))"), {ROUTE: moved})
    assert [one.rule for one in findings(repo, "review")] == ["code-changed"]
