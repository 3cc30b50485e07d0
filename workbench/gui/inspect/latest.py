"""Background work for a view that changes faster than it can be computed."""

from collections.abc import Callable
from typing import Generic, TypeVar

from workbench.core.progress import Progress
from workbench.gui.jobs import Job, Jobs

Result = TypeVar("Result")


class Latest(Generic[Result]):
    """One job at a time. Of the requests that come meanwhile, only the last is run.

    A key on the job would not do: during a drag, every job would be cancelled before it could be shown.
    """

    def __init__(self, jobs: Jobs, done: Callable[[Result], object]) -> None:
        self._jobs, self._done = jobs, done
        self._job: Job | None = None
        self._waiting: Callable[[Progress], Result] | None = None

    @property
    def busy(self) -> bool:
        return self._job in self._jobs.running and not self._job.progress.cancelled

    def request(self, work: Callable[[Progress], Result]) -> None:
        if self.busy:
            self._waiting = work
        else:
            self._waiting = None
            self._job = self._jobs.start("", work, self._finished)

    def cancel(self) -> None:
        self._waiting = None
        if self._job:
            self._job.cancel()

    def _finished(self, result: Result) -> None:
        if self._waiting:
            self.request(self._waiting)
        self._done(result)
