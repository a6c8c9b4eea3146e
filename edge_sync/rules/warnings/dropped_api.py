"""A file uses a part of WebMCP that browsers have dropped."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.tools.linking import usage

_ADVICE = {
    "provideContext": "call registerTool for each tool",
    "clearContext": "abort the signal given to registerTool",
    "unregisterTool": "abort the signal given to registerTool",
    "requestUserInteraction": "set consequentialHint, and the agent asks the user",
    "navigator.modelContext": "use document.modelContext",
}


def check(facts: Facts) -> Iterator[Diagnosis]:
    modules = {*facts.own_modules(), *facts.project.modules_with("modelContext")}
    for module in sorted(modules, key=lambda module: module.path):
        used = {}
        for name in _ADVICE:
            site = _on_navigator(module) if "." in name else _dropped_call(module, name)
            if site:
                used[name] = site
        if used:
            message = f"{module.path} uses {some(list(used))}, which browsers have dropped"
            hint = "; ".join(dict.fromkeys(map(_ADVICE.__getitem__, used)))
            yield RULE.diagnose(None, min(used.values(), key=lambda c: c.start), message, (), hint)


def _accesses(module: Module, name: str) -> list[tuple[Code, str]]:
    """Each place that takes the member `name`, with the text of what it is taken from."""
    if name.encode() not in module.data:
        return []
    return [(site, owner) for site in module.names(name) if (owner := usage.owner_text(site))]


def _on_navigator(module: Module) -> Code | None:
    """Unless it is a fallback beside today's API."""
    accesses = _accesses(module, "modelContext")
    if accesses and all("nav" in owner.lower() for _, owner in accesses):
        return accesses[0][0]
    return None


def _dropped_call(module: Module, name: str) -> Code | None:
    """Unless it is a fallback beside today's API, or the file's own function."""
    uses_signals = b"signal" in module.data and b"registerTool" in module.data
    if uses_signals and name != "requestUserInteraction":
        return None
    for site, owner in _accesses(module, name):
        if calls.call_of(site) and owner != "this":
            is_own = any(map(definitions.body_of, definitions.definitions(module, name)))
            return None if is_own else site
    return None


RULE = Rule("dropped-api", "warning", __doc__, check)
