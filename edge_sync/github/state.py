"""What one step hands to the next. It goes through files, since a large variable overflows."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

OUR_BRANCH = re.compile(r"edge-mcp[/-]pr-\d+(-.*)?")


@dataclass
class _Saved:
    def save(self, folder: Path) -> None:
        (folder / f"{type(self).__name__}.json").write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / f"{cls.__name__}.json").read_text()))


@dataclass
class Plan(_Saved):
    mode: str
    folder: str
    app: str  # from the repository's top, which is ""
    skip: bool = False
    no_model: bool = False
    read_only: bool = False  # `pr` mode can only report
    notes: list[str] = field(default_factory=list)  # why less is done than was asked
    # These are empty for an event that is not a pull request's.
    number: int = 0
    head_branch: str = ""
    head: str = ""
    base: str = ""
    merge_base: str = ""
    branch: str = ""  # of our proposal
    return_to: str = ""  # what was checked out before

    @property
    def name(self) -> str:
        """One for each pull request and app, and safe in a ref and in a marker."""
        if not self.app:
            return f"pr-{self.number}"
        words = "-".join(re.findall(r"[A-Za-z0-9]+", self.app))[-40:].strip("-")
        return f"pr-{self.number}-{words}-{sha256(ascii(self.app).encode()).hexdigest()[:6]}"

    @property
    def record_ref(self) -> str:
        """Outside refs/heads, so no clone fetches it and no workflow runs for it."""
        return f"refs/edge-mcp/reviews/{self.name}"


@dataclass
class Work(_Saved):
    """What `generate` made. A model's is also stored in the repository, for later runs."""

    format: int = 1
    key: str = ""  # of what was reviewed; empty while a review is unanswered
    key_after: str = ""  # the same, once the patch is merged
    patch: str = ""
    changes: str = ""  # Markdown
    remarks: str = ""  # Markdown
    verdicts: str = ""  # Markdown
    review_log: dict[str, Any] = field(default_factory=dict)  # the answers, one by one
    report: dict[str, Any] = field(default_factory=dict)


@dataclass
class Verdict(_Saved):
    summary: str = ""
    findings: str = ""  # Markdown
    annotations: list[str] = field(default_factory=list)
    errors: int = 0
    fails_strict: bool = False
    unread: list[str] = field(default_factory=list)  # only where that fails the job
    needs_attention: bool = False
    tree: str = ""  # the head commit's, with the patch applied
    is_worth_storing: bool = False
    notes: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)  # for the job summary only
    failure: str = ""
