"""Work spread over all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.core.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 6


def thread_count() -> int:
    """All cores, unless the environment variable WORKBENCH_THREADS says otherwise."""
    return max(1, int(os.environ.get("WORKBENCH_THREADS") or os.cpu_count() or 1))


@cache
def _prepare_process() -> None:
    # BLAS's threads would multiply with ours, and its sums would depend on their number.
    threadpool_limits(1, user_api="blas")
    # Once it has freed a block this large, glibc reuses smaller ones instead of faulting in new pages for each.
    np.empty(30_000_000, np.uint8)


def process_map(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map` in other processes, for work that holds the GIL."""
    from loky import ProcessPoolExecutor  # unlike the standard one, it does not run a user's script again

    pool = ProcessPoolExecutor(max(1, min(thread_count(), len(items), _MOST_PROCESSES)))
    try:
        # Not `pool.map`, which on leaving early cancels the futures that the pool is about to fail.
        for future in [pool.submit(function, item) for item in items]:
            yield future.result()
    finally:
        pool.shutdown(kill_workers=True)


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
) -> Iterator[Result]:
    """Yield `function(item)` in order, advancing `progress` a step for each.

    Only a few items are in flight at once, so a stream of any length takes constant memory.
    """
    _prepare_process()
    progress = progress or Progress()
    threads = thread_count()
    pending: deque[Future[Result]] = deque()

    def step(item: Item) -> Result:
        progress.check()
        result = function(item)
        progress.advance()
        return result

    pool = ThreadPoolExecutor(threads, thread_name_prefix="workbench-pool")
    try:
        for item in items:
            pending.append(pool.submit(step, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
