"""The property. It knows what the tools did in Node, and nothing of how `generate` works.

A tool that `generate` edited behaves as it did before the app's change. A tool that it left alone
behaves as before, or has an error or a review.

Two kinds of repair are safe though the app has also changed what the tool does: one that follows a
commit other than the one that changed that, and one that follows an enum. The tool must then load,
have no error, and keep a review.
"""

from dataclasses import dataclass
from typing import Any

# A tool's hints, and for each value of its enum the result and the effects. None if it is gone.
Behaviour = dict[str, Any] | None

SAME, REPAIRED, REPORTED = "unaffected", "repaired", "left with a finding"
REVIEWED = "repaired, with a review of a separate change"
WRONG_EDIT = "edited, behaves differently, no finding"
PARTIAL_EDIT = "edited, behaves differently, has a finding"
SILENT = "left alone, behaves differently, no finding"
CRASH = "generate failed"
VIOLATIONS = (WRONG_EDIT, PARTIAL_EDIT, SILENT, CRASH)


@dataclass(frozen=True)
class Observed:
    before: Behaviour
    drifted: Behaviour  # after the app's change
    after: Behaviour  # after `generate`
    text_changed: bool
    has_finding: bool
    has_only_reviews: bool
    is_separate: bool  # the app changed in more than one commit, or the edit is to an enum
    accepted: list[str]  # the enum values that the app takes now


def verdict(seen: Observed) -> str:
    is_edited = seen.text_changed or seen.after != seen.drifted
    if _behaves_as_before(seen):
        return REPAIRED if is_edited else SAME
    if is_edited and seen.is_separate and seen.has_only_reviews and seen.after:
        return REVIEWED
    if is_edited:
        return PARTIAL_EDIT if seen.has_finding else WRONG_EDIT
    return REPORTED if seen.has_finding else SILENT


def _behaves_as_before(seen: Observed) -> bool:
    """An enum may lose a value that the app dropped, and gain one that the app takes."""
    if seen.before is None or seen.after is None or seen.before["hints"] != seen.after["hints"]:
        return False
    old, new = seen.before["calls"], seen.after["calls"]
    if any(value in seen.accepted for value in old.keys() - new.keys()):
        return False
    if any("error" in new[value] for value in new.keys() - old.keys()):
        return False
    return bool(new) and all(old[value] == new[value] for value in old.keys() & new.keys())
