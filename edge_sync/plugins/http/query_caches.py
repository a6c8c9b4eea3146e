"""SWR and Pinia Colada, whose caches show old data until they are told of a change."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.values import UNKNOWN, Const, options
from edge_sync.plugins.calling import Call
from edge_sync.plugins.mounting import major, versions_at
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send
from edge_sync.syntax.project import Project

_METHOD = re.compile(r"""(?i)(?:\.|method: ?["'])(post|put|patch|delete)\b""")
# By a name that shows its use: what to import, from where, and the call.
_REFRESHES = {
    "useSWR": ("mutate", "swr", "mutate(() => true)"),
    "useQueryCache": (
        "useQueryCache",
        "@pinia/colada",
        "useQueryCache().invalidateQueries()",
    ),
}


def _refreshed(project: Project, call: Call, files: set[str]) -> Call:
    for mark, (name, package, refresh) in _REFRESHES.items():
        users = files & set(project.search.files(mark))
        # Before version 2, SWR's `mutate` takes only one key.
        if users and not (package == "swr" and major(versions_at(project, min(users)), "swr") < 2):
            return call.replace(
                packages={**call.packages, name: package}, after=(f"await {refresh}",)
            )
    return call


def _fetches_its_key(call: CallSite) -> Iterator[Send]:
    """A key that is no address only names an entry of the cache."""
    key = call.argument(0)
    if any(isinstance(one, Const) and "/" in str(one.value) for one in options(key)):
        yield Send("request", key, (_method(call),), UNKNOWN)


def _method(call: CallSite) -> str:
    """That of a mutation is in its fetcher."""
    if not call.steps[0].package.endswith("/mutation"):
        return "get"
    fetcher = call.argument(1).code
    stated = _METHOD.search(fetcher.text) if fetcher else None
    return stated[1].lower() if stated else ""


PLUGIN = Plugin(refreshes=_refreshed, sends={("swr", "default"): _fetches_its_key})
