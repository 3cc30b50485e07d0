"""Honest trials from the enrol and measure tokens alone: hold out tokens and speakers, retrain, and score them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats, Ints
from workbench.core.progress import Progress
from workbench.study import scoring
from workbench.study.calibration import STRANGER
from workbench.study.recipe import System
from workbench.study.record import Design
from workbench.study.scoring import Frames

FOLDS = 4
_PIECE = 300  # frames
_MOST_TRIALS = 500  # of each kind in a fold; more would hardly move four coefficients


class Fold(NamedTuple):
    design: Design  # whose cells are those that train in this fold
    training: Ints  # rows
    trials: Ints
    truth: Ints  # for each trial


def _later_share(design: Design, rows: Ints) -> tuple[Floats, Ints]:
    """How far through its cell each row comes in recorded order, from 0 to 1, and how many rows that cell has."""
    cell = design.cells[design.speaker[rows], design.word[rows]]
    order = np.argsort(cell, kind="stable")
    place = np.empty(len(rows))
    place[order] = np.arange(len(rows)) - np.searchsorted(cell[order], cell[order])
    sizes = np.bincount(cell)[cell]
    return (place + 0.5) / sizes, sizes


def _thinned(rows: Ints, random: np.random.Generator) -> Ints:
    return np.sort(random.permutation(rows)[:_MOST_TRIALS])


def folds(design: Design, system: System) -> Iterator[Fold]:
    """Each speaker is a stranger in one fold. Tokens are held out in runs, so that a session tends to go as a whole."""
    usable = design.rows("enrol", "measure")
    count, random = min(FOLDS, len(design.speakers)), np.random.default_rng(0)
    # Dealt out by sex, so that no fold's strangers are the only men.
    turn = np.argsort(np.argsort(design.sexes, kind="stable")) % count
    spare = design.rows("measure") if system.train == "enrol" else usable[:0]
    training = np.setdiff1d(usable, spare)
    share, sizes = _later_share(design, training)
    for fold in range(count):
        held = ((share * count).astype(int) == fold) & (sizes > 1) & (len(spare) == 0)
        trains = training[~held & (turn[design.speaker[training]] != fold)]
        if not len(trains):
            continue
        modelled = np.zeros(design.cells.shape, bool)
        modelled[design.speaker[trains], design.word[trains]] = True
        own = np.union1d(training[held], spare)
        own = _thinned(own[modelled[design.speaker[own], design.word[own]]], random)
        strange = usable[(turn[design.speaker[usable]] == fold) & np.isin(design.word[usable], design.word[trains])]
        strange = _thinned(strange, random)
        cells = np.where(modelled, modelled.cumsum().reshape(modelled.shape) - 1, -1)
        truth = np.append(design.speaker[own], np.full(len(strange), STRANGER))
        yield Fold(replace(design, cells=cells), trains, np.append(own, strange), truth)


def in_pieces(design: Design, frames: Frames, rows: Ints) -> tuple[Design, list[Floats]]:
    """A design with those rows only. Without words, long tokens and lone ones are cut up, to have some to hold out."""
    lengths = np.array([len(frames[row]) for row in rows], int)
    lone = np.bincount(design.speaker[rows])[design.speaker[rows]] == 1
    counts = np.where(lengths > 2 * _PIECE, lengths // _PIECE, np.where(lone, np.minimum(lengths, 2), 1))
    counts = np.ones_like(counts) if any(design.words) else counts
    pieces = [piece for row, count in zip(rows, counts, strict=True) for piece in np.array_split(frames[row], count)]
    labels = {name: np.repeat(getattr(design, name)[rows], counts) for name in ("token", "speaker", "word", "role")}
    return replace(design, **labels), pieces


def cross_fit(
    design: Design, frames: Frames, system: System, weightings: Sequence[Floats | None], progress: Progress
) -> tuple[list[Floats], Ints, Ints]:
    """For each weighting, the distances of all folds' trials, (trials, speakers); their lengths; and who spoke each.

    All are empty if no token can be held out.
    """
    parts = list(folds(design, system))
    truth = np.array([speaker for fold in parts for speaker in fold.truth], int)
    if (truth == STRANGER).all() or (truth != STRANGER).all():
        return [], truth[:0], truth[:0]
    found = []
    for number, fold in enumerate(parts, 1):
        progress.heading = f"Calibrating, {number} of {len(parts)}"
        trained = scoring.train(fold.design, frames, fold.training, system.features, system.model, progress)
        found.append(
            [scoring.score_speakers(fold.design, frames, fold.trials, trained, w, progress) for w in weightings]
        )
    progress.heading = ""
    lengths = np.array([len(frames[row]) for fold in parts for row in fold.trials])
    return [np.vstack(distances) for distances in zip(*found, strict=True)], lengths, truth
