"""For a person: each finding with its source line, then a summary."""

from pathlib import Path

from edge_sync.report.results import CheckResult
from edge_sync.report.text import check_text


def render(result: CheckResult, folder: Path) -> str:
    return check_text(result)
