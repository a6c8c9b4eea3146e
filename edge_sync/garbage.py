"""A run makes many objects and frees few, so collecting them often only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLD = 500_000


@contextmanager
def seldom_collected() -> Iterator[None]:
    before = gc.get_threshold()
    # Of calls that overlap, the first one restores the caller's setting.
    is_first = 0 < before[0] < THRESHOLD
    if is_first:
        gc.set_threshold(THRESHOLD)
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*before)
