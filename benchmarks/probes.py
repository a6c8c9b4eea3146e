"""What `speed.py` runs in a process of its own. Each prints its timings last, as a line of JSON.

    python probes.py command PROGRAM ARGS...   a program's times, peak memory and exit code
    python probes.py api NAME                  a first and a second call, the first with its imports
    python probes.py mcp TOOL ARGUMENTS        the same for an MCP tool, the first with the start-up
    python probes.py engine                    `generate`, and how much of it the engine took

One source file is edited between the two calls.
Imports wait until they are needed, since a child's peak memory is at least its parent's size.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*words: str) -> dict:
    started = time.perf_counter()
    code = subprocess.run(words, stdin=subprocess.DEVNULL).returncode
    measured = {"seconds": time.perf_counter() - started, "code": code}
    if sys.platform != "win32":
        import resource

        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        measured["cpu"] = used.ru_utime + used.ru_stime
        measured["megabytes"] = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return measured


def edit_a_file() -> None:
    listed = subprocess.check_output(["git", "ls-files", "-z", "*.ts", "*.js"]).split(b"\0")
    with open(listed[len(listed) // 2 - 1], "ab") as file:  # noqa: PTH123
        file.write(b"\nconsole.log('edited');\n")


def api(name: str) -> dict:
    def call() -> None:
        import edge_sync

        options = {"engine": "builtin", "dry_run": True} if name == "generate" else {}
        getattr(edge_sync, name)(**options)

    cold = seconds(call)
    edit_a_file()
    return {"cold": cold, "warm": seconds(call)}


def mcp(tool: str, arguments: str) -> dict:
    import asyncio
    import os

    from mcp import Client, StdioServerParameters

    async def calls() -> dict:
        server = StdioServerParameters(command="edge-mcp", args=["mcp"], env=dict(os.environ))
        times, started = {}, time.perf_counter()
        async with Client(server) as client:
            for state in ("cold", "warm"):
                result = await client.call_tool(tool, json.loads(arguments))
                times[state] = time.perf_counter() - started
                edit_a_file()
                started = time.perf_counter()
                if result.is_error:
                    sys.exit(result.content[0].text)
        return times

    return asyncio.run(calls())


def engine() -> dict:
    from contextlib import suppress

    from edge_sync import commands, engines

    module = engines.load(engines.DEFAULT)
    run, rounds = module.run, []

    def timed(task):
        started = time.perf_counter()
        outcome = run(task)
        rounds.append(time.perf_counter() - started)
        return outcome

    module.run = timed
    sys.argv[1:] = ["generate", "--full"]
    with suppress(SystemExit):
        commands.main()
    if len(rounds) != 1:
        sys.exit(f"the engine was meant to finish one round, and finished {len(rounds)}")
    return {"engine": rounds[0]}


if __name__ == "__main__":
    probe = {"command": command, "api": api, "mcp": mcp, "engine": engine}[sys.argv[1]]
    print(f"\n{json.dumps(probe(*sys.argv[2:]))}")
