"""Small apps for the tests of the analysis."""

import json
import subprocess

import edge_sync
from tests.scratch import PROJECT

TOOLS = "src/edge-mcp/tools"
CART = """
    const lines = new Map<string, number>();

    export function addLine(productId: string, qty: number) {
      lines.set(productId, (lines.get(productId) ?? 0) + qty);
      return lines.size;
    }

    export function countLines() {
      return [...lines.values()].reduce((sum, n) => sum + n, 0);
    }
"""
UI = """
    import { addLine } from './cart';

    export function onBuy(id: string) {
      addLine(id, 1);
    }
"""
SCHEMA = (
    "{ type: 'object', properties: { id: { type: 'string' }, n: { type: 'number' } },"
    " required: ['id', 'n'] }"
)


def descriptor(body, name="cart.add", schema=SCHEMA, params="{ id, n }", more=""):
    return (
        f"{{\n  name: '{name}',\n  description: 'Does a thing.',\n  inputSchema: {schema},\n{more}"
        f"  execute: async ({params}) => {{\n    {body}\n  }},\n}}"
    )


def tool_file(head, body, **parts):
    """A module that registers one tool."""
    return f"{head}\n\ndocument.modelContext.registerTool({descriptor(body, **parts)});\n".encode()


def cart_app(repo, body="return addLine(id, n);", **parts):
    tools = tool_file("import { addLine } from './cart';", body, **parts)
    return repo.commit({"src/cart.ts": CART, "src/ui.ts": UI, "src/tools.ts": tools})


def rename(repo, old, new, *paths):
    for path in paths:
        repo.replace(path, old, new)
    return repo


def findings(repo, severity=None, **options):
    found = edge_sync.check(repo.root, **options).findings
    return [finding for finding in found if severity in (None, finding.severity)]


def rules(repo, severity=None, **options):
    return [finding.rule for finding in findings(repo, severity, **options)]


def tools(repo):
    return {tool.name: tool for tool in edge_sync.list_tools(repo.root).tools}


def links(repo, name="cart.add"):
    return {(link.kind, link.file, link.symbol) for link in tools(repo)[name].links}


def generate(repo, **options):
    """Repair, and see that a second run finds nothing more to change."""
    result = edge_sync.generate(repo.root, engine="builtin", **options)
    assert not edge_sync.generate(repo.root, engine="builtin", **options).edits
    return result


def compile_and_run(repo, script):
    """Type-check and compile `src` with tsc, run `script` beside the output, and parse its JSON."""
    options = "--strict --module commonjs --target es2022 --lib es2022,dom --rootDir src".split()
    sources = [str(path.relative_to(repo.root)) for path in (repo.root / "src").rglob("*.ts")]
    out = repo.root.parent / "out"
    tsc = [PROJECT / "node_modules/.bin/tsc", "--ignoreConfig", *options, "--noUnusedLocals"]
    built = subprocess.run([*tsc, "--outDir", out, *sources], cwd=repo.root, capture_output=True)
    assert built.returncode == 0, built.stdout.decode()
    ran = subprocess.run(["node", "-e", script], cwd=out, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    return json.loads(ran.stdout)
