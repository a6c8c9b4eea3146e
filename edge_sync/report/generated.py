"""What `generate` and `undo` return. Paths are relative to the app's folder and use `/`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from edge_sync.report.results import Finding, Judgement, Level, Place, exit_code

Action = Literal["added", "changed", "removed"]
# Whole files by path; None stands for a file that is deleted.
Edits = Mapping[str, bytes | None]


@dataclass(frozen=True)
class ToolChange:
    """What happened to one tool, read from the files and not from the agent's word."""

    action: Action
    tool: str
    file: str
    level: Level
    reason: str
    evidence: tuple[Place, ...] = ()
    new_inputs: tuple[str, ...] = ()
    agent_says: str = ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "evidence": [place.to_json() for place in self.evidence],
            "new_inputs": list(self.new_inputs),
        }


@dataclass(frozen=True)
class FileChange:
    action: Action
    file: str
    is_registrar: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"action": self.action, "file": self.file}


@dataclass(frozen=True)
class Verdict:
    """An agent's answer to a review."""

    tool: str | None
    cause: str
    verdict: Judgement
    reason: str


@dataclass(frozen=True)
class Suggestion:
    """A repair that was not applied, because it needs someone's yes."""

    tool: str | None  # None where it is for several tools, or for none
    rule: str
    file: str
    reason: str
    diff: str  # on top of the run's edits
    command: str  # applies it, when run in the app's folder


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int
    cost_usd: float | None  # None where the engine does not tell


@dataclass(frozen=True)
class GenerateResult:
    """Secrets are masked in every field but `edits`. The rest of the text is still untrusted."""

    engine: str
    changes: tuple[ToolChange, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that remain, errors first
    files: tuple[FileChange, ...] = ()
    edits: Edits = field(default_factory=dict, repr=False)  # written, unless `dry_run`
    diff: str = ""  # of `edits`, with paths from the repository's top, as `git apply` takes it
    dry_run: bool = False
    reviewed: bool = False  # an agent has answered every review, in this run or an earlier one
    usage: Usage | None = None  # None where no model ran
    flags: tuple[str, ...] = ()  # what the agent leaves to a person, such as live-state resources
    dropped: tuple[str, ...] = ()  # files that the engine edited and may not
    refusals: tuple[str, ...] = ()  # why the gate refused a change
    patch: str | None = None  # the file that holds the engine's refused work
    next_step: str | None = None  # what a person must do before the new tools work
    prompt: str | None = None  # only with `show_prompt`
    seconds: float = 0.0
    notices: tuple[str, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    old_warnings: tuple[Finding, ...] = ()  # those of `findings` that were there before the run
    # The answers so far, as they are stored, for a caller whose checkout does not last.
    review_log: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def exit_code(self) -> int:
        return (
            0 if self.prompt is not None else int(bool(self.refusals)) or exit_code(self.findings)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "engine": self.engine,
            "changes": [change.to_json() for change in self.changes],
            "findings": [finding.to_json() for finding in self.findings],
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
            "suggestions": [asdict(suggestion) for suggestion in self.suggestions],
            "usage": self.usage and asdict(self.usage),
            "files": [each.to_json() for each in self.files],
            "diff": self.diff,
            "dry_run": self.dry_run,
            "reviewed": self.reviewed,
            "flags": list(self.flags),
            "dropped": list(self.dropped),
            "refusals": list(self.refusals),
            "patch": self.patch,
            "next_step": self.next_step,
            "prompt": self.prompt,
            "seconds": round(self.seconds, 2),
            "notices": list(self.notices),
        }


@dataclass(frozen=True)
class UndoResult:
    files: tuple[FileChange, ...]  # what the undo itself did
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "files": [each.to_json() for each in self.files],
            "notices": list(self.notices),
        }


def action_between(before: object | None, after: object | None) -> Action:
    return "added" if before is None else "removed" if after is None else "changed"
