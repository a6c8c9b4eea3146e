"""A live line on stderr for work that takes a while. It shows only in a terminal."""

from __future__ import annotations

import sys
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.status import Status

_PATIENCE = 1  # second


class Progress:
    """Rich is loaded only once there is something to show."""

    def __init__(self, work: str) -> None:
        self._status: Status | None = None
        self._is_wanted = sys.stderr.isatty()
        self._timer = threading.Timer(_PATIENCE, self._show, [work])
        self._timer.daemon = True

    def __enter__(self) -> Progress:
        if self._is_wanted:
            self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def show(self, step: str) -> None:
        """At once, and in place of what the line said."""
        if self._is_wanted:
            self._end_timer()
            self._show(step)

    def stop(self) -> None:
        if self._is_wanted:
            self._is_wanted = False
            self._end_timer()
            if self._status:
                self._status.stop()

    def _end_timer(self) -> None:
        self._timer.cancel()
        self._timer.join()

    def _show(self, step: str) -> None:
        from rich.console import Console
        from rich.text import Text

        if self._status is None:
            self._status = Console(stderr=True).status(Text(step))
            self._status.start()
        else:
            self._status.update(Text(step))
