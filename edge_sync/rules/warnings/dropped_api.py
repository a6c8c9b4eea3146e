"""A file uses a part of WebMCP that browsers have dropped."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Migrated
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import Code
from edge_sync.tools.browser_api.obstacles import obstacles, tools_that_run
from edge_sync.tools.browser_api.uses import INTERACTION, ON_NAVIGATOR, REPLACED, Uses, uses_in

_ADVICE = {
    "provideContext": "call registerTool for each tool",
    "clearContext": "abort the signal given to registerTool",
    "unregisterTool": "abort the signal given to registerTool",
    INTERACTION: "set consequentialHint, and the agent asks the user",
    ON_NAVIGATOR: "use document.modelContext",
}
_DOUBT = "it changes how the app registers its tools"


def check(facts: Facts) -> Iterator[Diagnosis]:
    files = uses_in(facts.index)
    found = {uses.module.path: used for uses in files if (used := _dropped(uses, facts))}
    obstacle = next(obstacles(files, facts.index), None) if found else None
    for path, used in found.items():
        message = f"{path} uses {some(list(used))}, which browsers have dropped"
        hint = "; ".join(dict.fromkeys(_ADVICE[name] for name in used))
        at = min(used.values(), key=lambda code: code.start)
        if obstacle:
            place, reason = obstacle
            hint += f"; this takes a person, as {place.file}:{place.line} {reason}"
        remedy = None if obstacle else Migrated(path)
        yield RULE.diagnose(None, at, message, (), hint, remedy, _DOUBT)


def _dropped(uses: Uses, facts: Facts) -> dict[str, Code]:
    """The first use of each dropped name."""
    found = {method: uses.dropped_calls(method) for method in REPLACED}
    found[INTERACTION] = [c for c in uses.calls(INTERACTION) if not _is_fallback(c, uses, facts)]
    found[ON_NAVIGATOR] = uses.on_navigator
    return {name: sites[0] for name, sites in found.items() if sites}


def _is_fallback(call: Code, uses: Uses, facts: Facts) -> bool:
    """Whether it asks only where the browser can, in tools that have the hint for the rest."""
    tools = tools_that_run(call, facts.index) if uses.is_guarded(call, INTERACTION) else []
    return bool(tools) and all(tool.annotations.get("consequentialHint") for tool in tools)


RULE = Rule("dropped-api", "warning", __doc__, check)
