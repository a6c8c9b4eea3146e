"""For a program: one JSON object, indented on a terminal."""

import json
import sys
from pathlib import Path

from edge_sync.report.results import CheckResult


def render(result: CheckResult, folder: Path) -> str:
    return json.dumps(result.to_json(), indent=2 if sys.stdout.isatty() else None)
