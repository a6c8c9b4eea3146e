"""An endpoint that turns every request away, or that middleware of a framework begins to guard."""

from tests.apps import findings, rules
from tests.rules.histories import NEXT, ROUTE, each, play

REPLY = "return Response.json(db.insert(await req.json()));"
MIDDLEWARE = "middleware.ts"
OWN = """export function middleware(request) {
  if (!request.cookies.get('session')) return new Response(null, { status: 401 });
}
"""
MATCHER = "export const config = { matcher: ['/api/admin/:path*'] };"
CLERK = """import { clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server';
const isOpen = createRouteMatcher(['/', '/api/health', '/api/cart(.*)']);
export default clerkMiddleware(async (auth, request) => { if (!isOpen(request)) await auth.protect(); });
"""
LOGGING = "export function middleware(request) { console.log(request.url); }\n" + MATCHER


def answering(status):
    return f"return Response.json({{ error: 'No' }}, {{ status: {status} }});"


@each({"gone": answering(410), "not written": answering(501) + REPLY})
def test_an_endpoint_that_says_it_is_gone_is_an_error(repo, case):
    (found,) = findings(play(repo, NEXT, {ROUTE: (REPLY, case)}), "error")
    assert found.message == "cart.add uses POST /api/cart, which refuses every request"
    assert found.repair is None


@each(
    {
        "under a condition": f"if (process.env.CLOSED) {answering(410)} {REPLY}",
        "a status that it passes on": f"const up = await fetch(other, req); if (!up) {answering(501)}"
        + answering("up.status ?? 502"),
    }
)
def test_an_endpoint_that_may_answer_is_no_error(repo, case):
    assert rules(play(repo, NEXT, {ROUTE: (REPLY, case)}), "error") == []


@each(
    {
        "a wider matcher": (OWN + MATCHER, ("admin", "cart"), ["now falls under /api/cart/:path*"]),
        "new, for all paths": ("", OWN, ["now falls under middleware.ts"] * 2),
        "no longer open": (
            CLERK,
            (", '/api/cart(.*)'", ""),
            ["no longer falls under /api/cart(.*)"],
        ),
        "another path": (OWN + MATCHER, ("admin", "carts"), []),
        "another spelling": (CLERK, ("/api/cart(.*)", "/api/cart"), []),
        "one that turns nobody away": (LOGGING, ("admin", "cart"), []),
    }
)
def test_a_change_in_what_a_middleware_file_guards_is_a_review(repo, case):
    play(repo, NEXT | {MIDDLEWARE: case[0]}, {MIDDLEWARE: case[1]})
    assert [one.message.partition(": it ")[2] for one in findings(repo, "review")] == case[2]
