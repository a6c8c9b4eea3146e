"""The tools of a generated app, written in many styles."""

from dataclasses import dataclass
from random import Random

from benchmarks.refactors.app_text import call, specifier, styled
from benchmarks.refactors.model import ROLES, App, Operation

_VALUES = {"id": "n1", "other": "n2", "count": 3, "size": "small", "guard": True, "unused": "agent"}
_READS = (
    "return rows;",
    "return rows.map((row) => row.title);",
    "return rows.map(({ title, price }) => ({ title, price }));",
    "return rows.reduce((sum, row) => sum + row.price, 0) + ' for ' + rows[0]?.title;",
    "const [{ title: first, price }] = rows;\n    return `${first}: ${price}`;",
    "let sum = 0;\n    for (const row of rows) sum += row['price'];\n    return sum;",
    "return rows.filter((row) => row.price > 0).map((row) => [row.title, row.price]);",
)
_REGISTER = "for (const tool of [%s]) document.modelContext.registerTool(tool);\n"


@dataclass(frozen=True)
class Tool:
    name: str
    file: str
    imports: str
    text: str
    input: dict[str, object]


def random_tools(app: App, rng: Random) -> tuple[list[Tool], dict[str, str]]:
    """The tools, and their files. The last file is the one that registers them."""
    if rng.random() < 0.3:
        tools = [_tool(app, one, "src/webmcp", rng) for one in app.operations]
        imports = "".join(dict.fromkeys(tool.imports for tool in tools))
        end = styled(app, _REGISTER % ", ".join(tool.name for tool in tools))
        return tools, {tools[0].file: imports + "".join(tool.text for tool in tools) + end}
    folder = "src/edge-mcp/tools"
    tools = [_tool(app, one, f"{folder}/tool{one.number}", rng) for one in app.operations]
    imports = "".join(f"import {{ {tool.name} }} from './{tool.name}';\n" for tool in tools)
    registrar = f"{imports}\n{_REGISTER % ', '.join(tool.name for tool in tools)}"
    files = {tool.file: tool.imports + tool.text for tool in tools}
    return tools, files | {app.path(f"{folder}/index"): styled(app, registrar)}


def _tool(app: App, operation: Operation, stem: str, rng: Random) -> Tool:
    name = f"tool{operation.number}"
    inputs = {
        one.role: rng.choice([one.name, ROLES[one.role][1][0]]) for one in operation.parameters
    }
    values = {}
    if "guard" in inputs and rng.random() < 0.7:  # a dry run, and so a read-only tool
        values["guard"] = "true"
        del inputs["guard"]
    hints = "  annotations: { readOnlyHint: true },\n" * bool(values)
    prefix = rng.choice(["", "input."])
    values |= {role: prefix + key for role, key in inputs.items()}
    parameter = "input" if prefix else f"{{ {', '.join(inputs.values())} }}"
    imports, callee = _import(app, operation, stem, rng)
    text = (
        f"\nexport const {name} = {{\n  name: '{name}',\n  description: 'Work on an item.',\n"
        f"{_schema(app, inputs)}{hints}  async execute({parameter}{': any' * app.is_typed}) {{\n"
        f"    const rows = await {call(operation, values, callee)};\n"
        f"    {rng.choice(_READS)}\n  }},\n}};\n"
    )
    given = {key: _VALUES[role] for role, key in inputs.items()}
    return Tool(name, app.path(stem), styled(app, imports), styled(app, text), given)


def _schema(app: App, inputs: dict[str, str]) -> str:
    lines = ""
    for role, key in inputs.items():
        kind = f"'string', enum: {app.sizes}" if role == "size" else f"'{ROLES[role][0]}'"
        lines += f"      {key}: {{ type: {kind} }},\n"
    return (
        f"  inputSchema: {{\n    type: 'object',\n    properties: {{\n{lines}    }},\n"
        f"    required: {list(inputs.values())},\n  }},\n"
    )


def _import(app: App, operation: Operation, stem: str, rng: Random) -> tuple[str, str]:
    """The import, and the expression that then names the operation's export."""
    if operation.kind == "route":
        return "", ""
    if operation.kind == "action":
        return f"import {{ dispatch }} from '{specifier(stem, 'src/reducer')}';\n", ""
    home = "src/store" if app.has_barrel and rng.random() < 0.5 else operation.file
    source = rng.choice([specifier(stem, home), home.replace("src/", "@/")])
    name, alias = operation.exported, f"app{operation.number}"
    plain = (f"import {{ {name} }} from '{source}';\n", name)
    return rng.choice(
        [
            *[plain] * 3,
            (f"import {{ {name} as {alias} }} from '{source}';\n", alias),
            (f"import * as {alias} from '{source}';\n", f"{alias}.{name}"),
            ("", f"(await import('{source}')).{name}"),
        ]
    )
