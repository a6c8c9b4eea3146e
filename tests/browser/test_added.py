"""Tools that `add` writes for a hook and for a form work in a page."""

import json

import pytest

from tests.browser import web
from tests.scratch import SHOP

pytestmark = pytest.mark.usefixtures("offline_chromium")

NOTES = """
import { createContext, useContext, useState, type ReactNode } from 'react';

const Notes = createContext<{ add(text: string): number } | null>(null);

export function NotesProvider({ children }: { children: ReactNode }) {
  const [notes, setNotes] = useState<string[]>([]);
  /** Add a note. */
  function add(text: string): number {
    setNotes([...notes, text]);
    return notes.length + 1;
  }
  return <Notes.Provider value={{ add }}><output>{notes.join()}</output>{children}</Notes.Provider>;
}

export function useNotes() {
  return useContext(Notes)!;
}
"""
MAIN = """
import './edge-mcp';
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { useAgentTools } from './edge-mcp/tools/use-agent-tools';
import { NotesProvider } from './notes';

function Panel() {
  useAgentTools();
  return null;
}

function App() {
  const [isOpen, setOpen] = useState(true);
  return <button onClick={() => setOpen(false)}>Close{isOpen && <Panel />}</button>;
}

createRoot(document.querySelector('main')!).render(
  <StrictMode><NotesProvider><App /></NotesProvider></StrictMode>,
);
"""
CALL = """async ([name, input]) => {
  const tools = await document.modelContext.getTools();
  return document.modelContext.executeTool(tools.find((one) => one.name === name), input);
}"""
UNTIL_TOOLS = """async (count) => {
  for (let tries = 0; tries < 300; tries++) {
    if ((await document.modelContext?.getTools())?.length === count) return true;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}"""


def test_a_hooks_tool_sees_new_state_and_goes_with_its_component(repo, tab):
    config = json.loads((SHOP / "tsconfig.json").read_text("utf-8"))
    config["compilerOptions"]["jsx"] = "react-jsx"
    packages = dict.fromkeys(("vite", "react", "react-dom"), "*")
    files = {
        ".gitignore": "node_modules",
        "tsconfig.json": json.dumps(config),
        "package.json": json.dumps({"type": "module", "dependencies": packages}),
        "index.html": '<main></main><script type="module" src="/src/main.tsx"></script>',
        "src/notes.tsx": NOTES,
        "src/main.tsx": "import { NotesProvider } from './notes';\n<NotesProvider>a</NotesProvider>;",
    }
    repo.commit(files).cli("init")
    added = repo.cli("add", "src/notes.tsx:NotesProvider.add", "--name", "notes.add")
    assert "`useAgentTools();`" in added.stdout, added.stderr
    assert web.type_errors(repo.write({"src/main.tsx": MAIN}).root) == ""
    assert repo.cli("check", "--strict").returncode == 0

    with web.vite_server(repo.root) as url:
        tab.goto(url)
        assert tab.evaluate(UNTIL_TOOLS, 1)
        for count, (text, shown) in enumerate([("a", "a"), ("b", "a,b")], 1):
            result = tab.evaluate(CALL, ["notes.add", {"text": text}])
            assert json.loads(result)["content"][0]["text"] == str(count)
            tab.get_by_text(shown, exact=True).wait_for()
        tab.click("button")
        assert tab.evaluate(UNTIL_TOOLS, 0)


def test_a_search_form_submits_itself_and_another_waits_for_the_user(repo, tab, native):
    if not native:
        pytest.skip("the polyfill reads no forms")
    page = """
        <form action="/search.html"><input name="q" placeholder="Words">
        <button>Search</button></form>
        <form id="note" method="post"><label>Text <input name="text"></label>
        <button>Save</button></form>
        """
    repo.commit({"index.html": page, "search.html": "<p>Found"})
    added = repo.cli("add", "index.html:form@1", "index.html:form#note")
    assert added.returncode == 0, added.stderr

    with web.static_server(repo.root) as url:
        tab.goto(url)
        assert tab.evaluate(UNTIL_TOOLS, 2)
        start = f"(given) => {{ ({CALL})(given); }}"
        tab.evaluate(start, ["save_note", {"text": "milk"}])
        tab.wait_for_function("document.forms.note.text.value === 'milk'")
        assert tab.url == url
        tab.reload()  # which ends the call that waits
        assert tab.evaluate(UNTIL_TOOLS, 2)
        tab.evaluate(start, ["search", {"q": "tea"}])
        tab.wait_for_url(f"{url}search.html?q=tea")


def test_a_form_that_a_script_takes_over_answers_through_the_runtime(repo, tab, native):
    if not native:
        pytest.skip("the polyfill reads no forms")
    page = """
        <form toolname="quiet" tooldescription="A." toolautosubmit onsubmit="event.preventDefault()">
        </form><form toolname="own" tooldescription="B." toolautosubmit
        onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('Mine'))"></form>
        <script src="edge-mcp/runtime.js"></script>
        """
    repo.commit({"index.html": page}).cli("init")
    with web.static_server(repo.root) as url:
        tab.goto(url)
        assert tab.evaluate(UNTIL_TOOLS, 2)
        assert "The page took the form" in tab.evaluate(CALL, ["quiet", {}])
        assert "Mine" in tab.evaluate(CALL, ["own", {}])
