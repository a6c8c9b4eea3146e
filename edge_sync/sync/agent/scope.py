"""What `--only` keeps a run to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from edge_sync.config import nearest
from edge_sync.errors import EdgeError
from edge_sync.history.reviews.answers import definition_of
from edge_sync.report.results import Finding
from edge_sync.rules.run import Analysis
from edge_sync.rules.table import RULES
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.sync.pairs import pair_tools
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex


@dataclass(frozen=True)
class Scope:
    names: tuple[str, ...] = ()  # rules and tools; none for a whole run

    def require_known(self, index: ToolIndex) -> None:
        known = [*RULES, *(tool.name for tool in index.tools if tool.name)]
        for name in self.names:
            if name not in known:
                raise EdgeError(f"--only {name} names no rule and no tool; {nearest(name, known)}")

    def covers(self, finding: Finding) -> bool:
        return not self.names or finding.rule in self.names or finding.tool in self.names

    def findings(self, analysis: Analysis) -> list[Finding]:
        """Those for an agent. It gets a warning only when the rule is asked for by name."""
        return [
            finding
            for finding in filter(self.covers, analysis.findings)
            if finding.severity != "warning" or finding.rule in self.names
        ]

    def tools(self, analysis: Analysis) -> list[Tool]:
        """Those that an agent may change."""
        found = {one.tool for one in analysis.diagnoses if one.finding.rule in self.names}
        tools = analysis.index.tools
        return [t for t in tools if not self.names or t.name in self.names or t in found]

    def files_left_out(self, analysis: Analysis) -> set[str]:
        """Those that hold tools, and none that an agent may change."""
        index = analysis.index
        wanted = {finding.file for finding in self.findings(analysis)}
        for tool in self.tools(analysis):
            wanted |= {tool.file, *(p.file for p in (*tool.trace.pieces, *tool.described.pieces))}
        return index.tools_in.keys() - wanted - set(index.layout.registrars)

    def refusals(self, given: Analysis, edited: Analysis) -> Iterator[Refusal]:
        """For what dropping whole files cannot keep out, as where tools share one."""
        if not self.names:
            return
        allowed = self.tools(given)
        for old, new in pair_tools(given.index, edited.index):
            if old:
                is_same = definition_of(old, given.index) == definition_of(new, edited.index)
                is_allowed = is_same or old in allowed
            else:
                is_allowed = "new-operation" in self.names
            tool = new or old
            if tool and not is_allowed:
                yield Refusal(tool.file, tool.line, f"edits {tool.label}, which --only leaves out")
