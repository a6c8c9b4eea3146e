"""For a GitHub workflow: an annotation for each cause, then a summary."""

from pathlib import Path

from edge_sync.git import Repo
from edge_sync.report.annotations import annotation, command
from edge_sync.report.causes import by_cause
from edge_sync.report.results import CheckResult
from edge_sync.report.text import check_summary


def render(result: CheckResult, folder: Path) -> str:
    repo = Repo.around(folder)
    prefix = repo.prefix if repo else ""
    lines = [annotation(entry, prefix) for entry in by_cause(result.findings)]
    lines.append(command("notice", check_summary(result), title="edge-mcp"))
    return "\n".join(lines)
