"""Runs an engine's program, and ends all of it when our stdin closes.

That happens also when edge-mcp is killed outright, so no agent goes on spending. This file runs
as a script, on the standard library alone: `warden.py SCRATCH INPUT PROGRAM [ARGUMENT]...`.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


def _kill(child: subprocess.Popen[bytes]) -> None:
    # A launcher's own children do the work, and would outlive it.
    if sys.platform == "win32":
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/T", "/F", "/PID", str(child.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)


def main(scratch: str, stdin: str, *command: str) -> int:
    try:
        with Path(stdin).open("rb") as file:
            child = subprocess.Popen(command, stdin=file, start_new_session=True)
    except OSError as error:
        print(error, file=sys.stderr)
        return 127
    abandoned = threading.Event()

    def watch() -> None:
        os.read(0, 1)
        abandoned.set()
        _kill(child)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: _kill(child))
    try:
        return child.wait()
    finally:
        _kill(child)
        if abandoned.is_set():  # it holds the prompt, and may hold a login
            shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
