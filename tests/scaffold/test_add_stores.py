"""Stores that are plain objects, however a component comes by them."""

import pytest

import edge_sync
from tests.scaffold.test_add_graphql import listed
from tests.scaffold.test_add_kinds import added, app_with

STORE = """
    export class NoteStore {
      notes = [];
      busy = false;
      private cursor = '';
      @action async loadNotes() {
        this.busy = true;
        const page = await http.get('/notes');
        this.notes = page.notes;
        this.cursor = page.cursor;
      }
      @action async dropNote(id: string) { await http.delete(`/notes/${id}`); }
    }
    export class TrashStore {
      async dropNote(id: string) { await http.post(`/trash/${id}`); }
    }
"""
ROOT = """
    import { NoteStore } from './notes';
    export const root = { noteStore: new NoteStore() };
"""
PAGE = """
    export class Page extends Component {
      constructor() { super(); this.drop = () => STORE.dropNote('1'); }
      componentDidMount() { STORE.loadNotes(); }
      render() { return <a onClick={this.drop} />; }
    }
"""


def app_using(repo, store):
    page = "import { root } from './root';" + PAGE.replace("STORE", store)
    return app_with(repo, "react", {"src/notes.ts": STORE, "src/root.ts": ROOT, "src/P.tsx": page})


@pytest.mark.parametrize("store", ["root.noteStore", "this.props.noteStore", "this.$noteStore"])
def test_the_methods_of_an_imported_or_injected_store_are_listed(repo, store):
    found = listed(app_using(repo, store))
    assert found == {"NoteStore.loadNotes": "read", "NoteStore.dropNote": "confirm"}


def test_a_method_that_only_loads_gives_the_public_data_that_it_loaded(repo):
    result = added(app_using(repo, "root.noteStore"), "src/notes.ts:NoteStore.loadNotes")
    assert result.tool["name"] == "note.loadNotes"
    assert "root.noteStore.loadNotes()).then(() => ({ notes: root.noteStore.notes }))" in (
        result.source
    )


def test_a_private_handler_is_passed_over_for_what_it_calls(repo):
    page = """
        import { dropRow } from './rows';
        const onDrop = async (id) => { await dropRow(id); };
        export const Row = ({ id }) => <a onClick={() => onDrop(id)} />;
    """
    rows = "export const dropRow = (id) => fetch(`/rows/${id}`, { method: 'DELETE' });"
    app = app_with(repo, "react", {"src/Row.jsx": page, "src/rows.js": rows})
    assert listed(app) == {"dropRow": "confirm"}


def test_what_the_ui_sends_as_form_data_is_not_offered_as_json(repo):
    page = """
        import { upload } from './files';
        export const Page = () => <a onClick={() => { const all = new FormData(); upload(all); }} />;
    """
    files = "export const upload = (data) => fetch('/files', { method: 'POST', body: data });"
    app = app_with(repo, "react", {"src/Page.jsx": page, "src/files.js": files})
    [found] = edge_sync.suggest(app.root).operations
    assert "takes `data`" in found.by_hand
