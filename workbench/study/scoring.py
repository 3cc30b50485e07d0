"""From tokens to frames, models and scores, on all cores."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.sequences import batched
from workbench.corpus.tokens import Token
from workbench.models.base import Packed
from workbench.store.project import Project
from workbench.study.features import FeatureSet
from workbench.study.kinds import AnyFeatures, AnyModel
from workbench.study.record import Design, Trained

Frames = Sequence[Floats]  # for each row of a design

_SAMPLES_PER_TASK = 1_000_000
_FRAMES_PER_TASK = 8192


def extract(
    project: Project,
    tokens: Sequence[Token],
    features: FeatureSet,
    progress: Progress,
    channel: Callable[[Token, Floats], Floats] | None = None,
) -> list[Floats]:
    """`channel` changes each sound first."""

    def extract_some(task: list[Token]) -> list[Floats]:
        sounds = zip(task, project.read_many(task), strict=True)
        return features.extract_many(
            [
                (channel(token, samples) if channel else samples, token.rate, token.endpoints)
                for token, samples in sounds
            ]
        )

    tasks = list(batched(tokens, _SAMPLES_PER_TASK, lambda token: token.length))
    progress.stage("Computing features", len(tasks))
    return [frames for done in parallel_map(extract_some, tasks, progress) for frames in done]


def train(
    design: Design, frames: Frames, rows: Ints, features: AnyFeatures, model: AnyModel, progress: Progress
) -> Trained:
    """A model for each cell from those rows, among which each cell must have a token."""
    cells: list[list[Floats]] = [[] for _ in range(design.cells.max() + 1)]
    for row, cell in zip(rows.tolist(), design.cells[design.speaker[rows], design.word[rows]].tolist(), strict=True):
        cells[cell].append(frames[row])
    progress.stage("Training", len(cells))
    parameters = model.train(cells, same_units=features.same_units, progress=progress)
    return Trained(features=features, model=model, parameters=parameters)


def _score_against(
    cells: Ints,
    keys: Ints,
    frames: Frames,
    rows: Ints,
    score: Callable[[Packed, Ints, Ints], Floats],
    variants: tuple[int, ...],
    progress: Progress,
) -> Floats:
    """Score each row against the models `cells[key]` of its key; where there is none (−1), the score is infinite."""
    scores = np.full((len(rows), cells.shape[1], *variants), np.inf, np.float32)
    tokens = [frames[row] for row in rows.tolist()]

    def score_some(places: list[int]) -> None:
        models = cells[keys[places[0]]]
        candidates = np.flatnonzero(models >= 0)
        packed = Packed.of([tokens[place] for place in places])
        scores[np.ix_(np.array(places), candidates)] = score(packed, models[candidates], candidates)

    tasks = [
        task
        for key in np.unique(keys)
        for task in batched(np.flatnonzero(keys == key).tolist(), _FRAMES_PER_TASK, lambda place: len(tokens[place]))
    ]
    progress.stage("Scoring", len(tasks))
    list(parallel_map(score_some, tasks, progress))
    return scores


def score_speakers(
    design: Design, frames: Frames, rows: Ints, trained: Trained, weights: Floats | None, progress: Progress
) -> Floats:
    """(rows, speakers), each token against everybody's model of its word.

    `weights` is (1 or speakers, parts). Each candidate is scored with their own row, divided by its mean:
    otherwise the speaker with the smallest weights would win nearly everything.
    """
    if weights is not None:
        weights = np.repeat(weights, np.diff(trained.features.parts()[1]), axis=1)
        weights = np.broadcast_to(
            weights / weights.mean(axis=1, keepdims=True), (len(design.speakers), weights.shape[1])
        )

    def score(tokens: Packed, cells: Ints, candidates: Ints) -> Floats:
        return trained.model.score(trained.parameters, tokens, cells, None if weights is None else weights[candidates])

    return _score_against(design.cells.T, design.word[rows], frames, rows, score, (), progress)


def _score_left_out(
    cells: Ints, keys: Ints, frames: Frames, rows: Ints, trained: Trained, progress: Progress
) -> Floats:
    parts = trained.features.parts()[1]

    def score(tokens: Packed, cells: Ints, _: Ints) -> Floats:
        return trained.model.score_left_out(trained.parameters, tokens, cells, parts)

    return _score_against(cells, keys, frames, rows, score, (len(parts),), progress)


def speakers_left_out(design: Design, frames: Frames, rows: Ints, trained: Trained, progress: Progress) -> Floats:
    """(rows, speakers, 1 + parts): with all parts, then without each."""
    return _score_left_out(design.cells.T, design.word[rows], frames, rows, trained, progress)


def words_left_out(design: Design, frames: Frames, rows: Ints, trained: Trained, progress: Progress) -> Floats:
    """(rows, words, 1 + parts): each token against all of its own speaker's word models."""
    return _score_left_out(design.cells, design.speaker[rows], frames, rows, trained, progress)
