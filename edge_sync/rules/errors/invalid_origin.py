"""`exposedTo` has an entry for which browsers refuse the tool."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.tools.browser_api.origins import exposed_origins

_SCHEME = re.compile(r"\s*+([a-z][a-z\d+.-]*+):", re.I)
_LOOPBACK = re.compile(
    r"\s*+\w++://(?:(?:[\w-]++\.)*localhost|127\.[\d.]++|\[::1\])(?:[:/]|$)", re.I
)


def check(facts: Facts) -> Iterator[Diagnosis]:
    for code, origin in exposed_origins(facts.index):
        scheme = _SCHEME.match(origin)
        if not scheme or (scheme[1].lower() in ("http", "ws") and not _LOOPBACK.match(origin)):
            message = f'exposedTo has "{origin}", so browsers refuse the tool with a SecurityError'
            yield RULE.diagnose(None, code, message, (), "list whole origins that use https")


RULE = Rule("invalid-origin", "error", __doc__, check)
