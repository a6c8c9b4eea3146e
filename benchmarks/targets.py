"""Time `check` on real apps with their history and on generated ones, against the speed targets.

    python -m benchmarks.targets [DIR]... [--back N...] [--parts apps large huge scaling]

Each DIR is an app in a git clone. It is timed in a scratch clone, at its head and N commits before,
beside `tsc` on the same files. Times are seconds of wall time, with the CPU time in brackets.
It exits 1 if a target is missed or a run of ours fails.
"""

import argparse
import json
import os
import platform
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import generated_app, scaled_apps
from benchmarks.copies import copy_app
from benchmarks.timing import PROBE, Failed, Place, Run
from benchmarks.workloads import FINDINGS, add_operation, tsc_command

PARTS = ("apps", "large", "huge", "scaling")
MANY_FILES = 300
BRIEF_FILES = 5_000
MOST_MEGABYTES = 500


class Row(NamedTuple):
    work: str
    target: str
    measured: str
    is_met: bool


class State(NamedTuple):
    """An app at one commit."""

    name: str
    files: int
    check: Run
    tsc: Run | None
    others: dict[str, Run]


class Bench:
    def __init__(self, scratch: Path, rounds: int, limit: float) -> None:
        self.scratch, self.rounds, self.limit = scratch, rounds, limit
        self.failures: list[str] = []

    def place(self, app: Path) -> Place:
        return Place(app, self.scratch / "home", self.limit)

    def cold(self, place: Place, work: Callable[[Place], Run], rounds: int = 0) -> Run:
        """The run of median time, each with nothing stored."""
        runs = []
        for _ in range(rounds or self.rounds):
            place.chill()
            runs.append(work(place))
            place.restore()
        middle = statistics.median_low(run.seconds for run in runs)
        return next(run for run in runs if run.seconds == middle)

    def state(self, name: str, place: Place, with_others: bool = False) -> State:
        check, tsc, others = self.cold(place, _ours("check")), None, {}
        place.chill()
        if command := tsc_command(place):
            tsc = self.cold(place, lambda place: place.run(*command, ok=(0, 1, 2)))
        for label, work in _OTHERS.items() if with_others else ():
            try:
                others[label] = self.cold(place, work)
            except Failed as failure:  # as `add` does where it cannot tell where tools go
                print(f"{name}, {label}: not timed: {failure}", file=sys.stderr)
        state = State(name, place.sources(), check, tsc, others)
        ratio = f"{check.seconds / tsc.seconds:.2f}" if tsc else ""
        cells = [name, f"{state.files:,}", f"{place.commits():,}", _time(check), _time(tsc), ratio]
        cells += [f"{check.megabytes:.0f}", *(_time(others.get(label)) for label in _OTHERS)]
        print(f"| {' | '.join(cells)} |", flush=True)
        return state


def _ours(*args: str) -> Callable[[Place], Run]:
    return lambda place: place.run("edge-mcp", *args, ok=FINDINGS)


_OTHERS = {"suggest": _ours("suggest"), "accept": _ours("accept", "--all"), "add": add_operation}


def _time(run: Run | None) -> str:
    return f"{run.seconds:.2f} ({run.cpu:.2f})" if run else ""


def _ratio(work: str, most: float, of: str, runs: list[Run], others: list[Run]) -> Row:
    wall = sum(run.seconds for run in runs) / sum(run.seconds for run in others)
    cpu = sum(run.cpu for run in runs) / (sum(run.cpu for run in others) or 1)
    return Row(work, f"{most:g} of {of}", f"{wall:.2f} ({cpu:.2f})", wall <= most)


def _peak(work: str, run: Run) -> Row:
    measured = f"{run.megabytes:.0f} MB"
    return Row(work, f"{MOST_MEGABYTES} MB", measured, run.megabytes <= MOST_MEGABYTES)


def _states(bench: Bench, folder: Path, back: list[int]) -> Iterator[State]:
    """A commit from before the app had tools is left out."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        place = bench.place(copy_app(folder, Path(scratch, "app")))
        name = "/".join(folder.resolve().parts[-2:])
        commits = place.git("rev-list", "--first-parent", "HEAD", "--", ".").split()
        try:
            yield bench.state(name, place, with_others=True)
            for count in (count for count in back if count < len(commits)):
                place.git("checkout", "--detach", commits[count])
                yield bench.state(f"{name}~{count}", bench.place(place.app))
        except Failed as failure:
            if "no WebMCP tools" not in str(failure):
                bench.failures.append(f"{name}: {failure}")


def _apps(bench: Bench, folders: list[Path], back: list[int]) -> Iterator[Row]:
    states = [state for folder in folders for state in _states(bench, folder, back)]
    if not states:
        return
    large = [(s.check, s.tsc) for s in states if s.tsc and s.files > MANY_FILES]
    if large:
        work = f"Cold `check`, summed over the {len(large)} states of over {MANY_FILES} files"
        yield _ratio(work, 0.5, "`tsc`", *map(list, zip(*large, strict=True)))
    start = bench.place(scaled_apps.build(bench.scratch / "start", scaled_apps.tools, 1))
    quick = 4 * bench.cold(start, _ours("--help"), 5).seconds + 0.2
    slow = [s for s in states if s.check.seconds >= max(quick, 1.5 * s.tsc.seconds if s.tsc else 0)]
    target = f"Under 1.5 times `tsc`, or four times `--help` plus 0.2 s ({quick:.2f} s)"
    measured = f"{len(states) - len(slow)} of {len(states)} states"
    yield Row("Cold `check` of any app", target, measured, not slow)
    for label in _OTHERS:
        if pairs := [(s.others[label], s.check) for s in states if label in s.others]:
            work = f"`{label}`, summed over {len(pairs)} apps"
            yield _ratio(work, 2, "`check`", *map(list, zip(*pairs, strict=True)))


def _generated(bench: Bench, name: str, size: int) -> Iterator[Row]:
    top = bench.scratch / name
    generated_app.build(top, size)
    drifted = bench.state(f"{name}, with drift", bench.place(copy_app(top, top / "copy", "drift")))
    assert drifted.tsc
    yield _ratio(f"{name}, with drift", 0.5, "`tsc`", [drifted.check], [drifted.tsc])
    if name == "Huge":
        yield _peak("Peak memory on Huge", drifted.check)
        return
    place = bench.place(copy_app(top, top / "other"))
    probes = {"the API": ("api", "check"), "MCP": ("mcp", "check_tools", json.dumps({}))}
    for label, words in probes.items():
        times = bench.cold(place, lambda place, words=words: place.run(*PROBE, *words)).probed
        share = times["warm"] / times["cold"]
        work = f"A second `check` of Large through {label}, after a one-file edit"
        yield Row(work, "0.1 of the first", f"{share:.2f}", share <= 0.1)


def _scaling(bench: Bench) -> Iterator[Row]:
    for shape, count in scaled_apps.SHAPES.items():
        runs = []
        for size in (count, 10 * count):
            top = scaled_apps.build(bench.scratch / f"{shape.__name__}{size}", shape, size)
            runs.append(bench.cold(bench.place(top), _ours("check")))
        work = f"{10 * count:,} {shape.__name__}, in {runs[1].seconds:.2f} s"
        yield _ratio(work, 12, f"{count:,}", runs[1:], runs[:1])
    top = scaled_apps.build(bench.scratch / "brief", scaled_apps.files, BRIEF_FILES)
    brief = bench.cold(bench.place(top), _ours("generate", "--show-prompt"), 1)
    yield _peak(f"Peak memory for a brief of {BRIEF_FILES:,} changed files", brief)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("apps", nargs="*", type=Path, metavar="DIR")
    add("--back", nargs="*", type=int, default=[30], metavar="N", help="commits of the app's")
    add("--parts", nargs="+", choices=PARTS, default=["apps", "large", "scaling"])
    add("--rounds", type=int, default=1, help="runs to take the median of")
    add("--limit", type=float, default=300, metavar="SECONDS", help="give up on a longer run")
    options = parser.parse_args()
    if missing := [str(folder) for folder in options.apps if not folder.is_dir()]:
        parser.error(f"no such folder: {', '.join(missing)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> int:
    options, rows = _options(), []
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}; medians of {options.rounds}.\n")
    heads = ["Files", "Commits", "`check`", "`tsc`", "Ratio", "MB", *(f"`{n}`" for n in _OTHERS)]
    print(f"| App | {' | '.join(heads)} |\n|---|{'--:|' * len(heads)}", flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        bench = Bench(Path(scratch), options.rounds, options.limit)
        parts = {
            "apps": partial(_apps, bench, options.apps, options.back),
            "large": partial(_generated, bench, "Large", 2_000),
            "huge": partial(_generated, bench, "Huge", 20_000),
            "scaling": partial(_scaling, bench),
        }
        for part in options.parts:
            try:
                rows.extend(parts[part]())
            except Failed as failure:
                bench.failures.append(f"{part}: {failure}")
    print("\n| Work | Target | Measured | |\n|---|---|--:|---|")
    for row in rows:
        print(f"| {' | '.join(row[:3])} | {'Met' if row.is_met else 'Missed'} |")
    for failure in bench.failures:
        print(f"\nFailed: {failure}")
    return int(bool(bench.failures) or not all(row.is_met for row in rows))


if __name__ == "__main__":
    sys.exit(main())
