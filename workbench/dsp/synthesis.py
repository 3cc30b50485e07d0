"""Source-and-filter speech whose F0, formants and voice quality are known.

A polynomial glottal pulse and aspiration drive a cascade of resonators; frication has a resonator of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel
from workbench.dsp.frames import resample

RATE = 16000  # of the synthesis itself; other rates are resampled from it
CONTROL_S = 0.005
_CONTROL = round(RATE * CONTROL_S)
_RESONATORS = 8
_HIGHEST_HZ = 7700.0


class Phonation(NamedTuple):
    """How the vocal folds move."""

    open_quotient: float = 0.58
    tilt_hz: float = 3000.0  # over this the pulse falls by a further 6 dB per octave
    aspiration: float = 0.01
    jitter: float = 0.003  # standard deviation of the periods, over their mean
    shimmer: float = 0.02  # likewise of the pulses' amplitudes


MODAL = Phonation()
BREATHY = Phonation(open_quotient=0.8, tilt_hz=700.0, aspiration=0.2, jitter=0.006, shimmer=0.04)
CREAKY = Phonation(open_quotient=0.2, tilt_hz=6000.0, aspiration=0.01, jitter=0.16, shimmer=0.25)


class Controls(NamedTuple):
    """What the speaker does, with a row for every CONTROL_S."""

    f0_hz: Floats
    voicing: Floats  # amplitude
    formants_hz: Floats  # (rows, 3 to 8); the higher formants of a uniform tube are added
    bandwidths_hz: Floats
    frication: Floats  # amplitude
    frication_hz: Floats


@kernel
def _render(source: Floats, formants: Floats, bandwidths: Floats, phonation: Floats, noise: Floats) -> Floats:
    """`source` has the rows F0, voicing, frication and its frequency; `noise` is white, with variance 1."""
    open_quotient, tilt_hz, aspiration, jitter, shimmer = phonation
    sound, block = np.zeros(len(noise), np.float32), np.zeros(_CONTROL)
    memory = np.zeros((_RESONATORS + 1, 2))
    smoothing = np.exp(-2 * np.pi * tilt_hz / RATE)
    phase = flow = pulse = voicing = 0.0
    stretch = strength = 1.0
    for row in range(source.shape[1]):
        first = row * _CONTROL
        fade = (source[1, row] - voicing) / _CONTROL
        for n in range(_CONTROL):
            advance = source[0, row] / (RATE * stretch)
            phase += advance
            if phase >= 1:
                phase -= 1
                stretch = np.exp(jitter * noise[(first + n) // 2])
                strength = np.exp(shimmer * noise[(first + n) // 3])
            # Differencing the flow, instead of sampling its derivative, keeps the closure from aliasing.
            opened, before = min(phase / open_quotient, 1.0), flow
            flow = strength * opened * opened * (1 - opened)
            pulse += (1 - smoothing) * ((flow - before) * open_quotient / advance - pulse)
            voicing += fade
            block[n] = voicing * (pulse + aspiration * (0.15 + 2 * flow) * (noise[first + n] - noise[first + n - 1]))
        for k in range(_RESONATORS + 1):
            if k < _RESONATORS:
                hz, width = formants[row, k], bandwidths[row, k]
            else:
                hz, width = min(source[3, row], _HIGHEST_HZ), 0.3 * source[3, row]
                for n in range(_CONTROL):
                    sound[first + n] = block[n]
                    block[n] = 0.1 * source[2, row] * (noise[first + n] - noise[first + n - 2])
            if hz <= _HIGHEST_HZ:
                radius = np.exp(-np.pi * width / RATE)
                b, c = 2 * radius * np.cos(2 * np.pi * hz / RATE), -radius * radius
                gain = 1 - b - c if k < _RESONATORS else 1.0
                last, earlier = memory[k, 0], memory[k, 1]
                for n in range(_CONTROL):
                    last, earlier = gain * block[n] + c * earlier + b * last, last
                    block[n] = last
                # A decayed resonance would go on as denormal numbers, which are slow.
                memory[k, 0], memory[k, 1] = (last, earlier) if abs(last) > 1e-20 else (0.0, 0.0)
        for n in range(_CONTROL):
            sound[first + n] = 0.1 * (sound[first + n] + block[n])
    return sound


def white_noise(length: int, rng: np.random.Generator) -> Floats:
    """Uniform, because that is quick, with variance 1."""
    return (rng.random(length, np.float32) - np.float32(0.5)) * np.float32(12**0.5)


def synthesise(controls: Controls, phonation: Phonation, *, rate: int, rng: np.random.Generator) -> Floats:
    """The sound of `controls`; a voicing amplitude of 1 peaks near 0.2 of full scale."""
    rows, given = controls.formants_hz.shape
    formants, bandwidths = np.empty((2, rows, _RESONATORS))
    formants[:, :given], bandwidths[:, :given] = controls.formants_hz, controls.bandwidths_hz
    highest = controls.formants_hz[:, -1:]
    formants[:, given:] = highest + highest.mean() / (given - 0.5) * np.arange(1, _RESONATORS - given + 1)
    bandwidths[:, given:] = 0.08 * formants[:, given:]
    source = np.array([controls.f0_hz, controls.voicing, controls.frication, controls.frication_hz], np.float64)
    sound = _render(source, formants, bandwidths, np.array(phonation, np.float64), white_noise(rows * _CONTROL, rng))
    return resample(sound, RATE, rate)


def vowel(
    f0_hz: float = 120,
    formants_hz: Sequence[float] = (700, 1220, 2600, 3500),
    bandwidths_hz: Sequence[float] = (80, 90, 130, 180),
    *,
    phonation: Phonation = MODAL,
    frication: float = 0,
    seconds: float = 0.5,
    rate: int = RATE,
    seed: int = 0,
) -> Floats:
    """A steady vowel or, with some `frication`, a voiced fricative."""
    steady = np.ones(max(1, round(seconds / CONTROL_S)))
    formants, bandwidths = np.outer(steady, formants_hz), np.outer(steady, bandwidths_hz)
    controls = Controls(f0_hz * steady, steady, formants, bandwidths, frication * steady, 4500 * steady)
    return synthesise(controls, phonation, rate=rate, rng=np.random.default_rng(seed))
