"""A bound is an error only where the app's refusal makes the tool fail."""

import pytest

from tests.apps import findings, tool_file

ROOMS = "src/rooms.ts"
APP = """
    import { z } from 'zod';
    const booked: number[] = [];
    export const Party = z.object({ guests: z.number().max(6) });
    export async function book(guests: number) {
      if (guests > 6) throw new RangeError('Too many');
      return booked.push(guests);
    }
    export function offer(guests: number) {
      if (guests > 6) return { ok: false };
      booked.push(guests);
      return { ok: true };
    }
    export function quote(guests: number) { if (guests > 6) throw new Error(); return guests * 9; }
    export function vet(party: unknown) { return { ok: true, data: Party.parse(party) }; }
    export function hall(guests: number) { return booked.push(guests); }
    export async function any(guests: number) { await book(guests).then(null, () => hall(guests)); }
    export async function all(guests: number) { await Promise.allSettled([book(guests)]); hall(1); }
    export function post(message: unknown) { worker.postMessage(message); }
"""
ROUTE = """export async function POST(request: Request) {
    const { guests } = await request.json();
    if (guests > 6) return Response.json({ error: 'Too many' }, { status: 400 });
    return Response.json({ price: guests * 9 });
}"""
IMPORTS = "import { Party, all, any, book, hall, offer, post, quote, vet } from './rooms';"
SCHEMA = """{ type: 'object', required: ['guests'], properties: {
    guests: { type: 'integer', maximum: 12 }, kind: { type: 'string' } } }"""
SEND = "const r = await fetch('/api/rooms', { method: 'POST', body: JSON.stringify({ guests }) });"


def rooms(repo, body):
    tool = tool_file(IMPORTS, body, schema=SCHEMA, params="{ guests, kind }")
    package = '{"dependencies": {"next": "*", "zod": "*"}}'
    files = {ROOMS: APP, "app/api/rooms/route.ts": ROUTE, "src/tools.ts": tool}
    return repo.commit({"package.json": package, **files})


@pytest.mark.parametrize(
    "body",
    [
        "try { return await book(guests); } catch { return hall(guests); }",
        "try { return await book(guests); } catch (e) { console.warn(e); } return hall(guests);",
        "const go = () => book(guests); try { return await go(); } catch { return book(6); }",
        "return book(guests).catch(() => hall(guests));",
        "const booking = book(guests); return booking.then(String, () => 0);",
        "return Promise.any([book(guests), hall(guests)]);",
        "const r = offer(guests); if (!r.ok) hall(6); return 'done';",
        "const { ok } = offer(guests); if (ok) return 'done'; return hall(6);",
        SEND + "if (r.status === 400) hall(guests); return 'done';",
        "if (kind === 'room') return book(guests); return hall(guests);",
        "const r = Party.safeParse({ guests }); if (r.success) await book(guests);",
        "try { vet({ guests }); return 'It fits'; } catch (e) { return e.message; }",
        "return vet({ guests });",
        "const IS_ON = false; if (IS_ON) await book(guests);",
        "return any(guests);",
        "return (await book(guests).catch(() => null)) ?? hall(guests);",
        "return offer(guests).ok ? 'done' : hall(guests);",
        "return all(guests);",
    ],
)
def test_a_refusal_that_the_tool_counts_on_or_never_meets_is_no_error(repo, body):
    assert findings(rooms(repo, body), "error") == []


@pytest.mark.parametrize(
    "body",
    [
        "try { return await book(guests); } catch (e) { const why = String(e); return why; }",
        "try { return await book(guests); } catch { return `No room for ${guests}`; }",
        "return book(guests).catch((e) => ({ error: e.message }));",
        "const r = offer(guests); if (!r.ok) return 'No room'; return hall(guests);",
        SEND + "if (!r.ok) throw new Error('No room'); return hall(guests);",
        "if (kind === 'room') return book(guests); return offer(guests);",
        "vet({ guests }); return hall(guests);",
        SEND + "if (r.status === 401) hall(0); return r.json().catch(() => null);",
        "return quote(guests);",
    ],
)
def test_a_refusal_that_the_tool_only_reports_or_misses_is_an_error(repo, body):
    assert [one.rule for one in findings(rooms(repo, body), "error")] == ["schema-mismatch"]


def test_a_tool_that_only_validates_is_warned_unless_it_says_that_it_only_reads(repo):
    app = rooms(repo, "return vet({ guests });")
    assert "unstated-bound" in [one.rule for one in findings(app)]
    app.replace("src/tools.ts", "inputSchema", "annotations: { readOnlyHint: true }, inputSchema")
    assert "unstated-bound" not in [one.rule for one in findings(app)]


def test_a_constant_that_is_always_refused_is_an_error_even_with_a_fallback(repo):
    app = rooms(repo, "try { return await book(7); } catch { return []; }")
    assert [one.rule for one in findings(app, "error")] == ["signature-mismatch"]


def test_a_tighter_bound_that_is_no_error_is_a_review(repo):
    app = rooms(repo, "return book(guests).catch(() => hall(guests));")
    (found,) = findings(app.replace(ROOMS, "guests > 6", "guests > 4").commit(), "review")
    assert found.message.endswith("was at most 6, and is now at most 4")


@pytest.mark.parametrize(("old", "reviews"), [(12, 1), (20, 0)])
def test_a_change_to_a_copied_bound_behind_a_worker_is_a_review(repo, old, reviews):
    schema = f"const Message = z.object({{ guests: z.number().max({old}) }});"
    app = rooms(repo.write({"src/worker.ts": schema}), "post({ guests });")
    found = findings(app.replace("src/worker.ts", f"({old})", "(8)").commit(), "review")
    assert [one.evidence[0].file for one in found] == ["src/worker.ts"] * reviews
