"""How large the agent's first request is, and whether its brief holds what the fix needs.

    python -m benchmarks.brief CASES CLONES --skills HUB

CASES is a JSON file whose `drift` list gives, for each commit in which tools had to follow an app:
`id`, `repo`, `commit`, `parent`, `app_root`, `tools_paths`, `tools_affected` and `app_symbols`
(`file:symbol`).
CLONES holds a clone of each repository at OWNER+NAME. The real Claude engine talks to a scripted
model on loopback, so nothing is spent, and a request's size includes all that the engine adds.
"""

import argparse
import json
import os
import posixpath
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from edge_sync import git
from tests.model_server import ModelServer

Case = dict[str, Any]
IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")


def lay_out(clone: Path, case: Case, top: Path) -> Path:
    """Two commits: the case's parent, then its change to the app without that to the tools."""
    git.run(top, "init")
    objects = git.run(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (top / ".git/objects/info/alternates").write_bytes(objects)
    tools = tuple(f"{path}/" for path in case["tools_paths"])
    before, after = (tree_entries(clone, case[key]) for key in ("parent", "commit"))
    drifted = {path: row for path, row in after.items() if not f"{path}/".startswith(tools)}
    drifted |= {path: row for path, row in before.items() if f"{path}/".startswith(tools)}
    for entries in (before, drifted):
        rows = os.fsencode("".join(f"{row}\t{path}\0" for path, row in entries.items()))
        git.run(top, "read-tree", "--empty")
        git.run(top, "update-index", "-z", "--index-info", stdin=rows)
        git.run(top, *IDENTITY, "commit", "--no-verify", "--no-gpg-sign", "-m", case["id"])
    git.run(top, "checkout-index", "--all", "--index")
    return top / case["app_root"]


def tree_entries(clone: Path, commit: str) -> dict[str, str]:
    """`MODE blob ID` by path, less the files that a partial clone lacks."""
    listed = ("rev-list", "--objects", "--no-walk", "--missing=print", commit)
    lacking = {line[1:] for line in git.run(clone, *listed).decode().split("\n") if line[:1] == "?"}
    rows = (row.split("\t", 1) for row in git.records(git.run(clone, "ls-tree", "-rz", commit)))
    return {path: row for row, path in rows if row.split()[2] not in lacking}


def first_request(app: Path, home: Path, skills: str) -> tuple[int, str]:
    """Its size in bytes and the brief in it; 0 where no model was called."""
    model = ModelServer()
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "EDGE_MCP_SKILLS": skills, **model.env()}
    command = [sys.executable, "-m", "edge_sync", "generate", "--dry-run", "--since", "HEAD~1"]
    done = subprocess.run(command, cwd=app, env=env, capture_output=True, text=True)
    model.close()
    if done.returncode > 1 or "built-in" in done.stderr:
        sys.exit(f"{app}: {done.stderr}")
    if not model.requests:
        return 0, ""
    size = next(int(sent["content-length"]) for sent in model.headers if sent["content-length"])
    return size, model.sent.partition("<app-data>\n")[2].partition("\n</app-data>")[0]


def section(brief: str, title: str) -> str:
    return f"\n{brief}".partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def shows_tool(brief: str, case: Case) -> bool:
    """The code of an affected tool; or, if the fix only adds tools, that of a neighbour."""
    listed = {line.partition(" (")[0] for line in section(brief, "Tools").splitlines()}
    code = section(brief, "Tool code")
    names = listed.intersection(case["tools_affected"]) or listed
    if "could not read" in section(brief, "Tools"):
        names = case["tools_affected"]
    return any(re.search(rf"""["'`]{re.escape(name)}["'`:]""", code) for name in names)


def shows_change(brief: str, case: Case) -> bool:
    """A symbol that drifted, in a diff of its file or among what is deleted from it."""
    parts = f"\n{section(brief, 'Changed code')}".partition("\nBy name only:")[0].split("\n### ")
    deleted = section(brief, "Deleted code").splitlines()
    for drifted in case["app_symbols"]:
        path, _, symbol = drifted.partition(":")
        file, name = posixpath.relpath(path, case["app_root"]), symbol.rpartition(".")[2]
        diffs = [part for part in parts if part.startswith(f"{file}:")]
        if any(name in text for text in (*diffs, *(row for row in deleted if file in row))):
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--skills", required=True, help="the hub, as EDGE_MCP_SKILLS takes it")
    args = parser.parse_args()
    sizes, complete = [], 0
    cases = json.loads(args.cases.read_text("utf-8"))["drift"]
    for case in cases:
        clone = args.clones.resolve() / case["repo"].replace("/", "+")
        with tempfile.TemporaryDirectory() as top, tempfile.TemporaryDirectory() as home:
            app = lay_out(clone / "repo" if (clone / "repo").is_dir() else clone, case, Path(top))
            size, brief = first_request(app, Path(home), args.skills)
        shown = {"the tool": shows_tool(brief, case), "the change": shows_change(brief, case)}
        lacks = " and ".join(part for part, is_shown in shown.items() if not is_shown)
        print(f"{case['id']:32} {size / 1000:6.1f} KB  {lacks and f'lacks {lacks}'}", flush=True)
        sizes.append(size)
        complete += not lacks
    sent = [size / 1000 for size in sizes if size]
    print(f"first request: median {statistics.median(sent):.1f} KB, largest {max(sent):.1f} KB")
    print(f"of {len(cases)} briefs, {complete} show both an affected tool and the changed code")


if __name__ == "__main__":
    main()
