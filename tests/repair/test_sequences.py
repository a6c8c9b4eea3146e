"""Random sequences of refactors, each of which has one right repair."""

import random
from dataclasses import dataclass, field

import pytest

from tests.apps import TOOLS, compile_and_run, generate, rules

NOUNS = ("apple", "brick", "cloud", "drum", "ember")
INPUT = {"id": "ID", "label": "LABEL", "note": "NOTE", "mode": "fast"}


@dataclass
class Operation:
    noun: str
    name: str
    file: str
    parameters: list = field(default_factory=lambda: list(INPUT))
    modes: list = field(default_factory=lambda: ["fast", "slow"])
    gathered: bool = False

    def source(self):
        kinds = {
            p: " | ".join(map(repr, self.modes)) if p == "mode" else "string"
            for p in self.parameters
        }
        typed = ", ".join(f"{name}: {kind}" for name, kind in kinds.items())
        listed = f"{{ {', '.join(self.parameters)} }}: {{ {typed} }}" if self.gathered else typed
        body = f"log.push({{ {self.noun}: {{ {', '.join(sorted(self.parameters))} }} }});"
        return f"export function {self.name}({listed}) {{\n  {body}\n}}\n"


def tool_source(operation):
    return f"""import {{ {operation.name} }} from '../../{operation.file}';

export const tool = {{
  name: '{operation.noun}',
  description: 'Does a thing.',
  inputSchema: {{
    type: 'object',
    properties: {{
      id: {{ type: 'string' }},
      label: {{ type: 'string' }},
      note: {{ type: 'string' }},
      mode: {{ type: 'string', enum: ['fast', 'slow'] }},
    }},
    required: ['id', 'label', 'note', 'mode'],
  }},
  execute({{ id, label, note, mode }}: any) {{
    {operation.name}(id, label, note, mode);
  }},
}};
"""


def write_app(repo, operations):
    for path in repo.root.glob("src/m*.ts"):
        path.unlink()
    for file in {operation.file for operation in operations}:
        sources = [operation.source() for operation in operations if operation.file == file]
        repo.write(
            {f"src/{file}.ts": "\n".join(["import { log } from './log';\n", *sources]).encode()}
        )


def refactor(operations, chosen, kind, rng):
    fresh = rng.randrange(10**6)
    if kind in ("rename", "rename and move"):
        chosen.name = f"{chosen.noun}V{fresh}"
    if kind in ("move", "rename and move"):
        chosen.file = rng.choice([f"m{fresh}", rng.choice(operations).file])
    if kind == "reorder":
        rng.shuffle(chosen.parameters)
    elif kind == "gather":
        chosen.gathered = True
    elif kind == "drop" and (spare := [p for p in chosen.parameters if p in ("label", "note")]):
        chosen.parameters.remove(rng.choice(spare))
    elif kind == "enum":
        chosen.modes = ["fast", f"mode{fresh}"]
    elif kind == "remove" and len(operations) > 1:
        operations.remove(chosen)


KINDS = ("rename", "move", "rename and move", "reorder", "gather", "drop", "enum", "remove")
RUN = f"""const {{ tools }} = require('./edge-mcp/tools'); tools.forEach((tool) => tool.execute({INPUT}));
console.log(JSON.stringify([require('./log').log, tools.map((tool) => tool.inputSchema)]));"""


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_refactors_ends_clean(repo, seed):
    rng = random.Random(seed)
    operations = [
        Operation(noun, f"{noun}Now", f"m{index // 2}") for index, noun in enumerate(NOUNS)
    ]
    index = (
        "".join(f"import {{ tool as {n} }} from './{n}';\n" for n in NOUNS)
        + f"export const tools = [{', '.join(NOUNS)}];\n"
    )
    files = {f"{TOOLS}/{o.noun}.ts": tool_source(o) for o in operations} | {
        f"{TOOLS}/index.ts": index
    }
    ending = rng.choice(["\n", "\r\n"])
    repo.write({path: text.replace("\n", ending).encode() for path, text in files.items()})
    write_app(repo.write({"src/log.ts": "export const log: unknown[] = [];\n"}), operations)
    repo.commit()
    for _ in range(4):
        for chosen in rng.sample(operations, rng.randint(1, min(3, len(operations)))):
            refactor(operations, chosen, rng.choice(KINDS), rng)
            write_app(repo, operations)
            if rng.random() < 0.6:
                repo.commit()
        assert generate(repo, unsafe=True).exit_code == 0
        assert rules(repo.commit(), "error") == []
    log, schemas = compile_and_run(repo, RUN)
    assert log == [{o.noun: {name: INPUT[name] for name in o.parameters}} for o in operations]
    assert [set(schema["properties"]) for schema in schemas] == [
        set(o.parameters) for o in operations
    ]
    assert [schema["properties"]["mode"]["enum"] for schema in schemas] == [
        o.modes for o in operations
    ]
    for path in (repo.root / TOOLS).iterdir():
        assert path.read_bytes().count(b"\n") == path.read_bytes().count(ending.encode())
