"""The app has an earlier release's runtime, which throws on a frozen `document.modelContext`."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.workspace.runtime_copies import old_copies


def check(facts: Facts) -> Iterator[Diagnosis]:
    for copy in old_copies(facts.project.files):
        message = f"{copy.path} is an old runtime, which throws where modelContext is frozen"
        hint = "`edge-mcp init` renews it"
        if copy.form is None:
            hint = "it has been edited: delete it, run `edge-mcp init`, and make your edits again"
        yield RULE.diagnose(None, Place(copy.path, 1, ""), message, (), hint)


RULE = Rule("old-runtime", "warning", __doc__, check)
