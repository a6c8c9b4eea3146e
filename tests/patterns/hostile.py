"""Look for a text on which a regular expression needs more than linear time."""

import random
import re
import signal
import time
from collections import deque
from collections.abc import Iterator
from re import _compiler, _parser
from typing import NamedTuple

from tests.patterns.finder import Use

# On this many characters a linear pattern takes some milliseconds and a quadratic one billions of
# steps. The limit is on the process's own CPU time, so a busy machine does not move it.
LONG, CPU_SECONDS = 400_000, 2
_SHORT, _SAMPLES = 2_000, 12
_ORDINARY = "aA0_ \n/.-"
_ONE_CHARACTER = ("IN", "ANY", "NOT_LITERAL")


class Text(NamedTuple):
    start: str
    repeated: str
    end: str

    def of_length(self, length: int) -> str:
        return self.start + self.repeated * (length // len(self.repeated)) + self.end


def slow_text(use: Use, seed: int = 0) -> Text | None:
    """Short texts pick the suspect. Only the limit, on its long form, convicts."""
    pattern = re.compile(use.pattern, use.flags)
    costs = {}
    for text in _texts(pattern, random.Random(f"{seed} {use.pattern}")):
        costs[text] = _cost(pattern, use.method, text.of_length(_SHORT))
        if costs[text] >= CPU_SECONDS:
            return text
    suspects = sorted(costs, key=costs.get)[-5:]
    if not suspects:
        return None
    worst = max(suspects, key=lambda text: _cost(pattern, use.method, text.of_length(4 * _SHORT)))
    return worst if _cost(pattern, use.method, worst.of_length(LONG)) >= CPU_SECONDS else None


def _cost(pattern: re.Pattern, method: str, text: str) -> float:
    before = signal.signal(signal.SIGVTALRM, _stop)
    started = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        found = getattr(pattern, method)(text)
        if method == "finditer":
            deque(found, maxlen=0)
        return time.thread_time() - started
    except TimeoutError:
        return CPU_SECONDS
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _stop(*_: object) -> None:
    raise TimeoutError


def _texts(pattern: re.Pattern, rng: random.Random) -> Iterator[Text]:
    """Texts that almost match: the start of a match, with one part of it over and over."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    alphabet = sorted({*pattern.pattern, *_ORDINARY})
    found = {}
    for _ in range(_SAMPLES * (1 + pattern.pattern.count("|") // 4)):
        sample = _Sample(tree, rng.sample(alphabet, len(alphabet)), rng)
        for start, end in sample.loops:
            earlier = rng.randint(0, start)
            for first, last in ((start, end), (0, start), (0, end), (earlier, end)):
                found[sample.text[:first], sample.text[first:last]] = rng.choice(alphabet)
    for (start, repeated), end in found.items():
        if repeated:
            yield Text(start, repeated, end + "\x01\n\x01")


class _Sample:
    """A random text that a pattern may match, and the span of one turn of each of its loops."""

    def __init__(self, tree: _parser.SubPattern, alphabet: list[str], rng: random.Random) -> None:
        self.state, self.rng, self.text = tree.state, rng, ""
        # Loops that take the same character are what backtracks, so each takes the first that fits.
        self.alphabet = [*rng.sample(_ORDINARY, rng.choice((0, 3, 9))), *alphabet]
        self.loops: list[tuple[int, int]] = []
        self._write(tree)

    def _write(self, items: _parser.SubPattern) -> None:
        for kind, value in items:
            if kind.name == "LITERAL":
                self.text += chr(value)
            elif kind.name in _ONE_CHARACTER:
                fits = _compiler.compile(_parser.SubPattern(self.state, [(kind, value)])).match
                self.text += next(filter(fits, self.alphabet), "")
            elif kind.name.endswith("_REPEAT"):
                self._repeat(*value)
            else:
                self._write(self._inside(kind.name, value))

    def _inside(self, kind: str, value):
        if kind == "BRANCH":
            return self.rng.choice(value[1])
        if kind == "ATOMIC_GROUP":
            return value
        if kind in ("SUBPATTERN", "ASSERT") or (kind == "ASSERT_NOT" and self.rng.random() < 0.3):
            return value[-1]
        return []

    def _repeat(self, least: int, most: int, body: _parser.SubPattern) -> None:
        for _ in range(max(least, self.rng.random() < 0.7)):
            start = len(self.text)
            self._write(body)
            if most > least and most > 1:
                self.loops.append((start, len(self.text)))
