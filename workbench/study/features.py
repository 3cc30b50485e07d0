"""Feature sets: each turns a token's sound into named columns, a row for every 10 ms of speech."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.settings import Settings
from workbench.dsp.endpoints import find_speech, find_word, intensity
from workbench.dsp.frames import STEP_S, resample, without_offset

Endpoints = tuple[float, float] | None
Rate = Annotated[
    int,
    Meta(
        ge=4000, le=96000, title="Rate (Hz)", description="Tokens are analysed at this rate, or the lowest of theirs."
    ),
]


class FeatureSet(Settings, frozen=True, kw_only=True):
    """A subclass gives `names` and `compute`."""

    same_units: ClassVar[bool] = True  # whether plain Euclidean distance between its rows makes sense
    part_title: ClassVar[str] = "Coefficient"

    rate: Rate = 12500
    speech: Annotated[
        Literal["auto", "word", "loud"],
        Meta(
            title="Speech",
            description="Keep the frames between a word's endpoints, or all loud ones; auto asks the labels.",
        ),
    ] = "auto"
    over_noise_db: Annotated[
        float, Meta(ge=0, le=60, title="Over noise (dB)", description="The low threshold, over the quietest frames.")
    ] = 4.0
    under_peak_db: Annotated[
        float, Meta(ge=10, le=120, title="Under peak (dB)", description="The low threshold is at most this far down.")
    ] = 35.0
    hold_s: Annotated[float, Meta(ge=0, le=10, title="Hold (s)", description="A longer pause ends the word.")] = 0.2

    def names(self) -> list[str]:
        """Of the columns."""
        raise NotImplementedError

    def compute(self, samples: Floats, kept: Ints) -> Floats:
        """Finite float32 values, (len(kept), columns), for those frames of a sound at `rate`."""
        raise NotImplementedError

    def compute_many(self, sounds: Sequence[Floats], kept: Sequence[Ints]) -> list[Floats]:
        return list(map(self.compute, sounds, kept))

    def parts(self) -> tuple[list[str], Ints]:
        """The runs of columns that are left out and weighted together: their names and edges."""
        return self.names(), np.arange(len(self.names()) + 1)

    def fitted(self, lowest_rate: int, words: bool) -> Self:
        """These settings as they apply to a corpus. An empty band would identify the recorder, so the rate may fall."""
        speech = self.speech if self.speech != "auto" else "word" if words else "loud"
        return replace(self, rate=min(self.rate, lowest_rate), speech=speech)

    def speech_frames(self, samples: Floats, endpoints: Endpoints = None) -> Ints:
        """The numbers of the frames to keep, at least one, of a sound at `rate`. `endpoints` are the user's."""
        levels = intensity(samples, self.rate)
        first, last = 0, len(levels)
        if endpoints:
            first = min(max(0, round(endpoints[0] / STEP_S)), last - 1)
            last = min(max(first + 1, round(endpoints[1] / STEP_S)), last)
        if self.speech == "loud":
            loud: Bools = find_speech(levels, over_noise_db=self.over_noise_db, under_peak_db=self.under_peak_db)
            if loud[first:last].any():
                return first + np.flatnonzero(loud[first:last])
        elif not endpoints:
            first, stop = find_word(
                levels, over_noise_db=self.over_noise_db, under_peak_db=self.under_peak_db, hold_s=self.hold_s
            )
            last = stop or last
        return np.arange(first, last)

    def extract(self, samples: Floats, rate: int, endpoints: Endpoints = None) -> Floats:
        """The features of a token's speech, (frames, columns)."""
        return self.extract_many([(samples, rate, endpoints)])[0]

    def extract_many(self, tokens: Sequence[tuple[Floats, int, Endpoints]]) -> list[Floats]:
        """What `extract` gives for each, to the last bit; but in few, long steps, which threads can share."""
        # A DC offset would leak into the lowest filter, and identify the recorder.
        sounds = [resample(without_offset(samples), rate, self.rate) for samples, rate, _ in tokens]
        kept = [self.speech_frames(sound, endpoints) for sound, (*_, endpoints) in zip(sounds, tokens, strict=True)]
        return self.compute_many(sounds, kept)
