"""How many renames, moves and removals in real apps `generate` repairs with no model.

    python -m benchmarks.repairs [CASES CLONES] [--app DIR]... [--each N] [--seed N] [--keep DIR]

CASES is a JSON file whose `apps` list gives `id`, `repo`, `commit`, `app_root` and `tools_paths`.
CLONES holds a clone of each repository at OWNER+NAME. An --app is copied, and `list` says which of
its files hold tools.

TypeScript's language service, and none of our analysis, finds the declarations that tool files
use and refactors the whole app. All but the edits to tool files is committed (in a component that
holds tools, all but the edits to its tools); `generate` must then arrive at those edits, give or
take an alias or a split import. A removal is run with --unsafe, and just the tools with no other
operation must go.
"Rightly left" is a removal that calls for findings and no edit; it does not count as repaired.
A refactor is passed over, before `generate` runs, only if the compiler cannot make it cleanly or
it touches no tool. It exits 1 if under 90% are repaired, any wrongly, or an app cannot run.
"""

import argparse
import json
import os
import posixpath
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import verdicts
from benchmarks.brief import tree_entries
from benchmarks.copies import bare_env, copy_files
from benchmarks.verdicts import REPAIRED, RIGHTLY_LEFT, VERDICTS, WRONG, Attempt, Json
from edge_sync import git
from examples.demo import GIT_ENV, commit

# Each kind of refactor, and what a declaration must be for it to apply.
KINDS = {
    "rename": "name",
    "move a file": "isMovable",
    "move a declaration": "isMovable",
    "rename and move": "isMovable",
    "remove all that a tool does": "isSole",
    "remove another function": "isFunction",
}
PASSED_OVER = "passed over"
TARGET = 0.9
Edits = dict[str, str | None]


class CannotRun(Exception):
    pass


@dataclass
class Bench:
    """One app, in a scratch repository, and the compiler that has it open."""

    app: Path
    env: dict[str, str]
    compiler: subprocess.Popen[str]

    def ask(self, *call: object) -> Any:
        print(json.dumps(call), file=self.compiler.stdin, flush=True)
        answer = json.loads(self.compiler.stdout.readline() or '{"error": "node stopped"}')
        if "error" in answer:
            raise CannotRun(answer["error"])
        return answer["result"]

    def edge_mcp(self, *args: str) -> Json:
        command = [sys.executable, "-m", "edge_sync", *args, "--format", "json"]
        done = subprocess.run(command, cwd=self.app, env=self.env, capture_output=True)
        if done.returncode > 1 or not done.stdout:
            raise CannotRun(done.stderr.decode(errors="replace").strip())
        return json.loads(done.stdout)

    def generate(self, *options: str) -> list[Json]:
        findings = self.edge_mcp("generate", "--engine", "builtin", *options)["findings"]
        return [f for f in findings if f["severity"] != "warning"]

    def git(self, *args: str) -> bytes:
        return git.run(self.app, *args, env=GIT_ENV)

    def write(self, edits: Edits) -> None:
        for name, text in edits.items():
            (path := self.app / name).parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_bytes(text.encode())

    def uncommitted(self) -> Edits:
        paths = (self.app / p for p in git.records(self.git("ls-files", "-zmo")))
        return {
            p.relative_to(self.app).as_posix(): p.read_bytes().decode() if p.exists() else None
            for p in paths
        }


def _new_name(old: str, rng: random.Random) -> str:
    """Another first word, one more word, or nothing in common."""
    if old.isupper():
        return rng.choice([f"APP_{old}", f"{old}_V2", "MAIN_SETTING"])
    rest = re.sub(r"^.[^A-Z]*", "", old)
    new = rng.choice([f"perform{rest or 'Step'}", f"{old}Now", "carryOut"])
    return new[0].upper() + new[1:] if old[0].isupper() else new


def _steps(kind: str, target: Json, rng: random.Random) -> list[tuple[str, str]]:
    folder, name = posixpath.split(target["file"])
    other = f"relocated{posixpath.splitext(name)[1]}"
    places = [f"core/{name}", other, f"core/{other}"]
    file = ("moveFile", posixpath.join(folder, rng.choice(places)))
    declaration = ("moveDeclaration", posixpath.join(folder, other))
    rename = ("rename", _new_name(target["name"], rng))
    return {
        "rename": [rename],
        "move a file": [file],
        "move a declaration": [declaration],
        "rename and move": [rename, rng.choice([file, declaration])],
    }.get(kind, [("remove", "")])


def _candidates(kind: str, targets: list[Json], rng: random.Random) -> list[Json]:
    fit = [target for target in targets if target[KINDS[kind]]]
    if kind == "remove another function":
        fit = [target for target in fit if not target["isSole"]]
    if kind == "move a file":
        fit = list({target["file"]: target for target in fit}.values())
    return rng.sample(fit, len(fit))


@dataclass
class Trials:
    bench: Bench
    tool_files: list[str]
    known: set[tuple[str, str | None, str]]  # the findings that the app came with
    original: Json

    def run(self, target: Json, steps: list[tuple[str, str]]) -> tuple[str, str]:
        bench, is_removal = self.bench, steps[0][0] == "remove"
        try:
            change = bench.ask("refactor", target, steps)
        except CannotRun as error:
            return PASSED_OVER, f"the compiler cannot do it: {str(error).splitlines()[0]}"
        edits = change["committed"]
        if not change["compiles"]:
            return PASSED_OVER, "it adds compiler errors"
        stale, ideal = bench.ask("read", edits), bench.ask("read", change["edits"])
        if not (
            any(t["uses"] for t in change["tools"])
            if is_removal
            else stale["forms"] != ideal["forms"]
        ):
            return PASSED_OVER, "it touches no tool"
        bench.write(edits)
        commit(bench.app, "Refactor the app")
        try:
            left = bench.generate(*["--unsafe"] * is_removal)
            findings = [f for f in left if _key(f) not in self.known]
        except CannotRun as error:
            return WRONG, f"generate failed: {error}"
        made = bench.uncommitted()
        if strays := [path for path in made if path in edits and path not in self.tool_files]:
            return WRONG, f"{strays[0]} is app code, and was edited"
        attempt = Attempt(self.original, stale, bench.ask("read", edits | made), findings)
        if is_removal:
            return verdicts.of_removal(attempt, change["tools"])
        return verdicts.of_refactor(attempt, ideal)


def _key(finding: Json) -> tuple[str, str | None, str]:
    return finding["rule"], finding["tool"], finding["message"]


def _score(
    name: str, bench: Bench, paths: list[str], options: argparse.Namespace
) -> Iterator[tuple[str, str]]:
    # What the app needed before we came is repaired first, so that it is not counted.
    bench.generate()
    bench.git("add", "-A")
    bench.git("commit", "--amend", "--no-edit")
    start = bench.git("rev-parse", "HEAD").decode().strip()
    known = set(map(_key, bench.generate()))
    files = [f for f in git.records(bench.git("ls-files", "-z")) if (bench.app / f).is_file()]
    paths = paths or [tool["file"] for tool in bench.edge_mcp("list")["tools"]]
    tool_files = [f for f in files if f"{f}/".startswith(tuple(f"{path}/" for path in paths))]
    targets = bench.ask("open", files, tool_files)
    trials = Trials(bench, tool_files, known, bench.ask("read", {}))
    for kind in KINDS:
        rng, scored = random.Random(f"{options.seed} {name} {kind}"), 0
        for target in _candidates(kind, targets, rng):
            steps = _steps(kind, target, rng)
            verdict, reason = trials.run(target, steps)
            if reason:
                change = ", ".join(" ".join(step).strip() for step in steps)
                what = f"{target['file']}:{target['name']} ({change})"
                print(f"{name}: {verdict}: {what}: {reason}", file=sys.stderr, flush=True)
            if options.keep and reason and verdict != PASSED_OVER:
                kept = options.keep.resolve() / f"{name}-{kind}-{target['name']}".replace(" ", "-")
                if not kept.exists():
                    bench.git(
                        "clone",
                        bench.git("rev-parse", "--show-toplevel").decode().strip(),
                        str(kept),
                    )
            bench.git("reset", "--hard", start)
            bench.git("clean", "-fd")
            yield kind, verdict
            if (scored := scored + (verdict != PASSED_OVER)) == options.each:
                break


def _lay_out(case: Json, clones: Path, top: Path) -> tuple[Path, list[str]]:
    clone = clones.resolve() / case["repo"].replace("/", "+")
    clone = clone / "repo" if (clone / "repo").is_dir() else clone
    top.mkdir()
    git.run(top, "init", env=GIT_ENV)
    objects = git.run(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (top / ".git/objects/info/alternates").write_bytes(objects)
    rows = "".join(f"{row}\t{path}\0" for path, row in tree_entries(clone, case["commit"]).items())
    git.run(top, "update-index", "-z", "--index-info", stdin=os.fsencode(rows))
    git.run(top, "checkout-index", "--all", "--index", env=GIT_ENV)
    git.run(top, "commit", "-m", "Start", env=GIT_ENV)
    root = case["app_root"]
    return top / root, [posixpath.relpath(path, root) for path in case["tools_paths"]]


def _measure(name: str, source: Json | Path, options: argparse.Namespace) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        top, env = Path(home).resolve() / "app", bare_env(Path(home))
        if isinstance(source, Path):
            app, paths = copy_files(source, top), []
        else:
            app, paths = _lay_out(source, options.clones, top)
        command = ["node", str(Path(__file__).resolve().with_name("compiler") / "main.mjs")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=app, env=env, **pipes) as compiler:
            return list(_score(name, Bench(app, env, compiler), paths, options))


def _table(title: str, rows: dict[str, Counter[str]]) -> None:
    columns = (*VERDICTS, PASSED_OVER)
    print(f"\n| {title} | {' | '.join(map(str.capitalize, columns))} |\n|---|{'--:|' * 6}")
    for label, counts in rows.items():
        print(f"| {label} | {' | '.join(str(counts[column]) for column in columns)} |")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("cases", type=Path, nargs="?")
    add("clones", type=Path, nargs="?")
    add("--app", type=Path, action="append", default=[], metavar="DIR", help="another app")
    add("--only", action="append", metavar="ID", help="only this app of CASES")
    add("--each", type=int, default=4, metavar="N", help="refactors of each kind in each app")
    add("--seed", type=int, default=0)
    add("--keep", type=Path, metavar="DIR", help="keep each failure here, as before `generate`")
    options = parser.parse_args()
    if not (options.clones if options.cases else options.app):
        parser.error("give CASES and CLONES, or --app")
    return options


def main() -> int:
    options = _options()
    cases = json.loads(options.cases.read_text("utf-8"))["apps"] if options.cases else []
    sources = {case["id"]: case for case in cases if case["id"] in (options.only or [case["id"]])}
    failed = False
    by_app: dict[str, Counter[str]] = {}
    by_kind: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for name, source in (sources | {app.name: app for app in options.app}).items():
        try:
            results = _measure(name, source, options)
        except CannotRun as error:
            name, results, failed = f"{name} (could not run)", [], True
            print(f"{name}: {error}", file=sys.stderr)
        by_app[name] = Counter(verdict for _, verdict in results)
        for kind, verdict in results:
            by_kind[kind][verdict] += 1
    total = sum(by_app.values(), Counter())
    _table("App", by_app)
    _table("Refactor", by_kind | {"all": total})
    due = sum(total[verdict] for verdict in VERDICTS) - total[RIGHTLY_LEFT]
    share = total[REPAIRED] / max(due, 1)
    print(f"\nRepaired: {total[REPAIRED]} of {due} ({share:.0%}). Wrong: {total[WRONG]}.")
    return int(failed or share < TARGET or total[WRONG] > 0)


if __name__ == "__main__":
    sys.exit(main())
