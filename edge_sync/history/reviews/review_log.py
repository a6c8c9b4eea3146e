"""The stored record of agents' runs here, and of their answer to each review."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec

from edge_sync.errors import EdgeError
from edge_sync.report.results import Judgement
from edge_sync.workspace.app import App
from edge_sync.workspace.state import content_digest, read_state, state_folder, write_state

if TYPE_CHECKING:
    from edge_sync.report.generated import Edits

_FILE = "reviews.json"
_RUNS_KEPT = 10  # an older run counts again when a newer one is void
_ANSWERS_KEPT = 1000


@dataclass(frozen=True)
class AgentRun:
    commit: str | None  # the baseline from now on; None leaves it to the runs before
    seen: list[str]  # a digest for each thing that an agent need not be shown again
    # For each file that the run edited, digests of what throwing the edit away would leave.
    discarded: dict[str, list[str]]
    has_verdicts: bool = False  # in 0.1.0, a run answered all its reviews by finishing

    @classmethod
    def of(cls, app: App, commit: str | None, seen: Collection[str], edits: Edits) -> AgentRun:
        # `git restore` throws a run away and leaves its new files behind.
        telling = [path for path in edits if app.tree.read(path) is not None] or edits
        discarded = {}
        for path in telling:
            earlier = map(content_digest, (app.tree.read(path), _committed(app, path)))
            discarded[path] = sorted({*earlier} - {content_digest(edits[path])})
        return cls(commit, sorted(seen), discarded, has_verdicts=True)


@dataclass(frozen=True)
class Answer:
    """A verdict on one tool and the changed code behind it."""

    tool: str  # empty for a review of no tool
    definition: str  # a digest of the tool's own code, as the verdict found or left it
    code: list[str]  # a digest for each piece of app code that was judged
    verdict: Judgement
    reason: str


@dataclass(frozen=True)
class Look:
    """The commit that one version of a tool is compared with."""

    tool: str
    definition: str  # a digest that repairs leave as it is
    since: str


@dataclass(frozen=True)
class ReviewLog:
    runs: list[AgentRun] = field(default_factory=list)  # newest first
    answers: list[Answer] = field(default_factory=list)  # newest first
    waiting: list[Look] = field(default_factory=list)  # an agent edited it, and left a review open
    judged: list[Look] = field(default_factory=list)  # an agent closed all its reviews

    def to_json(self) -> dict[str, Any]:
        # Nothing else records what a run without verdicts has answered.
        runs = [run for n, run in enumerate(self.runs) if n < _RUNS_KEPT or not run.has_verdicts]
        return {
            "reviews": [asdict(run) for run in runs],
            "answers": [asdict(answer) for answer in self.answers[:_ANSWERS_KEPT]],
            "waiting": [asdict(each) for each in self.waiting[-_ANSWERS_KEPT:]],
            "judged": [asdict(each) for each in self.judged[-_ANSWERS_KEPT:]],
        }

    @classmethod
    def from_json(cls, state: Mapping[str, Any]) -> ReviewLog:
        # The worst that follows from an empty log is that code is reviewed again.
        return _parsed(state) or cls()


def _parsed(state: Mapping[str, Any]) -> ReviewLog | None:
    try:
        return msgspec.convert({**state, "runs": state.get("reviews", [])}, ReviewLog)
    except ValueError:
        return None


def read_log(app: App) -> ReviewLog:
    try:
        return _stored(app)
    except EdgeError:
        return ReviewLog()


def log_notices(app: App) -> Iterator[str]:
    try:
        _stored(app)
    except EdgeError as error:
        yield f"an agent's earlier answers were passed over: {error}"


def _stored(app: App) -> ReviewLog:
    path = state_folder(app) / _FILE
    log = _parsed(read_state(path) or {})
    if not log:
        raise EdgeError(f"{path} is damaged; delete it")
    return log


def write_log(app: App, log: ReviewLog) -> None:
    write_state(state_folder(app) / _FILE, log.to_json())


def standing_runs(app: App) -> Iterator[AgentRun]:
    """Newest first, less those whose edits have been thrown away."""
    for run in read_log(app).runs:
        files = run.discarded.items()
        if not files or any(content_digest(app.tree.read(p)) not in left for p, left in files):
            yield run


def _committed(app: App, path: str) -> bytes | None:
    return app.repo.blob(f"HEAD:{app.tree.to_top(path)}") if app.repo else None
