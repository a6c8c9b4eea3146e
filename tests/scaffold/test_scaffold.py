import json
import subprocess

import pytest

from edge_sync.errors import EdgeError
from edge_sync.scaffold.definitions import parse_api
from edge_sync.scaffold.generated import scaffold_api
from edge_sync.scaffold.templates import TEMPLATES, write_template
from edge_sync.scaffold.validation import validate_tool
from tests.scratch import PROJECT, Scratch

API = """
/**
 * Search products by keyword.
 * @readonly
 * @untrusted
 */
interface SearchProducts extends Paged<1 | 2> {
  /** Words, as in "café". */
  query: string;
  inStock?: boolean;
}

/** Add an item to the cart. */
export type AddToCart = { line: Line };

interface Line { size: 's' | 'm' }

/** Generic. */
interface Paged<N> { page?: N }
"""

AWKWARD = """
/** It's "odd": ${x} `y` \\ </script> \u2028 end. @name cart.delete-all */
interface Delete {
  'with-dash'?: [string, (1 | 2)?, ...boolean[]];
  __proto__?: string;
  tree: Tree;
  again?: Delete;
  extra: { a: number; [key: string]: unknown };
  byId: Record<number, (string | null)[]>;
  none?: never;
  any: any;
}
interface Tree { kids: Tree[] }
/** One of two. */
type Either = { a: 1 } | { b: 'x' };
/** Nothing. */
interface Ping {}
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A folder that is in no repository."""
    monkeypatch.chdir(tmp_path)
    return Scratch(tmp_path).write({"api.ts": API})


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_each_type_gets_a_definition_and_a_handler(here):
    done = here.cli("scaffold", "--api", "api.ts")
    assert (done.returncode, done.stderr) == (0, "")
    assert names(here.root / "webmcp-out") == [
        "addToCart.handler.ts",
        "addToCart.webmcp.json",
        "searchProducts.handler.ts",
        "searchProducts.webmcp.json",
    ]
    definition = json.loads(here.read("webmcp-out/searchProducts.webmcp.json"))
    del definition["$comment"]
    assert definition == {
        "name": "searchProducts",
        "description": "Search products by keyword.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "page": {"type": "number", "enum": [1, 2]},
                "query": {"type": "string", "description": 'Words, as in "café".'},
                "inStock": {"type": "boolean"},
            },
            "required": ["query"],
        },
        "annotations": {"readOnlyHint": True, "untrustedContentHint": True},
    }


def test_a_handler_carries_the_reminders_that_apply_to_it(here):
    scaffold_api("api.ts", "out")
    search, add = (here.read(f"out/{n}.handler.ts") for n in ("searchProducts", "addToCart"))
    assert "Free text" in search and "confirm it" not in search
    assert "confirm it" in add and "consequentialHint: true" in add and "Free text" not in add


def test_handlers_compile_and_register_what_their_definitions_say(here):
    here.write({"awkward.ts": AWKWARD, "package.json": '{"type": "module"}'})
    tools = list(scaffold_api("awkward.ts", "out").tools)
    for name in TEMPLATES:
        result = scaffold_api(write_template(name), f"out/{name}", combined=True)
        assert result.notices == ()
        tools += result.tools
    handlers = list(map(str, here.root.glob("out/**/*.ts")))
    flags = ["--strict", "--noUnusedLocals", "--noUnusedParameters", "--outDir", "built"]
    command = [PROJECT / "node_modules/.bin/tsc", *flags, *handlers]
    assert subprocess.run(command, capture_output=True, text=True).stdout == ""
    script = """
        const seen = [];
        globalThis.document = { modelContext: { registerTool: async (tool) => seen.push(tool) } };
        for (const file of process.argv.slice(1)) await import(file);
        console.log(JSON.stringify(seen));
    """
    built = [path.as_uri() for path in here.root.glob("built/**/*.js")]
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script, *built])
    assert {t["name"]: t for t in json.loads(printed)} == {t["name"]: t for t in tools}
    assert {"cart.delete-all", "either", "ping", "createTask"} <= {t["name"] for t in tools}


def test_combined_writes_one_pair_of_files(here):
    assert here.cli("scaffold", "--api", "api.ts", "--combined", "-o", "a/b").returncode == 0
    assert names(here.root / "a/b") == ["tools.handlers.ts", "tools.webmcp.json"]
    listed = json.loads(here.read("a/b/tools.webmcp.json"))
    assert [tool["name"] for tool in listed] == ["searchProducts", "addToCart"]


def test_validate_writes_nothing_and_fails_on_a_name_that_browsers_reject(here):
    assert scaffold_api("api.ts", validate_only=True).problems == ()
    here.replace("api.ts", "AddToCart", "Añadir")
    done = here.cli("scaffold", "--api", "api.ts", "--validate")
    assert done.returncode == 1 and "añadir" in done.stdout
    assert scaffold_api("api.ts").problems
    assert names(here.root) == ["api.ts"]


def test_a_rerun_refreshes_what_nobody_edited_and_keeps_the_rest(here):
    scaffold_api("api.ts", "out")
    here.replace("out/addToCart.handler.ts", "void input;", "add(input);")
    here.replace("out/addToCart.webmcp.json", "Add an item", "Put an item")
    here.replace("out/searchProducts.handler.ts", "\n", "\r\n")
    here.replace("out/searchProducts.webmcp.json", "  ", "\t")
    here.replace("api.ts", "inStock", "onSale").replace("api.ts", "line:", "lines:")
    result = scaffold_api("api.ts", "out")
    assert [path.name for path in result.kept] == ["addToCart.webmcp.json", "addToCart.handler.ts"]
    assert "add(input);" in here.read("out/addToCart.handler.ts")
    assert "Put an item" in here.read("out/addToCart.webmcp.json")
    assert all("onSale" in path.read_text() for path in result.written) and result.written
    assert "is kept" in result.notices[0]


def test_a_file_that_something_else_wrote_is_kept(here):
    here.write({"out/addToCart.handler.ts": "mine"})
    scaffold_api("api.ts", "out")
    assert here.read("out/addToCart.handler.ts") == "mine"


def test_one_type_with_no_schema_stops_the_run_before_it_writes(here):
    here.replace("api.ts", "line: Line", "line: Line, done: () => void")
    done = here.cli("scaffold", "--api", "api.ts")
    assert done.returncode == 2 and "api.ts:13: no schema for `() => void`" in done.stderr
    assert names(here.root) == ["api.ts"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("  ", "\t").replace(";", "").encode(),
        lambda text: text.encode() + b"// caf\xe9\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_tools(here, save):
    here.write({"dossier é/api.ts": save(API.lstrip())})
    assert parse_api("dossier é/api.ts") == parse_api("api.ts")


def test_a_file_that_git_ignores_is_read_with_its_imports(repo, monkeypatch):
    api = "import { B } from '../b'; /** A. */ interface A extends B {}"
    repo.write({".gitignore": "*.ts", "x/a.ts": api, "b.ts": "export interface B { b: 1 }"})
    monkeypatch.chdir(repo.root / "x")
    assert parse_api("a.ts").tools[0]["inputSchema"]["required"] == ["b"]


def test_an_undocumented_type_of_its_own_gets_a_tool_and_a_notice(here):
    api = parse_api(here.write({"api.ts": "interface FetchURLList { a: 1 }"}).root / "api.ts")
    assert api.tools[0]["description"] == "Fetch url list."
    assert "no JSDoc" in api.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.ts", None, "no file gone.ts"),
        ("api.json", b"{}", "not TypeScript"),
        ("api.ts", b"type A = string", "no type that makes a tool"),
        ("api.ts", b"/** A. */ interface A {}\ninterface B { b: ", "api.ts:2 does not parse"),
        ("api.ts", API.encode("utf-16"), "not UTF-8"),
        ("api.ts", b"type A = " + b"[" * 5000 + b"]" * 5000, "levels deep"),
    ],
    ids=range(6),
)
def test_bad_input_is_named(here, name, content, message):
    here.write({name: content} if content else {})
    with pytest.raises(EdgeError, match=message):
        scaffold_api(name)


def test_two_tools_may_not_share_a_name(here):
    here.write({"api.ts": "/** A. */ interface Ab {}\n/** B. */ interface AB {}"})
    assert "another tool has this name" in scaffold_api("api.ts").problems[0]


def test_a_template_is_listed_written_and_never_overwritten(here):
    listed = here.cli("scaffold", "--list-templates").stdout
    expected = ["crud-api", "search", "form-handler", "data-transformer"]
    assert [line.split()[0] for line in listed.splitlines()] == expected
    assert here.cli("scaffold", "--template", "search").returncode == 0
    with pytest.raises(EdgeError, match="exists already"):
        write_template("search")
    with pytest.raises(EdgeError, match="choose from crud-api"):
        write_template("../api")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"name": "a b"}, "name"),
        ({"description": " "}, "description"),
        ({"annotations": {"readOnlyHint": "yes"}}, "readOnlyHint"),
        ({"inputSchema": {"type": "string"}}, 'type "object"'),
        ({"inputSchema": {"type": "object", "properties": {"a": {"type": "text"}}}}, "not valid"),
        ({"inputSchema": {"type": "object", "properties": {"a": {"pattern": "("}}}}, "not valid"),
        ({"inputSchema": {"type": "object", "$ref": "#/$defs/gone"}}, "not valid"),
        ({"inputSchema": {"type": "object", "properties": {}, "required": ["a"]}}, "requires `a`"),
    ],
)
def test_validation_names_what_is_wrong(change, problem):
    valid = {"name": "cart.add", "description": "Add.", "inputSchema": {"type": "object"}}
    assert validate_tool(valid) == []
    (found,) = validate_tool(valid | change)
    assert problem in found
