"""How `workbench import` scales, and how fast long and compressed files are read."""

import csv
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks.harness import CORPORA, SHARED, Figure, seconds, workbench
from workbench.audio.files import read_sound

WORDS = CORPORA / "words"


def _copies(folder, count):
    """A manifest of `count` copies of the words corpus, each with speakers of its own."""
    with (WORDS / "manifest.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    manifest = folder / f"{count}.csv"
    with manifest.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for copy in range(count):
            if not (folder / str(copy)).exists():
                shutil.copytree(WORDS, folder / str(copy), copy_function=shutil.copyfile)
            writer.writerows(
                row | {"path": f"{copy}/{row['path']}", "speaker": f"{row['speaker']}-{copy}"} for row in rows
            )
    return manifest


def _import(folder, *arguments, repeats=3):
    runs = []
    for _ in range(repeats):
        (folder / "project.h5").unlink(missing_ok=True)
        runs.append(workbench("import", folder / "project.h5", *arguments))
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def _long_recording(path):
    """An hour of words with half a second between them, in faint noise. Returns their number."""
    random, paths = np.random.default_rng(0), sorted((WORDS / "s01").glob("*.flac")) * 12
    with soundfile.SoundFile(path, "w", 16000, 1) as file:
        for word in paths:
            file.write(np.pad(read_sound(word).samples, (0, 8000)) + 0.001 * random.standard_normal(24000))
    return len(paths)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = _import(folder, _copies(folder, 1)), _import(folder, _copies(folder, 10))
        yield Figure("Import 6,000 one-second FLAC files", small.seconds)
        yield Figure("Import 60,000", large.seconds)
        yield Figure("60,000 against 6,000", large.seconds / small.seconds, "×", at_most=12)
        yield Figure("Peak memory for 6,000", small.peak_mb, "MB")
        yield Figure("Peak memory for 60,000", large.peak_mb, "MB", at_most=500)
        words = _long_recording(folder / "long.wav")
        cut = _import(folder, folder / "long.wav", "--silences", "--label", "speaker=s01")
        yield Figure("Cut an hour at silences and import it", cut.seconds)
        yield Figure(f"Tokens cut from its {words:,} words", int(cut.output.split()[1].replace(",", "")), "")
    call = SHARED / "samples/sphere/123_2ulaw_shn.sph"
    sound = read_sound(call)
    speed = len(sound.samples) / sound.rate / seconds(lambda: read_sound(call), 9)
    yield Figure("Decode two-channel shorten at 20 kHz", speed, "× real time")
