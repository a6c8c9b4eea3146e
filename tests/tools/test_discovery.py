import pytest

import edge_sync
from tests.apps import TOOLS, descriptor, tools

ONE = descriptor("return 1;", name="a")
PARTS = "description: 'D', inputSchema: { type: 'object' }"

FOUND = {
    "a file each": {f"{TOOLS}/a.ts": f"export const tool = {ONE};"},
    "registered in place": {"app.js": f"document.modelContext.registerTool({ONE});"},
    "provideContext": {"app.ts": f"navigator.modelContext.provideContext({{ tools: [{ONE}] }});"},
    "a hook from a package": {
        "App.tsx": "import { useWebMCP } from 'usewebmcp';\n"
        "export function App() { useWebMCP({ name: 'a', description: 'D', handler() {} }); return <p/>; }"
    },
    "a local wrapper under another name": {
        "expose.ts": "export function expose(t) { effect(() => document.modelContext.registerTool("
        "{ name: t.name, description: t.description, execute: (i) => t.execute(i) })); }",
        "page.ts": "import { expose } from './expose';\nexpose({ name: 'a', description: 'D', execute() {} });",
    },
    "a positional factory": {
        "webmcp.ts": "function make(name, description, run) { return { name, description, execute: run }; }\n"
        "export const all = [make('a', 'D', () => 1)];"
    },
    "a table and a loop": {
        "webmcp.ts": "const rows = [{ id: 'a', text: 'D' }];\n"
        "for (const row of rows) mc.registerTool({ name: row.id, description: row.text, execute() {} });"
    },
    "a table given to a registrar": {
        "register.ts": "export function all(defs, run) { defs.forEach((def) => document.modelContext"
        ".registerTool({ ...def, execute: (i) => run(def.name, i) })); }",
        "main.ts": f"import {{ all }} from './register';\nall([{{ name: 'a', {PARTS} }}], go);",
    },
    "a constant name": {
        "names.ts": "export const NAMES = Object.freeze({ first: 'a' } as const);",
        "webmcp.ts": f"import {{ NAMES }} from './names';\nexport const t = {{ name: NAMES.first, {PARTS}, execute() {{}} }};",
    },
    "a class": {"webmcp/a.ts": "export class A { name = 'a'; description = 'D'; execute() {} }"},
    "quoted keys": {
        "webmcp.js": 'mc.registerTool({"name": "a", "description": "D", "execute": () => 1});'
    },
    "a file that never says WebMCP": {
        "defs.ts": f"export const defs = [{{ name: 'a', {PARTS}, handler: async () => 1 }}];",
        "main.ts": "import { defs } from './defs';\ndefs.forEach((d) => document.modelContext.registerTool(d));",
    },
    "Vue": {
        "A.vue": f'<template><p>a</p></template>\n<script setup lang="ts" generic="T extends A<B>">\ndocument.modelContext.registerTool({ONE})\n</script>'
    },
    "Svelte": {
        "A.svelte": f"<script>\ndocument.modelContext.registerTool({ONE})\n</script>\n{{#if x}}<p/>{{/if}}"
    },
    "Astro": {
        "A.astro": f"---\nconst x = 1\n---\n<p>{{x}}</p>\n<script>document.modelContext.registerTool({ONE})</script>"
    },
    "HTML": {
        "a.html": f'<p>It\'s</p><script type="module">document.modelContext.registerTool({ONE})</script>'
    },
    "a feature folder called build": {
        "src/build/a.ts": f"document.modelContext.registerTool({ONE});"
    },
}

NOT_FOUND = {
    "a test": {"webmcp.test.ts": f"document.modelContext.registerTool({ONE});"},
    "build output": {"dist/app.js": f"document.modelContext.registerTool({ONE});"},
    "a sample in a string": {"docs.ts": f"const s = `document.modelContext.registerTool({ONE})`;"},
    "a comment": {"app.ts": f"/* document.modelContext.registerTool({ONE}) */"},
    "a commented script": {
        "a.html": f"<!-- <script>document.modelContext.registerTool({ONE})</script> -->"
    },
    "a server's tool": {
        "mcp.ts": f"import {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';\nconst t = [{ONE}];"
    },
    "a server's folder": {"server/tools.ts": f"export const t = [{ONE}];"},
    "a model's tool": {
        "chat.ts": f"import {{ streamText }} from 'ai';\nstreamText({{ tools: [{ONE}] }});"
    },
    "a mirror with no handler": {"webmcp.ts": f"export const t = [{{ name: 'a', {PARTS} }}];"},
    "options with a handler": {
        "pay.ts": "open({ name: 'WebMCP Shop', description: 'Pay', handler() {} });"
    },
    "an adapter": {
        "webmcp.ts": "export const wrap = (t) => ({ name: t.name, description: t.description, execute: t.execute });"
    },
    "an underscore file": {f"{TOOLS}/_draft.ts": f"export const tool = {ONE};"},
}


@pytest.mark.parametrize("files", FOUND.values(), ids=FOUND)
def test_a_tool_is_found_once_in_any_layout(repo, files):
    assert [tool.name for tool in edge_sync.list_tools(repo.write(files).root).tools] == ["a"]


@pytest.mark.parametrize("files", NOT_FOUND.values(), ids=NOT_FOUND)
def test_a_lookalike_is_not_a_tool(repo, files):
    assert tools(repo.write(files)) == {}


def test_a_computed_name_is_null(repo):
    repo.write(
        {"webmcp.ts": f"mc.registerTool({{ name: `get_${{kind()}}`, {PARTS}, execute() {{}} }});"}
    )
    assert list(tools(repo)) == [None]


def test_a_schema_is_read_through_constants_and_spreads(repo):
    schema = "{ ...BASE, properties: { sort: { enum: [...SORTS, 'new'] }, id: { enum: load() } } }"
    repo.write(
        {
            "shared.ts": "export const SORTS = ['a', 'b'] as const; export const BASE = { type: 'object' };",
            "webmcp.ts": f"import {{ SORTS, BASE }} from './shared';\nexport default {descriptor('', 'a', schema)};",
        }
    )
    properties = {"sort": {"enum": ["a", "b", "new"]}, "id": {}}
    assert tools(repo)["a"].input_schema == {"type": "object", "properties": properties}


@pytest.mark.parametrize("schema", ["Input", "z.toJSONSchema(Input)", "Input.shape"])
def test_a_zod_schema_is_read_as_json_schema(repo, schema):
    head = """import { z } from 'zod';
    const Input = z.object({ id: z.string().min(1).describe('Which') })
      .extend({ n: z.number().int().optional(), tags: z.array(z.enum(['x', 'y'])).default([]) });"""
    repo.write({"webmcp.ts": f"{head}\nexport default {descriptor('', 'a', schema)};"})
    assert tools(repo)["a"].input_schema == {
        "type": "object",
        "properties": {
            "id": {"type": "string", "minLength": 1, "description": "Which"},
            "n": {"type": "integer"},
            "tags": {
                "type": "array",
                "items": {"type": "string", "enum": ["x", "y"]},
                "default": [],
            },
        },
        "required": ["id"],
    }


@pytest.mark.parametrize(
    ("hints", "level"),
    [
        ("{ readOnlyHint: true }", "read"),
        ("{}", "reversible"),
        ("{ destructiveHint: true }", "confirm"),
        ("{ readOnlyHint: true, consequentialHint: true }", "confirm"),
    ],
)
def test_the_safety_level_follows_the_hints(repo, hints, level):
    repo.write(
        {"webmcp.ts": f"export default {descriptor('', 'a', more=f'annotations: {hints},')};"}
    )
    assert tools(repo)["a"].level == level


def test_a_wrapper_may_add_the_hints(repo):
    wrapper = "const read = (t) => ({ ...t, annotations: { readOnlyHint: true } });"
    repo.write({"webmcp.ts": f"{wrapper}\nexport default read({ONE});"})
    assert [(t.name, t.level) for t in tools(repo).values()] == [("a", "read")]
