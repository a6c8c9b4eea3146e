"""Apps that grow in one respect alone. In each, the last commit changes the app after its tools."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.generated_app import History

_STATE = "export const items = new Map<string, { count: number }>();\n"
_FUNCTION = """\
export function {name}(id: string) {{
  const item = items.get(id);
  if (!item) throw new Error('No item for {name_in_text}');
  item.count += {step};
  return item;
}}
"""
_TOOL = """\
{imports}document.modelContext.registerTool({{
  name: 'tool{number}',
  description: 'Counts an item.',
  inputSchema: {{ type: 'object', properties: {{ id: {{ type: 'string' }} }}, required: ['id'] }},
  execute: ({{ id }}) => {call},
}});
"""
_ROUTE = """\
export async function POST(request: Request) {{
  const {{ id }} = await request.json();
  return Response.json({{ id, step: {step} }});
}}
"""
_FEW_TOOLS = 10


def _modules(count: int, verb: str = "bump", step: int = 1) -> dict[str, str]:
    files = {"package.json": "{}\n", "src/state.ts": _STATE}
    for number in range(count):
        names = [f"{verb}Item{number}", *(f"other{number}x{n}" for n in range(5))]
        functions = (
            _FUNCTION.format(name=name, name_in_text=f"{number} {n}", step=step + number)
            for n, name in enumerate(names)
        )
        files[f"src/part{number}.ts"] = "import { items } from './state';\n" + "".join(functions)
    return files


def _tools(count: int) -> dict[str, str]:
    files = {}
    for n in range(count):
        imports = f"import {{ bumpItem{n} }} from '../../part{n}';\n"
        text = _TOOL.format(imports=imports, number=n, call=f"bumpItem{n}(id)")
        files[f"src/edge-mcp/tools/tool{n}.ts"] = text
    return files


def files(history: History, count: int) -> None:
    history.commit("Start", _modules(count) | _tools(_FEW_TOOLS))
    history.commit("Change every file", _modules(count, step=2))


def tools(history: History, count: int) -> None:
    history.commit("Start", _modules(count) | _tools(count))
    history.commit("Change every file", _modules(count, step=2))


def commits(history: History, count: int) -> None:
    history.commit("Start", _modules(100) | _tools(_FEW_TOOLS))
    for number in range(count):
        path = f"src/part{number % 100}.ts"
        history.commit("Change a file", {path: history.files[path].replace("+= ", "+= 1", 1)})


def routes(history: History, count: int) -> None:
    """Every tenth has a tool."""
    start = {"package.json": '{ "dependencies": { "next": "15.0.0" } }\n'}
    for n in range(0, count, 10):
        call = f"fetch('/api/part{n}', {{ method: 'POST', body: JSON.stringify({{ id }}) }})"
        start[f"src/edge-mcp/tools/tool{n}.ts"] = _TOOL.format(imports="", number=n, call=call)
    paths = [f"src/app/api/part{n}/route.ts" for n in range(count)]
    history.commit("Start", start | dict.fromkeys(paths, _ROUTE.format(step=1)))
    history.commit("Change every route", dict.fromkeys(paths, _ROUTE.format(step=2)))


def renames(history: History, count: int) -> None:
    history.commit("Start", _modules(count) | _tools(count))
    history.commit("Rename what each tool calls", _modules(count, "raise"))


Shape = Callable[[History, int], None]
# Each with its smaller size.
SHAPES: dict[Shape, int] = {files: 500, tools: 40, commits: 500, routes: 100, renames: 40}


def build(top: Path, shape: Shape, count: int) -> Path:
    history = History()
    shape(history, count)
    history.write(top)
    return top
