"""What the rules could not check, so that silence is not taken for being in sync."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.reviews.review_log import log_notices
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_files import missing_files, unchecked_import
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.rules.facts.unread import unread_files
from edge_sync.tools.index import unparsed
from edge_sync.tools.lifecycle.unmounted import unmounted


def unchecked(facts: Facts) -> Iterator[str]:
    yield from log_notices(facts.index.app)
    for lost in lost_names(facts):
        if lost.state == "generated" and lost.missing:
            yield from unchecked_import(lost.missing.site)
    for module in map(facts.project.module, unread_files(facts)):
        if module and module.syntax_errors:  # the index names the others
            yield unparsed(module)
    for name, tools in unmounted(facts.project, facts.index.script_tools):
        labels = some([tool.label for tool in tools])
        yield f"{tools[0].file}: nothing mounts {name}, so agents are not offered {labels}"
    for file in missing_files(facts):
        if not file.is_absent:
            yield from unchecked_import(file.missing.site)
