"""Apps that `generate --unsafe` has moved to today's API, in Chromium and on an old host."""

import pytest

from edge_sync import check
from tests.browser import web

# As Chrome 146 had it: no signals, and an exception for a name that is taken or unknown.
OLD_HOST = """
const tools = new Map();
navigator.modelContext = {
  registerTool(tool) { if (tools.has(tool.name)) throw Error('taken'); tools.set(tool.name, tool); },
  unregisterTool(name) { if (!tools.delete(name)) throw Error('unknown'); },
  provideContext(given) { tools.clear(); given.tools.forEach(this.registerTool); },
  clearContext() { tools.clear(); },
};
window.listed = async () => [...tools.values()];
window.run = (tool) => tool.execute({}, { requestUserInteraction: (ask) => ask() });
"""
NEW_HOST = """
window.listed = () => document.modelContext.getTools();
window.run = (tool) => document.modelContext.executeTool(tool, {});
"""
NAMES = "async () => (await listed()).map((tool) => tool.name).sort()"
PAGE = '<script type="module" src="tools.js"></script>'
TOOLS = """
const ring = { name: 'ring', description: 'Ring.', execute: () => 'rung' };
const mute = { name: 'mute', description: 'Mute.', execute: () => 'muted' };
"""
BOTH = ["mute", "ring"]
# The files, and the tools that stay after `stop()`.
PATTERNS = {
    "unregisterTool": (
        {
            "tools.js": TOOLS
            + """
window.start = () => {
  if (!('modelContext' in navigator)) return;
  navigator.modelContext.registerTool(ring);
  if (!window.has) navigator.modelContext.registerTool(mute);
  window.has = true;
};
window.stop = () => navigator.modelContext?.unregisterTool('ring');
"""
        },
        ["mute"],
    ),
    "provideContext and clearContext": (
        {
            "tools.js": TOOLS
            + """
const { modelContext: mc } = window.navigator;
window.start = () => {
  if (typeof mc?.provideContext === 'function') mc.provideContext({ tools: [ring, mute] });
};
window.stop = () => 'clearContext' in mc && mc.clearContext();
"""
        },
        [],
    ),
    "provideContext with fewer tools": (
        {
            "tools.js": TOOLS
            + """
window.start = () => navigator.modelContext.provideContext({ tools: [ring, mute] });
window.stop = () => navigator.modelContext.provideContext({ tools: [mute] });
"""
        },
        ["mute"],
    ),
    "clearContext in another module": (
        {
            "tools.js": "import './app/leave.js';\n"
            + TOOLS
            + "window.start = () => [ring, mute].forEach((t) => navigator.modelContext.registerTool(t));",
            "app/leave.js": "export const stop = (window.stop = () => navigator.modelContext.clearContext());",
        },
        [],
    ),
    "clearContext in another plain script": (
        {
            "index.html": '<script src="tools.js"></script><script src="leave.js"></script>',
            "tools.js": TOOLS
            + "function start() { for (const t of [ring, mute]) navigator.modelContext?.registerTool(t); }",
            "leave.js": "function stop() { if (navigator.modelContext) navigator.modelContext.clearContext(); }",
        },
        [],
    ),
}


@pytest.fixture
def visit(repo, tab, native):
    """Migrates the files, and opens them on today's host or, without native WebMCP, an old one."""
    errors = []

    def visit(files):
        repo.commit({"index.html": PAGE, **files})
        assert "dropped-api" in {finding.rule for finding in check(repo.root).findings}
        done = repo.cli("generate", "--unsafe", "--only", "dropped-api", "--engine", "builtin")
        assert not check(repo.root).findings, done.stdout
        page.goto(url)
        return page

    page = tab.context.browser.new_page()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.add_init_script(NEW_HOST if native else OLD_HOST)
    with web.static_server(repo.root) as url:
        yield visit
    page.close()
    assert errors == []


@pytest.mark.parametrize("pattern", PATTERNS)
def test_tools_come_and_go_and_come_again(visit, pattern):
    files, staying = PATTERNS[pattern]
    page = visit(files)
    for step, names in [("start()", BOTH), ("stop()", staying), ("start()", BOTH)]:
        page.evaluate(step)
        assert page.evaluate(NAMES) == names


def test_tools_that_are_provided_as_the_page_loads_are_registered(visit):
    page = visit(
        {"tools.js": TOOLS + "navigator.modelContext.provideContext({ tools: [ring, mute] });"}
    )
    assert page.evaluate(NAMES) == BOTH


def test_a_tool_that_asked_the_user_still_does_and_has_the_hint(visit):
    script = """
        navigator.modelContext.registerTool({
          name: 'pay',
          description: 'Pay.',
          async execute(input, client) {
            return (await client.requestUserInteraction(() => confirm('Pay?'))) ? 'paid' : 'refused';
          },
        });
    """
    page = visit({"tools.js": script})
    assert page.evaluate("async () => (await listed())[0].annotations.consequentialHint") is True
    assert page.evaluate("async () => run((await listed())[0])") == "refused"
    page.once("dialog", lambda dialog: dialog.accept())
    assert page.evaluate("async () => run((await listed())[0])") == "paid"
