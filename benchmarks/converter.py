"""The type-to-schema converter on ts-json-schema-generator's own test set, and beside it for time.

Run `.venv/bin/python benchmarks/converter.py CHECKOUT`, with a checkout of
vega/ts-json-schema-generator. The cases are those that its tests run with no options.

Both schemas are first brought to one spelling: `$ref` is inlined, draft-07 tuples become
`prefixItems`, and `additionalProperties: false`, an empty `properties` and the order of `enum`,
`required`, `type` and `anyOf` are ignored. Everything else must be equal, descriptions included.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from edge_sync.errors import EdgeError
from edge_sync.scaffold.definitions import type_schema

PROJECT = Path(__file__).parent.parent
LEAST_MATCHES = 100
MOST_TIME = 0.2
DEPTH = 6  # to which recursive schemas are unrolled

CASE = re.compile(r'assertValidSchema\(\s*"([^"]+)",\s*"([\w.]+)"\s*\)')
SMALL_FILE = """
/** Search products by keyword. */
export interface SearchProducts {
  /** Words to look for. */
  query: string;
  category?: "electronics" | "clothing" | "home";
  /** @minimum 1 */
  limit?: number;
}
"""


def cases(checkout: Path) -> Iterator[tuple[Path, str, Any]]:
    tests = sorted(checkout.glob("test/valid-data-*.test.ts"))
    named = dict(pair for file in tests for pair in CASE.findall(file.read_text()))
    for name, root in sorted(named.items()):
        folder = checkout / "test" / "valid-data" / name
        if (folder / "main.ts").exists():
            yield folder, root, canonical(json.loads((folder / "schema.json").read_text()))


def canonical(schema: Any, root: Any = None, depth: int = DEPTH) -> Any:
    if not isinstance(schema, dict) or depth == 0:
        return schema if depth else "…"
    root, schema = root or schema, dict(schema)
    while schema.get("$ref", "").startswith("#"):
        target = root
        for step in schema.pop("$ref").split("/")[1:]:
            target = target[unquote(step)]
        schema = target | schema
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema.pop("items")
        schema |= {"items": schema.pop("additionalItems")} if "additionalItems" in schema else {}
    found = {}
    for key, part in schema.items():
        ignored = key in ("$schema", "$defs", "definitions")
        if ignored or (key, part) in (("additionalProperties", False), ("properties", {})):
            continue
        if key in ("properties", "patternProperties"):
            part = {name: canonical(one, root, depth - 1) for name, one in part.items()}
        elif key in ("items", "additionalProperties"):
            part = canonical(part, root, depth - 1)
        elif key in ("anyOf", "prefixItems"):
            part = [canonical(one, root, depth - 1) for one in part]
        if key in ("anyOf", "enum", "required", "type") and isinstance(part, list):
            part = sorted(part, key=lambda one: json.dumps(one, sort_keys=True))
        found[key] = part
    return found


def difference(ours: Any, theirs: Any, path: str = "#") -> str:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        key = next(k for k in [*ours, *theirs] if ours.get(k, ...) != theirs.get(k, ...))
        return difference(ours.get(key), theirs.get(key), f"{path}/{key}")
    return f"{path} is {json.dumps(ours)[:150]}, and theirs {json.dumps(theirs)[:150]}"


def compare(checkout: Path, objects: bool) -> int:
    tally: Counter[str] = Counter()
    for folder, root, expected in cases(checkout):
        if (expected.get("type") == "object") != objects:
            continue
        try:
            ours = canonical(type_schema(folder / "main.ts", root))
            verdict = "match" if ours == expected else "differ"
            detail = "" if ours == expected else difference(ours, expected)
        except EdgeError as error:
            verdict, detail = "refused", str(error)
        tally[verdict] += 1
        if detail:
            print(f"  {verdict:<8}{folder.name}: {detail}")
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in ("match", "refused", "differ"))
    print(f"{tally.total()} cases with {'an object' if objects else 'another'} root: {counts}\n")
    return tally["match"]


def time_ratio(rounds: int) -> float:
    """Whole runs, from the start of the process to the files on disk, in a shuffled order."""
    theirs = PROJECT / "node_modules/ts-json-schema-generator/bin/ts-json-schema-generator.js"
    ours = [Path(sys.executable).with_name("edge-mcp"), "scaffold", "--api", "api.ts"]
    flags = ["--path", "api.ts", "--type", "SearchProducts", "--out", "schema.json"]
    commands = {
        "edge-mcp scaffold": ours,
        "ts-json-schema-generator": ["node", theirs, *flags],
        "ts-json-schema-generator --no-type-check": ["node", theirs, *flags, "--no-type-check"],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for name in random.Random(0).sample([*commands] * rounds, len(commands) * rounds):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "api.ts").write_text(SMALL_FILE)
            env = {"PATH": os.environ["PATH"], "HOME": folder}
            start = time.perf_counter()
            subprocess.run(commands[name], cwd=folder, env=env, check=True, capture_output=True)
            times[name].append(time.perf_counter() - start)
    medians = [statistics.median(each) for each in times.values()]
    for name, median in zip(times, medians, strict=True):
        print(f"{name:<42}{median:.3f} s   ours takes {medians[0] / median:.2f} of this")
    return medians[0] / medians[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=9, help="timed runs of each; 0 for none")
    parser.add_argument("--all", action="store_true", help="also the roots that are no object")
    arguments = parser.parse_args()
    if not (arguments.checkout / "test" / "valid-data").is_dir():
        sys.exit(f"{arguments.checkout} is not a checkout of vega/ts-json-schema-generator")
    if arguments.all:
        compare(arguments.checkout, objects=False)
    matches = compare(arguments.checkout, objects=True)
    ratio = time_ratio(arguments.rounds) if arguments.rounds else 0
    if matches < LEAST_MATCHES or ratio > MOST_TIME:
        sys.exit(f"The targets are {LEAST_MATCHES} matches, and {MOST_TIME} of the time.")


if __name__ == "__main__":
    main()
