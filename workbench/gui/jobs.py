"""Work that runs off the GUI thread and hands its result back to it."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress

Result = TypeVar("Result")


def explain(error: BaseException | None) -> str:
    """A message for the user. What they cannot mend goes to the log in full."""
    if isinstance(error, WorkbenchError | OSError):
        return str(error)
    logging.getLogger("workbench").error("Unexpected error", exc_info=error)
    return f"Something unexpected went wrong ({type(error).__name__}: {error}).\nHelp ▸ Show log has the details."


@dataclass(eq=False)
class Job:
    title: str  # a job without one is not shown
    done: Callable[[Any], object] | None
    failed: Callable[[str], object]
    key: Hashable | None
    progress: Progress = field(default_factory=Progress)

    def cancel(self) -> None:
        """Neither `done` nor `failed` will be called."""
        self.progress.cancel()


class Jobs(QObject):
    changed = Signal()  # a job began or ended; emitted before its `done`
    failed = Signal(str)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._queue = ThreadPoolExecutor(1, thread_name_prefix="workbench-queue")
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        key: Hashable | None = None,
        queued: bool = False,
    ) -> Job:
        """Run `work` on a thread, then `done` with its result, or `failed` with a message, on the GUI thread.

        A job cancels any earlier one with the same `key`, so no stale result arrives.
        `queued` jobs run one after another, in order, and are finished before the program exits.
        """
        if key is not None:
            self.cancel(key)
        job = Job(title, done, failed or self.failed.emit, key)
        self.running.append(job)
        if queued:
            self._queue.submit(self._run, job, work)
        else:
            threading.Thread(target=self._run, args=(job, work), name="workbench-job", daemon=True).start()
        self.changed.emit()
        return job

    def cancel(self, key: Hashable) -> None:
        for job in self.running:
            if job.key == key:
                job.cancel()

    def close(self) -> None:
        self._queue.shutdown()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        result, message = None, None
        try:
            job.progress.check()
            result = work(job.progress)
        except Cancelled:
            job.cancel()
        except Exception as error:
            message = None if job.progress.cancelled else explain(error)
        with suppress(RuntimeError):  # Qt has gone, as the program is ending
            self._ended.emit(job, result, message)

    def _deliver(self, job: Job, result: object, message: str | None) -> None:
        self.running.remove(job)
        self.changed.emit()
        if job.progress.cancelled:
            return
        if message is not None:
            job.failed(message)
        elif job.done:
            job.done(result)
