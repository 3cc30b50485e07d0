"""How quickly the Record pane answers in a large project, and how often its check rejects good speech."""

import csv
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmarks._window import Driver, in_a_window
from tests.benchmarks.harness import CORPORA, Figure
from workbench.audio.files import read_sound
from workbench.audio.playback import Player
from workbench.corpus.tokens import Token
from workbench.store.project import Project

TOKENS, TAKES = 20_000, 10


def sitting(path):
    from tests.virtual_audio import RATE, SoundServer

    word = (np.hanning(RATE // 2) * np.sin(np.arange(RATE // 2) / 20) / 3).astype(np.float32)
    server, driver = SoundServer(Path(path).parent), Driver()
    os.environ.update(server.environment)
    try:
        server.start()
        driver.timed(lambda: driver.session.open(Path(path)))
        _, making = driver.timed(lambda: driver.window.show_pane("Record"))
        pane, player = driver.window.pane("Record"), Player()
        pane.choices.mode.setCurrentText("Hands-free")
        first, stall = driver.timed(pane.start_or_stop, lambda: pane.stage.cue.go)
        verdicts, stalls, began, cpu = [], [stall], time.perf_counter(), time.process_time()
        for _ in range(TAKES):
            _, speaking = driver.timed(lambda: server.speak(word), lambda: not pane.stage.cue.go)
            verdict, checking = driver.timed(lambda: None, lambda: not pane.prompter.checking)
            driver.until(lambda: pane.stage.cue.go)
            verdicts.append(verdict)
            stalls += [speaking, checking]
        share = (time.process_time() - cpu) / (time.perf_counter() - began)
        assert pane.prompter.sitting.done == TAKES
        pane.shut_down()
        starts = [driver.timed(lambda: player.play(word, RATE), lambda: player.position_s)[0] for _ in range(5)]
        player.close()
    finally:
        driver.close()
        server.close()
    return {
        "making": making,
        "first": first,
        "verdict": median(verdicts),
        "stall": max(stalls),
        "cpu": share,
        "play": median(starts),
    }


def rejected_words():
    """Each word with half a second of a quiet room on both sides."""
    from workbench.corpus.takes import check_take

    random, rejected = np.random.default_rng(0), []
    with (CORPORA / "words" / "manifest.csv").open() as manifest:
        for row in csv.DictReader(manifest):
            sound = read_sound(CORPORA / "words" / row["path"])
            samples = np.pad(sound.samples, sound.rate // 2)
            samples += random.normal(0, 10 ** (-65 / 20), len(samples))
            rejected.append(bool(check_take(samples, sound.rate, one_word=True).faults))
    return Figure("Tokens of `words` that the take check rejects", 100 * np.mean(rejected), "%")


def figures():
    yield rejected_words()
    with tempfile.TemporaryDirectory() as folder:
        random = np.random.default_rng(0)
        with Project(path := Path(folder, "large.h5"), create=True) as project:
            tokens = (Token(speaker=f"s{n % 100}", word=f"w{n // 100 % 20}", rate=1000) for n in range(TOKENS))
            project.add((token, random.integers(-999, 999, 200, np.int16)) for token in tokens)
        found = in_a_window(sitting, path)
    yield Figure("Making the Record pane", 1000 * found["making"], "ms", at_most=100)
    yield Figure("From the first Space to the signal to speak", found["first"])
    yield Figure(f"A take checked and saved, among {TOKENS:,} tokens", 1000 * found["verdict"], "ms")
    yield Figure("Longest stall of the window in a sitting", 1000 * found["stall"], "ms", at_most=100)
    yield Figure("Share of one core that the window uses in a sitting", 100 * found["cpu"], "%")
    yield Figure("From asking for playback to the first sound", 1000 * found["play"], "ms")
