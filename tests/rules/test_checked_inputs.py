"""What is still known of an input after the tool has tested it, converted it or parsed it."""

import pytest

from tests.apps import findings, tool_file

APP = """
    const seats: unknown[] = [];
    export function book(n: number) { if (n > 6) throw new Error('Too many'); seats.push(n); }
    export function resize(n: number) {
      if (n > 6) throw new Error('Too many');
      if (n <= 2) seats.pop(); else seats.push(n);
    }
    export function zoom(n: number) { if (n > 6) { console.warn('Too far'); return; } seats.push(n); }
    export function bulk(n: number) { if (n < 4) throw new Error('Too few'); seats.push(n); }
    export function some(n: number) { if (n < 1) throw new Error('None'); seats.push(n); }
    export function label(text: string) { seats.push(text); return true; }
    export function save(order: { count: number }) { seats.push(order.count); }
    export function sit(side: 'left') { seats.push(side); }
    export function assertFits(n: number) { if (n > 6) throw new Error('Too many'); }
    export const fits = (n: number) => n <= 6;
    export function cap(n: number) { if (n > 6) return 6; return n; }
"""
HEAD = """
    import { z } from 'zod';
    import { inRange, isString } from 'lodash';
    import { assertFits, book, bulk, cap, fits, label, resize, save, sit, some, zoom } from './app';
    const isCount = (v: unknown): v is number => Number.isInteger(v) && v >= 0 && v <= 12;
    const parsed = (n: z.ZodType, input: unknown) => z.object({ n }).parse(input);
"""
SCHEMA = """{ type: 'object', required: ['n', 'side'], properties: {
    n: { type: 'integer', minimum: 0, maximum: 12 }, side: { enum: ['left', 'any'] } } }"""
TOO_MANY = "allows n up to 12"


def errors(repo, body):
    tool = tool_file(HEAD, f"const {{ n, side }} = input; {body}", schema=SCHEMA, params="input")
    package = '{"dependencies": {"zod": "*"}}'
    repo.commit({"package.json": package, "src/app.ts": APP, "src/tools.ts": tool})
    return [one.message for one in findings(repo, "error") if "never reads" not in one.message]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("if (n > 12) return 'No'; book(n);", TOO_MANY),
        ("if (!isCount(n)) return 'No'; book(n);", TOO_MANY),
        ("if (n > 2) book(n);", TOO_MANY),
        ("book(n); return n > 1 ? 'Seats' : 'Seat';", TOO_MANY),
        ("assertFits(n); label('Booked');", TOO_MANY),
        ("resize(n);", TOO_MANY),
        ("zoom(n);", TOO_MANY),
        ("try { return book(n); } catch { return { seats: [] }; }", TOO_MANY),
        ("book(parsed(z.number().max(12), input).n);", TOO_MANY),
        ("if (side !== 'left') sit(side);", "offers any for side"),
        ("if (!label(n)) return 'No';", "offers n as integer, and label takes string"),
        ("label(parsed(z.number(), input).n);", "takes string"),
        ("label(Math.min(n, 3));", "as number, and label takes string"),
        ("label(n > 3);", "as boolean, and label takes string"),
        ("save(parsed(z.number(), input));", "does not send count, which save requires"),
    ],
)
def test_a_value_that_gets_past_the_tools_own_checks_must_fit(repo, body, said):
    (found,) = errors(repo, body)
    assert said in found


@pytest.mark.parametrize(
    "body",
    [
        "const count = Number(n); if (count > 6) return 'No'; book(count);",
        "if (n * 2 > 12) return 'No'; book(n);",
        "const ok = fits(n); if (!ok) return 'No'; book(n);",
        "if (!inRange(n, 0, 7)) return 'No'; book(n);",
        "if (!n) return 'Nothing to do'; some(n);",
        "const go = (count: number) => bulk(count); if (n > 3) return go(n);",
        "const go = () => bulk(n); if (n > 3) return go();",
        "if (isString(n)) label(n);",
        "if (typeof n === 'number') return 'Done'; label(n);",
        "if (side === 'any') return 'Done'; sit(side);",
        "book(parsed(z.number().max(6), input).n);",
        "book(parsed(z.number().refine(fits), input).n);",
        "book(parsed(z.number().transform(cap), input).n);",
        "book(cap(parsed(z.number().max(12), input).n));",
        "label(parsed(z.coerce.string(), input).n);",
        "const p = parsed(z.number().max(12), input); if (p.n > 6) return 'No'; book(p.n);",
        "try { book(n); return true; } catch { return false; }",
    ],
)
def test_a_value_that_the_tool_keeps_back_or_changes_need_not_fit(repo, body):
    assert errors(repo, body) == []


def test_keywords_with_values_of_the_wrong_kind_are_passed_over(repo):
    schema = (
        "{ type: 'object', properties: { n: { type: 'number', maximum: '9' }, side: { enum: 5 } } }"
    )
    body = "if (input.side !== 'any') sit(input.side); book(parsed(z.number().max(3), input).n);"
    tool = tool_file(HEAD, body, schema=schema, params="input")
    repo.commit({"src/app.ts": APP, "src/tools.ts": tool})
    assert "invalid-schema" in [one.rule for one in findings(repo, "error")]
