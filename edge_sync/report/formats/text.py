"""For a person: each cause with its source line, then a summary."""

from pathlib import Path

from edge_sync.report.findings_text import check_text
from edge_sync.report.results import CheckResult


def render(result: CheckResult, folder: Path) -> str:
    return check_text(result)
