"""Tools that `add` writes for a Redux store and for a generated client work in a page."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import web
from tests.browser.test_added import CALL, UNTIL_TOOLS
from tests.scratch import SHOP

STORE = """
import { configureStore, createAsyncThunk, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query';

export const api = createApi({
  baseQuery: fetchBaseQuery({ baseUrl: '/api' }),
  tagTypes: ['notes'],
  endpoints: (build) => ({
    list: build.query<string[], void>({ query: () => '/notes', providesTags: ['notes'] }),
    save: build.mutation<string[], { text: string }>({
      query: (body) => ({ url: '/notes', method: 'POST', body }),
      invalidatesTags: ['notes'],
    }),
  }),
});
const pins = createSlice({
  name: 'pins',
  initialState: [] as string[],
  reducers: { pin(state, action: PayloadAction<string>) { state.push(action.payload); } },
});
export const { pin } = pins.actions;
export const pinTwice = createAsyncThunk('twice', async (text: string, { dispatch }) => {
  if (!text) throw new Error('Nothing to pin');
  dispatch(pin(text + text));
  return text.length * 2;
});
export const store = configureStore({
  reducer: { pins: pins.reducer, api: api.reducer },
  middleware: (usual) => usual().concat(api.middleware),
});
"""
STORE_MAIN = """
import './edge-mcp';
import { api, store } from './store';

store.subscribe(() => {
  const state = store.getState();
  const notes = api.endpoints.list.select()(state).data ?? [];
  document.querySelector('main')!.textContent = `pins ${state.pins}; notes ${notes}`;
});
store.dispatch(api.endpoints.list.initiate());
"""
# In the shape that Hey API generates, with its runtime cut down to what the methods use.
SDK = """
type Options<Data> = Omit<Data, 'url'> & { baseUrl?: string; throwOnError?: boolean };
type SaveData = { body: { text: string }; query?: never; url: '/api/notes' };
type ListData = { body?: never; url: '/api/notes' };

async function send(method: string, options: Options<{ body?: unknown }> & { url: string }) {
  const headers = { Authorization: 'Bearer not-for-agents' };
  const url = (options.baseUrl ?? '') + options.url;
  const response = await fetch(url, { method, headers, body: JSON.stringify(options.body) });
  const data = await response.json();
  if (!response.ok && options.throwOnError) throw { status: response.status, data, headers };
  return { data: data as string[], response, config: { headers } };
}
export const saveNote = (options: Options<SaveData>) => send('POST', { url: '/api/notes', ...options });
export const listNotes = (options?: Options<ListData>) => send('GET', { url: '/api/notes', ...options });
"""
SDK_MAIN = """
import './edge-mcp';
import { QueryClient, QueryClientProvider, useMutation, useQuery } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { listNotes, saveNote } from './sdk.gen';

function Notes() {
  // tools
  const { data } = useQuery({ queryKey: ['notes'], queryFn: () => listNotes() });
  const { mutate } = useMutation({ mutationFn: () => saveNote({ body: { text: 'a' } }) });
  return <button onClick={() => mutate()}>notes {data?.data.join()}</button>;
}

createRoot(document.querySelector('main')!).render(
  <QueryClientProvider client={new QueryClient()}><Notes /></QueryClientProvider>,
);
"""


def set_up(repo, packages, files):
    config = json.loads((SHOP / "tsconfig.json").read_text("utf-8"))
    config["compilerOptions"] |= {"jsx": "react-jsx", "skipLibCheck": True}
    manifest = {"type": "module", "dependencies": dict.fromkeys(["vite", *packages.split()], "*")}
    common = {
        ".gitignore": "node_modules",
        "tsconfig.json": json.dumps(config),
        "package.json": json.dumps(manifest),
        "index.html": '<main></main><script type="module" src="/src/main.tsx"></script>',
    }
    repo.commit(common | files).cli("init")


@pytest.fixture
def page(tab):
    """The tab, with a back end that keeps notes and refuses an empty one."""
    notes = ["milk"]

    def answer(route):
        sent = json.loads(route.request.post_data or "{}")
        if sent.get("text") == "":
            return route.fulfill(status=422, json={"text": "is empty"})
        notes.extend(sent.values())
        return route.fulfill(json=notes)

    tab.route("**/api/notes", answer)
    yield tab
    tab.unroute("**/api/notes")


def call(tab, name, **given):
    result = json.loads(tab.evaluate(CALL, [name, given]))
    return ("error: " if result.get("isError") else "") + result["content"][0]["text"]


def test_actions_thunks_and_endpoints_change_what_the_store_shows(repo, page):
    set_up(repo, "@reduxjs/toolkit", {"src/store.ts": STORE, "src/main.tsx": STORE_MAIN})
    symbols = ("pins.pin", "pinTwice", "api.list", "api.save")
    added = repo.cli("add", *(f"src/store.ts:{symbol}" for symbol in symbols))
    assert added.returncode == 0, added.stderr
    assert web.type_errors(repo.root) == ""
    assert repo.cli("check", "--strict").returncode == 0

    with web.vite_server(repo.root) as url:
        page.goto(url)
        assert page.evaluate(UNTIL_TOOLS, 4)
        assert call(page, "pins.pin", payload="a") == "Done."
        assert call(page, "store.pinTwice", text="b") == "2"
        assert call(page, "store.pinTwice", text="") == "error: Nothing to pin"
        assert call(page, "store.save", text="tea") == '["milk","tea"]'
        expect(page.locator("main")).to_have_text("pins a,bb; notes milk,tea")
        assert call(page, "store.save", text="") == 'error: 422: {"text":"is empty"}'
        assert call(page, "store.list") == '["milk","tea"]'


def test_a_generated_clients_tools_give_the_data_and_refresh_the_page(repo, page):
    packages = "react react-dom @tanstack/react-query"
    set_up(repo, packages, {"src/sdk.gen.ts": SDK, "src/main.tsx": SDK_MAIN})
    added = repo.cli("add", "src/sdk.gen.ts:saveNote", "src/sdk.gen.ts:listNotes")
    assert "`useAgentTools();`" in added.stdout, added.stderr
    mounting = "import { useAgentTools } from './edge-mcp/tools/use-agent-tools';"
    repo.write({"src/main.tsx": mounting + SDK_MAIN.replace("// tools", "useAgentTools();")})
    assert web.type_errors(repo.root) == ""
    assert repo.cli("check", "--strict").returncode == 0

    with web.vite_server(repo.root) as url:
        page.goto(url)
        assert page.evaluate(UNTIL_TOOLS, 2)
        expect(page.locator("button")).to_have_text("notes milk")
        # An option of the client's that the agent slips in is not passed on.
        assert call(page, "sdk.saveNote", body={"text": "tea"}, baseUrl="/x") == '["milk","tea"]'
        expect(page.locator("button")).to_have_text("notes milk,tea")
        assert call(page, "sdk.saveNote", body={"text": ""}) == 'error: 422: {"text":"is empty"}'
        assert call(page, "sdk.listNotes") == '["milk","tea"]'
