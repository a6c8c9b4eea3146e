import pytest

from tests.apps import TOOLS, compile_and_run, descriptor, generate

ONE = descriptor("return 1;", "NAME", params="")
REGISTER = "document.modelContext.registerTool"
# How a tool file is written, the registrar with `a` alone, and with `b` too.
STYLES = {
    "an array, an entry a line": (
        f"export const tool = {ONE};",
        "import { tool as a } from './a';\n\nconst tools = [\n\ta\n];\n",
        "import { tool as a } from './a';\nimport { tool as b } from './b';\n\nconst tools = [\n\ta,\n\tb\n];\n",
    ),
    "one line, double quotes, no semicolons, endings": (
        f"export default {ONE}",
        'import a from "./a.js"\nexport const all = [a]\n',
        'import a from "./a.js"\nimport b from "./b.js"\nexport const all = [a, b]\n',
    ),
    "a call each, with CRLF": (
        f"export const NAME = {ONE};",
        f"import {{a}} from './a';\r\n\r\n{REGISTER}(a, options);\r\n",
        f"import {{a}} from './a';\r\nimport {{b}} from './b';\r\n\r\n{REGISTER}(a, options);\r\n{REGISTER}(b, options);\r\n",
    ),
    "factories": (
        f"export const NAME = () => ({ONE});",
        "import { a } from './a';\nexport const make = () => [a()];\n",
        "import { a } from './a';\nimport { b } from './b';\nexport const make = () => [a(), b()];\n",
    ),
    "factories of lists": (
        f"export function NAME() {{ return [{ONE}]; }}",
        "import { a } from './a';\nexport const all = [...a()];\n",
        "import { a } from './a';\nimport { b } from './b';\nexport const all = [...a(), ...b()];\n",
    ),
    "lists": (
        f"export const NAME = [{ONE}];",
        "import { a } from './a';\nexport const all = [...a];\n",
        "import { a } from './a';\nimport { b } from './b';\nexport const all = [...a, ...b];\n",
    ),
    "files that register themselves": (
        f"{REGISTER}({ONE});",
        "import './a';\n",
        "import './a';\nimport './b';\n",
    ),
    "re-exports": (
        f"export const tool = {ONE};",
        "export { tool as a } from './a';\n",
        "export { tool as a } from './a';\nexport { tool as b } from './b';\n",
    ),
}


@pytest.mark.parametrize(("tool", "one", "two"), STYLES.values(), ids=STYLES)
def test_the_registrar_gains_and_loses_an_entry_in_its_own_style(repo, tool, one, two):
    index = f"{TOOLS}/index.ts"
    repo.commit({f"{TOOLS}/a.ts": tool.replace("NAME", "a").encode(), index: one.encode()})
    generate(repo.write({f"{TOOLS}/b.ts": tool.replace("NAME", "b").encode()}), unsafe=True)
    assert repo.read(index) == two
    generate(repo.commit().write({f"{TOOLS}/b.ts": None}))
    assert repo.read(index) == one


def test_a_renamed_tool_file_keeps_its_entry(shop):
    before = shop.read(f"{TOOLS}/index.ts")
    shop.git("mv", f"{TOOLS}/cart-add.ts", f"{TOOLS}/add.ts")
    generate(shop)
    assert shop.read(f"{TOOLS}/index.ts") == before.replace("./cart-add", "./add")


def test_a_glob_needs_no_entry(repo):
    index = "const all = import.meta.glob('./*.ts', { eager: true });"
    assert not generate(
        repo.commit({f"{TOOLS}/a.ts": f"export default {ONE}".encode(), f"{TOOLS}/index.ts": index})
    ).edits


def test_an_empty_registrar_takes_its_first_tools_and_runs_them(repo):
    index = f"// Ours.\n\ndeclare const document: any;\nexport const tools: object[] = [];\ntools.forEach((t) => {REGISTER}(t));\n"
    files = {
        f"{TOOLS}/{n}.ts": f"export const tool = {ONE};".replace("NAME", n).encode()
        for n in ("delete", "2-b")
    }
    generate(repo.commit({f"{TOOLS}/index.ts": index}).write(files), unsafe=True)
    script = """const names = []; globalThis.document = { modelContext: { registerTool: (t) => names.push(t.name) } };
    require('./edge-mcp/tools'); console.log(JSON.stringify(names));"""
    assert compile_and_run(repo, script) == ["2-b", "delete"]
    assert repo.read(f"{TOOLS}/index.ts").startswith("// Ours.\n")
