import json
import subprocess

import pytest

import edge_sync
from edge_sync.scaffold.adding.add import add_tool
from tests.scratch import PROJECT

NOTES = """
export const list = () => 1;
export const count = () => 2;
/** Pin a note. */
export const pin = (id: string) => `pinned ${id}`;
"""
IMPORT = "import { count, list } from './notes';\n"
REGISTER = "document.modelContext.registerTool"
LOOP = f"for (const tool of tools) {REGISTER}(tool);\n"


def tool(name):
    return (
        f"{{\n  name: '{name}',\n  description: 'Does it.',\n"
        f"  inputSchema: {{ type: 'object' }},\n  execute: async () => {name}(),\n}}"
    )


LIST, COUNT = tool("list"), tool("count")
LAYOUTS = {
    "array": f"const tools = [\n{LIST},\n{COUNT}\n];\n{LOOP}",
    "array on shared lines": f"const tools = [{LIST}, {COUNT}];\n{LOOP}",
    "calls": f"{REGISTER}({LIST})\n{REGISTER}({COUNT}) // the last\n",
    "calls in a function": f"function go(signal) {{\n{REGISTER}({LIST}, {{ signal }});\n"
    f"{REGISTER}({COUNT}, {{ signal }});\n}}\ngo();\n",
    "constants in an array": f"const a = {LIST};\nconst b = {COUNT};\nconst tools = [a, b];\n{LOOP}",
    "constants in an exported array": f"const a = {LIST};\nconst b = {COUNT};\n"
    f"export const tools = [a, b];\n{LOOP}",
    "constants in calls": f"const a = {LIST};\nconst b = {COUNT};\n{REGISTER}(a);\n{REGISTER}(b);",
}
RUN = """
const { runnerImport } = await import('vite');
const results = {};
for (const folder of JSON.parse(process.argv[1])) {
  const tools = {};
  globalThis.document = { modelContext: { registerTool: (tool) => (tools[tool.name] = tool) } };
  await runnerImport(`./${folder}/webmcp.ts`);
  results[folder] = [Object.keys(tools), await tools.pin.execute({ id: 'a' })];
}
console.log(JSON.stringify(results));
"""


def test_a_tool_joins_the_list_in_a_file_and_runs(repo):
    folders = [name.replace(" ", "-") for name in LAYOUTS]
    for folder, text in zip(folders, LAYOUTS.values(), strict=True):
        repo.write({f"{folder}/notes.ts": NOTES, f"{folder}/webmcp.ts": IMPORT + text})
    repo.commit({})
    for folder in folders:
        result = add_tool("notes.ts:pin", repo.root / folder, name="pin")
        assert (result.unplaced, result.refusals) == (None, ()), folder
        assert "import { count, list, pin } from" in repo.read(f"{folder}/webmcp.ts")
        assert not [
            f for f in edge_sync.check(repo.root / folder).findings if f.severity == "error"
        ]
    (repo.root / "node_modules").symlink_to(PROJECT / "node_modules")
    command = ["node", "--input-type=module", "-e", RUN, json.dumps(folders)]
    printed = json.loads(subprocess.check_output(command, cwd=repo.root, text=True))
    assert printed == {folder: [["list", "count", "pin"], "pinned a"] for folder in folders}


def test_no_byte_of_the_file_is_lost_and_undo_restores_it(repo):
    text = "\ufeff" + (IMPORT + LAYOUTS["calls"]).replace("\n", "\r\n")
    repo.write({"notes.ts": NOTES, "more.ts": "export default function more(n: number) {}"})
    (repo.root / "webmcp.ts").write_bytes(before := text.encode() + b"// caf\xe9\r\n")
    done = repo.commit({}).cli("add", "more.ts:more", "--name", "more")
    assert "~ webmcp.ts → more (confirm)" in done.stdout
    after = (repo.root / "webmcp.ts").read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n") and b"import more from './more'" in after
    lines = iter(after.split(b"\r\n"))
    assert all(line in lines for line in before.split(b"\r\n"))
    edge_sync.undo(repo.root)
    assert repo.status() == []


@pytest.mark.parametrize(
    ("cleanup", "wanted"),
    [
        ("for (const n of ['list', 'count']) unregisterTool(n);", "['list', 'count', 'pin']"),
        ("unregisterTool('list');\nunregisterTool('count');", "\nunregisterTool('pin');"),
        ("const all = ['list', 'count'];\nall.map((n) => unregisterTool(n));", "'count', 'pin']"),
        ("return ['count'];", "['count']"),
    ],
)
def test_its_name_is_listed_where_all_the_others_are(repo, cleanup, wanted):
    text = f"{IMPORT}{LAYOUTS['calls']}export function stop() {{\n{cleanup}\n}}"
    repo.commit({"notes.ts": NOTES, "webmcp.ts": text})
    assert add_tool("notes.ts:pin", repo.root, name="pin").files
    assert wanted in repo.read("webmcp.ts")


def test_of_several_files_it_joins_the_one_that_uses_the_same_module(repo):
    other = f"import {{ other }} from './other';\n{REGISTER}({tool('other')});"
    files = {"other.ts": "export const other = () => 1", "alone.ts": "export const go = () => 1"}
    repo.commit(files | {"notes.ts": NOTES, "a.ts": other, "b.ts": IMPORT + LAYOUTS["array"]})
    assert "several files hold tools" in add_tool("alone.ts:go", repo.root).unplaced
    assert [one.file for one in add_tool("notes.ts:pin", repo.root).files] == ["b.ts"]


def test_an_exported_descriptor_is_added_to_the_file_that_registers_the_others(repo):
    exported = f"{IMPORT}export const a = {LIST};\nexport const b = {COUNT};\n"
    main = f"import {{ a, b }} from './webmcp';\nconst tools = [a, b];\n{LOOP}"
    repo.commit({"notes.ts": NOTES, "webmcp.ts": exported, "main.ts": main})
    assert add_tool("notes.ts:pin", repo.root, name="pin").files
    assert repo.read("main.ts") == main.replace("a, b", "a, b, pinTool")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{REGISTER}({LIST});\nif (admin) {{ {REGISTER}({COUNT}); }}", "more than one list"),
        (f"{REGISTER}({LIST});\nif (admin) {REGISTER}({COUNT});", "more than one list"),
        (f"{REGISTER}({LIST}, 'list');\n{REGISTER}({COUNT}, 'count');", "not a list of plain"),
        (f"const [a, b] = [{LIST}, {COUNT}];\n{REGISTER}(a);", "not a list of plain"),
        (LAYOUTS["calls in a function"].replace("go(signal", "go(pin, signal"), "another pin"),
        (
            f"{LAYOUTS['array']}export const HARMLESS = ['list', 'count'];",
            "lists the tools by name",
        ),
        (
            "const read = (tool) => ({ ...tool, annotations: { readOnlyHint: true } });\n"
            f"const tools = [read({LIST}), read({COUNT})];\n{LOOP}",
            "would mark it read-only",
        ),
    ],
)
def test_where_the_place_takes_judgement_nothing_is_written(repo, text, reason):
    repo.commit({"notes.ts": NOTES, "webmcp.ts": IMPORT + text})
    assert reason in add_tool("notes.ts:pin", repo.root).unplaced
    assert repo.status() == []
