"""How large the agent's first request is, and whether its brief names the code that drifted.

    python -m benchmarks.brief CASES CLONES --skills HUB

CASES is a JSON file whose `drift` list gives, for each commit in which tools had to follow an app:
`id`, `repo`, `commit`, `parent`, `app_root`, `tools_paths` and `app_symbols` (`file:symbol`).
CLONES holds a clone of each repository at OWNER+NAME. The real Claude engine talks to a scripted
model on loopback, so nothing is spent, and a request's size includes all that the engine adds.
"""

import argparse
import json
import os
import posixpath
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--skills", required=True, help="the hub, as EDGE_MCP_SKILLS takes it")
    args = parser.parse_args()
    sizes, named, shown = [], 0, 0
    cases = json.loads(args.cases.read_text("utf-8"))["drift"]
    for case in cases:
        clone = args.clones.resolve() / case["repo"].replace("/", "+")
        with tempfile.TemporaryDirectory() as top, tempfile.TemporaryDirectory() as home:
            app = lay_out(clone / "repo" if (clone / "repo").is_dir() else clone, case, Path(top))
            size, brief = first_request(app, Path(home), args.skills)
        files = [
            posixpath.relpath(s.rpartition(":")[0], case["app_root"]) for s in case["app_symbols"]
        ]
        is_named = any(file in brief for file in files)
        is_shown = any(f"### {file}:" in brief for file in files)
        verdict = "shows its change" if is_shown else "names it" if is_named else "MISSES it"
        print(f"{case['id']:32} {size / 1000:6.1f} KB  {verdict}", flush=True)
        sizes.append(size)
        named, shown = named + is_named, shown + is_shown
    sent = [size / 1000 for size in sizes if size]
    print(f"first request: median {statistics.median(sent):.1f} KB, largest {max(sent):.1f} KB")
    print(f"of {len(cases)} briefs, {named} name a drifted file, and {shown} show a change in one")


if __name__ == "__main__":
    main()
