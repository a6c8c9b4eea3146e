"""What `check --format` can print. A format is one module with `render`, and its name here."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from edge_sync.report.results import CheckResult

FORMATS = (
    "text",
    "json",
    "github",
    "sarif",
)


def render(name: str, result: CheckResult, folder: Path) -> str:
    """The result of checking the app in `folder`. Only the format that is asked for is loaded."""
    return str(import_module(f"{__name__}.{name}").render(result, folder))
