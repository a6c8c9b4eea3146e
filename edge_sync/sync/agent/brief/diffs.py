"""The changed symbols as diffs, cut around the lines that matter."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice, pairwise

from edge_sync.history.changed_symbols import IMPORTS, Change
from edge_sync.report.text import one_line, some
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.agent.brief.cutting import LONGEST_LINE, Entry, best_lines, cut
from edge_sync.sync.agent.brief.ranking import Ranked, Ranking
from edge_sync.sync.agent.brief.words import words_in
from edge_sync.workspace.file_kinds import SOURCES

# In characters.
ALL_DIFFS = 7000
_LIKELY_DIFFS = 4200  # once this much is shown, only what findings lead to follows
_LEADING_DIFF = 2200
_OTHER_DIFF = 1000
_SHORTEST = 300
_UNCHANGED = 400  # and twice that in a symbol that a finding cites

_MOST_LINES_COMPARED = 5000  # the time that a diff takes grows with the square
_CITED_LINE = 1000
_CONTEXT_STEP = 0.4  # so that two unchanged lines beside a change have a score
_FILLER = 4  # a blank line or a closing bracket, which does not part two changes
_FADING = 0.9  # how much of a line's score passes to the changed line beside it


def diffs(ranking: Ranking, secrets: Secrets, scale: int) -> Iterator[Entry]:
    """Those that findings cite get most room. What is gone has no diff."""
    spent = 0
    for one in ranking.changes:
        change, text = one.change, ""
        if change.after is None:
            continue
        if room := _room(one, spent, scale):
            text = "\n".join([_heading(change), *_lines(one, ranking, secrets, room)])
            spent += len(text)
        if text or change.symbol != IMPORTS:
            yield Entry(text, change.file, change.symbol)


def _room(one: Ranked, spent: int, scale: int) -> int:
    left = (ALL_DIFFS if one.cited or one.is_used else _LIKELY_DIFFS) * scale - spent
    share = _LEADING_DIFF if one.cited or not spent else _OTHER_DIFF
    return min(left, share * scale) if left > _SHORTEST else 0


def _heading(change: Change) -> str:
    heading = f"### {change.file}:{change.line} {change.symbol}".rstrip()
    heading += " (new)" if change.before is None else ""
    return one_line(heading + (f", reached by {some(change.tools, 3)}" if change.tools else ""))


def _lines(one: Ranked, ranking: Ranking, secrets: Secrets, budget: int) -> Iterator[str]:
    change = one.change
    before, after = (_masked(side, change.file, secrets) for side in (change.before, change.after))
    if min(len(before), len(after)) > _MOST_LINES_COMPARED:
        yield "[too long to compare]"
        return
    whole = unified_diff(before, after, lineterm="", n=len(before) + len(after))
    lines = list(islice(whole, 3, None)) or [f" {line}" for line in after]
    unchanged = _UNCHANGED * (2 if one.cited else 1)
    budget = min(budget, unchanged + sum(2 * len(line) for line in lines if line[0] != " "))
    yield from _with_gaps(lines, best_lines(lines, _scores(lines, one, ranking), budget))


def _with_gaps(lines: list[str], kept: set[int]) -> Iterator[str]:
    for position, line in enumerate(lines):
        if position in kept and line[1:]:
            yield cut(line, LONGEST_LINE)
        elif position not in kept and position - 1 in kept:
            yield "..."


def _masked(text: str | None, path: str, secrets: Secrets) -> list[str]:
    """Scripts lose their indentation, so that code which was only put in a block is no change."""
    masked = secrets.mask_bytes((text or "").encode(errors="replace"), path)
    lines = masked.decode(errors="replace").splitlines()
    return [line.strip() for line in lines] if path.endswith(SOURCES) else lines


def _scores(lines: list[str], one: Ranked, ranking: Ranking) -> list[float]:
    """Cited lines, then changed ones by what they share with the tools."""
    cited = {place.line for place in one.cited}
    number, scores = one.change.line - 1, []
    seen: set[tuple[str, str]] = set()
    for line in lines:
        number += line[0] != "-"
        score = _CITED_LINE if line[0] != "-" and number in cited else 0.0
        if line[0] != " ":
            words = words_in(line[:LONGEST_LINE])
            # Rows of data repeat themselves, and one of each kind is enough.
            kind = {(line[0], word) for word in words}
            score += 1 + (0 if kind <= seen else ranking.rarity.shared(words, ranking.tool_words))
            seen |= kind
        scores.append(score)
    return _spread(scores, lines)


def _spread(scores: list[float], lines: list[str]) -> list[float]:
    """A stretch of changed lines is of use only in one piece. Room that is left goes around it."""
    forwards = list(pairwise(range(len(lines))))
    for source, target in (*forwards, *((last, first) for first, last in reversed(forwards))):
        if lines[target][0] != " " or len(lines[target]) <= _FILLER:
            scores[target] = max(scores[target], scores[source] * _FADING)
        else:
            scores[target] = max(scores[target], min(scores[source], 1) - _CONTEXT_STEP)
    return scores
