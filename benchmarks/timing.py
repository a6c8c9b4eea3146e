"""Timing one piece of work in one app, cold and warm."""

import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.copies import bare_env
from edge_sync import git
from examples.demo import GIT_ENV

PROBE = (sys.executable, str(Path(__file__).with_name("probes.py")))
_SOURCES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte", ".astro")
ENOUGH_SECONDS = 10  # work that took this long is not repeated


class Failed(Exception):
    """The work ended badly or passed the limit, so its time means nothing."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    cpu: float  # seconds, its children's included; 0 on Windows

    @property
    def probed(self) -> dict[str, float]:
        return json.loads(self.output.splitlines()[-1])


@dataclass(frozen=True)
class Timing:
    cold: float
    warm: float
    megabytes: float


@dataclass
class Place:
    """A scratch repository, which any run may change."""

    app: Path
    home: Path
    limit: float
    head: str = field(init=False)

    def __post_init__(self) -> None:
        self.head = self.git("rev-parse", "HEAD")

    def git(self, *args: str) -> str:
        return os.fsdecode(git.run(self.app, *args, env=GIT_ENV)).strip()

    def sources(self) -> int:
        return sum(path.endswith(_SOURCES) for path in self.git("ls-files", "-z").split("\0"))

    def commits(self) -> int:
        return int(self.git("rev-list", "--count", "HEAD"))

    def restore(self) -> None:
        self.git("reset", "--hard", self.head)
        self.git("clean", "-fd")

    def chill(self) -> None:
        """Forget all that earlier runs stored."""
        stored = Path(self.git("rev-parse", "--absolute-git-dir"), "edge-mcp")
        for folder in (stored, self.home):
            shutil.rmtree(folder, ignore_errors=True)
        self.home.mkdir()

    def run(self, *words: str, ok: Sequence[int] = (0,), env: dict[str, str] | None = None) -> Run:
        env = bare_env(self.home) | (env or {})
        if not (program := shutil.which(words[0], path=env["PATH"])):
            raise Failed(f"{words[0]} is not installed")
        with subprocess.Popen(
            [*PROBE, "command", program, *words[1:]],
            cwd=self.app,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                out, err = process.communicate(timeout=self.limit)
            except subprocess.TimeoutExpired:
                raise Failed(f"over {self.limit:g} s") from None
            finally:
                _end(process)
        output, _, last = out.rstrip().rpartition("\n")
        measured = json.loads(last)
        if measured["code"] not in ok or "Traceback (most recent" in err:
            said = (err.strip() or output.strip()).rpartition("\n")[2]
            raise Failed(f"exit {measured['code']}: {said[:160]}")
        megabytes, cpu = measured.get("megabytes", 0), measured.get("cpu", 0)
        return Run(measured["seconds"], megabytes, output.strip(), cpu)


def _end(process: subprocess.Popen[str]) -> None:
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, signal.SIGKILL)


Work = Callable[[Place], Timing]


def twice(once: Callable[[Place], Run]) -> Work:
    """The same work on the same files: with nothing stored, then with what that run stored."""

    def work(place: Place) -> Timing:
        cold = once(place)
        place.restore()
        warm = once(place)
        return Timing(cold.seconds, warm.seconds, max(cold.megabytes, warm.megabytes))

    return work


def in_one_process(*words: str) -> Work:
    def work(place: Place) -> Timing:
        run = place.run(*PROBE, *words)
        return Timing(run.probed["cold"], run.probed["warm"], run.megabytes)

    return work


def measure(work: Work, place: Place, rounds: int) -> Timing:
    """The median times, and the highest peak."""
    timings: list[Timing] = []
    while len(timings) < rounds and not (timings and timings[0].cold > ENOUGH_SECONDS):
        place.chill()
        try:
            timings.append(work(place))
        finally:
            place.restore()
    return Timing(
        statistics.median(timing.cold for timing in timings),
        statistics.median(timing.warm for timing in timings),
        max(timing.megabytes for timing in timings),
    )
