"""A wrapper's spellings are faults only where no wrapper stands before the browser."""

import pytest

from tests.apps import rules

TOOL = """{ name: 'a', description: 'Does a thing.', readOnly: true, handler: () => 1,
  parameters: { type: 'object', properties: { id: { type: 'string' } } } }"""
FAULTS = {"invalid-descriptor", "invalid-schema", "ignored-hint"}


@pytest.mark.parametrize(
    "registration",
    [
        "document.modelContext.registerTool(tool);",
        "const context = (document as any).modelContext; context?.registerTool(tool);",
        "const context = (document as Page).modelContext; context.registerTool(tool);",
        "for (const one of [tool]) document.modelContext.registerTool(one);",
    ],
)
def test_they_are_faults_in_a_direct_call(repo, registration):
    head = "interface Page { modelContext: { registerTool(tool: object): void } }"
    repo.commit({"src/webmcp.ts": f"{head}\nconst tool = {TOOL};\n{registration}"})
    assert set(rules(repo)) >= FAULTS


@pytest.mark.parametrize(
    "registration",
    [
        "document.modelContext.registerTool({ ...tool, execute: tool.handler });",
        "tool.execute = tool.handler; document.modelContext.registerTool(tool);",
        "import { bridge } from 'some-bridge'; bridge.registerTool(tool);",
        "import { useWebMCP } from 'usewebmcp'; useWebMCP(tool);",
        "document.modelContext.registerTool = adapted; document.modelContext.registerTool(tool);",
    ],
)
def test_they_are_no_faults_behind_a_wrapper(repo, registration):
    repo.commit({"src/webmcp.ts": f"const tool = {TOOL};\n{registration}"})
    assert FAULTS.isdisjoint(rules(repo))
