"""Decisions and error counts, for each group and population size: reductions of a run's scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.study.record import Design, Outcome, Run


class Result(NamedTuple):
    system: str
    group: str  # who competes: "all", "f" or "m"
    population: int  # the number of candidates
    errors: int
    trials: int


class Decisions(NamedTuple):
    system: str
    group: str
    population: int
    rows: Ints  # of the design
    speaker: Ints
    decided: Ints

    @property
    def wrong(self) -> Bools:
        return np.asarray(self.decided != self.speaker)

    @property
    def result(self) -> Result:
        return Result(self.system, self.group, self.population, int(self.wrong.sum()), len(self.rows))


def contests(run: Run) -> Iterator[tuple[str, Ints]]:
    """Each group with its disjoint sets of candidates, (sets, population). Speakers left over sit out."""
    groups = {"all": np.arange(len(run.design.speakers))}
    if run.recipe.by_sex:
        groups |= {sex: np.flatnonzero(np.array(run.design.sexes) == sex) for sex in "fm"}
    for group, members in groups.items():
        shuffled = np.random.default_rng(run.recipe.seed).permutation(members)
        for size in sorted({size for size in (*run.recipe.populations, len(members)) if 2 <= size <= len(members)}):
            yield group, np.sort(shuffled[: len(members) // size * size].reshape(-1, size))


def _decide(design: Design, rows: Ints, scores: Floats, sets: Ints) -> Ints:
    """The winner within its speaker's set for each row, or −1 if the speaker sits out."""
    decided = np.full(len(rows), -1)
    for candidates in sets:
        places = np.flatnonzero(np.isin(design.speaker[rows], candidates))
        decided[places] = candidates[scores[np.ix_(places, candidates)].argmin(axis=1)]
    return decided


def overall_decisions(run: Run, outcome: Outcome) -> Decisions:
    """With everybody competing."""
    rows = run.design.rows("test")
    population = len(run.design.speakers)
    return Decisions(outcome.name, "all", population, rows, run.design.speaker[rows], outcome.scores.argmin(axis=1))


def decisions(run: Run) -> Iterator[Decisions]:
    rows = run.design.rows("test")
    for outcome in run.outcomes:
        for group, sets in contests(run):
            decided = _decide(run.design, rows, outcome.scores, sets)
            if (tried := decided >= 0).any():
                speaker = run.design.speaker[rows[tried]]
                yield Decisions(outcome.name, group, sets.shape[1], rows[tried], speaker, decided[tried])


def results(run: Run) -> list[Result]:
    return [each.result for each in decisions(run)]


def mistakes(run: Run, outcome: Outcome, among: Bools) -> list[tuple[int, int]]:
    """For each error among those test tokens: its row, and the row of an enrol token of the speaker it went to.

    That token is of the same word, if the speaker has one.
    """
    design, found = run.design, overall_decisions(run, outcome)
    speakers, words = design.speaker.tolist(), design.token_labels.get("word", [""] * len(design.token))
    examples: dict[object, int] = {}
    for row in design.rows("enrol")[::-1].tolist():
        examples[speakers[row], words[row]] = examples[speakers[row]] = row
    wrong = found.wrong & among
    pairs = zip(found.rows[wrong].tolist(), found.decided[wrong].tolist(), strict=True)
    return [(row, examples.get((decided, words[row]), examples[decided])) for row, decided in pairs]
