"""What the benchmarks share: a figure, and ways to time a call or a whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event

import psutil

SHARED = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[3] / "shared")).resolve()
CORPORA = SHARED / "corpora"


@dataclass(frozen=True)
class Figure:
    """A measured value, with its goal if it has one and its peer's value if there is a peer."""

    name: str
    value: float
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None
    peer: str = ""  # such as "Praat: 0.8 s"

    @property
    def met(self):
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mb: float
    output: str


def seconds(call: Callable, repeats=3):
    """The median wall-clock time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return sorted(times)[len(times) // 2]


def _peak_bytes(process, ended):
    peak, family = 0, [process]
    for sample in count():
        if ended.wait(0.02):
            break
        with suppress(psutil.Error):
            if sample % 25 == 5:
                family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family if member.is_running()))
    return peak


def python(*arguments, env=None, check=True):
    """Run Python in a process of its own. Peak memory counts its child processes too, sampled every 20 ms."""
    command, ended, began = [sys.executable, *map(str, arguments)], Event(), time.perf_counter()
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | (env or {})) as process,
        ThreadPoolExecutor(1) as watcher,
    ):
        peak = watcher.submit(_peak_bytes, psutil.Process(process.pid), ended)
        try:
            output, _ = process.communicate()
        finally:
            ended.set()
        elapsed = time.perf_counter() - began
    if check and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return Finished(elapsed, peak.result() / 1e6, output)


def workbench(*arguments, **options):
    return python("-m", "workbench", *arguments, **options)


def peer(study, corpus):
    return python(SHARED / "tools" / "peers.py", study, CORPORA / corpus / "manifest.csv")
