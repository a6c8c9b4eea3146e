import pytest

from tests.routing.tables import leads_to, listed, table

EXPRESS = {
    "server.js": """
        import express from 'express';
        import cors from 'cors';
        import { api } from './api.js';
        import { addHealth } from './health.js';
        const app = express();
        app.use(cors(), express.json());
        app.get('env');
        app.use(['/api', '/v1'], api);
        addHealth(app);
        app.use((req, res) => res.status(404).end());
    """,
    "api.js": """
        import { Router } from 'express';
        import { makeCart } from './cart.js';
        const signedIn = (req, res, next) => next();
        export const api = Router();
        api.use('/cart', signedIn, makeCart());
        api.route('/notes/:id').get((req, res) => res.end()).delete((req, res) => res.end());
    """,
    "cart.js": """
        import express from 'express';
        function add(req, res) {}
        export function makeCart() {
          const r = express.Router();
          r.post('/', check(schema), add);
          return r;
        }
    """,
    "health.js": "export const addHealth = (a) => { a.get('/health', (req, res) => res.end()); };",
    "client.js": "import axios from 'axios';\naxios.get('/api/other', { params });",
}
SERVERS = {
    "Express": (
        EXPRESS,
        "POST /api/cart, POST /v1/cart, GET /api/notes/:id, GET /v1/notes/:id,"
        " DELETE /api/notes/:id, DELETE /v1/notes/:id, GET /health",
    ),
    "Express with require": (
        {
            "app.js": "const app = require('express')();\napp.use('/a', require('./a'));\n"
            "require('./b')(app);",
            "a.js": "const r = require('express').Router();\nr.put('/x', f);\nmodule.exports = r;",
            "b.js": "module.exports = app => { app.all('/b', f); };",
        },
        "PUT /a/x, * /b",
    ),
    "mounts that cannot be followed": (
        {
            "app.js": "import express from 'express';\nimport proxy from 'proxy';\n"
            "const app = express();\napp.use('/p', proxy());\napp.use('/m', load(name));\n"
            "app.get(`/c/${name}`, f);",
            "a.js": "import { Router } from 'express';\nconst r = Router();\nr.get('/x', f);",
        },
        "unread /p/*, unread /m/*, unread /c/*, GET ~/x",
    ),
    "routers that mount each other": (
        {
            "app.js": "import express from 'express';\nconst app = express(), a = express.Router();\n"
            "app.use('/a', a);\na.use('/again', a);\na.get('/x', f);"
        },
        "GET /a/x",
    ),
    "Hono": (
        {
            "app.ts": "import { Hono } from 'hono';\nimport { cors } from 'hono/cors';\n"
            "import books from './books';\nconst app = new Hono().basePath('/api');\n"
            "app.use('*', cors());\napp.route('/books', books);\n"
            "app.on(['PUT', 'PATCH'], '/me', (c) => c.text(''));",
            "books.ts": "import { Hono } from 'hono';\nexport default new Hono<Env>()\n"
            "  .get('/', (c) => c.json([]))\n  .post('/:id', valid, (c) => c.json({}));",
        },
        "GET /api/books, POST /api/books/:id, PATCH|PUT /api/me",
    ),
    "Fastify": (
        {
            "app.ts": "import Fastify from 'fastify';\nimport fp from 'fastify-plugin';\n"
            "import cors from '@fastify/cors';\nconst app = Fastify({ logger: true });\n"
            "app.register(cors);\napp.register(import('./users'), { prefix: '/v1' });\n"
            "app.register(fp(async (f) => { f.get('/up', h); }), { prefix: '/ignored' });",
            "users.ts": "export default async function (f) {\n  f.addHook('preHandler', auth);\n"
            "  f.route({ method: ['GET', 'POST'], url: '/users', handler: h });\n"
            "  f.register(async (g) => { g.delete('/:id', { handler: h }); }, { prefix: '/users' });\n}",
        },
        "GET|POST /v1/users, DELETE /v1/users/:id, GET /up",
    ),
}


@pytest.mark.parametrize(("files", "expected"), SERVERS.values(), ids=SERVERS)
def test_a_route_is_served_below_its_mounts(repo, files, expected):
    assert listed(table(repo, files)) == set(expected.split(", "))


def test_a_handler_comes_with_the_middleware_that_runs_before_it(repo):
    handler = table(repo, EXPRESS).in_file("cart.js")[0].handler("post")
    assert handler.code.text == "function add(req, res) {}"
    before = ["cors()", "express.json()", "signedIn", "check(schema)"]
    assert [code.text for code in handler.middleware] == before


def test_a_method_is_proved_absent_unless_a_mount_is_unread(repo):
    assert table(repo, EXPRESS).methods("/api/notes/7") == {"get", "head", "delete"}
    repo.replace("server.js", "addHealth(app);", "app.use('/api', load());")
    assert table(repo, {}).methods("/api/notes/7") is None


def test_a_prefix_that_a_client_or_a_proxy_supplies_still_links(repo):
    routes = table(repo, EXPRESS)
    assert leads_to(routes, "/cart", "post") == ["cart.js"]
    assert leads_to(routes, "/backend/health", "get") == ["health.js"]
    assert routes.methods("/cart") is None
