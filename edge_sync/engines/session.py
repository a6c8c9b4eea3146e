"""One run of an engine's program: its scratch folder, its deadlines, its events and its end."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO, Any, Self

from edge_sync.engines import closing, gate_tool
from edge_sync.engines.task import EngineError, LimitReached, Outcome, Task, Usage
from edge_sync.report.text import one_line
from edge_sync.secrets.mask import Secrets

# How long a server may go on failing.
OVERLOADED_SECONDS = 90.0
UNREACHABLE_SECONDS = 10.0
_FEWEST_ATTEMPTS = 4  # so that the long waits that `retry-after` asks for are kept
REFUSED = "the model refused to answer; run again, or name another with --model"
CUT_OFF = "the model's answer was cut off at its token limit; ask for less with --only"
EMPTY = "the model gave an empty answer; run again, or name another with --model"
_WARDEN = Path(__file__).with_name("warden.py")


class Session:
    """Leaving the `with` block, however that happens, ends the program and all that it started."""

    def __init__(self, task: Task) -> None:
        for setting, left in asdict(task.left).items():
            if left <= 0:
                raise LimitReached(setting, task.limits)
        self.task = task
        self.exit_code: int | None = None
        self.plain_output: list[str] = []  # the lines that were no event, stderr's among them
        self._denials: list[str] = []
        self._started = monotonic()
        self._failures: list[float] = []  # when each came, since the last answer

    def __enter__(self) -> Self:
        for folder in self.task.writable.folders:
            folder.mkdir(parents=True, exist_ok=True)
        self._cleanup = ExitStack()
        scratch = tempfile.TemporaryDirectory(prefix="edge-mcp-engine-", ignore_cleanup_errors=True)
        self.scratch = Path(self._cleanup.enter_context(scratch)).resolve()
        for path, content in self.task.transcript.items():
            (self.scratch / path).parent.mkdir(parents=True, exist_ok=True)
            (self.scratch / path).write_bytes(content)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def events(
        self, command: Sequence[str], env: Mapping[str, str], stdin: str
    ) -> Iterator[dict[str, Any]]:
        """Start the program, and yield each JSON object that it prints on a line."""
        source = self.scratch / "input"
        source.write_bytes(stdin.encode(errors="replace"))
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", _WARDEN, self.scratch, source, *command],
            cwd=self.task.cwd,
            env={**env, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C is for us to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        lines: SimpleQueue[bytes] = SimpleQueue()
        reader = threading.Thread(target=_pump, args=(process.stdout, lines), daemon=True)
        reader.start()
        self._cleanup.callback(_stop, process, reader)
        while line := self._next(lines):
            if (event := _event(line)) is not None:
                yield event
            else:
                self.plain_output.append(line.decode(errors="replace").rstrip())
        self.exit_code = process.wait()

    def _next(self, lines: SimpleQueue[bytes]) -> bytes:
        while True:
            if self._seconds_left() < 0:
                raise LimitReached("timeout_seconds", self.task.limits)
            if self.task.gate:
                gate_tool.answer(self.scratch, self.task.gate)
            with suppress(Empty):  # a short wait, as Windows holds Ctrl-C back during one
                return lines.get(timeout=0.1)

    def _seconds_left(self) -> float:
        return self.task.left.timeout_seconds - (monotonic() - self._started)

    def request_failed(self, error: EngineError, status: int | None, retry_in: float = 0) -> None:
        """Raise `error`, unless another attempt is worth the wait."""
        self._failures.append(monotonic())
        patience = OVERLOADED_SECONDS if status else UNREACHABLE_SECONDS
        # Waits double, so this stops at the attempt that is nearest to the end of our patience.
        is_too_long = monotonic() - self._failures[0] + retry_in / 2 > patience
        has_tried_enough = not status or len(self._failures) >= _FEWEST_ATTEMPTS
        if (is_too_long and has_tried_enough) or retry_in > self._seconds_left():
            raise error
        self.task.progress("the model's server failed; trying again")

    def request_answered(self) -> None:
        self._failures.clear()

    def doing(self, verb: str, target: str) -> None:
        self.task.progress(self._action(verb, target))

    def denied(self, verb: str, target: str) -> None:
        self._denials.append(self._action(verb, target))

    def _action(self, verb: str, target: str) -> str:
        if Path(target).is_absolute() and Path(target).is_relative_to(self.task.stage):
            target = Path(os.path.relpath(target, self.task.cwd)).as_posix()
        return one_line(Secrets(self.task.env).mask(f"{verb} {target}".strip()))[:200]

    def error(self, message: str) -> EngineError:
        """A message that quotes a server or a program, as one line with no key in it."""
        return EngineError(one_line(" ".join(Secrets(self.task.env).mask(message).split())))

    def last_words(self) -> str:
        """Why a program that sent no error event failed."""
        words = Secrets(self.task.env).mask(" ".join(self.plain_output[-8:])).strip()
        return words[-400:] or f"it exited with code {self.exit_code} and gave no reason"

    def outcome(
        self, model: str | None, usage: Usage, last_message: str, records: Iterable[Path] = ()
    ) -> Outcome:
        """`records` are the files in `scratch` from which the program can go on with its talk."""
        if not last_message.strip():
            raise EngineError(EMPTY)
        summary, doomed = closing.read(last_message)
        for path in doomed:
            self.doing("delete", path)
            # Some models have a tool that deletes, and use both ways.
            if not self.task.writable.delete(self.task.cwd / path, missing_ok=True):
                self.denied("delete", path)
        usage = replace(usage, seconds=monotonic() - self._started)
        denials = tuple(dict.fromkeys(self._denials))
        transcript = {str(file.relative_to(self.scratch)): file.read_bytes() for file in records}
        return Outcome(model, self.task.spent + usage, summary, denials, transcript)


def advice(status: int | None, credentials: str | None) -> str:
    """What to do about a request to a model's server that ended with this HTTP status."""
    if status is None:
        return "check the network, and any proxy or base URL that you set"
    if status in (401, 403):
        return f"check {credentials}"
    if status == 404:
        return "name a model that you can use with --model or EDGE_MCP_MODEL"
    if status == 429:
        return "you are over a rate limit or quota, so try again later"
    return "try again later" if status >= 500 else "`edge-mcp doctor` shows the settings in use"


def _event(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if isinstance(event := json.loads(line), dict) and "type" in event:
            return event
    return None


def _pump(output: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with output:
        for line in output:
            lines.put(line)
    lines.put(b"")


def _stop(process: subprocess.Popen[bytes], reader: threading.Thread) -> None:
    assert process.stdin
    process.stdin.close()
    process.wait()
    reader.join(5)  # the pipe closes when the last process that holds it is gone
