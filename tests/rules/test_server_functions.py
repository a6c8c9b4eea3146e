"""Calls that a library carries to the server. What each refuses was seen with the real package."""

from tests.apps import findings, tool_file
from tests.routing.tables import manifest
from tests.rules.histories import each

BODY = "z.object({ id: z.string(), n: z.number() })"
HONO = f"""import {{ Hono }} from 'hono'; import {{ zValidator }} from '@hono/zod-validator';
export default new Hono().get('/cart', (c) => c.json([]))
  .post('/index/cart', zValidator('json', {BODY}), (c) => c.json({{ lines: 1 }}))
  .post('/form', zValidator('form', {BODY}), (c) => c.json({{ lines: 1 }}));"""
START = f"""import {{ createServerFn, createMiddleware }} from '@tanstack/react-start';
import {{ zodValidator }} from '@tanstack/zod-adapter';
const Line = {BODY};
const fill = createMiddleware().client(({{ next, data }}) => next({{ data: {{ ...data, id: 'a' }} }}));
export const add = createServerFn().STEPS.handler(() => ({{ lines: 1 }}));"""
REMOTE = f"""import {{ query }} from '$app/server';
export const add = query({BODY}, () => ({{ lines: 1 }}));"""
ASTRO = f"""import {{ defineAction }} from 'astro:actions';
const input = {BODY}.extend({{ gift: z.boolean(), tags: z.array(z.string()) }});
export const server = {{ add: defineAction({{ accept: 'form', input, handler: () => 1 }}) }};"""
FORM = "const form = new FormData(); form.set('id', id); form.set('n', `${n}`);"
CALL = "add({ data: { id, n } });"
HEAD = """import { hc } from 'hono/client'; import { actions } from 'astro:actions';"""


def errors(repo):
    return [one.message for one in findings(repo, "error")]


def app(repo, package, server, body):
    path = "src/actions/index.ts" if package == "astro" else "src/server.ts"
    head = HEAD + ("import { add } from './server';" if "const add" in server else "")
    files = {path: "import { z } from 'zod';\n" + server, "src/tools.ts": tool_file(head, body)}
    repo.write(manifest(package) | files)
    return path


def start(steps, body=CALL):
    return "@tanstack/react-start", START.replace("STEPS", steps), body


@each(
    {
        "a path with index": ("hono", HONO, "hc('/').index.cart.$post({ json: { id, n } });"),
        "a form": ("hono", HONO, "hc('/').form.$post({ form: { id, n } });"),
        "a fetch that adds credentials": (
            "hono",
            HONO,
            "hc('/', { fetch: (to, init) => fetch(to, { ...init, credentials: 'include' }) })"
            ".form.$post({ form: { id, n } });",
        ),
        "a function that parses": start("validator((data) => Line.parse(data))"),
        "an adapter": start("validator(zodValidator(Line))"),
        "a type": start("validator((data: { id: string; n: number }) => data)"),
        "a query's state": (
            "@sveltejs/kit",
            REMOTE,
            "const got = add({ id, n }); await got.refresh(); return got.current.lines;",
        ),
        "a form's action": ("astro", ASTRO, FORM + "return actions.add(form);"),
    }
)
def test_a_sound_call_is_an_error_once_a_key_is_renamed(repo, case):
    path = app(repo, *case)
    assert errors(repo) == []
    repo.replace(path, "{ id:", "{ sku:")
    (message,) = errors(repo)
    assert "does not send sku" in message


@each(
    {
        "a fetch": ("hono", HONO, "hc('/', { fetch: (to) => signed(to) }).form.$post({});"),
        "a body": ("hono", HONO, FORM + "hc('/').form.$post({}, { init: { body: form } });"),
        "middleware": start("middleware([fill]).validator(Line)", "add({ data: { n } });"),
        "the request": (
            "astro",
            ASTRO.replace("() => 1", "(_, { request }) => request.formData()"),
            FORM + "form.set('note', id); actions.add(form);",
        ),
    }
)
def test_keys_are_not_compared_where_other_code_may_add_or_read_them(repo, case):
    app(repo, *case)
    assert errors(repo) == []
