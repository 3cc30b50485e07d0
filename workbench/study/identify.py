"""Who is speaking in a new recording?"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.text import some
from workbench.dsp.frames import STEP_S
from workbench.dsp.screening import band_edge, lack_of_speech
from workbench.store.project import Project
from workbench.study.calibrating import calibrated
from workbench.study.calibration import STRANGER
from workbench.study.record import Run
from workbench.study.verification import score_frames

_LEAST_BAND = 0.75  # of the training tokens' band
_TELEPHONE_RATE = 8000


class Candidate(NamedTuple):
    speaker: str
    score: float  # the natural logarithm of the likelihood ratio
    confidence: float  # the probability, if a stranger was as likely as somebody enrolled


class Answer(NamedTuple):
    speaker: str | None = None  # None for a stranger or a refusal
    refused: str | None = None
    ranking: tuple[Candidate, ...] = ()  # the likeliest first
    word: str = ""  # whose models were used
    retrain_rate: int = 0  # where the sound is too narrow: models trained at this rate would take it


def default_system(run: Run) -> str:
    """The last of those that train on the most tokens. Test errors must not choose it."""
    fully_trained = [name for name, system in run.recipe.systems.items() if system.train != "enrol"]
    return fully_trained[-1] if fully_trained else run.outcomes[0].name


class Identifier:
    """One system of a run, ready to answer. Making it calibrates the system if that has not been done."""

    def __init__(
        self, project: Project, run: Run, system: str | None = None, *, progress: Progress | None = None
    ) -> None:
        system = system or default_system(run)
        self.run = calibrated(project, run, system, progress=progress)
        self.outcome = self.run.outcome(system)
        assert self.outcome.calibration
        self.calibration = self.outcome.calibration

    def identify(self, samples: Floats, rate: int, word: str = "", *, progress: Progress | None = None) -> Answer:
        """Where models are per word and `word` is not given, the word that fits best is taken."""
        design, features, words = self.run.design, self.outcome.trained.features, self.word_places(word)
        samples = np.ascontiguousarray(samples, np.float32)
        if samples.ndim != 1:
            raise WorkbenchError("The sound must be one channel: an array of samples with one axis.")
        if refusal := self._screen(samples, rate):
            return refusal
        frames = features.extract(samples, rate)
        if (seconds := len(frames) * STEP_S) < (least := self.calibration.least_speech_s):
            return Answer(refused=f"too little speech: {seconds:.2f} s, where these models need {least:.2f} s")
        by_word = score_frames(design, self.outcome, [frames] * len(words), words, progress or Progress())
        fitting = by_word.min(axis=1).argmin()
        distances, lengths = by_word[fitting : fitting + 1], np.array([len(frames)])
        scores = self.calibration.log_ratios(distances, lengths)[0]
        confidences = self.calibration.confidences(distances, lengths)[0]
        order = [number for number in np.argsort(distances[0], kind="stable") if np.isfinite(distances[0, number])]
        named = self.calibration.named(distances, lengths)[0]
        return Answer(
            speaker=None if named == STRANGER else design.speakers[named],
            ranking=tuple(Candidate(design.speakers[n], float(scores[n]), float(confidences[n])) for n in order),
            word=design.words[words[fitting]],
        )

    def word_places(self, word: str) -> Ints:
        words = self.run.design.words
        if not (word and any(words)):
            return np.arange(len(words))
        if word not in words:
            raise WorkbenchError(f"Run {self.run.id} has no models of the word “{word}”; it has {some(words, 30)}.")
        return np.array([words.index(word)])

    def _screen(self, samples: Floats, rate: int) -> Answer | None:
        needed = self.outcome.trained.features.rate
        if not np.isfinite(samples).all():
            return Answer(refused="it holds samples that are not numbers")
        if rate < needed:
            cause = f"it is sampled at {rate:,} Hz, narrower than the models' {needed:,} Hz"
            return Answer(refused=cause, retrain_rate=rate)
        if cause := lack_of_speech(samples, rate) if len(samples) else "it is empty":
            return Answer(refused=cause)
        if (edge := band_edge(samples, rate)) < _LEAST_BAND * self.calibration.band_hz:
            cause = f"its sound stops near {edge:,.0f} Hz, narrower than the models' {self.calibration.band_hz:,.0f} Hz"
            lower = max(_TELEPHONE_RATE, int(2 * edge // 1000 * 1000))
            return Answer(refused=cause, retrain_rate=lower if lower < needed and edge > _LEAST_BAND * lower / 2 else 0)
        return None
