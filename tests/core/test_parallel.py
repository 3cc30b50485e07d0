import itertools
import subprocess
import sys

import pytest

from workbench.core.errors import Cancelled
from workbench.core.parallel import parallel_map, thread_count
from workbench.core.progress import Progress


def test_results_keep_their_order_and_are_counted():
    progress = Progress()
    progress.stage("Squaring", 100)
    assert list(parallel_map(lambda n: n * n, range(100), progress)) == [n * n for n in range(100)]
    assert (progress.done, progress.seconds_left) == (100, 0)


def test_an_endless_stream_is_read_only_a_little_ahead_and_can_be_cancelled():
    progress, numbers = Progress(), itertools.count()
    results = parallel_map(str, numbers, progress)
    assert next(results) == "0"
    progress.cancel()
    with pytest.raises(Cancelled):
        list(results)
    assert next(numbers) <= 4 * thread_count() + 3


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda n: 1 / (n - 7), range(50)))


def test_processes_can_be_left_early_without_a_complaint():
    script = "import time; from workbench.core.parallel import *; next(process_map(time.sleep, [0] + [60] * 20))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b""
