"""Putting an edit before the gate, as an agent's is."""

from edge_sync.repair.registrar import keep_in_step
from edge_sync.rules.run import analyse
from edge_sync.sync.gate import judge
from edge_sync.workspace.app import open_app
from edge_sync.workspace.files import Overlay

TOOLS = "src/webmcp/tools"
INDEX, ERASE, PIN = (f"{TOOLS}/{name}.js" for name in ("index", "erase", "pin"))
APP = {
    "package.json": '{"dependencies": {"react": "19", "use-webmcp": "1"}}',
    "src/main.js": "import './webmcp/tools';",
    "src/notes.js": """
        const notes = new Map();
        export const MAX = 10;
        export function eraseNote(id) { return notes.delete(id); }
        export function pinNote(id) { notes.get(id).pinned = true; }
        export function findNote(id) { return notes.get(id); }
    """,
    "src/auth.js": """
        export const session = { user: null, role: 'guest' };
        export function isAdmin() { return session.role === 'admin'; }
        export function can(action, id) { return session.user.rights.includes(action + id); }
        export function insist() { if (!session.user) throw new Error('Sign in'); }
        export function only(run) { return (input) => (isAdmin() ? run(input) : 'No'); }
    """,
}
HEAD = (
    "import { MAX, eraseNote, findNote, pinNote } from '../../notes.js';\n"
    "import { can, insist, isAdmin, only, session } from '../../auth.js';\n"
)
BOTH = "import { erase } from './erase.js';\nimport { pin } from './pin.js';\n"
REGISTER = "document.modelContext.registerTool"


def descriptor(name, body, more=""):
    fields = "id: { type: 'string' }, n: { type: 'number' }, sure: { type: 'boolean' }"
    return (
        f"{{\n  name: '{name}',\n  description: 'Does a thing.',\n  {more}\n"
        f"  inputSchema: {{ type: 'object', properties: {{ {fields} }} }},\n"
        f"  execute: async ({{ id, n, sure }}, client) => {{\n    {body}\n  }},\n}}"
    )


def tool(name, body, more="", export=None):
    return f"{HEAD}export const {export or name} = {descriptor(name, body, more)};\n"


def notes(repo, files=None):
    """An app with the tools `erase` and `pin`."""
    tools = {
        ERASE: tool("erase", "return eraseNote(id);"),
        PIN: tool("pin", "return pinNote(id);"),
        INDEX: f"{BOTH}const tools = [erase, pin];\nfor (const tool of tools) {REGISTER}(tool);\n",
    }
    every = APP | tools | (files or {})
    return repo.commit({path: text for path, text in every.items() if text is not None})


def ruling(scratch, edits):
    app = open_app(scratch.root)
    before = analyse(app, app.tree)
    edits = {path: text and text.encode() for path, text in edits.items()}
    edits |= keep_in_step(before.index, before.on(Overlay(app.tree, edits)).index)
    return judge(before, edits)


def refusals(scratch, edits):
    return "\n".join(ruling(scratch, edits).reasons)


def edited(scratch, path, old, new):
    assert old in scratch.read(path)
    return {path: scratch.read(path).replace(old, new)}
