"""How well and how fast `find_skill` searches the hub: python benchmarks/skills.py PATH_TO_HUB

PATH_TO_HUB is a clone of Napster/omniagent-api-skills, read at the pinned commit. The catalog is
off and the cache is temporary, so nothing goes to the network.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from mcp import Client, StdioServerParameters

from edge_sync.skills.sources import HUB_COMMIT

QUERIES = tomllib.loads(Path(__file__).with_name("skill_queries.toml").read_text())


async def timed(client, tool, **arguments):
    start = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    elapsed = (time.perf_counter() - start) * 1000
    if result.is_error:
        sys.exit(result.content[0].text)
    return result.structured_content, elapsed


async def score(client, name):
    first = shown = 0
    times = []
    for wanted, query in QUERIES[name].items():
        found, elapsed = await timed(client, "find_skill", query=query)
        names = [candidate["skill"] for candidate in found["candidates"]]
        times.append(elapsed)
        first += names[:1] == [wanted]
        shown += wanted in names
        if names[:1] != [wanted]:
            print(f"  miss: {query!r} wants {wanted}, got {', '.join(names) or 'nothing'}")
    print(
        f"{name}: first for {first} of {len(times)}, among the five for {shown};"
        f" warm search median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
    )


async def measure(hub, sets, scratch):
    env = {
        "HOME": scratch,
        "XDG_CACHE_HOME": scratch,
        "PATH": os.environ["PATH"],
        "GIT_ALLOW_PROTOCOL": "file",
        "EDGE_MCP_SKILLS": f"{hub.resolve()}#{HUB_COMMIT}",
        "EDGE_MCP_CATALOG": "off",
    }
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "edge_sync", "mcp"], env=env, cwd=scratch
    )
    start = time.perf_counter()
    async with Client(server) as client:
        print(f"start-up: {(time.perf_counter() - start) * 1000:.0f} ms")
        found, elapsed = await timed(client, "find_skill", query="agent")
        if not found["candidates"]:
            sys.exit("; ".join(found["notices"]))
        print(f"cold search, with the fetch from disk: {elapsed:.0f} ms")
        best = found["candidates"][0]
        _, elapsed = await timed(client, "use_skill", source=best["source"], skill=best["skill"])
        print(f"warm use_skill: {elapsed:.0f} ms")
        for name in sets:
            await score(client, name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hub", type=Path)
    parser.add_argument("--set", choices=list(QUERIES), help="Run only this set of queries.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(options.hub, [options.set] if options.set else list(QUERIES), folder))
