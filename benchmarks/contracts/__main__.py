"""How many changes to the contracts of real apps `check` proves to break a tool.

    python -m benchmarks.contracts [CASES CLONES] [--app DIR]... --cache DIR [--packages DIR]

CASES, CLONES and --app are as for `benchmarks.repairs`. TypeScript's language service, and none of
our analysis, chooses the sites and makes the changes; `compiler/contracts/kinds.mjs` lists them.
The app's own callers follow, and the tools do not. Each change is committed on top of the app's
history, and the findings that `check` did not give before are counted. The changes of a seed are
made once and kept in --cache, which holds the apps' code.

--packages holds ID/node_modules for the apps that are installed. Those are compiled by their own
options, and the compiler's new errors in tool files are compared with ours.
It exits 1 if under 90% of the breaking changes are errors, under 97% get a finding, a harmless one
gives an error, or an app cannot run.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import edge_sync
from benchmarks import corpus
from benchmarks.contracts.scores import Result, report
from benchmarks.copies import bare_env, copy_app
from benchmarks.verdicts import Json
from edge_sync import git
from examples.demo import GIT_ENV


def _check_out(source: Json | Path, clones: Path, top: Path) -> tuple[Path, list[str]]:
    """The app with its history, and the paths of its tools if they are known."""
    if isinstance(source, Path):
        return copy_app(source, top), []
    clone = corpus.clone_of(source, clones)
    git.run(clone, "clone", "--no-checkout", "--shared", ".", str(top), env=GIT_ENV)
    git.run(top, "config", "gc.auto", "0")
    # A clone may lack its largest files, which git reports after writing the rest.
    git.run(top, "checkout", source["commit"], env=GIT_ENV, ok=(0, 1))
    return top / source["app_root"], corpus.tool_paths(source)


def _load(path: Path) -> list[Json] | None:
    return json.loads(path.read_text("utf-8")) if path.exists() else None


def _make_changes(
    name: str, app: Path, paths: list[str], options: argparse.Namespace
) -> list[Json]:
    link = app / "node_modules"
    is_linked = options.packages and (options.packages / name / link.name).is_dir()
    if is_linked:
        link.symlink_to((options.packages / name / link.name).resolve(), target_is_directory=True)
    used = _load(options.cache / f"{name}-{options.besides}.json") or []
    wanted = {"seed": options.seed, "each": options.each, "harmless": options.harmless}
    wanted["used"] = [f"{change['kind']}: {change['site']}" for change in used]
    with (
        tempfile.TemporaryDirectory() as home,
        corpus.open_bench(app, bare_env(Path(home))) as bench,
    ):
        changes = bench.ask("contracts", *bench.files(paths), wanted)
    if is_linked:
        link.unlink()
    return changes


def _findings(app: Path) -> dict[tuple[str, str | None, str], Json]:
    return {(f.rule, f.tool, f.message): f.to_json() for f in edge_sync.check(app).findings}


def _git(app: Path, *args: str) -> str:
    return git.run(app, *args, env=GIT_ENV).decode().strip()


def _try(app: Path, changes: list[Json]) -> None:
    """Commit each change in turn, and give it the new `findings`. The last one stays."""
    start, known = _git(app, "rev-parse", "HEAD"), _findings(app)
    edits: corpus.Edits = {}
    for change in changes:
        if edits:
            _git(app, "checkout", start, "--", *edits)
        edits = change["edits"]
        corpus.write(app, edits)
        _git(app, "add", "--", *edits)
        tree = _git(app, "write-tree", "--missing-ok")  # `git commit` wants every file
        _git(app, "update-ref", "HEAD", _git(app, "commit-tree", tree, "-p", start, "-m", "Change"))
        change["findings"] = [found for key, found in _findings(app).items() if key not in known]


def _is_chosen(change: Json, options: argparse.Namespace) -> bool:
    return change["kind"] in (options.kind or [change["kind"]]) and options.site in change["site"]


def _due(name: str, changes: list[Json], options: argparse.Namespace) -> list[Json]:
    chosen = [change for change in changes if _is_chosen(change, options)]
    if not options.misses:
        return chosen
    return [c for c in chosen if "findings" not in c or not Result(name, c).is_expected]


def _measure(name: str, source: Json | Path, options: argparse.Namespace) -> list[Result]:
    saved = options.cache / f"{name}-{options.seed}.json"
    changes = _load(saved)
    if changes is None or _due(name, changes, options):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            top = (options.keep or Path(scratch)).resolve() / name
            app, paths = _check_out(source, options.clones, top)
            if changes is None:
                changes = _make_changes(name, app, paths, options)
            if due := _due(name, changes, options):
                _try(app, due)
        saved.write_text(json.dumps(changes), "utf-8")
    return [Result(name, change) for change in changes if _is_chosen(change, options)]


def _options() -> argparse.Namespace:
    parser = corpus.parser(__doc__)
    add = parser.add_argument
    add("--each", type=int, default=2, metavar="N", help="of each breaking kind in each app")
    add("--harmless", type=int, default=1, metavar="N", help="of each harmless kind in each app")
    add("--kind", action="append", help="only this kind of change")
    add("--site", default="", metavar="TEXT", help="only the sites that have this text")
    add("--packages", type=Path, metavar="DIR", help="holds ID/node_modules")
    add("--cache", type=Path, required=True, metavar="DIR", help="keeps changes and results")
    add("--misses", action="store_true", help="try again only what went wrong last time")
    add("--besides", type=int, metavar="SEED", help="leave out the sites that this seed chose")
    add("--keep", type=Path, metavar="DIR", help="leave each app here, at its last change")
    return parser.parse_args()


def main() -> int:
    options = _options()
    options.cache.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    failed = False
    for name, source in corpus.sources(options).items():
        try:
            results += _measure(name, source, options)
        except (corpus.CannotRun, edge_sync.EdgeError) as error:
            print(f"{name} could not run: {error}", file=sys.stderr)
            failed = True
    return int(not report(results) or failed)


if __name__ == "__main__":
    sys.exit(main())
