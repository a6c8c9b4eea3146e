"""An entry of `withhold` matches nothing, or what it named was renamed or moved."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from edge_sync.config import CONFIG_FILE
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule

if TYPE_CHECKING:
    from edge_sync.history.withheld.stale import Stale


def check(facts: Facts) -> Iterator[Diagnosis]:
    for stale in facts.history.withheld.stale:
        text = stale.entry.text
        place = Place(CONFIG_FILE, _line_of(text, facts), text)
        problem, hint = _explained(stale)
        yield RULE.diagnose(None, place, f"the `withhold` entry `{text}` {problem}", (), hint)


def _explained(stale: Stale) -> tuple[str, str]:
    names = some([entry.text for entry in stale.moved or stale.guessed])
    if stale.matches:
        return (
            f"no longer covers what is now {names}",
            "that is still withheld; add it to `withhold`, or to release it,"
            " commit the move and then spell the entry another way",
        )
    if stale.moved:
        return (
            f"matches nothing: its code is now {names}",
            "that is still withheld; write it in place of the entry",
        )
    until = f"; until then {names} is withheld in its place" if names else ""
    return "matches nothing", f"correct or delete the entry{until}"


def _line_of(text: str, facts: Facts) -> int:
    content = (facts.project.files.read(CONFIG_FILE) or b"").decode(errors="replace")
    quoted = (f"'{text}'", '"' + text.replace("\\", "\\\\") + '"')
    for number, line in enumerate(content.split("\n"), 1):
        if any(one in line for one in quoted):
            return number
    return 1


RULE = Rule("stale-withhold", "warning", __doc__, check)
