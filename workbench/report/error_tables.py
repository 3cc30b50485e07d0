"""Tables of a run's errors, weights and decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from natsort import natsorted

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.report.tables import Cell, Table
from workbench.study import evidence
from workbench.study.evidence import Group
from workbench.study.information import rates, totals_by
from workbench.study.record import Design, Run
from workbench.study.results import decisions, results
from workbench.study.statistics import proportion
from workbench.study.trials import WeightBench
from workbench.study.weightings import MEANINGS

DECISIONS_HEADER = ("token", "source", "system", "group", "population", "speaker", "decided")


def _hints(run: Run) -> dict[str, str]:
    trained = {"enrol": "the enrol tokens", "enrol+measure": "the enrol and measure tokens together"}
    return {
        name: MEANINGS.get(
            system.weighting, f"{'Given' if system.weights else 'No'} weights; trained on {trained[system.train]}."
        )
        for name, system in run.recipe.systems.items()
    }


def speaker_errors(design: Design, speaker: Ints, wrong: Bools, systems: Sequence[str], role: str) -> Table:
    """Speakers by systems, in percent, with the means over speakers."""
    errors, trials = totals_by(speaker, len(design.speakers), wrong)
    percent = 100 * rates(errors, trials)
    rows = [
        (name, count, *row) for name, count, row in zip(design.speakers, trials.tolist(), percent.tolist(), strict=True)
    ]
    summary: list[Sequence[Cell]] = []
    for group in summary_groups(design):
        tried = [member for member in group.members if trials[member]]
        means = percent[tried].mean(axis=0).tolist() if tried else [None] * len(systems)
        summary.append((f"mean {group.sex}".strip(), int(trials[tried].sum()), *means))
    title = f"Identification error (%) on the {role} tokens"
    return Table("errors", title, ("speaker", "trials", *systems), rows, summary=summary)


def summary_groups(design: Design) -> list[Group]:
    """Whom the rows under a table of speakers stand for."""
    sexes = evidence.groups_by(design, "sex")
    return [*(sexes if len(sexes) > 1 else ()), evidence.everybody(design)]


def tested(run: Run, group: Group) -> tuple[Ints, Bools]:
    """The speaker of each of the group's test tokens, and which systems erred on it."""
    rows = run.design.rows("test")
    own = evidence.trials_of(run.design, rows, group)
    return run.design.speaker[rows[own]], evidence.wrong_decisions(run)[own]


def verdict(run: Run, group: Group) -> str:
    return evidence.compare(*tested(run, group)).verdict(list(run.recipe.systems))


def errors_table(run: Run) -> Table:
    """Thesis Table 7-3."""
    everybody = evidence.everybody(run.design)
    table = speaker_errors(run.design, *tested(run, everybody), list(run.recipe.systems), "test")
    caption = f"All {len(run.design.speakers):,} speakers compete. {verdict(run, everybody)}"
    return replace(table, caption=caption, hints=_hints(run))


def trial_table(bench: WeightBench, weights: Floats, progress: Progress | None = None) -> Table:
    """Table 7-3 on the measure tokens, for weights that are being tried."""
    wrong, systems = np.column_stack([bench.unweighted, bench.wrong(weights, progress)]), ("equal", "edited")
    table = speaker_errors(bench.run.design, bench.speaker, wrong, systems, "measure")
    _, low, high = evidence.error_rates(bench.speaker, wrong).scaled(100)
    caption = (
        f"95% intervals: equal {low[0]:.1f} to {high[0]:.1f}, edited {low[1]:.1f} to {high[1]:.1f}. "
        f"{evidence.compare(bench.speaker, wrong).verdict(systems)} Tuning on these tokens flatters them."
    )
    return replace(table, caption=caption)


def comparison_table(speaker: Ints, wrong: Bools, systems: Sequence[str], title: str) -> Table:
    error, comparison = evidence.error_rates(speaker, wrong).scaled(100), evidence.compare(speaker, wrong)
    changes: list[Sequence[Cell]] = [
        [None] * 4,
        *np.column_stack([*comparison.difference.scaled(100), comparison.p]).tolist(),
    ]
    rows: list[Sequence[Cell]] = [
        (system, int(errors), len(speaker), *rate, *change)
        for system, errors, rate, change in zip(
            systems, wrong.sum(axis=0), np.transpose(error).tolist(), changes, strict=True
        )
    ]
    header = ("system", "errors", "trials", "error %", "low", "high", "change", "change low", "change high", "p")
    caption = (
        f"{comparison.verdict(systems)} Intervals are 95% each, from resampling {comparison.units}; changes are "
        "percentage points against the first row; p is from a paired test, with Holm's correction."
    )
    return Table("comparisons", title, header, rows, caption.strip(), {"p": 4})


def comparisons(run: Run, group: Group) -> Table:
    return comparison_table(*tested(run, group), list(run.recipe.systems), f"Which differences hold: {group.name}")


def results_table(run: Run) -> Table:
    found = results(run)
    rate = proportion(np.array([r.errors for r in found]), np.array([r.trials for r in found])).scaled(100)
    rows: list[Sequence[Cell]] = [
        (*result, *numbers) for result, numbers in zip(found, np.transpose(rate).tolist(), strict=True)
    ]
    header = ("system", "group", "population", "errors", "trials", "error %", "low", "high")
    caption = "The group is who competes, in disjoint sets of the population's size. Intervals are 95%, over trials."
    return Table("results", "Errors among all trials", header, rows, caption)


def population_table(run: Run) -> Table:
    """The 2006 paper's Table 1."""
    cells: dict[tuple[int, str], list[float]] = {}
    trials: dict[tuple[int, str], int] = {}
    for result in results(run):
        cells.setdefault((result.population, result.group), []).append(result.errors / result.trials)
        trials[result.population, result.group] = result.trials

    def row(size: int, name: str, *groups: str) -> Sequence[Cell]:
        count = sum(trials[size, group] for group in groups)
        rate = proportion(np.mean([cells[size, group] for group in groups], axis=0) * count, count).scaled(100)
        return size, name, count, *rate.value.tolist(), float(np.abs(np.array(rate.interval) - rate.value).max())

    kinds = (("female", "f"), ("male", "m"), ("average", "f", "m"), ("all", "all"))
    rows = [
        row(size, name, *groups)
        for size in sorted({size for size, _ in cells})
        for name, *groups in kinds
        if all((size, group) in cells for group in groups)
    ]
    caption = "Each 95% interval in a row lies within its ±. In “all”, the sexes compete together."
    if any(each[1] == "average" for each in rows):
        caption += " “average” is the unweighted mean of the two sexes."
    header = ("population", "group", "trials", *run.recipe.systems, "±")
    return Table("populations", "Identification error (%) by population size", header, rows, caption, hints=_hints(run))


def label_values(run: Run, label: str) -> tuple[list[str], list[Bools]]:
    """The values that a label has among the test tokens, and which tokens have each."""
    design, rows = run.design, run.design.rows("test")
    by_token = label in design.token_labels
    found = (
        np.array(design.token_labels[label])[rows]
        if by_token
        else np.array(design.speaker_labels[label])[design.speaker[rows]]
    )
    values = natsorted(set(found.tolist()))
    return values, [found == value for value in values]


def errors_by_label(run: Run, label: str) -> Table:
    wrong = evidence.wrong_decisions(run)
    rows: list[Sequence[Cell]] = [
        (value or "(none)", int(own.sum()), *(100 * wrong[own].mean(axis=0)).tolist())
        for value, own in zip(*label_values(run, label), strict=True)
    ]
    title = f"Identification error (%) by {label}"
    return Table(f"errors_by_{label}", title, (label, "trials", *run.recipe.systems), rows, hints=_hints(run))


def weights_as_table(
    name: str, weights: Floats, parts: Sequence[str], speakers: Sequence[str], meaning: str = ""
) -> Table:
    whole = bool((weights == weights.round()).all())
    numbers = (weights.astype(int) if whole else weights).tolist()
    rows: list[Sequence[Cell]] = [
        (speaker, *row) for speaker, row in zip(speakers if len(weights) > 1 else ["all"], numbers, strict=True)
    ]
    caption = f"{meaning} In scoring, each row is divided by its mean.".strip()
    return Table(f"weights_{name}", f"Weights of {name}", ("speaker", *parts), rows, caption)


def weights_table(run: Run, system: str) -> Table:
    """Thesis Tables 7-1 and 7-2."""
    outcome = run.outcome(system)
    if outcome.weights is None:
        raise WorkbenchError(f"{system} is unweighted.")
    meaning = MEANINGS.get(run.recipe.systems[system].weighting, "")
    return weights_as_table(system, outcome.weights, outcome.trained.features.parts()[0], run.design.speakers, meaning)


def decision_rows(run: Run) -> Iterator[Sequence[Cell]]:
    design, ids = run.design, run.design.token.tolist()
    for each in decisions(run):
        for row, speaker, decided in zip(each.rows.tolist(), each.speaker.tolist(), each.decided.tolist(), strict=True):
            contest = each.system, each.group, each.population
            yield ids[row], design.sources[row], *contest, design.speakers[speaker], design.speakers[decided]
