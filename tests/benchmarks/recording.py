"""How quickly the Record pane answers, in a large project and through the private sound server."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.harness import Figure
from tests.virtual_audio import RATE, SoundServer
from workbench.audio.playback import Player
from workbench.corpus.tokens import Token
from workbench.gui.app import prepare
from workbench.gui.window import Window
from workbench.store.project import Project

TOKENS, TAKES = 20_000, 10


def wait(condition):
    """The seconds that it took."""
    began, loop, timer = time.perf_counter(), QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: (condition() or time.perf_counter() > began + 120) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return time.perf_counter() - began


def sitting(server, window):
    word = np.hanning(RATE // 2) * np.sin(np.arange(RATE // 2) / 20) / 3  # not synthesis, which would preload numba
    word = word.astype(np.float32)
    pane = window.show_pane("Record")
    wait(lambda: pane.prompter.sitting and not window.session.jobs.running)
    pane.choices.mode.setCurrentText("Hands-free")
    ticks, timer = [time.perf_counter()], QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    pane.start_or_stop()
    yield Figure("Record: from the first Space to the go signal", wait(lambda: pane.stage.cue.go))
    verdicts, began, cpu = [], time.perf_counter(), time.process_time()
    for _ in range(TAKES):
        wait(lambda: pane.stage.cue.go)
        server.speak(word)
        wait(lambda: not pane.stage.cue.go)
        verdicts.append(wait(lambda: not pane.prompter.checking))
    timer.stop()
    elapsed, cpu = time.perf_counter() - began, time.process_time() - cpu
    assert pane.prompter.sitting.done == TAKES
    yield Figure(f"Record: a take checked and saved, among {TOKENS:,} tokens", 1000 * median(verdicts), "ms")
    yield Figure("Record: longest stall of the window in a sitting", 1000 * np.diff(ticks).max(), "ms", at_most=100)
    yield Figure("Record: share of one core used by the window in a sitting", 100 * cpu / elapsed, "%")

    player, starts = Player(), []
    for _ in range(5):
        player.play(word, RATE)
        starts.append(wait(lambda: player.position_s))
    player.close()
    yield Figure("Playback: from the call to the first sound", 1000 * median(starts), "ms")


def figures():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    prepare(QApplication.instance() or QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        random = np.random.default_rng(0)
        with Project(path := Path(folder, "large.h5"), create=True) as project:
            tokens = (Token(speaker=f"s{n % 100}", word=f"w{n // 100 % 20}", rate=1000) for n in range(TOKENS))
            project.add((token, random.integers(-999, 999, 200, np.int16)) for token in tokens)
        server, window = SoundServer(Path(folder)), Window()
        with patch.dict(os.environ, server.environment):
            try:
                server.start()
                window.show()
                window.session.open(path)
                yield from sitting(server, window)
            finally:
                window.close()
                server.close()
