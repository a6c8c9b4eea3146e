"""The record of the reviews that agents have finished here."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass

from edge_sync.errors import EdgeError
from edge_sync.report.generated import Edits
from edge_sync.workspace.app import App
from edge_sync.workspace.state import digest, read_state, state_folder, write_state

_FILE = "reviews.json"
_KEPT = 10  # an older review counts again when a newer one is void


@dataclass(frozen=True)
class Review:
    commit: str | None  # None for a review that does not move the baseline
    seen: list[str]  # a digest for each thing that the agent was asked to judge
    # For each file that the run edited, digests of what throwing the edit away would leave.
    discarded: dict[str, list[str]]

    @classmethod
    def of(cls, app: App, commit: str | None, seen: Collection[str], edits: Edits) -> Review:
        # `git restore` throws a run away and leaves its new files behind.
        telling = [path for path in edits if app.tree.read(path) is not None] or edits
        discarded = {}
        for path in telling:
            earlier = map(_content_digest, (app.tree.read(path), _committed(app, path)))
            discarded[path] = sorted({*earlier} - {_content_digest(edits[path])})
        return cls(commit, sorted(seen), discarded)


def standing_reviews(app: App) -> Iterator[Review]:
    """Newest first, less those whose edits have been thrown away."""
    for review in _stored(app):
        files = review.discarded.items()
        if not files or any(_content_digest(app.tree.read(p)) not in left for p, left in files):
            yield review


def record_review(app: App, review: Review) -> None:
    reviews = [asdict(each) for each in (review, *_stored(app))]
    write_state(state_folder(app) / _FILE, {"reviews": reviews[:_KEPT]})


def _stored(app: App) -> list[Review]:
    try:
        state = read_state(state_folder(app) / _FILE) or {"reviews": []}
        return [Review(r["commit"], r["seen"], dict(r["discarded"])) for r in state["reviews"]]
    except (EdgeError, KeyError, TypeError, ValueError):
        return []  # the worst that follows is that code is reviewed again


def _committed(app: App, path: str) -> bytes | None:
    return app.repo.blob(f"HEAD:{app.tree.to_top(path)}") if app.repo else None


def _content_digest(content: bytes | None) -> str:
    return digest(content and content.replace(b"\r\n", b"\n"))  # a checkout may convert line ends
