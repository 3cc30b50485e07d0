"""The Inspect pane in a real window: stepping through tokens, and moving about in an hour at 48 kHz."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks._window import Driver, in_a_window
from tests.benchmarks.harness import CORPORA, SHARED, Figure, seconds, workbench

RATE = 48_000
SAMPLES = SHARED / "samples" / "voicesauce"


class SignalDriver(Driver):
    """Notes when the signal view paints lanes that it has not painted before."""

    def __init__(self):
        from PySide6.QtCore import QEvent, QObject

        super().__init__()
        began = time.perf_counter()
        self.pane = self.window.show_pane("Inspect")
        self.construction_s = time.perf_counter() - began
        self.view, self.painted, self.paints, self.pictures = self.pane.single.view, (), 0, 0
        self.span, driver = None, self

        class Watcher(QObject):
            def eventFilter(self, view, event):
                if event.type() == QEvent.Type.Paint:
                    if view._picture is None:  # else only the cursors are painted anew
                        driver.paints += view.span != driver.span
                        driver.span = view.span
                    driver.pictures += view.lanes is not driver.painted
                    driver.painted = view.lanes
                return False

        self.view.installEventFilter(Watcher(self.view))

    def time_to_draw(self, action):
        """Until the first picture is painted, and until the last: with every track and the spectrum."""
        before, began = self.painted, time.perf_counter()
        action()
        self.until(lambda: self.painted and self.painted is not before)
        first = time.perf_counter() - began
        self.settle()
        return first, time.perf_counter() - began

    def rates(self, moves):
        """Views painted and pictures newly computed per second, while a move arrives every 60th of a second."""
        self.settle()
        paints, pictures, began, done = self.paints, self.pictures, time.perf_counter(), 0
        while done < len(moves):
            self._wait()
            due = min(len(moves), int((time.perf_counter() - began) * 60) + 1)
            for move in moves[done:due]:
                move()
            done = due
        elapsed = time.perf_counter() - began
        return (self.paints - paints) / elapsed, (self.pictures - pictures) / elapsed


def step_through(path):
    driver = SignalDriver()
    driver.session.open(Path(path))
    driver.settle()
    driver.settle()
    times = np.array([driver.time_to_draw(driver.pane.next_token) for _ in range(60)])
    driver.close()
    return {
        "median": np.median(times, axis=0).tolist(),
        "slow": np.percentile(times[:, 0], 95),
        "made": driver.construction_s,
    }


def roam(path):
    driver, path = SignalDriver(), Path(path)
    view = driver.view
    driver.time_to_draw(lambda: driver.pane.take_files([next(SAMPLES.glob("*.wav"))]))  # loads the kernels
    driver.ticks.clear()
    if path.suffix == ".h5":
        driver.session.open(path)
        driver.settle()
        first, whole = driver.time_to_draw(lambda: driver.session.select(driver.session.tokens))
    else:
        first, whole = driver.time_to_draw(lambda: driver.pane.take_files([path]))
    assert view.seconds > 3599
    rates = {"zooming": driver.rates([lambda f=f: view.zoom(f, 1700) for f in [0.9] * 110 + [1 / 0.9] * 110])}
    for width in (2, 30, 600):
        view.look_at(100 + 10 * width**0.5, width)
        rates[f"panning {width} s"] = driver.rates([lambda: view.pan(0.02)] * 120)
    blocked = float(np.diff(driver.ticks).max())
    driver.close()
    return {"first": first, "whole": whole, "rates": rates, "blocked": blocked}


def write_hour(path):
    from workbench.dsp.frames import resample

    speech = np.concatenate([resample(*soundfile.read(file), RATE) for file in sorted(SAMPLES.glob("*.wav"))])
    with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
        while (left := 3600 * RATE - file.frames) > 0:
            file.write(speech[:left])


def beside_praat():
    import parselmouth

    from workbench.corpus.tokens import Token
    from workbench.dsp.spectrogram import SpectrogramSettings
    from workbench.report.signals.recording import Recording, Span
    from workbench.report.signals.sonogram import Sonogram

    sounds = [soundfile.read(file, dtype="float32") for file in sorted(SAMPLES.glob("*.wav"))]

    def ours():
        for samples, rate in sounds:
            token = Token(speaker="", rate=rate, length=len(samples))
            recording = Recording(token, lambda start, stop, samples=samples: samples[start:stop])
            Sonogram(recording).image(SpectrogramSettings(), Span(0, token.seconds), 700)

    def praat():  # with the editor's 1,000 time steps and 250 frequency steps
        for samples, rate in sounds:
            parselmouth.Sound(samples, rate).to_spectrogram(0.005, 5000, len(samples) / rate / 1000, 20)

    each, peer = (1000 * seconds(call, 9) / len(sounds) for call in (ours, praat))
    return Figure("Spectrogram of a 2 s sentence", each, "ms", at_most=peer / 2, peer=f"Praat: {peer:.1f} ms")


def figures() -> Iterator[Figure]:
    yield beside_praat()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for corpus in ("words", "sentences"):
            workbench("import", folder / f"{corpus}.h5", CORPORA / corpus / "manifest.csv")
            found = in_a_window(step_through, folder / f"{corpus}.h5")
            yield Figure(f"Next token of `{corpus}` drawn, median", 1000 * found["median"][0], "ms", at_most=50)
            yield Figure("… 95th percentile", 1000 * found["slow"], "ms", at_most=50)
            yield Figure("… with every default track and the spectrum, median", 1000 * found["median"][1], "ms")
        yield Figure("Making the pane", 1000 * found["made"], "ms", at_most=100)
        write_hour(folder / "hour.wav")
        workbench("import", folder / "hour.h5", folder / "hour.wav")
        for place, file in (("in a project", "hour.h5"), ("as a dropped WAV file", "hour.wav")):
            found = in_a_window(roam, folder / file)
            yield Figure(f"An hour at 48 kHz {place}: first picture", found["first"], at_most=1)
            yield Figure("… with the whole waveform", found["whole"])
            for move, (paints, pictures) in found["rates"].items():
                yield Figure(f"… {move}, frames", paints, "per s", at_least=30)
                yield Figure(f"… {move}, newly computed frames", pictures, "per s")
            yield Figure("… longest block of the GUI thread", 1000 * found["blocked"], "ms", at_most=100)
            yield Figure("… peak memory", found["peak_mb"], "MB", at_most=500)
