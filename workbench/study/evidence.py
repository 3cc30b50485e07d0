"""A run's figures with their uncertainty: speakers are resampled for a group, tokens for one speaker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from natsort import natsorted

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.text import counted
from workbench.study.information import Measure, error_changes, profiles, rates, totals_by
from workbench.study.record import Design, Information, Run
from workbench.study.results import overall_decisions
from workbench.study.statistics import (
    LEVEL,
    Estimate,
    holm,
    mean_rate,
    paired_p,
    proportion,
    resampled_mean,
    student,
)

SEXES = {"f": "female", "m": "male"}


class Group(NamedTuple):
    name: str
    members: tuple[int, ...]  # places in the design's speakers
    sex: str = ""


def everybody(design: Design) -> Group:
    return Group("all speakers", tuple(range(len(design.speakers))))


def each_speaker(design: Design) -> list[Group]:
    return [Group(f"speaker {name}", (number,), design.sexes[number]) for number, name in enumerate(design.speakers)]


def groups_by(design: Design, label: str) -> list[Group]:
    values = design.speaker_labels[label]
    members = {
        value: tuple(n for n, own in enumerate(values) if own == value) for value in natsorted(set(values) - {""})
    }
    if label == "sex":
        return [Group(f"{SEXES.get(sex, sex)} speakers", found, sex) for sex, found in members.items()]
    return [Group(f"{label} {value}", found) for value, found in members.items()]


def all_groups(design: Design) -> list[Group]:
    labelled = (group for label in design.speaker_labels for group in groups_by(design, label))
    return [everybody(design), *labelled, *each_speaker(design)]


def trials_of(design: Design, rows: Ints, group: Group) -> Bools:
    return np.isin(design.speaker[rows], group.members)


def _mean_nidd(information: Information, group: Group) -> Estimate:
    """By the jackknife. One speaker's own tokens are the others' impostors, so each is left out in both parts."""
    members = [member for member in group.members if np.isfinite(information.nidd[member]).all()]
    nidd, count = information.nidd[members], len(members)
    if count < 2:
        return resampled_mean(nidd)
    shifts = information.nidd_shift[:, members].sum(axis=1)
    without = [(nidd.sum(axis=0) - nidd + shifts[members]) / (count - 1), np.delete(shifts, members, axis=0) / count]
    reach = student(count) * np.sqrt(sum((len(each) - 1) * each.var(axis=0) for each in without if len(each)))
    return Estimate(nidd.mean(axis=0), nidd.mean(axis=0) - reach, nidd.mean(axis=0) + reach)


def profile(run: Run, measure: Measure, group: Group) -> Estimate:
    design, information = run.design, run.information
    assert information
    if len(group.members) > 1:
        if measure == "NIDD":
            return _mean_nidd(information, group)
        return resampled_mean(profiles(run)[measure][list(group.members)])
    own = trials_of(design, design.rows("measure"), group)
    if measure != "NIDD":
        return resampled_mean(error_changes(information)[measure][own])
    value, reach = information.nidd[group.members[0]], information.nidd_error[group.members[0]] * student(own.sum())
    return Estimate(value, value - reach, value + reach)


def wrong_decisions(run: Run) -> Bools:
    """(test tokens, systems), with everybody competing."""
    return np.column_stack([overall_decisions(run, outcome).wrong for outcome in run.outcomes])


def error_rates(speaker: Ints, wrong: Bools) -> Estimate:
    """For each column of `wrong`, (tokens, columns), whose tokens are those of `speaker`."""
    errors, trials = totals_by(speaker, speaker.max(initial=0) + 1, wrong)
    return mean_rate(errors, trials) if np.count_nonzero(trials) > 1 else proportion(errors.sum(axis=0), len(speaker))


class Comparison(NamedTuple):
    """Each system after the first against the first, as fractions."""

    difference: Estimate
    p: Floats  # with Holm's correction
    units: str  # what was resampled

    def verdict(self, systems: Sequence[str]) -> str:
        reference, *others = systems
        holds = self.p < LEVEL
        kinds = {
            f"Better than {reference}": holds & (self.difference.value < 0),
            f"Worse than {reference}": holds & (self.difference.value > 0),
            f"No different from {reference}, as far as {self.units} can show": ~holds,
        }
        named = {kind: [name for name, so in zip(others, which, strict=True) if so] for kind, which in kinds.items()}
        return " ".join(f"{kind}: {', '.join(names)}." for kind, names in named.items() if names)


def compare(speaker: Ints, wrong: Bools) -> Comparison:
    changes = wrong[:, 1:].astype(np.int64) - wrong[:, :1]
    totals, trials = totals_by(speaker, speaker.max(initial=0) + 1, changes)
    several = np.count_nonzero(trials) > 1
    units = rates(totals, trials)[trials > 0] if several else changes.astype(float)
    p = holm(np.array([paired_p(column) for column in units.T]))
    return Comparison(resampled_mean(units), p, counted(len(units), "speaker" if several else "token"))


def word_worth(design: Design, information: Information) -> tuple[Estimate, Estimate]:
    """For each word, on the measure tokens: how far the speaker's own score lies under the others', and the error.

    The distance is in standard deviations of all candidates' scores for the token.
    """
    rows = design.rows("measure")
    speaker, scores = design.speaker[rows], np.where(np.isfinite(information.scores), information.scores, np.nan)
    margin = (np.nanmean(scores, axis=1) - scores[np.arange(len(rows)), speaker]) / (np.nanstd(scores, axis=1) + 1e-12)
    margins, errors = [], []
    for word in range(len(design.words)):
        said = design.word[rows] == word
        trials = np.bincount(speaker[said], minlength=1)
        margins.append(resampled_mean(rates(np.bincount(speaker[said], margin[said], minlength=1), trials)[:, None]))
        errors.append(error_rates(speaker[said], information.wrong_speaker[said, :1]))
    return Estimate(*np.hstack(margins)), Estimate(*np.hstack(errors))
