"""A change, as the gate's checks look at it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from edge_sync.report.generated import Edits
from edge_sync.rules.facts.missing_names import gone_names
from edge_sync.rules.run import Analysis
from edge_sync.sync.gate.flow.operations import calls_of, takes_over
from edge_sync.sync.pairs import pair_tools
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.syntax.tokens import tokens
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.questions import Reader


@dataclass(frozen=True)
class Proposal:
    before: Analysis
    after: Analysis
    edits: Edits

    @cached_property
    def pairs(self) -> list[tuple[Tool | None, Tool | None]]:
        return pair_tools(self.before.index, self.after.index)

    @cached_property
    def tools(self) -> list[tuple[Tool | None, Tool]]:
        """Each tool that there is now, after what it was."""
        return [(old, new) for old, new in self.pairs if new]

    @cached_property
    def modules(self) -> list[tuple[Module | None, Module]]:
        old, new = self.before.index.project, self.after.index.project
        return [(old.module(p), module) for p in sorted(self.edits) if (module := new.module(p))]

    @cached_property
    def imports(self) -> list[tuple[Import, Target]]:
        """Each new import, and where it leads."""
        found = []
        for old, new in self.modules:
            had = {each.specifier for each in old.imports} if old else set()
            for each in new.imports:
                if each.specifier not in had:
                    found.append((each, self.after.index.project.resolve(new.path, each.specifier)))
        return found

    @cached_property
    def contents(self) -> list[tuple[str, bytes, bytes]]:
        """Each file's path, and its content before and after."""
        read = self.before.index.project.files.read
        return [(path, read(path) or b"", self.edits[path] or b"") for path in sorted(self.edits)]

    @cached_property
    def readers(self) -> tuple[Reader, Reader]:
        return Reader(self.before.index), Reader(self.after.index)

    @cached_property
    def removed(self) -> list[Tool]:
        return [old for old, new in self.pairs if old and not new]

    @cached_property
    def heirs(self) -> list[Tool]:
        """The tools that may have taken over from a removed one: new, or with new calls."""
        changed = ((old, new) for old, new in self.tools if not old or self.touches(old))
        return [new for old, new in changed if not old or calls_of(new) - calls_of(old)]

    @cached_property
    def lineage(self) -> list[tuple[Tool, Tool]]:
        """Each tool with what became of it, under its own name or by a rename or a merge."""
        found = [(old, new) for old, new in self.tools if old]
        for old in self.removed:
            found += [(old, new) for new in self.heirs if takes_over(new, old)]
        return found

    @cached_property
    def lost_names(self) -> set[str]:
        """Those that the tools used, and that the app no longer has."""
        return {gone.lost.name for gone in gone_names(self.before.facts)}

    @cached_property
    def only_mends_names(self) -> bool:
        """Whether the files read as they did, but for the successors of the lost names."""
        renames = {
            (gone.lost.name.encode(errors="replace"), place.symbol.encode(errors="replace"))
            for gone in gone_names(self.before.facts)
            for place in gone.destination.places
        }
        for old, new in self.modules:
            before, after = tokens(old.root) if old else [], tokens(new.root)
            if len(before) != len(after) or not new.is_all_script:
                return False
            if any(a != b and (a, b) not in renames for a, b in zip(before, after, strict=True)):
                return False
        return len(self.modules) == len(self.edits)

    def touches(self, tool: Tool) -> bool:
        """Whether the change edits a file that holds a part of the tool, as it was."""
        files = {tool.file, tool.code.file, *(piece.file for piece in tool.trace.pieces)}
        return not files.isdisjoint(self.edits)

    def new_line(self, path: str, holding: bytes = b"") -> int:
        """The first line of a file that the change writes, and that holds some text."""
        old = set((self.before.index.project.files.read(path) or b"").splitlines())
        for number, line in enumerate((self.edits[path] or b"").splitlines(), 1):
            if line not in old and holding in line:
                return number
        return 1
