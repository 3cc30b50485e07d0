"""Synthetic speakers, for the demo, for tests and for benchmarks. No person's voice is in them.

Voices differ in pitch, tract length, accent and phonation. Each drifts between sessions, and a little between tokens.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.corpus.tokens import Token
from workbench.dsp.frames import pre_emphasise
from workbench.dsp.synthesis import CONTROL_S, Controls, Phonation, synthesise, white_noise

# A man's F1, F2 and F3, then voicing, frication, its frequency, and seconds.
_PHONES = {
    "i": (290, 2250, 2950, 1, 0, 4000, 0.17),
    "I": (410, 1950, 2580, 1, 0, 4000, 0.12),
    "e": (550, 1780, 2500, 1, 0, 4000, 0.14),
    "a": (720, 1200, 2500, 1, 0, 4000, 0.17),
    "V": (620, 1220, 2520, 1, 0, 4000, 0.12),
    "o": (490, 880, 2440, 1, 0, 4000, 0.17),
    "u": (330, 980, 2300, 1, 0, 4000, 0.17),
    "r": (420, 1200, 1650, 0.7, 0, 4000, 0.08),
    "w": (310, 680, 2250, 0.6, 0, 4000, 0.07),
    "n": (260, 1450, 2550, 0.4, 0, 4000, 0.08),
    "v": (260, 1150, 2250, 0.3, 0.1, 5500, 0.06),
    "z": (260, 1500, 2600, 0.3, 0.4, 4800, 0.09),
    "s": (330, 1500, 2650, 0, 0.7, 4800, 0.11),
    "f": (340, 1150, 2200, 0, 0.2, 5800, 0.09),
    "t": (380, 1650, 2650, 0, 0.6, 3800, 0.04),
    "k": (320, 1900, 2500, 0, 0.3, 2000, 0.04),
    "-": (320, 1600, 2550, 0, 0, 4000, 0.06),  # a stop's closure
}
_TARGETS = np.array(list(_PHONES.values()), np.float64)
_INDEX = {phone: index for index, phone in enumerate(_PHONES)}
_VOWELS, _CONSONANTS = "iIeaVou", "rwnvzsftk"
_SPELLINGS = {
    "zero": "ziro",
    "one": "wVn",
    "two": "tu",
    "three": "fri",
    "four": "for",
    "five": "faIv",
    "six": "sI-ks",
    "seven": "sevIn",
    "eight": "ei-t",
    "nine": "naIn",
}
WORDS = tuple(_SPELLINGS)[1:8]

_SESSION_DRIFT, _TOKEN_DRIFT = 0.22, 0.2  # as shares of the differences between speakers


class _Voice(NamedTuple):
    """Every trait is a standard score: 0 is the mean of the sex."""

    female: bool
    traits: Floats  # pitch, tract length, open quotient, tilt, aspiration, damping, pace, F4, the microphone's tilt
    accent: Floats  # (phones, 3), on F1 to F3

    def drifted(self, share: float, rng: np.random.Generator) -> "_Voice":
        traits, accent = (part + share * rng.standard_normal(part.shape) for part in (self.traits, self.accent))
        return _Voice(self.female, traits, accent)


def _voices(count: int, seed: int) -> Iterator[tuple[str, _Voice, np.random.Generator]]:
    """A speaker is the same whatever the number of others."""
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        average = _Voice(number % 2 == 0, np.zeros(9), np.zeros((len(_PHONES), 3)))
        yield f"synthetic-{'f' if average.female else 'm'}{number // 2 + 1:02}", average.drifted(1, rng), rng


def _phones(word: str) -> str:
    """Any word outside the digits gets two syllables of nonsense, always the same ones."""
    return _SPELLINGS.get(word) or _syllables(2, np.random.default_rng([0, *word.encode()]))


def _syllables(count: int, rng: np.random.Generator) -> str:
    return "".join(
        _CONSONANTS[c] + _VOWELS[v] for c, v in rng.integers((len(_CONSONANTS), len(_VOWELS)), size=(count, 2))
    )


def _say(phones: str, voice: _Voice, rate: int, rng: np.random.Generator) -> Floats:
    pitch, length, opening, tilt, breath, damping, pace, fourth, microphone = voice.traits.clip(-2.5, 2.5).tolist()
    spoken = [_INDEX[phone] for phone in f"-{phones}-"]
    scale = (1.16 if voice.female else 1) * np.exp(-0.03 * length)
    targets = _TARGETS[spoken]
    targets[:, :3] *= scale * np.exp(0.025 * voice.accent[spoken])
    seconds = targets[:, 6] * np.exp(0.1 * (pace + rng.standard_normal(len(spoken))))
    held = np.repeat(targets[:, :6], np.maximum(1, (seconds / CONTROL_S).astype(int)), axis=0)
    totals = np.cumsum(held, axis=0)
    tracks = np.maximum(0, totals[8:] - totals[:-8]) / 8  # the articulators glide for 40 ms

    times = np.arange(len(tracks)) * CONTROL_S
    melody = 0.06 * np.cos(times * rng.uniform(3, 6) + rng.uniform(-1, 1))
    formants = np.column_stack([tracks[:, :3], np.full(len(tracks), 3500 * scale * np.exp(0.02 * fourth))])
    controls = Controls(
        f0_hz=(205 if voice.female else 115) * np.exp(0.12 * pitch + melody),
        voicing=tracks[:, 3],
        formants_hz=formants,
        bandwidths_hz=(50 + 0.04 * formants) * np.exp(0.15 * damping),
        frication=tracks[:, 4],
        frication_hz=tracks[:, 5] * scale,
    )
    phonation = Phonation(
        open_quotient=(0.65 if voice.female else 0.55) + 0.05 * opening,
        tilt_hz=2200 * np.exp(0.3 * tilt),
        aspiration=0.03 * np.exp(0.4 * breath),
        jitter=0.006,
    )
    return pre_emphasise(synthesise(controls, phonation, rate=rate, rng=rng), 0.08 * microphone)


def _in_a_room(speech: Floats, rate: int, rng: np.random.Generator) -> Floats:
    """Put a pause on each side, and noise about 40 dB under the peak throughout."""
    before, after = (rate * rng.uniform(0.1, 0.2, 2)).astype(int)
    peak = float(rng.uniform(0.25, 0.5))
    sound = white_noise(before + len(speech) + after, rng) * (peak * float(rng.uniform(0.001, 0.003)))
    sound[before:-after] += speech * (peak / float(np.abs(speech).max()))
    return np.asarray(np.round(sound * 32768) / 32768, np.float32)  # 16 bits, as a recorder gives


def _token(name: str, voice: _Voice, session: int, rate: int, word: str = "") -> Token:
    return Token(speaker=name, rate=rate, word=word, session=str(session + 1), sex="f" if voice.female else "m")


def synthetic_corpus(
    *,
    speakers: int = 16,
    words: Sequence[str] = WORDS,
    sessions: int = 9,
    repetitions: int = 2,
    rate: int = 16000,
    seed: int = 0,
) -> Iterator[tuple[Token, Floats]]:
    """Isolated words, speaker by speaker in recorded order. Women and men alternate; no roles are given."""
    for name, voice, rng in _voices(speakers, seed):
        for session in range(sessions):
            today = voice.drifted(_SESSION_DRIFT, rng)
            for _, word in product(range(repetitions), words):
                speech = _say(_phones(word), today.drifted(_TOKEN_DRIFT, rng), rate, rng)
                yield _token(name, voice, session, rate, word), _in_a_room(speech, rate, rng)


def synthetic_speech(
    *, speakers: int = 16, sessions: int = 3, utterances: int = 3, seconds: float = 3.0, rate: int = 8000, seed: int = 0
) -> Iterator[tuple[Token, Floats]]:
    """Free speech: in each session, `utterances` runs of random syllables that last about `seconds` each."""
    for name, voice, rng in _voices(speakers, seed):
        for session in range(sessions):
            today = voice.drifted(_SESSION_DRIFT, rng)
            for _ in range(utterances):
                phones = _syllables(max(1, round((seconds - 0.38) / 0.228)), rng)
                speech = _say(phones, today.drifted(_TOKEN_DRIFT, rng), rate, rng)
                yield _token(name, voice, session, rate), _in_a_room(speech, rate, rng)
