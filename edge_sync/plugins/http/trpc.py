"""tRPC's procedures. The client's type argument leads the evaluator to the router."""

from __future__ import annotations

from edge_sync.infer.values import Env, Foreign
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions


def _procedure(value: Foreign, env: Env) -> Declared | None:
    for link in reversed(value.chain):
        if link.name in ("query", "mutation") and link.arguments and link.code:
            return Declared(definitions.named(link.code), link.name == "query")
    return None


PLUGIN = Plugin(declares=_procedure)
