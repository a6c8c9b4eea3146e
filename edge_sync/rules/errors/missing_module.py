"""A tool's file imports or loads a file that does not exist."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_files import broken_barrels, missing_files
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.descriptor import Tool


def check(facts: Facts) -> Iterator[Diagnosis]:
    yield from _behind_barrels(facts)
    for gone in gone_names(facts):
        lost, went = gone
        if lost.missing and lost.kind == "module":
            message = f"{lost.user} imports {lost.missing.site.key}, which does not exist"
            yield RULE.diagnose(
                lost.tool, lost.use.site, message, gone.evidence, went.hint, went.remedy, went.doubt
            )
    for tool, address, missing, is_absent in missing_files(facts):
        if is_absent:
            from edge_sync.history.successors.moved_symbols import (
                moved_module,  # only drift needs it
            )

            went = moved_module(missing.site, facts.history)
            message = f"{tool.label} loads {address}, which does not exist"
            evidence = [Place(missing.home, 1, "")]
            yield RULE.diagnose(
                tool, missing.site, message, evidence, went.hint, went.remedy, went.doubt
            )


def _behind_barrels(facts: Facts) -> Iterator[Diagnosis]:
    for source, missing in broken_barrels(facts):
        barrel = missing.site
        evidence = [Place(barrel.file, barrel.line, barrel.key)]
        hint = f"mend the re-export at {barrel.file}:{barrel.line}"
        tools: Sequence[Tool | None] = facts.index.tools_in.get(source.file, [])
        for tool in tools or [None]:
            message = (
                f"{tool.label if tool else source.file} imports {source.key}, and {barrel.file}"
                f" re-exports from {barrel.key}, which does not exist"
            )
            yield RULE.diagnose(tool, source, message, evidence, hint)


RULE = Rule("missing-module", "error", __doc__, check)
