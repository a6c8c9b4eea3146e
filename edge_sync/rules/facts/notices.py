"""What the rules could not check, so that silence is not taken for being in sync."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_files import missing_files, unchecked_import
from edge_sync.rules.facts.missing_names import lost_names
from edge_sync.rules.facts.unread import unread_files
from edge_sync.tools.index import unparsed


def unchecked(facts: Facts) -> Iterator[str]:
    for lost in lost_names(facts):
        if lost.state == "generated" and lost.missing:
            yield from unchecked_import(lost.missing.site)
    for module in map(facts.project.module, unread_files(facts)):
        if module and module.syntax_errors:  # the index names the others
            yield unparsed(module)
    for file in missing_files(facts):
        if not file.is_absent:
            yield from unchecked_import(file.missing.site)
