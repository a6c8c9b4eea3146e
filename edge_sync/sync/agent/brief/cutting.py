"""Fit text to a budget of characters. It is masked first: half of a secret is not recognised."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from edge_sync.report.text import one_line, some

LONGEST_LINE = 1200
_NAME_ROW = 40


class Entry(NamedTuple):
    text: str  # empty for what only goes by name
    file: str = ""  # with `name`, what is listed if the text does not fit
    name: str = ""


def fit(entries: Iterable[Entry], budget: int, for_names: int) -> str:
    """The entries that fit, then the names of the rest."""
    lines: list[str] = []
    left_out: dict[str, list[str]] = {}
    for entry in entries:
        if 0 < len(entry.text) < budget:
            lines.append(entry.text)
            budget -= len(entry.text) + 1
        else:
            left_out.setdefault(entry.file or entry.text, []).append(entry.name)
    if left_out:
        lines += ["By name only:", *map(one_line, _names(left_out, for_names))]
    return "\n".join(lines)


def _names(by_file: dict[str, list[str]], budget: int) -> Iterator[str]:
    # The more files there are, the fewer names each gets: every file matters more than any name.
    most = max(1, budget // _NAME_ROW // len(by_file))
    for position, (file, names) in enumerate(by_file.items()):
        row = f"{file}: {some(list(dict.fromkeys(filter(None, names))), most)}".removesuffix(": ")
        budget -= len(row) + 1
        if budget < 0:
            yield f"and {len(by_file) - position} more"
            return
        yield row


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def best_lines(
    lines: Sequence[str], scores: Sequence[float], budget: int, context: int = 1
) -> set[int]:
    """The positions of the first line and of those that score most, with the lines around them."""
    sizes = [min(len(line), LONGEST_LINE) + 1 for line in lines]
    if sum(sizes) <= budget:
        return set(range(len(lines)))
    kept = {0}
    budget -= sizes[0]
    for position in sorted(range(len(lines)), key=lambda at: -scores[at]):
        if scores[position] <= 0:
            break
        around = range(max(0, position - context), min(len(lines), position + context + 1))
        size = sum(sizes[at] for at in around if at not in kept)
        if size <= budget:
            kept.update(around)
            budget -= size
    return kept


def runs(positions: Iterable[int]) -> list[range]:
    """The stretches of consecutive numbers."""
    found: list[range] = []
    for position in sorted(positions):
        if found and found[-1].stop == position:
            found[-1] = range(found[-1].start, position + 1)
        else:
            found.append(range(position, position + 1))
    return found
