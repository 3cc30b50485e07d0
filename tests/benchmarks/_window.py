"""Working the window from a benchmark, in a process of its own."""

import json
import os
import sys
import tempfile
import time
from itertools import pairwise

from tests.benchmarks.harness import python


class Driver:
    """A 1280×720 window, and a fast timer whose gaps show when the GUI thread was blocked."""

    def __init__(self):
        from PySide6.QtCore import QEventLoop, QTimer
        from PySide6.QtWidgets import QApplication

        from workbench.gui.app import start

        self.application = QApplication([])
        self.window = start(self.application)
        self.session = self.window.session
        self.session.failed.connect(lambda message: (print(message, file=sys.stderr), os._exit(1)))
        self._wait = lambda: self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.ticks = []
        self._ticker = QTimer(interval=2, timeout=lambda: self.ticks.append(time.perf_counter()))
        self._ticker.start()
        self.settle()

    def until(self, condition):
        while not condition():
            self._wait()

    def settle(self):
        self.until(lambda: not self.session.jobs.running)
        self.application.processEvents()

    def timed(self, action, done=None):
        """The seconds until `done`, or until no job is left, and the longest stall meanwhile."""
        self.ticks[:] = [time.perf_counter()]
        action()
        if done:
            self.until(done)
            self.application.processEvents()
        else:
            self.settle()
        self.ticks.append(time.perf_counter())
        return self.ticks[-1] - self.ticks[0], max(later - tick for tick, later in pairwise(self.ticks))

    def close(self):
        self.window.close()


def in_a_window(task, *arguments, env=None):
    """What `task(*arguments)` returns, with `peak_mb`, when run with fresh settings in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        home = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], folder)
        platform = {
            "QT_QPA_PLATFORM": os.environ.get("QT_QPA_PLATFORM", "offscreen"),
            "QT_LOGGING_RULES": "default=false",
        }
        call = f"import json, sys, {task.__module__} as m; print(json.dumps(m.{task.__name__}(*sys.argv[1:])))"
        finished = python("-c", call, *arguments, env=home | platform | (env or {}))
    return json.loads(finished.output) | {"peak_mb": finished.peak_mb}
