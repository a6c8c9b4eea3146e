"""The repairs that need someone's yes, as a person or an agent is shown them."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from edge_sync.repair.run import Repaired
from edge_sync.report.generated import Suggestion
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.lines import diff


def shown(repaired: Repaired, options: Sequence[str] = ()) -> list[Suggestion]:
    """`options` are those of this run that the command needs in order to find the same."""
    given = repaired.analysis
    mask = Secrets(given.app.settings.env).mask_bytes
    suggestions = []
    for one in repaired.suggestions:
        patch = diff(given.index.project.files, one.edits, mask).decode(errors="replace")
        only = ["--only", one.tool or one.rule]
        command = shlex.join(
            ["edge-mcp", "generate", "--engine", "builtin", "--unsafe", *only, *options]
        )
        suggestions.append(Suggestion(one.tool, one.rule, one.file, one.reason, patch, command))
    return suggestions
