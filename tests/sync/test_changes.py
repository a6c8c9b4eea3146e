from edge_sync.repair.run import repair
from edge_sync.rules.run import analyse
from edge_sync.sync.changes import describe
from edge_sync.workspace.app import open_app
from edge_sync.workspace.files import Overlay
from tests.sync.samples import CART_ADD, TOOLS, rename_add_line

SEARCH = f"{TOOLS}/products-search.ts"


def changes(scratch, path, *replacements):
    """The report of the repairs, and of these edits on top of them."""
    app = open_app(scratch.root)
    before = analyse(app, app.tree)
    repaired = repair(before)
    content = repaired.analysis.index.project.files.read(path).decode()
    for old, new in replacements:
        content = content.replace(old, new)
    edits = repaired.edits | {path: content.encode()}
    return describe(before, before.on(Overlay(app.tree, edits)), edits, repaired).changes


def test_every_new_input_and_enum_value_is_named(shop):
    nested = "price: { type: 'object', properties: { most: { type: 'number' } } },\n query: {"
    (change,) = changes(shop, SEARCH, ("query: {", nested), ("'gear']", "'gear', 'staff']"))
    assert change.new_inputs == ("price", "price.most")
    assert "now accepts category=staff" in change.reason


def test_a_new_input_is_named_in_any_branch_of_a_schema(shop):
    either = (
        "by: { anyOf: [{ type: 'string' }, { items: { properties: { id: {} } } }] },\n query: {"
    )
    (change,) = changes(shop, SEARCH, ("query: {", either))
    assert change.new_inputs == ("by", "by.id")


def test_a_repair_does_not_hide_what_the_agent_did_to_the_same_tool(shop):
    (change,) = changes(rename_add_line(shop), CART_ADD, ("Add a product", "Put a product"))
    assert "addItem" in change.reason
    assert change.reason.endswith("; description changed")


def test_only_the_edited_one_of_several_tools_in_a_file_is_reported(repo):
    entry = "{ name: %s, description: '%s', inputSchema: {}, execute: () => save() },\n"
    entries = entry % ("'a'", "One.") + entry % ("prefix + 'b'", "Two.") + entry % ("'c'", "Three.")
    head = "import { save, prefix } from './api';\nconst tools = [\n"
    tail = "];\ntools.forEach((tool) => document.modelContext.registerTool(tool));"
    repo.commit({"tools.ts": head + entries + tail, "api.ts": "export function save() {}"})
    found = changes(repo, "tools.ts", ("'One.',", "\n'First.',"))
    assert [(change.action, change.tool) for change in found] == [("changed", "a")]


def test_the_last_tool_left_in_a_file_is_not_reported_as_changed(repo):
    entry = "document.modelContext.registerTool({ name: '%s', description: 'It.', execute: save });"
    head = "import { save } from './api';\n"
    repo.commit(
        {"tools.ts": head + entry % "a" + entry % "b", "api.ts": "export function save() {}"}
    )
    found = changes(repo, "tools.ts", (entry % "a", ""))
    assert [(change.action, change.tool) for change in found] == [("removed", "a")]


def test_a_tool_that_is_taken_out_of_the_registrar_is_named(shop):
    (change,) = changes(shop, f"{TOOLS}/index.ts", ("  wishlistAdd,\n", ""))
    assert (change.tool, change.reason) == ("wishlist.add", "taken out of the registrar")
