import pytest

from edge_sync.tools.index import index_tools
from edge_sync.tools.registrations import calls_in
from edge_sync.workspace.app import open_app
from tests.apps import tools

BARE = "{ name: 'a', description: 'D', execute() {} }"


def registering(repo, source):
    app = open_app(repo.write({"src/a.ts": source}).root)
    project = index_tools(app, app.tree).project
    return [one.takes_back for one in calls_in(project.module("src/a.ts"), project).values()]


@pytest.mark.parametrize(
    "source",
    [
        "(navigator as any).modelContext?.registerTool(t);",
        "context.provideContext({ tools });",
        "import { useWebMCP as offer } from 'usewebmcp'; offer(t);",
        "import * as ng from '@angular/core'; ng.declareExperimentalWebMcpTool(t);",
        "import { registerTools } from './own'; registerTools(all);",
    ],
)
def test_a_call_registers_under_any_spelling(repo, source):
    assert registering(repo, source) == [False]


def test_a_call_may_take_a_tool_back(repo):
    assert registering(repo, "context.unregisterTool('a');") == [True]


def test_a_comment_a_feature_test_or_a_namesake_registers_nothing(repo):
    source = """// registerTool(t)
        if (context.registerTool) registerUser(u);
        function declareExperimentalWebMcpTool() {}
        declareExperimentalWebMcpTool();"""
    assert registering(repo, source) == []


def test_a_tool_given_to_a_library_is_the_pages_beside_a_model_client(repo):
    source = f"import 'openai'; import {{ useWebMCP as offer }} from '@vueuse/core'; offer({BARE});"
    assert list(tools(repo.write({"src/a.ts": source}))) == ["a"]


@pytest.mark.parametrize("package", ["@ai-sdk/react", "openai/helpers", "fastmcp", "node:fs"])
def test_a_tool_for_a_model_or_a_server_is_not_the_pages(repo, package):
    source = f"import '{package}'; export const t = {BARE};"
    assert tools(repo.write({"src/webmcp.ts": source})) == {}
