"""An agent can submit a password or a card with nobody's click."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule

_SENSITIVE = frozenset(("current-password", "new-password", "one-time-code", "cc-number", "cc-csc"))


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.forms:
        switch = tool.form.attributes.get("toolautosubmit")
        for control in tool.controls.all if switch and switch.is_literal else ():
            purposes = control.get("autocomplete").lower().split()
            if control.get("type").lower() == "password" or _SENSITIVE.intersection(purposes):
                message = f"{tool.label} submits a password, a code or a card with nobody's click"
                yield RULE.diagnose(tool, control.opening, message, (), "remove `toolautosubmit`")
                break


RULE = Rule("unattended-form", "warning", __doc__, check)
