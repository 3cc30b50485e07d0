"""Seeded audio that a test can make again in order to check it."""

import numpy as np

from workbench.corpus.tokens import Token


def noise(seed, length=4000):
    return (np.random.default_rng(seed).integers(-8000, 8000, length) / 32768).astype(np.float32)


def take(seed, speaker="anna", length=4000, **labels):
    return Token(speaker=speaker, rate=16000, **labels), noise(seed, length)


def contents(project):
    """All that a project holds, in a form that can be compared."""
    runs = []
    for run in project.runs:
        details, arrays = project.load_run(run.id)
        runs.append((run, details, {name: array.tobytes() for name, array in arrays.items()}))
    audio = [samples.tobytes() for samples in project.read_many(project.tokens)]
    return project.tokens, audio, dict(project.speakers), project.setting("step"), runs
