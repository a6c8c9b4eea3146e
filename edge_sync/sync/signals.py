"""What Ctrl-C and SIGTERM do to a run."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


def interruptible() -> AbstractContextManager[None]:
    """Every request to stop unwinds the stack as Ctrl-C does, so that the run cleans up."""
    return _handled_by(_stop)


def uninterrupted() -> AbstractContextManager[None]:
    """For the last moments of a run, when finishing is quicker and safer than stopping."""
    return _handled_by(_carry_on)


def _stop(number: int, frame: object) -> None:
    raise KeyboardInterrupt


def _carry_on(number: int, frame: object) -> None:
    pass


@contextmanager
def _handled_by(handler: Callable[[int, Any], None]) -> Iterator[None]:
    stops = _STOPS if threading.current_thread() is threading.main_thread() else []
    heeded = [stop for stop in stops if signal.getsignal(stop) is not signal.SIG_IGN]  # nohup
    earlier = {stop: signal.signal(stop, handler) for stop in heeded}
    try:
        yield
    finally:
        for stop, restored in earlier.items():
            if restored is not _stop:  # once the edits are in, it is too late to stop
                signal.signal(stop, restored)
