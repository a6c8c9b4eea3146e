import os
import subprocess
import sys

import pytest

WORK = """
import sys
from edge_sync.commands.progress import Progress

with Progress("Checking") as progress:
    sys.stdin.readline()
    progress.show("[bold]a step")
    sys.stdin.readline()
print("result")
"""


def start(stderr):
    env = {**os.environ, "TERM": "xterm"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.Popen([sys.executable, "-c", WORK], env=env, bufsize=0, **pipes)


def wait_for(text, terminal):
    shown = b""
    while text not in shown:
        shown += os.read(terminal, 1000)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_work_that_lasts_and_then_its_steps_as_text():
    ours, theirs = os.openpty()
    with start(theirs) as process:
        os.close(theirs)
        wait_for(b"Checking", ours)
        process.stdin.write(b"\n")
        wait_for(b"[bold]a step", ours)
        assert process.communicate(b"\n")[0] == b"result\n"
    os.close(ours)


def test_a_pipe_gets_no_progress():
    with start(subprocess.PIPE) as process:
        out, err = process.communicate(b"\n\n")
    assert (out.strip(), err) == (b"result", b"")
