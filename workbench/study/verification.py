"""Verification and open-set identification on a run's test tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats, Ints
from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.store.project import Project
from workbench.study import scoring
from workbench.study.calibrating import calibrated
from workbench.study.calibration import STRANGER, Calibration
from workbench.study.detection import Detection, detection
from workbench.study.record import Design, Outcome, Run


class Trials(NamedTuple):
    """Each test token as a claim to be each enrolled speaker."""

    system: str
    calibration: Calibration
    speakers: tuple[str, ...]
    tokens: Ints  # ids
    sources: list[str]
    truth: Ints  # a speaker's number, or STRANGER
    distances: Floats  # (tokens, speakers); infinite where there is no trial
    lengths: Ints  # in frames

    @property
    def log_ratios(self) -> Floats:
        return self.calibration.log_ratios(self.distances, self.lengths)

    def detection(self) -> Detection:
        ratios, target = self.log_ratios, np.arange(self.distances.shape[1]) == self.truth[:, None]
        return detection(ratios[target], ratios[~target & np.isfinite(ratios)])

    def open_set(self) -> "OpenSet":
        named, strange = self.calibration.named(self.distances, self.lengths), self.truth == STRANGER
        counts = (~strange, ~strange & (named == self.truth), ~strange & (named == STRANGER))
        return OpenSet(*(int(each.sum()) for each in (*counts, strange, strange & (named != STRANGER))))


class OpenSet(NamedTuple):
    """Counts of test tokens at the calibration's threshold."""

    enrolled: int
    named_rightly: int
    turned_away: int
    strangers: int
    strangers_named: int


def score_frames(design: Design, outcome: Outcome, frames: scoring.Frames, words: Ints, progress: Progress) -> Floats:
    """(tokens, speakers) for tokens from outside the design; `words` are places in its words."""
    rows = np.arange(len(frames))
    return scoring.score_speakers(replace(design, word=words), frames, rows, outcome.trained, outcome.weights, progress)


def _strangers(project: Project, run: Run) -> list[Token]:
    """Test tokens of people who were not enrolled."""
    enrolled, levels, words = set(run.design.speakers), project.levels, run.design.words
    rate = max(outcome.trained.features.rate for outcome in run.outcomes)
    # Known by their tokens too, or somebody renamed since the run would pass for a stranger.
    enrolled |= {token.speaker for id in run.design.token.tolist() if (token := project.token(id))}
    return [
        token
        for token in project.tokens
        if token.role == "test" and token.speaker and token.speaker not in enrolled and not token.excluded
        if token.rate >= rate and (token.word in words or not any(words))
        if levels[token.id].finite and not levels[token.id].silent
    ]


def trials(run: Run, project: Project | None = None, *, progress: Progress | None = None) -> Iterator[Trials]:
    """For each system that has a calibration. With `project`, its strangers' test tokens are tried too."""
    design, rows, progress = run.design, run.design.rows("test"), progress or Progress()
    strangers = _strangers(project, run) if project else []
    tokens = np.array([*design.token[rows], *(token.id for token in strangers)])
    sources = [*(design.sources[row] for row in rows), *(token.source for token in strangers)]
    truth = np.append(design.speaker[rows], np.full(len(strangers), STRANGER))
    words = np.array([design.words.index(token.word) if any(design.words) else 0 for token in strangers], int)
    for outcome in run.outcomes:
        if outcome.calibration:
            distances, lengths = outcome.scores, outcome.lengths
            if project and strangers:
                frames = scoring.extract(project, strangers, outcome.trained.features, progress)
                distances = np.vstack([distances, score_frames(design, outcome, frames, words, progress)])
                lengths = np.append(lengths, list(map(len, frames)))
            yield Trials(outcome.name, outcome.calibration, design.speakers, tokens, sources, truth, distances, lengths)


def verify(project: Project, run: Run, *, progress: Progress | None = None) -> list[Trials]:
    """Every system's trials, strangers included. Calibrates first where that has not been done."""
    return list(trials(calibrated(project, run, progress=progress), project, progress=progress))
