"""A run makes many objects and frees few, so collecting them often only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# What outlives one collection mostly lives to the end, so it is not looked at again.
THRESHOLDS = 1_000_000, 1_000
USUAL_THRESHOLDS = gc.get_threshold()


@contextmanager
def seldom_collected() -> Iterator[None]:
    before, collections = gc.get_threshold(), gc.get_count()[1]
    # Of calls that overlap, the first one restores the caller's setting.
    is_first = 0 < before[0] < THRESHOLDS[0]
    if is_first:
        gc.set_threshold(*THRESHOLDS)
    try:
        yield
    finally:
        if is_first:
            if gc.get_count()[1] != collections:  # what outlived one would stay for many calls
                gc.collect(1)
            gc.set_threshold(*before)
