"""A run makes many objects and frees few, so collecting them often only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLD = 500_000
USUAL_THRESHOLD = gc.get_threshold()[0]


@contextmanager
def seldom_collected() -> Iterator[None]:
    before, collections = gc.get_threshold(), gc.get_count()[1]
    # Of calls that overlap, the first one restores the caller's setting.
    is_first = 0 < before[0] < THRESHOLD
    if is_first:
        gc.set_threshold(THRESHOLD)
    try:
        yield
    finally:
        if is_first:
            if gc.get_count()[1] != collections:  # what outlived one would stay for many calls
                gc.collect()
            gc.set_threshold(*before)
