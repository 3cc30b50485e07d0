"""The channel check as a table and charts."""

from collections.abc import Sequence

import numpy as np

from workbench.report.charts import Axis, Bars, Chart, Line, Panel
from workbench.report.palette import system_colour
from workbench.report.tables import Cell, Table
from workbench.study.channel import Condition
from workbench.study.record import Run

_CAPTION = (
    "Models stay as trained; only the test tokens change. A system that fails with another microphone"
    " has been recognising the microphone as well as the voice."
)


def channel_table(conditions: Sequence[Condition]) -> Table:
    rows: list[Sequence[Cell]] = [
        (each.name, each.trials, *(100 * n / each.trials for n in each.errors.values())) for each in conditions
    ]
    header = ("channel", "trials", *conditions[0].errors)
    return Table("channel_check", "Identification error (%) through other channels", header, rows, _CAPTION)


def channel_chart(conditions: Sequence[Condition]) -> Chart:
    table, systems = channel_table(conditions), list(conditions[0].errors)
    errors, width = np.array([row[2:] for row in table.rows], float), 0.8 / len(systems)
    bars = [
        Bars(np.arange(len(errors)) + (n + 0.5) * width - 0.4, errors[:, n], system, system_colour(system), width)
        for n, system in enumerate(systems)
    ]
    axis = Axis.of("Microphone, or noise at this SNR", [each.short_name for each in conditions])
    panel = Panel(bars, axis, Axis("Identification error (%)"))
    return Chart("channel_errors", "Errors through other channels", [panel], caption=_CAPTION, table=table)


def channel_profile_chart(run: Run, conditions: Sequence[Condition]) -> Chart | None:
    """None if the run did not measure information."""
    profiles = {each.short_name: each.nidd for each in conditions if each.nidd is not None}
    if not (run.information and profiles):
        return None
    parts, title = run.information.parts, f"Speaker information through other channels, {run.recipe.information}"
    lines = [
        Line(np.arange(len(parts), dtype=float), nidd, name, n - 1 if n else None, markers=True)
        for n, (name, nidd) in enumerate(profiles.items())
    ]
    rows = [(name, *nidd.tolist()) for name, nidd in profiles.items()]
    return Chart(
        "channel_information",
        title,
        [Panel(lines, Axis.of(run.information.trained.features.part_title, parts), Axis("Mean NIDD"))],
        caption="On the measure tokens. What holds through every channel belongs to the voice.",
        table=Table("channel_information", title, ("channel", *parts), rows, decimals=4),
    )


def channel_items(run: Run, conditions: Sequence[Condition]) -> list[Chart | Table]:
    profile = channel_profile_chart(run, conditions)
    return [channel_table(conditions), channel_chart(conditions), *([profile] if profile else [])]
