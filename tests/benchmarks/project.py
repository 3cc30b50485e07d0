"""The project file and the corpus list, at 6,000 and 60,000 one-second tokens."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks._window import Driver, in_a_window
from tests.benchmarks.harness import Figure, seconds
from workbench.corpus.health import check
from workbench.corpus.tokens import Token
from workbench.store.project import Project

RATE = 16000


def takes(count):
    noise = (np.random.default_rng(0).integers(-4000, 4000, RATE + count) / 32768).astype(np.float32)
    for n in range(count):
        speaker, word, session = f"s{n // 200}", f"word{n % 20}", str(n // 20 % 10)
        source = f"/corpus/{speaker}/{speaker}_{word}_{session}.flac"
        yield Token(speaker=speaker, word=word, session=session, rate=RATE, source=source), noise[n : n + RATE]


def figures():
    with tempfile.TemporaryDirectory() as folder:
        with Project(Path(folder, "small.h5"), create=True) as project:
            yield Figure("Store 6,000 tokens", seconds(lambda: project.add(takes(6000)), 1))
            yield Figure("Read them back", seconds(lambda: project.read_many(project.tokens)))
            yield Figure("Erase one of their speakers", seconds(lambda: project.erase_speaker("s3"), 1))
        with Project(path := Path(folder, "large.h5"), create=True) as project:
            yield Figure("Store 60,000 tokens", seconds(lambda: project.add(takes(60000)), 1))
            yield Figure("Add a take to that 1.9 GB project", 1000 * seconds(lambda: project.add(takes(1)), 11), "ms")
            yield Figure("Health check of 60,000 tokens", seconds(lambda: check(project.tokens, project.levels)))
        yield Figure("Open 60,000 tokens in Python", seconds(lambda: Project(path).close()), at_most=1)
        window = in_a_window(use_window, path, time.time())
        del window["peak_mb"]
        yield Figure("From launch to a window that lists 60,000 tokens", window.pop("usable"), at_most=2)
        yield Figure("Its memory", window.pop("memory"), "MB", at_most=500)
        for action, (duration, stall) in window.items():
            yield Figure(f"{action}, 60,000 tokens", duration)
            yield Figure(f"{action}: longest stall of the window", 1000 * stall, "ms", at_most=100)


def use_window(path, launched):
    import psutil
    from PySide6.QtCore import Qt

    driver = Driver()
    window, timed = driver.window, driver.timed
    panel = window.corpus
    listed = timed(lambda: window.session.open(Path(path)), lambda: panel.tokens.listing.tokens)
    found = {"usable": time.time() - float(launched)}
    checked = timed(lambda: None)
    found["Open, list and check"] = listed[0] + checked[0], max(listed[1], checked[1])
    found["memory"] = psutil.Process().memory_info().rss / 1e6
    header = panel.tokens.horizontalHeader()
    found["Sort by word"] = timed(lambda: header.setSortIndicator(1, Qt.SortOrder.AscendingOrder))
    found["Filter"] = timed(lambda: panel.filter.setText("word"))
    found["Select all"] = timed(panel.tokens.selectAll)
    found["Set the role of all"] = timed(lambda: panel.editor.set_role("test"))
    found["Undo that"] = timed(window.session.undo.undo)
    window.close()
    return found
