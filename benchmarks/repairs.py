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
import os
import posixpath
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpus, verdicts
from benchmarks.brief import tree_entries
from benchmarks.copies import bare_env, copy_files
from benchmarks.corpus import Bench, CannotRun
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

# Narrowed, since --unsafe alone would also move an app off a dropped API.
_UNSAFE_REMOVAL = ("--unsafe", "--only", "missing-symbol", "--only", "missing-module")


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
        corpus.write(bench.app, edits)
        commit(bench.app, "Refactor the app")
        try:
            left = bench.generate(*(_UNSAFE_REMOVAL if is_removal else ()))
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
    files, tool_files = bench.files(paths)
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
    clone = corpus.clone_of(case, clones)
    top.mkdir()
    git.run(top, "init", env=GIT_ENV)
    objects = git.run(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (top / ".git/objects/info/alternates").write_bytes(objects)
    rows = "".join(f"{row}\t{path}\0" for path, row in tree_entries(clone, case["commit"]).items())
    git.run(top, "update-index", "-z", "--index-info", stdin=os.fsencode(rows))
    git.run(top, "checkout-index", "--all", "--index", env=GIT_ENV)
    git.run(top, "commit", "-m", "Start", env=GIT_ENV)
    return top / case["app_root"], corpus.tool_paths(case)


def _measure(name: str, source: Json | Path, options: argparse.Namespace) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        top, env = Path(home).resolve() / "app", bare_env(Path(home))
        if isinstance(source, Path):
            app, paths = copy_files(source, top), []
        else:
            app, paths = _lay_out(source, options.clones, top)
        with corpus.open_bench(app, env) as bench:
            return list(_score(name, bench, paths, options))


def _options() -> argparse.Namespace:
    parser = corpus.parser(__doc__)
    add = parser.add_argument
    add("--each", type=int, default=4, metavar="N", help="refactors of each kind in each app")
    add("--keep", type=Path, metavar="DIR", help="keep each failure here, as before `generate`")
    return parser.parse_args()


def main() -> int:
    options = _options()
    failed = False
    by_app: dict[str, Counter[str]] = {}
    by_kind: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for name, source in corpus.sources(options).items():
        try:
            results = _measure(name, source, options)
        except CannotRun as error:
            name, results, failed = f"{name} (could not run)", [], True
            print(f"{name}: {error}", file=sys.stderr)
        by_app[name] = Counter(verdict for _, verdict in results)
        for kind, verdict in results:
            by_kind[kind][verdict] += 1
    total = sum(by_app.values(), Counter())
    corpus.print_table("App", (*VERDICTS, PASSED_OVER), by_app)
    corpus.print_table("Refactor", (*VERDICTS, PASSED_OVER), by_kind | {"all": total})
    due = sum(total[verdict] for verdict in VERDICTS) - total[RIGHTLY_LEFT]
    share = total[REPAIRED] / max(due, 1)
    print(f"\nRepaired: {total[REPAIRED]} of {due} ({share:.0%}). Wrong: {total[WRONG]}.")
    return int(failed or share < TARGET or total[WRONG] > 0)


if __name__ == "__main__":
    sys.exit(main())
