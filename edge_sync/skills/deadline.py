"""Work on other threads that the caller stops waiting for at a set time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from edge_sync.errors import EdgeError

T = TypeVar("T")
_LATE = "it did not answer in time"


class Deadline:
    def __init__(self, seconds: float, at_once: int) -> None:
        self._end = time.monotonic() + seconds
        self._slots = threading.Semaphore(at_once)

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Work that finds no free slot in time never starts."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                with self._slots:
                    if not self.left():
                        raise EdgeError(_LATE)
                    future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        # An executor's threads would hold up the process's exit for as long as a host stalls.
        threading.Thread(target=run, daemon=True).start()
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return future.result(self.left())
        except TimeoutError:
            raise EdgeError(_LATE) from None
