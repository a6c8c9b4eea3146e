"""Time every command, the Python API, the hook and the MCP tools, beside tsc and knip.

    python benchmarks/speed.py [--sizes small large huge] [--app DIR]... [--keep DIR] [--only TEXT]

small is examples/shop. large is a generated app of 2,000 files, 200 tools and 2,000 commits, and
huge is ten times that. Every app is timed in a scratch copy, and --app copies what is committed.
It exits 1 if a run of ours fails.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

# Run as a script, it has its own folder on the path, and not the project's.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import generated_app, workloads
from benchmarks.copies import copy_app, copy_files
from benchmarks.timing import Failed, Place, measure
from benchmarks.workloads import Workload
from examples import demo

SIZES = {"small": 0, "large": 2_000, "huge": 20_000}
LEGEND = """\
Cold is a new process with nothing stored: an empty HOME, no record under .git, and no cache for tsc
or knip. The system's file cache and Python's bytecode are warm throughout. Warm is the same command
again on the same files, with what the first run stored (tsc --incremental, knip --cache). For the
API and MCP it is a second call after a one-file edit; cold has the imports or the server's start.
Peak is the memory of the largest process, the engine's or the browser's included. tsc and knip read
every file and do other work than ours; the generated apps have no packages for them to read.
Our time around an engine includes the gate's run of TypeScript, where the app has it installed."""


def _shop(scratch: Path) -> dict[str, Path]:
    clean, drifted = (copy_files(demo.SHOP, scratch / name) for name in ("clean", "drift"))
    for change in demo.CHANGES:
        change(drifted / "src")
    demo.commit(drifted, "Rework the shop")
    return {"": clean, "shop": clean, "drift": drifted}


def _generated(size: str, store: Path, scratch: Path) -> dict[str, Path]:
    if not (store / size).exists():
        print(f"generating {size}", file=sys.stderr)
        generated_app.build(store / f"{size}.part", SIZES[size])
        (store / f"{size}.part").rename(store / size)
    branches = {"": "main", "drift": "drift"}
    return {need: copy_app(store / size, scratch / name, name) for need, name in branches.items()}


def _report(name: str, places: dict[str, Place], chosen: list[Workload], rounds: int) -> int:
    """Print the app's table as it is measured, and count the runs of ours that failed.

    `places` has a copy of the app for each thing that a workload needs.
    """
    print(f"\n### {name}: {places[''].sources():,} files, {places[''].commits():,} commits\n")
    print("| What | Cold | Warm | Peak |\n|---|--:|--:|--:|", flush=True)
    failed = 0
    for workload in (each for each in chosen if each.needs in places):
        try:
            result = measure(workload.work, places[workload.needs], rounds)
        except Failed as failure:
            failed += workload not in workloads.RIVALS
            reason = str(failure).replace("|", "\\|")
            print(f"| {workload.label} | **not timed**: {reason} | | |", flush=True)
            continue
        peak = f"{result.megabytes:.0f} MB" if result.megabytes else ""
        times = f"{result.cold:.3f} s | {result.warm:.3f} s"
        print(f"| {workload.label} | {times} | {peak} |", flush=True)
    return failed


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--sizes", nargs="*", choices=SIZES, default=["small"], help="with none, only --app")
    add("--app", type=Path, action="append", default=[], metavar="DIR", help="a real app")
    add("--keep", type=Path, metavar="DIR", help="keep the generated apps here, and reuse them")
    add("--only", action="append", metavar="TEXT", help="only the rows whose label holds this")
    add("--rounds", type=int, default=3, help="runs to take the median of, if under 10 s each")
    add("--limit", type=float, default=120, metavar="SECONDS", help="give up on a longer run")
    options = parser.parse_args()
    if missing := [str(folder) for folder in options.app if not folder.is_dir()]:
        parser.error(f"--app names no folder: {', '.join(missing)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> int:
    options = _options()
    chosen = [w for w in workloads.WORKLOADS if any(t in w.label for t in options.only or [""])]
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(
        f"{machine}, Python {platform.python_version()}; medians of {options.rounds}.\n\n{LEGEND}"
    )
    failed = 0
    for subject in (*(size for size in SIZES if size in options.sizes), *options.app):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Path(folder)
            if isinstance(subject, Path):
                name, copies = subject.resolve().name, {"": copy_app(subject, scratch / "app")}
            elif subject == "small":
                name, copies = subject, _shop(scratch)
            else:
                name, copies = subject, _generated(subject, options.keep or scratch, scratch)
            places = {need: Place(c, scratch / "home", options.limit) for need, c in copies.items()}
            failed += _report(name, places, chosen, options.rounds)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
