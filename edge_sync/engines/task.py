"""What an engine is given, what it gives back, and how it fails."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.report.results import Judgement

OWN_FOLDER = ".edge-mcp"  # in the stage: what we give an agent to open, which searches skip
# An engine's own record of a conversation: files, by their path in the session's scratch folder.
Transcript = Mapping[str, bytes]


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0
    cost_usd: float | None = 0.0  # None where the engine gives no price
    turns: int = 0
    seconds: float = 0.0

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if None in (self.cost_usd, other.cost_usd) else _cost(self) + _cost(other),
            self.turns + other.turns,
            self.seconds + other.seconds,
        )


def _cost(usage: Usage) -> float:
    return usage.cost_usd or 0.0


@dataclass(frozen=True)
class Limits:
    """For a whole run, however many rounds it takes. Each is named after its setting."""

    max_turns: int
    max_cost_usd: float
    timeout_seconds: float

    def less(self, spent: Usage) -> Limits:
        return Limits(
            self.max_turns - spent.turns,
            self.max_cost_usd - _cost(spent),
            self.timeout_seconds - spent.seconds,
        )


@dataclass(frozen=True)
class Writable:
    """What an agent may change, as absolute paths."""

    folders: tuple[Path, ...]
    files: tuple[Path, ...]  # those outside the folders

    @classmethod
    def of(cls, cwd: Path, folders: Iterable[str], files: Iterable[str]) -> Writable:
        tops = tuple(Path(os.path.normpath(cwd / folder)) for folder in folders)
        paths = (Path(os.path.normpath(cwd / file)) for file in files)
        return cls(tops, tuple(path for path in paths if not any(map(path.is_relative_to, tops))))

    def holds(self, path: Path) -> bool:
        return path in self.files or any(map(path.is_relative_to, self.folders))

    def delete(self, path: Path, missing_ok: bool = False) -> bool:
        """Whether `path` was a file that may be deleted, and now is."""
        try:
            path = path.parent.resolve() / path.name
            if self.holds(path):
                path.unlink(missing_ok)
                return True
        except (OSError, ValueError, RuntimeError):  # no file, no possible name, a loop of links
            pass
        return False


@dataclass(frozen=True)
class Task:
    stage: Path  # the engine may read all below this folder, and nothing else
    cwd: Path  # where it starts: `stage`, or a folder in it
    folders: tuple[str, ...]  # writable at any depth; relative to `cwd`, with "/"
    files: tuple[str, ...]  # writable too
    system: str
    prompt: str
    limits: Limits
    env: Mapping[str, str] = field(repr=False)  # the engine's program gets only what it needs
    model: str | None = None  # None for the engine's default
    spent: Usage = Usage()  # by earlier rounds; it counts against the limits
    progress: Callable[[str], None] = lambda line: None
    gate: Callable[[], str] | None = None  # says whether the stage's edits would be accepted
    transcript: Transcript = field(default_factory=dict, repr=False)  # `prompt` continues it

    def __post_init__(self) -> None:
        # Engines compare real paths, and the temporary folder is behind a link on macOS.
        object.__setattr__(self, "stage", self.stage.resolve())
        object.__setattr__(self, "cwd", self.cwd.resolve())

    @property
    def writable(self) -> Writable:
        return Writable.of(self.cwd, self.folders, self.files)

    @property
    def left(self) -> Limits:
        return self.limits.less(self.spent)

    @property
    def carried(self) -> Usage:
        """What a program that continues a conversation starts counting from."""
        return self.spent if self.transcript else Usage()

    @property
    def max_cost_usd(self) -> float:
        """The limit on the program's own count."""
        return self.left.max_cost_usd + _cost(self.carried)


@dataclass(frozen=True)
class Summary:
    """The agent's closing words. They are untrusted text, and may be missing."""

    reasons: Mapping[str, str] = field(default_factory=dict)  # by tool name
    flags: tuple[str, ...] = ()  # what a person should look at, such as a live-state resource
    # For each review's id, the verdict and its reason.
    verdicts: Mapping[str, tuple[Judgement, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """The edits themselves are in the stage."""

    model: str | None
    usage: Usage  # `Task.spent` included
    summary: Summary = Summary()
    denials: tuple[str, ...] = ()  # what the engine's own guard refused, as "edit src/app.ts"
    transcript: Transcript = field(default_factory=dict, repr=False)  # empty if it cannot go on


class EngineError(EdgeError):
    """The engine did not finish. Its program has ended, and the stage may hold half an edit."""


class LimitReached(EngineError):
    def __init__(self, setting: str, limits: Limits) -> None:
        super().__init__(
            f"the agent was stopped at the limit {setting} = {getattr(limits, setting):g};"
            f" raise it in edge-mcp.toml or with EDGE_MCP_{setting.upper()}"
        )
