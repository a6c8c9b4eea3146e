"""An app with two tools, and a commit that changes the code behind each."""

NOTES, PIN, ERASE = "src/notes.js", "src/edge-mcp/tools/pin.js", "src/edge-mcp/tools/erase.js"


def _tool(name, function):
    return f"""
        import {{ {function} }} from '../../notes.js';

        document.modelContext.registerTool({{
          name: '{name}',
          description: 'Acts on a note.',
          inputSchema: {{ type: 'object', properties: {{ id: {{ type: 'string' }} }} }},
          annotations: {{ consequentialHint: true }},
          execute: ({{ id }}) => {function}(id),
        }});
    """


FILES = {
    "package.json": '{"name": "notes", "type": "module"}',
    NOTES: """
        export function pinNote(id) {
          return { id, pinned: 1 };
        }

        export function eraseNote(id) {
          return { id, days: 30 };
        }
    """,
    PIN: _tool("pin", "pinNote"),
    ERASE: _tool("erase", "eraseNote"),
}


def change_both(app):
    return app.replace(NOTES, "pinned: 1", "pinned: 2").replace(NOTES, "days: 30", "days: 7")


def drop_parameters(app):
    """Dropping an argument is a suggestion, for each tool."""
    return app.replace(NOTES, "Note(id)", "Note()").replace(NOTES, "{ id, ", "{ ")
