"""An error does not fade behind a syntax error or a barrel, and not knowing fails `--strict`."""

import json

import pytest

from edge_sync import api
from edge_sync.workspace.files import MAX_FILE_BYTES
from tests.scratch import Scratch

PIN = "export function pinNote(id: string) {\n  localStorage.setItem('pin', id);\n}\n"
OTHER = "export function count(a: number) {\n  return a + 1;\n}\n"
BROKEN = "export function count(a: number) {\n  return f(a +);\n}\n"
HUGE = "// padding\n" * (MAX_FILE_BYTES // 10)
TOOL = "src/tools/pin.ts"


def tool(imports="import { pinNote } from '../store';", body="pinNote(id)", name="pin"):
    return f"""{imports}
document.modelContext.registerTool({{
  name: '{name}',
  description: 'Pins a note.',
  inputSchema: {{ type: 'object', properties: {{ id: {{ type: 'string' }} }}, required: ['id'] }},
  execute: ({{ id }}: {{ id: string }}) => {body},
}});
"""


@pytest.fixture
def app(tmp_path):
    files = {
        "package.json": "{}",
        TOOL: tool(),
        "src/store.ts": "export * from './all';\n",
        "src/all.ts": "export * from './pins';\nexport { count } from './count';\n",
        "src/pins.ts": PIN,
        "src/count.ts": OTHER,
    }
    return Scratch.create(tmp_path / "app").commit(files)


def errors(app):
    return [(f.rule, f.tool) for f in api.check(app.root).findings if f.severity == "error"]


def test_a_rename_is_an_error_though_another_function_does_not_parse(app):
    app.commit({"src/pins.ts": PIN.replace("pinNote", "stickNote") + BROKEN})
    assert errors(app) == [("missing-symbol", "pin")]


def test_a_renamed_method_is_an_error_though_another_function_does_not_parse(app):
    store = "export const notes = {\n  pinNote(id: string) { history.pushState(id, ''); },\n};\n"
    app.commit(
        {"src/pins.ts": store, TOOL: tool("import { notes } from '../pins';", "notes.pinNote(id)")}
    )
    app.commit({"src/pins.ts": store.replace("pinNote", "stickNote") + BROKEN})
    assert errors(app) == [("missing-symbol", "pin")]


@pytest.mark.parametrize("gone", ["src/pins.ts", "src/count.ts", "src/all.ts"])
def test_any_file_that_is_gone_from_behind_a_barrel_is_an_error(app, gone):
    app.commit({gone: None})
    assert errors(app) == [("missing-module", "pin")]
    assert "which does not exist" in api.check(app.root).findings[0].message


@pytest.mark.parametrize(
    "line",
    [
        "// export * from './gone';",
        "export type { Gone } from './gone';",
        "export type * from './gone';",
        "export * from './generated/client';",
        "export * from './ignored';",
        "export * from 'a-package';",
        "export * from './store';",
    ],
)
def test_a_barrel_that_still_loads_is_no_error(app, line):
    app.commit({".gitignore": "ignored.ts\n", "src/all.ts": f"{app.read('src/all.ts')}{line}\n"})
    assert errors(app) == []


def test_types_alone_do_not_load_a_barrel(app):
    imports = "import type { count } from '../store';\nimport { pinNote } from '../pins';"
    app.commit(
        {TOOL: tool(imports), "src/store.ts": app.read("src/all.ts") + "export * from './x';"}
    )
    assert errors(app) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/pins.ts", PIN + HUGE),
        ("src/pins.ts", PIN.encode("utf-16")),
        ("src/pins.ts", "function open() {\n  if (a) {\n}\n" + PIN),
        ("src/pins.ts", PIN.replace("id);", "id +);")),
        ("src/all.ts", "export { pinNote,, from './pins';\n"),
        ("src/tools/other.ts", tool(name="other") + HUGE),
        (TOOL, tool(body="pinNote(id) + ")),
    ],
    ids=range(7),
)
def test_a_file_that_could_not_be_read_fails_a_strict_check(app, path, text):
    app.commit({path: text})
    done = app.cli("check", "--strict", "--format", "json", "--since", "HEAD")
    assert (done.returncode, json.loads(done.stdout)["unread"]) == (1, [path])
    assert path in done.stderr
    assert app.cli("check", "--since", "HEAD").returncode == 0


def test_a_linked_file_that_is_not_checked_out_is_unread(app):
    app.git("sparse-checkout", "set", "--no-cone", "/*", "!/src/pins.ts")
    assert api.check(app.root).unread == ("src/pins.ts",)


@pytest.mark.parametrize(
    "files",
    [
        {"src/pins.ts": PIN + BROKEN},
        {"src/count.ts": OTHER + HUGE},
        {TOOL: tool("", "id.length")},
    ],
    ids=range(3),
)
def test_an_unlinked_tool_or_damage_elsewhere_passes_a_strict_check(app, files):
    app.commit(files)
    assert app.cli("check", "--strict", "--since", "HEAD").returncode == 0


@pytest.mark.parametrize("query", ["worker", "raw", "url", "worker&inline"])
def test_a_bundlers_query_gives_a_default_export_and_still_needs_its_file(app, query):
    app.commit({TOOL: tool(f"import made from '../count?{query}';", "String(made) + id")})
    assert errors(app) == []
    app.commit({"src/count.ts": None})
    assert errors(app) == [("missing-module", "pin")]


def test_a_name_from_the_module_of_auto_imports_is_followed(app):
    app.commit(
        {
            "package.json": '{"dependencies": {"nuxt": "4"}}',
            "app/utils/pins.ts": PIN,
            "src/pins.ts": "export {};",
            TOOL: tool("import { pinNote, useFetch } from '#imports';"),
        }
    )
    [listed] = api.list_tools(app.root).tools
    assert [link.file for link in listed.links] == ["app/utils/pins.ts"]
    assert errors(app) == []
    app.commit({"app/utils/pins.ts": PIN.replace("pinNote", "stickNote")})
    assert errors(app) == [("missing-symbol", "pin")]


def test_a_name_lost_behind_a_barrel_that_passes_on_a_package_is_a_review(app):
    app.commit({"src/pins.ts": "export * from 'a-package';"})
    assert [one.rule for one in api.check(app.root).findings] == ["code-changed"]
