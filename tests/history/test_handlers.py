"""Edits on the server that leave an endpoint's answer as it was, and their look-alikes."""

from tests.apps import rules
from tests.rules.histories import EXPRESS, HANDLER, REQUESTS, SERVER, TOOL, each, play

BODY = "res.json(db.insert(req.body.id, req.body.n))"
NAMED = f"function add(req, res) {{ return {BODY}; }}\napp.post('/api/cart', add);\n"
ROUTER = f"const api = express.Router();\napi.post('/cart', (req, res) => {BODY});\napp.use('/api', api);\n"


def reviews(repo, start, edit):
    return rules(play(repo, start, {SERVER: edit}), "review")


@each({"a function of its own": NAMED, "another router": ROUTER})
def test_a_handler_that_only_moves_is_no_review(repo, case):
    assert reviews(repo, EXPRESS, (HANDLER, case)) == []


@each(
    {
        "another step": NAMED.replace("db.insert", "db.upsert"),
        "another step, in a router": ROUTER.replace("db.insert", "db.upsert"),
        "middleware on the route": NAMED.replace("', add)", "', throttle(3), add)"),
    }
)
def test_a_handler_that_moves_and_changes_is_a_review(repo, case):
    assert reviews(repo, EXPRESS, (HANDLER, case))


FASTIFY = {
    SERVER: """import Fastify from 'fastify';
const app = Fastify();
app.get('/api/health', async () => 'ok');
app.post('/api/cart', { bodyLimit: 9000 }, async (req) => db.insert(req.body.id, req.body.n));
""",
    TOOL: REQUESTS,
}


@each(
    {
        "a limit": ("9000", "90"),
        "a hook": ("9000", "9000, preHandler: throttle(3)"),
    }
)
def test_other_options_of_a_route_are_a_review(repo, case):
    assert reviews(repo, FASTIFY, case)


def checked(head, line, parse):
    body = f"{{ const {{ id, n }} = {parse}; res.json(db.insert(id, n)); }}"
    server = EXPRESS[SERVER].replace(BODY, body)
    return EXPRESS | {SERVER: f"{head}\nconst Line = {line};\n{server}"}


ZOD = checked(
    "import { z } from 'zod';",
    "z.object({ id: z.string().regex(/^p/, 'No id'), n: z.number() })",
    "Line.parse(req.body)",
)
VALIBOT = checked(
    "import * as v from 'valibot';",
    "v.object({ id: v.pipe(v.string(), v.regex(/^p/, 'No id')), n: v.number() })",
    "v.parse(Line, req.body)",
)


@each(
    {
        "another message": (ZOD, ("'No id'", "'Not an id'")),
        "a first message": (ZOD, ("z.number()", "z.number({ message: 'A number, please' })")),
        "a description": (ZOD, ("z.number()", "z.number().describe('How many')")),
        "a message in Valibot": (VALIBOT, ("'No id'", "'Not an id'")),
    }
)
def test_what_a_validator_says_is_no_review(repo, case):
    assert reviews(repo, *case) == []


@each(
    {
        "a pattern": (ZOD, ("/^p/", "/^q/")),
        "an option beside a message": (
            ZOD,
            ("z.number()", "z.number({ error: 'No', coerce: true })"),
        ),
        "a pattern in Valibot": (VALIBOT, ("/^p/", "/^q/")),
    }
)
def test_what_a_validator_takes_is_a_review(repo, case):
    assert reviews(repo, *case)


@each(
    {
        "the process's output": ("process.stdout.write('added')", False),
        "a child's output": ("child.stdout.write('added')", True),
        "closing the output": ("process.stdout.end()", True),
    }
)
def test_a_line_for_the_servers_log_is_no_review(repo, case):
    assert bool(reviews(repo, EXPRESS, (BODY, f"{{ {case[0]}; return {BODY}; }}"))) == case[1]
