import json

import pytest

from edge_sync import add_tool, add_tools, check, list_tools
from edge_sync.errors import EdgeError
from edge_sync.scaffold.setup.init import init

CONTEXT = """
import { createContext, useCallback, useContext, useState } from 'react';
const Notes = createContext<{ add(text: string): number } | null>(null);
export function NotesProvider({ children }) {
  const [notes, setNotes] = useState<string[]>([]);
  /** Add a note. */
  const add = useCallback((text: string) => {
    setNotes([...notes, text]);
    return notes.length + 1;
  }, [notes]);
  return <Notes.Provider value={{ add }}>{children}</Notes.Provider>;
}
export function useNotes() {
  const value = useContext(Notes);
  if (!value) throw new Error('No provider');
  return value;
}
"""
HOOK = """
import { useCallback, useContext, useState } from 'react';
export function useNotes(%s) {
  %s
  const put = useCallback((text: string) => { localStorage.setItem('note', text); }, []);
  return { add: put };
}
"""
SERVICE = """
import { HttpClient } from '@angular/common/http';
import { Injectable, inject } from '@angular/core';
@Injectable(%s)
export class Notes {
  private http = inject(HttpClient);
  add(text: string) { return this.http.post('/api/notes', { text }); }
  size(): number { return 1; }
}
"""


def app(repo, packages, files):
    manifest = json.dumps({"dependencies": {"vite": "*", **packages}})
    init(repo.write({"package.json": manifest, "tsconfig.json": "{}", **files}).root)
    return repo.commit()


def added(repo, target):
    result = add_tool(target, repo.root, level="reversible")
    assert (result.unplaced, result.refusals) == (None, ())
    (file, *_), (step,) = result.files, result.steps
    assert [tool.name for tool in list_tools(repo.root).tools] == [result.tool["name"]]
    assert [one.message for one in check(repo.root).findings] == []
    return repo.read(file.file), step


def test_a_providers_function_is_reached_through_the_contexts_hook(repo):
    app(repo, {"react": "19"}, {"src/notes.tsx": CONTEXT})
    source, step = added(repo, "src/notes.tsx:NotesProvider.add")
    assert "const { add } = useNotes();" in source
    assert "`useNotesProviderAgentTools();` in a component that is" in step
    assert step.endswith("inside <NotesProvider>.")


def test_a_hook_with_no_state_of_its_own_is_called_by_the_tool(repo):
    app(repo, {"react": "19"}, {"src/notes.ts": HOOK % ("", "useContext(Theme);")})
    source, _ = added(repo, "src/notes.ts:useNotes.put")
    assert "const { add } = useNotes();" in source
    assert check(repo.root).unlinked == ()


@pytest.mark.parametrize("parts", [("", "useState(0);"), ("id: string", ""), ("", "useForm();")])
def test_a_hook_with_state_or_arguments_hands_its_function_to_the_tool(repo, parts):
    page = "import { useNotes } from './notes';\nexport function Page() { useNotes(); }"
    app(repo, {"react": "19"}, {"src/notes.ts": HOOK % parts, "src/page.ts": page})
    source, step = added(repo, "src/notes.ts:useNotes.put")
    assert "useNotes(" not in source
    assert "Tool({ add });` after the call of useNotes at src/page.ts:2" in step


def test_a_composables_function_gives_the_refs_that_it_fills(repo):
    tags = """
        import { ref } from 'vue'
        const tags = ref<string[]>([])
        export function useTags() {
          async function load() { tags.value = await (await fetch('/tags')).json() }
          return { load, tags }
        }
        """
    app(repo, {"vue": "3"}, {"src/tags.ts": tags})
    source, _ = added(repo, "src/tags.ts:useTags.load")
    assert "const { load, tags } = useTags()" in source
    assert "({ tags: tags.value })" in source
    assert "onUnmounted(() => controller.abort())" in source


@pytest.mark.parametrize(
    ("version", "provider"),
    [("^21.1.0", "provideEnvironmentInitializer(start)"), ("~17.3", "ENVIRONMENT_INITIALIZER,")],
)
def test_a_services_request_is_subscribed_to_by_a_provider(repo, version, provider):
    packages = {"@angular/core": version, "@angular/common": version, "rxjs": "7"}
    app(repo, packages, {"src/notes.ts": SERVICE % "{ providedIn: 'root' }"})
    source, step = added(repo, "src/notes.ts:Notes.add")
    assert provider in source and "firstValueFrom(service.add(text)" in source
    assert "`provideAgentTools(),` in the `providers` of the app's config" in step
    assert check(repo.root).unlinked == ()


def test_a_service_that_is_not_in_the_root_gets_its_tool_beside_it(repo):
    app(repo, {"@angular/core": "20"}, {"src/notes.ts": SERVICE % ""})
    source, step = added(repo, "src/notes.ts:Notes.size")
    assert "firstValueFrom" not in source
    assert "beside Notes in the `providers`" in step


def test_a_hook_goes_beside_tools_that_another_file_registers(repo):
    files = {
        "package.json": '{"dependencies": {"react": "19"}}',
        "src/notes.tsx": CONTEXT,
        "src/agent/tools.ts": "export const all = [{name: 'a', description: 'A.', execute() {}}]",
        "src/agent/start.ts": "import { all } from './tools';\n"
        "for (const one of all) document.modelContext.registerTool(one);",
    }
    result = add_tool("src/notes.tsx:NotesProvider.add", repo.commit(files).root, name="note")
    assert [one.file for one in result.files] == ["src/agent/note.ts"]


BOARD = """
import { useReducer, useState } from 'react';
import { reduce } from './reduce';
export function Board(%s) {
  const [notes, dispatch] = useReducer(reduce, []);
  const [, setTitle] = useState('');
  %s
  const rename = (title: string) => setTitle(title);
  const submit = (event) => setTitle(event.target.value);
  return <button onClick={() => dispatch({ type: 'WIPE' })} />;
}
"""
REDUCE = "export function reduce(all, action) { switch (action.type) { case 'WIPE': return []; } }"


@pytest.mark.parametrize(
    ("target", "name"), [("Board.tsx:Board.rename", "rename"), ("reduce.ts:WIPE", "dispatch")]
)
def test_a_component_hands_its_own_function_to_the_tool(repo, target, name):
    app(repo, {"react": "19"}, {"src/Board.tsx": BOARD % ("", ""), "src/reduce.ts": REDUCE})
    source, step = added(repo, f"src/{target}")
    assert f"({{ {name} }}: {{ {name}(...given: unknown[]): unknown }})" in source
    assert f"Tool({{ {name} }});` in Board, right after {name} (src/Board.tsx:" in step


@pytest.mark.parametrize("parts", [("{ id }", ""), ("", "if (!notes) return null;")])
def test_a_component_with_props_or_an_early_return_cannot_hand_one_over(repo, parts):
    app(repo, {"react": "19"}, {"src/Board.tsx": BOARD % parts, "src/reduce.ts": REDUCE})
    assert "no other file can call" in add_tool("src/Board.tsx:rename", repo.root).unplaced


def test_a_handler_of_an_event_is_declined(repo):
    app(repo, {"react": "19"}, {"src/Board.tsx": BOARD % ("", ""), "src/reduce.ts": REDUCE})
    with pytest.raises(EdgeError, match="takes an event"):
        add_tool("src/Board.tsx:submit", repo.root)


def test_a_vue_page_hands_its_own_function_to_the_tool(repo):
    page = """
        <script setup>
        import { ref } from 'vue'
        const notes = ref([])
        function pin(text = '') { notes.value.push(text) }
        </script>
    """
    app(repo, {"vue": "3"}, {"src/Notes.vue": page})
    _, step = added(repo, "src/Notes.vue:pin")
    assert "Tool({ pin });` at the end of the `<script setup>` of src/Notes.vue" in step


def test_two_services_with_one_method_get_two_names_to_import(repo):
    code = (SERVICE % "{ providedIn: 'root' }").replace("size", "countAll")
    files = {"src/notes.ts": code, "src/tags.ts": code.replace("Notes", "Tags")}
    app(repo, {"@angular/core": "20"}, files)
    results = add_tools(["src/notes.ts:Notes.countAll", "src/tags.ts:Tags.countAll"], repo.root)
    assert results[0].steps == results[1].steps
    listed = "return [\n    provideNotesCountAllTool(),\n    provideTagsCountAllTool(),\n  ];"
    assert listed in repo.read("src/edge-mcp/tools/provide-agent-tools.ts")


def test_a_later_tool_joins_the_list_that_is_mounted_and_needs_no_step(repo):
    root = "import { NotesProvider } from './notes';\nshow(<NotesProvider><App /></NotesProvider>);"
    files = {"src/notes.tsx": CONTEXT, "src/main.tsx": root, "src/pins.ts": HOOK % ("", "")}
    app(repo, {"react": "19"}, files)
    _, step = added(repo, "src/notes.tsx:NotesProvider.add")
    assert "`useAgentTools();`" in step
    path = "src/edge-mcp/tools/use-agent-tools.ts"
    page = "import { useAgentTools } from './edge-mcp/tools/use-agent-tools';\nuseAgentTools();"
    repo.commit(
        {"src/App.tsx": page, path: repo.read(path).replace("{\n  use", "{\n  // Mine\n  use")}
    )
    assert add_tool("src/pins.ts:useNotes.put", repo.root, name="pin").steps == ()
    assert "  // Mine\n  useNotesAddTool();\n  usePinTool();\n}" in repo.read(path)


@pytest.mark.parametrize(
    ("framework", "package", "version", "is_used"),
    [
        ("react", "use-webmcp-tool", "^0.2.0", True),
        ("react", "usewebmcp", "latest", True),
        ("react", "@mcp-b/react-webmcp", "^2.3.1", False),
        ("vue", "@vueuse/core", "^15.1.0", True),
        ("vue", "@vueuse/core", "^14.4.0", False),
    ],
)
def test_the_apps_own_hook_package_registers_the_tool(repo, framework, package, version, is_used):
    hook = "export function useNotes() { function put(text: string) {} return { put }; }"
    app(repo, {framework: "*", package: version}, {"src/notes.ts": hook})
    source, _ = added(repo, "src/notes.ts:useNotes.put")
    assert (f"import {{ useWebMCP }} from '{package}';" in source) is is_used
    assert ("registerTool" in source) is not is_used


def test_the_root_hands_its_function_over_though_it_has_props(repo):
    root = (BOARD % ("{ id }", "")).replace("Board", "App")
    app(repo, {"react": "19"}, {"src/App.tsx": root, "src/reduce.ts": REDUCE})
    assert "in App, right after rename" in added(repo, "src/App.tsx:rename")[1]
