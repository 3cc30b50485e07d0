"""Charts of a run's errors and weights."""

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.text import counted
from workbench.report import error_tables
from workbench.report.charts import Axis, Bars, Chart, Image, Layer, Line, Panel, Points, grouped_bars
from workbench.report.palette import system_colour
from workbench.report.tables import Table
from workbench.study import evidence
from workbench.study.evidence import Group
from workbench.study.information import totals_by
from workbench.study.record import Run
from workbench.study.results import Result, contests, overall_decisions, results
from workbench.study.statistics import Estimate, proportion
from workbench.study.trials import Sweep

_ERROR = "Identification error (%)"
_MOST_PAIRED_BARS = 40
_MOST_CELLS = 100


def error_rates_chart(run: Run, group: Group) -> Chart:
    speaker, wrong = error_tables.tested(run, group)
    systems, error = list(run.recipe.systems), np.array(evidence.error_rates(speaker, wrong).scaled(100))
    bars = [
        Bars(np.array([float(n)]), value, colour=system_colour(system), width=0.7, interval=(low, high))
        for n, system in enumerate(systems)
        for value, low, high in [error[:, n : n + 1]]
    ]
    table = error_tables.comparisons(run, group)
    return Chart(
        "error_rates",
        f"Error of each system, {group.name}",
        [Panel(bars, Axis.of("System", systems), Axis(_ERROR))],
        caption=f"{counted(len(speaker), 'trial')}; whiskers are 95% intervals. {error_tables.verdict(run, group)}",
        size_cm=(13, 7.5),
        table=table,
    )


def speaker_errors_chart(run: Run, system: str) -> Chart:
    """Thesis Figures 7-4 to 7-6: one system beside the first."""
    design, systems = run.design, list(run.recipe.systems)
    speaker, wrong = error_tables.tested(run, evidence.everybody(design))
    errors, trials = totals_by(speaker, len(design.speakers), wrong)
    shown = {name: proportion(errors[:, systems.index(name)], trials).scaled(100) for name in (systems[0], system)}
    layers: list[Bars] | list[Points] = grouped_bars(shown, [system_colour(name) for name in shown])
    axis = Axis.of("Speaker", design.speakers)
    if len(design.speakers) > _MOST_PAIRED_BARS:
        order, x = np.argsort(shown[systems[0]].value, kind="stable"), np.arange(len(trials), dtype=float)
        layers = [Points(x, rate.value[order], name, system_colour(name), 5) for name, rate in shown.items()]
        axis = Axis.of(f"Speaker, in order of {systems[0]}'s error", [design.speakers[n] for n in order])
    return Chart(
        f"speaker_errors_{system}",
        f"Each speaker's error: {' and '.join(shown)}",
        [Panel(layers, axis, Axis(_ERROR))],
        caption=f"{counted(len(speaker), 'trial')}. "
        "Whiskers, where there is room for them, are 95% intervals over each speaker's tokens.",
        table=Table(
            f"speaker_errors_{system}",
            "Each speaker's error",
            ("speaker", "system", "trials", "error %", "low", "high"),
            [
                (who, name, count, *numbers)
                for name, rate in shown.items()
                for who, count, numbers in zip(
                    design.speakers, trials.tolist(), np.transpose(rate).tolist(), strict=True
                )
            ],
        ),
    )


def weighting_chart(run: Run, system: str) -> Chart:
    """Thesis Figures 7-1 to 7-3, or a map where each speaker has weights of their own."""
    table, outcome = error_tables.weights_table(run, system), run.outcome(system)
    weights, features = outcome.weights, outcome.trained.features
    assert weights is not None
    parts, count = Axis.of(features.part_title, features.parts()[0]), weights.shape[1]
    if len(weights) == 1:
        bars = Bars(np.arange(count, dtype=float), weights[0], colour=system_colour(system))
        panel, size = Panel([bars], parts, Axis("Weight")), (13.0, 7.0)
    else:
        image = Image(weights, (-0.5, count - 0.5), (-0.5, len(weights) - 0.5), (0, weights.max()), label="Weight")
        panel = Panel([image], parts, Axis.of("Speaker", run.design.speakers, downwards=True))
        size = 16, min(22, 5 + 0.34 * len(weights))
    return Chart(table.name, f"Weighting {system}", [panel], caption=table.caption, size_cm=size, table=table)


def confusion_chart(run: Run, system: str) -> Chart:
    decisions, speakers = overall_decisions(run, run.outcome(system)), run.design.speakers
    counts = np.zeros((len(speakers), len(speakers)), int)
    np.add.at(counts, (decisions.speaker, decisions.decided), 1)
    rows = [(name, *row) for name, row in zip(speakers, counts.tolist(), strict=True)]
    mistakes, edges = (counts - np.diag(counts.diagonal())).astype(float), (-0.5, len(speakers) - 0.5)
    cells: list[Layer] = [Image(mistakes, edges, edges, (0, max(1, mistakes.max())), "grey", "Wrong decisions")]
    if len(speakers) > _MOST_CELLS:
        once, often = (np.array(np.nonzero(where), float) for where in (mistakes == 1, mistakes > 1))
        cells = [Points(once[1], once[0], "once", 0, 3), Points(often[1], often[0], "more often", 5, 6)]
    diagonal = Line(np.array(edges), np.array(edges), colour=4, faint=True)
    return Chart(
        f"confusions_{system}",
        f"Who is taken for whom: {system}",
        [Panel([*cells, diagonal], Axis.of("Taken for", speakers), Axis.of("Speaker", speakers, downwards=True))],
        caption=f"{counted(int(mistakes.sum()), 'error')} in {counted(len(decisions.rows), 'trial')}; "
        "right decisions are not drawn.",
        size_cm=(15, 13),
        table=Table(f"confusions_{system}", f"Decisions of {system}", ("speaker", *speakers), rows),
    )


def _rate(found: list[Result]) -> Estimate:
    """The unweighted mean of the groups' rates."""
    trials = sum(result.trials for result in found)
    return proportion(np.mean([result.errors / result.trials for result in found], keepdims=True) * trials, trials)


def _curve(run: Run) -> tuple[list[str], list[int]]:
    """The groups to average, and the population sizes that they share."""
    held = [(group, sets.shape[1]) for group, sets in contests(run)]
    sizes = {group: {size for own, size in held if own == group} for group in ("f", "m", "all")}
    both = sizes["f"] & sizes["m"]
    return (["f", "m"], sorted(both)) if len(both) > 1 else (["all"], sorted(sizes["all"]))


def has_curve(run: Run) -> bool:
    return len(_curve(run)[1]) > 1


def population_chart(run: Run) -> Chart:
    """The 2006 paper's Figure 4."""
    found, (groups, shown) = {result[:3]: result for result in results(run)}, _curve(run)
    if len(shown) < 2:
        raise WorkbenchError("This run has one population size only.")
    lines = []
    for number, system in enumerate(run.recipe.systems):
        rate = Estimate(*np.hstack([_rate([found[system, group, size] for group in groups]) for size in shown])).scaled(
            100
        )
        x = np.array(shown) + 0.006 * (shown[-1] - shown[0]) * (number - (len(run.outcomes) - 1) / 2)  # whiskers apart
        lines.append(Line(x, rate.value, system, system_colour(system), markers=True, interval=rate.interval))
    return Chart(
        "populations",
        "Error against population size" + (", average of the sexes" if len(groups) > 1 else ""),
        [Panel(lines, Axis("Population (speakers)", ticks=[(size, str(size)) for size in shown]), Axis(_ERROR))],
        caption="Whiskers are 95% intervals over trials.",
        size_cm=(13, 8.5),
        table=error_tables.population_table(run),
    )


def sweep_table(sweep: Sweep) -> Table:
    rows = list(zip(sweep.values, sweep.trials, *np.array(sweep.error.scaled(100)).tolist(), strict=True))
    header = (sweep.setting, "trials", "error %", "low", "high")
    return Table("sweep", f"{sweep.system}: error on the measure tokens", header, rows)


def sweep_chart(sweep: Sweep) -> Chart:
    error, x = sweep.error.scaled(100), np.arange(len(sweep.values), dtype=float)
    line = Line(x, error.value, colour=system_colour(sweep.system), markers=True, interval=error.interval)
    table = sweep_table(sweep)
    return Chart(
        table.name,
        table.title,
        [Panel([line], Axis.of(sweep.setting, [f"{value:g}" for value in sweep.values]), Axis(_ERROR))],
        caption=f"Unweighted, trained on the enrol tokens; {counted(max(sweep.trials), 'trial')}. "
        "Whiskers are 95% intervals.",
        size_cm=(13, 7.5),
        table=table,
    )
