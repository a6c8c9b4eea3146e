"""Each way to declare a tool is listed, is checked against the app, and follows a rename."""

import pytest

import edge_sync
from tests.apps import CART, UI, findings, generate, rename, rules, tools

USES_CART = "import { addLine } from './cart';\n"
ZOD = "import { z } from 'zod';\n"
SERVER = """
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
const server = new McpServer({ name: 'shop', version: '1' });
"""
IN_PAGE = """
import { TabServerTransport } from '@mcp-b/transports';
server.connect(new TabServerTransport({ allowedOrigins: [] }));
"""
DOT_TOOL = """
server.tool('add', 'Adds a line.', { id: z.string() }, { idempotentHint: true },
  ({ id }) => addLine(id, 1));
"""
SIGNAL_FORM = """
import { signal } from '@angular/core';
import { form as signalForm, required } from '@angular/forms/signals';
export class Buy {
  model = signal({ id: '', gift: { wrap: false, words: 0 } });
  fields = signalForm(this.model, (f) => {
    required(f.id);
    required(f.gift.words, { when: () => true });
  }, {
    experimentalWebMcpTool: { name: 'add', description: 'Adds a line.' },
    submission: { action: async () => { addLine(this.model().id, 1); } },
  });
}
"""
ELEMENT = """
import { WebMCP } from 'react-webmcp';
export const Buy = () => (
  <WebMCP.Tool name="add" description="Adds a line." onExecute={({ id }) => addLine(id, 1)}>
    <input name="id" />
  </WebMCP.Tool>
);
"""
DECORATED = """
import { WebmcpTool } from 'ng-webmcp';
export class Shop {
  @WebmcpTool({ name: 'add', description: 'Adds a line.', inputSchema: { id: { type: 'string' } } })
  @Logged()
  buy({ id }: { id: string }) { return addLine(id, 1); }
}
"""
WITH_AN_INPUT = {
    "dot tool": ZOD + SERVER + IN_PAGE + DOT_TOOL,
    "positional": f"""{ZOD}{SERVER}{IN_PAGE}
        server.registerTool('add',
          {{ description: 'Adds a line.', inputSchema: {{ id: z.string() }} }},
          async ({{ id }}) => addLine(id, 1));""",
    "positional in a loop": f"""{ZOD}{SERVER}{IN_PAGE}
        for (const name of ['add'])
          server.tool(name, 'Adds a line.', {{ id: z.string() }}, ({{ id }}) => addLine(id, 1));""",
    "service": """
        import { inject } from '@angular/core';
        import { WebmcpService } from 'ng-webmcp';
        const properties = { id: { type: 'string' } };
        const inputSchema = { type: 'object', properties, required: ['id'] };
        inject(WebmcpService).registerTool(
          { name: 'add', description: 'Adds a line.', inputSchema },
          ({ id }) => addLine(id, 1));""",
    "decorator": DECORATED,
    "decorator with a validator": f"""{ZOD}import {{ webmcpTool as offered }} from 'lithono';
        export class Shop {{
          @offered({{ name: 'add', description: 'Adds a line.',
            schema: z.object({{ id: z.string() }}) }})
          buy = ({{ id }}) => addLine(id, 1);
        }}""",
    "signal form": SIGNAL_FORM,
    "client tool": f"""{ZOD}import {{ toolDefinition }} from '@tanstack/ai';
        import {{ registerWebMCPTools }} from '@tanstack/ai-client';
        const inputSchema = z.object({{ id: z.string() }});
        const buy = toolDefinition({{ name: 'add', description: 'Adds a line.', inputSchema }});
        const forTheChat = toolDefinition({{ name: 'chat', description: 'Chats.' }})
          .client(() => 1);
        const tools = [buy.client(({{ id }}) => addLine(id, 1))];
        registerWebMCPTools(tools, {{ signal }});""",
    "function": """
        import { useWebMcpTools } from 'webmcp-nexus-sdk';
        /** Adds a line. */
        function add({ id }: { id: string }) { return addLine(id, 1); }
        export function Buy() { useWebMcpTools({ add }); return null; }""",
}
CONTEXT = """
import { useWebMCPContext } from '@mcp-b/react-webmcp';
export function Buy() { useWebMCPContext('add', 'Adds a line.', () => addLine('a', 0)); }
"""
SHAPES = {**WITH_AN_INPUT, "element": ELEMENT, "context": CONTEXT}


def app(repo, source):
    files = {"src/cart.ts": CART, "src/ui.ts": UI, "src/buy.tsx": (USES_CART + source).encode()}
    return repo.commit(files)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_tool_is_listed_and_follows_a_rename(repo, shape):
    listing = edge_sync.list_tools(app(repo, SHAPES[shape]).root)
    (tool,) = listing.tools
    assert (tool.name, tool.description, listing.unread) == ("add", "Adds a line.", ())
    assert "addLine" in [link.symbol for link in tool.links]
    assert rules(repo, "error") == []

    rename(repo, "addLine", "putLine", "src/cart.ts", "src/ui.ts").commit()
    assert [(one.rule, one.tool) for one in findings(repo, "error")] == [("missing-symbol", "add")]
    generate(repo)
    expected = (USES_CART + SHAPES[shape]).replace("addLine", "putLine")
    assert (repo.root / "src/buy.tsx").read_text() == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_a_change_behind_a_tool_is_a_review_until_it_is_accepted(repo, shape):
    app(repo, SHAPES[shape]).replace("src/cart.ts", "?? 0) + qty", "?? 0) - qty")
    assert [one.tool for one in findings(repo.commit(), "review")] == ["add"]
    edge_sync.accept(repo.root, ["add"])
    assert findings(repo, "review") == []


@pytest.mark.parametrize("shape", WITH_AN_INPUT)
def test_the_schema_is_read(repo, shape):
    schema = tools(app(repo, SHAPES[shape]))["add"].input_schema
    assert schema["properties"]["id"] == {"type": "string"}


def test_a_signal_forms_schema_comes_from_its_model_and_its_rules(repo):
    schema = tools(app(repo, SIGNAL_FORM))["add"].input_schema
    gift = {"wrap": {"type": "boolean"}, "words": {"type": "number"}}
    assert schema["properties"]["gift"] == {"type": "object", "properties": gift}
    assert schema["required"] == ["id"]


def test_the_hints_that_a_library_sets_are_the_tools(repo):
    assert tools(app(repo, CONTEXT))["add"].level == "read"


@pytest.mark.parametrize("source", [SIGNAL_FORM, ELEMENT, DECORATED])
def test_code_that_people_use_too_is_not_deleted_with_its_operation(repo, source):
    app(repo, source).commit({"src/cart.ts": "export const none = 0;", "src/ui.ts": "export {};"})
    assert [(one.tool, one.repair) for one in findings(repo, "error")] == [("add", None)]
    assert not generate(repo, unsafe=True).edits


def test_a_server_that_is_not_in_the_page_has_no_tools(repo):
    stdio = "import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';"
    repo.write({"src/page.ts": SERVER + IN_PAGE})
    assert tools(app(repo, ZOD + SERVER + stdio + DOT_TOOL)) == {}


def test_a_server_may_be_connected_in_another_file(repo):
    source = f"""{ZOD}import type {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';
        export function offer(server: McpServer) {{ {DOT_TOOL} }}"""
    repo.write({"src/page.ts": f"import {{ offer }} from './buy';{SERVER}offer(server);{IN_PAGE}"})
    assert list(tools(app(repo, source))) == ["add"]


def test_each_function_of_a_module_is_a_tool(repo):
    main = """import { registerGlobalTools } from 'webmcp-nexus-sdk';
        import * as shop from './buy';
        registerGlobalTools(shop);"""
    source = """export const LIMIT = 3;
        /** Counts.
         * @readonly */
        export const count = () => addLine('a', 0);"""
    app(repo.write({"src/main.ts": main}), source)
    assert [(one.name, one.file, one.level) for one in tools(repo).values()] == [
        ("count", "src/buy.tsx", "read")
    ]
    rename(repo, "addLine", "putLine", "src/cart.ts", "src/ui.ts").commit()
    assert list(generate(repo).edits) == ["src/buy.tsx"]
