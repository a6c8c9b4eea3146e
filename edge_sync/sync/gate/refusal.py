"""One reason why a change may not be applied."""

from __future__ import annotations

from dataclasses import dataclass

from edge_sync.syntax.code import Code


@dataclass(frozen=True)
class Refusal:
    file: str
    line: int  # in the file after the change; before it, for code that the change takes away
    reason: str

    @classmethod
    def at(cls, code: Code, reason: str) -> Refusal:
        return cls(code.file, code.line, reason)

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.reason}"
