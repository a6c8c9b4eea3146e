"""One way in which two contracts differ."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from edge_sync.report.results import Place


@dataclass(frozen=True)
class Difference:
    part: Literal["address", "input", "result", "effect"]
    path: tuple[str, ...]
    keyword: str  # JSON Schema's; `field` where only one side has it; or the effect
    old: Any = field(hash=False)  # None where that side has no such thing
    new: Any = field(hash=False)
    breaking: bool | None  # None where the contracts alone do not tell
    places: tuple[Place | None, Place | None] = (None, None)

    def to_json(self) -> dict[str, Any]:
        where = {"part": self.part, "path": ".".join(self.path), "keyword": self.keyword}
        return where | {"old": self.old, "new": self.new}
