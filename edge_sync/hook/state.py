"""Whether a marked commit here would run `generate`."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from edge_sync.errors import EdgeError
from edge_sync.hook import script
from edge_sync.hook.routes import Route, find_route
from edge_sync.hook.site import Site

Status = Literal["installed", "absent", "removed", "unfinished", "moved", "outdated"]

_AGAIN = "run `edge-mcp install-hook` again"


@dataclass(frozen=True)
class HookState:
    status: Status
    message: str  # one line, with the fix

    @property
    def is_problem(self) -> bool:
        return self.status not in ("installed", "absent")


def hook_state(folder: str | Path = ".") -> HookState:
    try:
        site = Site.around(folder)
    except EdgeError:
        return HookState("absent", "not installed: this folder is not in a git work tree")
    if site.app not in site.apps():
        return HookState("absent", "not installed; `edge-mcp install-hook` adds it")
    try:
        route = find_route(site)
    except EdgeError:
        return HookState("removed", f"git no longer runs it from {site.hooks}; {_AGAIN}")
    if not _is_connected(route):
        return HookState("removed", f"{route.manager or 'your hook manager'} removed it; {_AGAIN}")
    if route.step:
        return HookState("unfinished", "it needs one more step; `edge-mcp install-hook` prints it")
    for program in site.recorded("program"):
        if not shutil.which(program):
            return HookState("moved", f"the program has moved from {program}; {_AGAIN}")
    text = script.read(route.script).replace("\r\n", "\n")
    if script.render(site.apps(), text) != text:
        return HookState("outdated", f"another release installed it; {_AGAIN}")
    return HookState("installed", f"installed as {site.show(route.script)}")


def _is_connected(route: Route) -> bool:
    if not script.is_ours(route.script) or route.lefthook_locals:
        return False
    if route.caller:
        return script.has_call(script.read(route.caller))
    return not route.script.name.startswith("post-commit") or os.access(route.script, os.X_OK)
