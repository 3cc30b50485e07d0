"""How long work reports its progress and learns that it should stop."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from workbench.core.errors import Cancelled

Item = TypeVar("Item")

compiling = threading.Event()  # set while a kernel is being compiled


class Progress:
    """Written by the work, from any thread; polled by whoever displays it."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self.heading = ""  # what several stages belong to
        self.title = ""
        self.done = 0.0
        self.total = 0.0
        self._began = time.monotonic()

    def stage(self, title: str, total: float = 0) -> None:
        """Begin a part of the work that has `total` steps, or an unknown number if that is 0."""
        self.check()
        with self._lock:
            self.title, self.done, self.total, self._began = title, 0, total, time.monotonic()

    def advance(self, steps: float = 1) -> None:
        self.check()
        with self._lock:
            self.done += steps

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        """Advance a step for each item."""
        for item in items:
            yield item
            self.advance()

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def description(self) -> str:
        text = ": ".join(filter(None, (self.heading, self.title)))
        return f"{text} (compiling, on first use only)".strip() if compiling.is_set() else text

    @property
    def seconds_left(self) -> float | None:
        """In this stage, at the pace so far."""
        with self._lock:
            if not 0 < self.done <= self.total:
                return None
            return (time.monotonic() - self._began) * (self.total - self.done) / self.done
