"""What a plug-in may tell the evaluator about a library."""

from __future__ import annotations

from dataclasses import dataclass

from edge_sync.syntax.plugins import SyntaxPlugin


@dataclass(frozen=True, kw_only=True)
class InferPlugin(SyntaxPlugin):
    """The part of a plug-in that the evaluator reads."""
