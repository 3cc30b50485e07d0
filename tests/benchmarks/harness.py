"""What the benchmarks share: a figure, and ways to time a call or a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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


def python(*arguments, env=None, check=True):
    """Run Python in a process of its own. Peak memory counts its child processes too, sampled every 20 ms."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, env=os.environ | (env or {}))
        family, samples = [process], 0
        while process.poll() is None:
            try:
                if samples % 100 == 20:
                    family = [process, *process.children(recursive=True)]
                if samples % 4 == 0:
                    peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                family = [process]
            samples += 1
            time.sleep(0.005)
        elapsed = time.perf_counter() - began
        if check and process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        output.seek(0)
        return Finished(elapsed, peak / 1e6, output.read())


def workbench(*arguments, **options):
    return python("-m", "workbench", *arguments, **options)


def peer(study, corpus):
    return python(SHARED / "tools" / "peers.py", study, CORPORA / corpus / "manifest.csv")
