"""What `list` and `check` return. Paths are relative to the app's folder and use `/`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from edge_sync.report.difference import Difference

Severity = Literal["error", "review", "warning"]
Judgement = Literal["holds", "fixed", "stale"]
Level = Literal["read", "reversible", "confirm"]
LinkKind = Literal["resolved", "named", "string"]

SEVERITIES: tuple[Severity, ...] = ("error", "review", "warning")
LEVELS: tuple[Level, ...] = ("read", "reversible", "confirm")  # in rising order


def safety_level(annotations: Mapping[str, Any]) -> Level:
    if annotations.get("consequentialHint") or annotations.get("destructiveHint"):
        return "confirm"
    return "read" if annotations.get("readOnlyHint") else "reversible"


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    symbol: str

    def to_json(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line, "symbol": self.symbol}


@dataclass(frozen=True)
class Link(Place):
    kind: LinkKind

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **super().to_json()}


@dataclass(frozen=True)
class FieldInfo:
    path: str  # dotted; an input's starts with its channel, such as `body`
    required: bool | None  # None where that is not known
    schema: dict[str, Any]
    input: str | None = None  # of a field that a tool sends: the input that it carries


@dataclass(frozen=True)
class ContractInfo:
    """What a tool and one operation of the app expect of each other."""

    kind: str
    operation: str
    place: Place | None  # in the app
    sends: tuple[FieldInfo, ...]
    takes: tuple[FieldInfo, ...]
    reads: tuple[str, ...]
    gives: tuple[FieldInfo, ...]
    unknown: tuple[str, ...]  # "operation", or the lists above that may lack entries


@dataclass(frozen=True)
class EffectsInfo:
    known: dict[str, Place | None]  # reads, writes, deletes or navigates, and where
    complete: bool


@dataclass(frozen=True)
class ToolInfo:
    name: str | None  # None where it is computed at run time
    file: str
    line: int
    description: str | None
    input_schema: dict[str, Any]  # less the parts that are computed at run time
    annotations: dict[str, Any]
    links: tuple[Link, ...]
    # Only `list` reads these two.
    contracts: tuple[ContractInfo, ...] = ()
    effects: EffectsInfo | None = None

    @property
    def level(self) -> Level:
        return safety_level(self.annotations)

    @property
    def is_marked(self) -> bool:
        """A tool with no hint is treated as reversible, but nobody has said that it is."""
        is_judged = "consequentialHint" in self.annotations or "destructiveHint" in self.annotations
        return is_judged or self.level == "read"

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "file": self.file,
            "line": self.line,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": self.annotations,
            "level": self.level,
            "marked": self.is_marked,
            "links": [link.to_json() for link in self.links],
            "contracts": [asdict(contract) for contract in self.contracts],
            "effects": asdict(self.effects) if self.effects else None,
        }


@dataclass(frozen=True)
class Excerpt:
    """A source line, and the characters in it that a finding is about."""

    text: str
    column: int  # from 0
    width: int
    # In the file's own line, as an editor counts: from 1, in UTF-16 units, up to but not including.
    span: tuple[int, int] | None = None


@dataclass(frozen=True)
class AppChange:
    """The change in the app that lies behind a finding."""

    commit: str | None  # None where it is not committed
    subject: str
    file: str
    lines: tuple[str, ...]  # the first few, masked; each starts with `-` or `+`

    def to_json(self) -> dict[str, Any]:
        where = {"commit": self.commit, "subject": self.subject, "file": self.file}
        return where | {"lines": list(self.lines)}


@dataclass(frozen=True)
class RuleInfo:
    id: str
    severity: Severity  # the highest that its findings have
    summary: str


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    tool: str | None
    file: str
    line: int
    message: str
    evidence: tuple[Place, ...] = ()
    excerpt: Excerpt | None = None
    hint: str = ""  # where the code went, or what to do
    cause: str = ""  # an id that the findings of one change in the app share
    repair: Literal["safe", "suggested"] | None = None
    differences: tuple[Difference, ...] = ()  # old is the tool's side, or in a review the app then
    change: AppChange | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "tool": self.tool,
            "file": self.file,
            "line": self.line,
            "message": self.message,
            "evidence": [place.to_json() for place in self.evidence],
            "excerpt": self.excerpt.text.strip() if self.excerpt else None,
            "hint": self.hint,
            "cause": self.cause,
            "repair": self.repair,
            "differences": [difference.to_json() for difference in self.differences],
            "change": self.change.to_json() if self.change else None,
        }


def exit_code(findings: tuple[Finding, ...], strict: bool = False) -> int:
    return int(any(strict or finding.severity == "error" for finding in findings))


@dataclass(frozen=True)
class Listing:
    tools: tuple[ToolInfo, ...]
    notices: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # files that register tools which could not be read
    is_set_up: bool = False  # there is a place for new tools

    def to_json(self) -> dict[str, Any]:
        tools = [tool.to_json() for tool in self.tools]
        return {"tools": tools, "unread": list(self.unread), "notices": list(self.notices)}


@dataclass(frozen=True)
class CheckResult:
    findings: tuple[Finding, ...]  # errors first
    tools: int
    unlinked: tuple[str, ...]  # tools that could not be tied to app code, so are not "in sync"
    baseline: str | None
    notices: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # files of tools, or linked to them, that could not be read
    rules: tuple[RuleInfo, ...] = field(default=(), repr=False)  # those that were applied

    def exit_code(self, strict: bool = False) -> int:
        return int(strict and bool(self.unread)) or exit_code(self.findings, strict)

    def to_json(self) -> dict[str, Any]:
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "tools": self.tools,
            "unlinked": list(self.unlinked),
            "unread": list(self.unread),
            "baseline": self.baseline,
            "notices": list(self.notices),
        }
