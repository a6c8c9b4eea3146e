"""What `speed.py` times: one line of WORKLOADS for each row of its table."""

import json
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.copies import PROJECT
from benchmarks.timing import PROBE, Failed, Place, Run, Timing, Work, in_one_process, twice
from edge_sync.browser import chromium
from edge_sync.errors import EdgeError
from tests.browser import web
from tests.model_server import ModelServer, edit

FINDINGS = (0, 1)
REPAIR = ("generate", "--engine", "builtin")
TYPES = PROJECT / "edge_sync/scaffold/templates/crud-api.ts"
OPERATION = (
    "export function countVisits(page: string, days = 7) {\n  return page.length * days;\n}\n"
)
_PLAIN_OPTIONS = {"jsx": "preserve", "module": "preserve", "skipLibCheck": True, "types": []}
# After an error in its settings, or with no type definitions that they name, it checks no file.
_STOPS_TSC = re.compile(r"error TS(?:5\d{3}|6\d{3}|2688|1800\d):")


@dataclass(frozen=True)
class Workload:
    label: str
    work: Work
    needs: str = ""  # "drift" to repair, or the "shop", which can be served


def _command(*args: str, ok: tuple[int, ...] = (0,)) -> Work:
    return twice(lambda place: place.run("edge-mcp", *args, ok=ok))


def _repair(place: Place) -> Run:
    run = place.run("edge-mcp", *REPAIR, ok=FINDINGS)
    if not place.git("status", "--porcelain"):
        raise Failed("nothing was repaired")
    return run


def _undo(place: Place) -> Run:
    _repair(place)
    return place.run("edge-mcp", "undo")


def add_operation(place: Place) -> Run:
    (place.app / "visits.ts").write_text(OPERATION)
    return place.run("edge-mcp", "add", "visits.ts:countVisits")


def _hooked(during: Callable[[Place], Run] | None, step: int = 0) -> Work:
    """Install the hook, do something, and remove it; the time is that of one of these steps."""

    def once(place: Place) -> Run:
        runs = [place.run("edge-mcp", "install-hook")]
        try:
            runs += [during(place)] if during else []
        finally:
            runs.append(place.run("edge-mcp", "uninstall-hook"))
        return runs[step]

    return twice(once)


def _commit(place: Place, message: str = "Unmarked") -> Run:
    return place.run("git", "commit", "-q", "--allow-empty", "-m", message)


def _marked_commit(place: Place) -> Run:
    run = _commit(place, "Marked [edge-mcp]")
    if not place.git("status", "--porcelain"):
        raise Failed("the hook repaired nothing")
    return run


def _around_an_engine(place: Place) -> Run:
    """The agent adds a comment to one tool, so that the gate and the apply have work to do."""
    tool = json.loads(place.run("edge-mcp", "list", "--format", "json").output)["tools"][0]
    text = (place.app / tool["file"]).read_text("utf-8")
    lines = text.splitlines()[tool["line"] - 1 :]
    if not (line := next((s for s in lines if s.endswith(",") and text.count(s) == 1), None)):
        raise Failed("the first tool has no line for the agent to edit")
    model = ModelServer().script(edit(tool["file"], line, f"{line} // reviewed"))
    try:
        run = place.run(*PROBE, "engine", env=model.env())
    finally:
        model.close()
    if "// reviewed" not in place.git("diff"):
        raise Failed("the agent's edit was not applied")
    return replace(run, seconds=run.seconds - run.probed["engine"])


def _verify(place: Place) -> Timing:
    try:
        words = shlex.join([chromium.find(None, {}), web.LOOPBACK_ONLY])
    except EdgeError as error:
        raise Failed(str(error)) from None
    browser = place.home / "chromium"
    browser.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    browser.chmod(0o755)
    try:
        with web.vite_server(place.app) as url:
            return _command("verify", url, "--browser", str(browser))(place)
    finally:
        (place.app / "node_modules").unlink()


def _rival(cold: tuple[str, ...], cached: tuple[str, ...], ok: tuple[int, ...]) -> Work:
    """Its cache, which the last argument names, is off when cold and full when warm."""

    def work(place: Place) -> Timing:
        first = place.run(*cold, ok=ok)
        if not (place.app / "package.json").exists():
            raise Failed("it cannot read this app's configuration")
        *_, warm = (place.run(*cached, str(place.home / "cache.json"), ok=ok) for _ in range(2))
        return Timing(first.seconds, warm.seconds, first.megabytes)

    return work


def tsc_command(place: Place) -> tuple[str, ...] | None:
    """With the app's settings, or with plain ones where `tsc` would stop at those."""
    # A config that only refers to others would have `tsc --noEmit` check nothing.
    names = ("tsconfig.app.json", "tsconfig.json")
    own = [name for name in names if (place.app / name).exists()][:1]
    plain = place.app.parent / "plain.tsconfig.json"
    settings = {"compilerOptions": _PLAIN_OPTIONS, "include": [place.app.name]}
    plain.write_text(json.dumps(settings))
    for config in (*own, str(plain)):
        command = "tsc", "--noEmit", "--composite", "false", "--incremental", "false", "-p", config
        listed = place.run(*command, "--noCheck", ok=(0, 1, 2))
        if not _STOPS_TSC.search(listed.output):
            return command
    return None


def _tsc(place: Place) -> Timing:
    if not (tsc := tsc_command(place)):
        raise Failed("it cannot read this app")
    return _rival(tsc, (*tsc, "--incremental", "--tsBuildInfoFile"), (0, 1, 2))(place)


def _mcp(tool: str, **arguments: str) -> Workload:
    return Workload(f"MCP `{tool}`", in_one_process("mcp", tool, json.dumps(arguments)))


RIVALS = (
    Workload("`tsc --noEmit`", _tsc),
    Workload("knip", _rival(("knip",), ("knip", "--cache", "--cache-location"), (0, 1))),
)
WORKLOADS = (
    *RIVALS,
    Workload("`--help`", _command("--help")),
    Workload("`list`", _command("list")),
    Workload("`check`", _command("check", ok=FINDINGS)),
    Workload("`check`, with drift", _command("check", ok=FINDINGS), "drift"),
    Workload("`generate`, no model", _command(*REPAIR, ok=FINDINGS)),
    Workload("`generate`, no model, with drift", twice(_repair), "drift"),
    Workload("`generate --show-prompt`", _command("generate", "--show-prompt", ok=FINDINGS)),
    Workload("`generate --full`, less the engine's time", twice(_around_an_engine)),
    Workload("`undo`", twice(_undo), "drift"),
    Workload("`init`", _command("init")),
    Workload("`add`", twice(add_operation)),
    Workload("`scaffold`", _command("scaffold", "--api", str(TYPES))),
    Workload("`verify`", _verify, "shop"),
    Workload("`doctor`", _command("doctor", ok=FINDINGS)),
    Workload("`install-hook`", _hooked(None)),
    Workload("`uninstall-hook`", _hooked(None, 1)),
    Workload("`git commit`, no hook", twice(_commit)),
    Workload("`git commit`, hook, no marker", _hooked(_commit, 1)),
    Workload("`git commit`, hook, marker, with drift", _hooked(_marked_commit, 1), "drift"),
    Workload("API `list_tools`", in_one_process("api", "list_tools")),
    Workload("API `check`", in_one_process("api", "check")),
    Workload("API `generate`, dry run, with drift", in_one_process("api", "generate"), "drift"),
    _mcp("list_tools"),
    _mcp("check_tools"),
    _mcp("find_skill", query="keep tools in sync"),
    _mcp("use_skill", source=str(PROJECT / "edge_sync/skills/builtin"), skill="edge-mcp-sync"),
)
