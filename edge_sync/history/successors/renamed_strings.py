"""What became of an action type that the app no longer handles."""

from __future__ import annotations

from edge_sync.frozen import Frozen
from edge_sync.history.diff import AppDiff, respellings
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.successors import removal_checks
from edge_sync.history.timeline import History
from edge_sync.routing.route import Route
from edge_sync.syntax.code import Code
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.handlers import Mention
from edge_sync.tools.linking.messages import Message


class Outcome(Frozen):
    proved: bool  # nothing answers to the old string any more
    successor: str = ""
    parts: tuple[tuple[str, str], ...] = ()  # what to replace in the tool's string
    removed: bool = False
    doubt: str = ""  # why following the successor is only a suggestion
    lands_on: Route | None = None  # the other route that a path leads to today


def outcome(message: Message, snapshot: Snapshot, had: list[Mention], history: History) -> Outcome:
    """`had` are the ends that it had in `snapshot`."""
    if message.kind != "action" or not any(_unit(end, snapshot) for end in had):
        return Outcome(False)
    diff, word = history.diff(snapshot), handlers.needle(message)
    in_doubt = removal_checks.may_be_handled(diff, word, {end.file for end in had})
    old, new = _successor(message, snapshot, had, diff)
    if not new:
        old, new = _successor_in_one_commit(message, snapshot, had[0].file, history)
    if new:
        return Outcome(not in_doubt, new, ((old, new),))
    if in_doubt or history.now.linker.ends(message) or _may_have_moved(had, snapshot, diff):
        return Outcome(False)
    places = [(end.file, _unit(end, snapshot)) for end in had]
    return Outcome(True, removed=left_nothing(word, places, snapshot, history))


def left_nothing(
    word: str, places: list[tuple[str, Code | None]], snapshot: Snapshot, history: History
) -> bool:
    """Whether what was spelled `word` and stood at `places` is gone, with nothing in its place."""
    diff = history.diff(snapshot)
    if diff.new_calls(word) or _has_new_strings(diff, word):
        return False
    return not any(removal_checks.is_out_of_sight(*place, snapshot, history) for place in places)


def _may_have_moved(had: list[Mention], snapshot: Snapshot, diff: AppDiff) -> bool:
    emptied = {end.file for end in had if _has_lost_all_cases(_unit(end, snapshot), diff)}
    return removal_checks.has_new_sources(diff, emptied)


def _unit(end: Mention, snapshot: Snapshot) -> Code | None:
    """The code that gives the string its meaning at one of its ends."""
    code = end.code(snapshot.project) if end.offset else None
    if code is None:
        return None
    return handlers.handler(code, snapshot.project)


def _successor(
    message: Message, snapshot: Snapshot, had: list[Mention], diff: AppDiff
) -> tuple[str, str]:
    """The old and the new string, if every old end now stands under the same new one."""
    found = []
    for end in had:
        if unit := _unit(end, snapshot):
            old = end.text if end.text in unit.text else handlers.needle(message)
            found.append((old, respellings(diff, unit, old)))
    if not found or any(len(new) != 1 or new != found[0][1] for _, new in found):
        return "", ""
    return found[0][0], next(iter(found[0][1]))


def _successor_in_one_commit(
    message: Message, snapshot: Snapshot, path: str, history: History
) -> tuple[str, str]:
    """Edits to the code in other commits than the one that renamed it do not count."""
    commit = history.removal(snapshot, path, handlers.needle(message))
    before = history.snapshot(f"{commit}^" if commit else history.head or snapshot.commit)
    diff = history.diff_of(commit) if commit else history.diff(before)
    old, new = _successor(message, before, before.index().linker.ends(message), diff)
    renamed = message.replace(text=message.text.replace(old, new))
    return (old, new) if new and history.now.linker.ends(renamed) else ("", "")


def _has_new_strings(diff: AppDiff, text: str) -> bool:
    """Whether a file that spelled `text` has gained a string that could stand in for it."""
    gained = (s for old, new in diff.users(text) for s in set(new.strings()) - set(old.strings()))
    return any(" " not in string for string in gained)


def _has_lost_all_cases(unit: Code | None, diff: AppDiff) -> bool:
    """While a reducer keeps other cases, it has not moved away."""
    now = (diff.after.files.read(unit.file) or b"") if unit else b""
    labels = handlers.sibling_cases(unit) if unit else {}
    return bool(labels) and not any(label.encode(errors="replace") in now for label in labels)
