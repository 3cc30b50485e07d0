"""Charts and tables of where speaker information lies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.text import counted, some
from workbench.report.charts import Axis, Bars, Chart, Image, Layer, Line, Notes, Panel, Points, grouped_bars, shortened
from workbench.report.palette import GREY, sex_colour
from workbench.report.tables import Table
from workbench.study import evidence
from workbench.study.evidence import Group
from workbench.study.information import MEANINGS, Measure, profiles
from workbench.study.record import Information, Run
from workbench.study.statistics import Estimate, pearson

SPEAKERS_PER_PAGE = 30
_ACROSS = 6


def information_of(run: Run) -> Information:
    if run.information is None:
        raise WorkbenchError(f"Run {run.id} measured no information.")
    return run.information


def _shown(measure: Measure) -> tuple[float, str]:
    """The factor from data to chart, and the axis label."""
    return (1, measure) if measure == "NIDD" else (100, f"{measure} (percentage points)")


def parts_axis(run: Run) -> Axis:
    information = information_of(run)
    return Axis.of(information.trained.features.part_title, information.parts)


def _estimate(run: Run, measure: Measure, group: Group) -> Estimate:
    estimate = evidence.profile(run, measure, group).scaled(_shown(measure)[0])
    return estimate if measure == "NIDD" else Estimate(*np.clip(estimate, -100, 100))  # no rate can change by more


def _why_blank(run: Run) -> str:
    if blank := int(np.isnan(information_of(run).nidd).all(axis=1).sum()):
        return f" NIDD needs two measure tokens of a speaker, and is blank for {counted(blank, 'speaker')}."
    return ""


def _zero_line(count: int) -> Line:
    return Line(np.array([-0.5, count - 0.5]), np.zeros(2), colour=None, faint=True)


def _basis(run: Run, group: Group) -> str:
    trials = evidence.trials_of(run.design, run.design.rows("measure"), group).sum()
    several = len(group.members) > 1
    who = f" of {len(group.members):,} speakers" if several else ""
    units = "speakers" if several else "tokens"
    return f"{counted(trials, 'measure token')}{who}; whiskers are 95% intervals over {units}."


def _estimates_table(name: str, run: Run, estimates: dict[str, Estimate], unit: str) -> Table:
    rows = [
        (group, part, *numbers)
        for group, estimate in estimates.items()
        for part, numbers in zip(information_of(run).parts, np.transpose(estimate).tolist(), strict=True)
    ]
    return Table(name, unit, ("group", "part", unit, "low", "high"), rows, decimals=3)


def profile_chart(run: Run, measure: Measure, group: Group) -> Chart:
    """Thesis Figures 6-7 to 6-9, 6-11 to 6-13 and 6-15 to 6-17."""
    estimate, unit, name = _estimate(run, measure, group), _shown(measure)[1], f"{measure.lower()}_{group.name}"
    count, name = len(estimate.value), name.replace(" ", "_")
    bars = Bars(np.arange(count, dtype=float), estimate.value, colour=sex_colour(group.sex), interval=estimate.interval)
    return Chart(
        name,
        f"{measure}, {group.name}",
        [Panel([bars, _zero_line(count)], parts_axis(run), Axis(unit))],
        caption=f"{MEANINGS[measure]} {_basis(run, group)}{_why_blank(run) if measure == 'NIDD' else ''}",
        size_cm=(13, 7.5),
        table=_estimates_table(name, run, {group.name: estimate}, unit),
    )


def all_profiles_chart(run: Run, group: Group) -> Chart:
    charts = [profile_chart(run, measure, group) for measure in profiles(run)]
    panels = [replace(chart.panels[0], y=Axis(chart.panels[0].y.label.replace("percentage ", ""))) for chart in charts]
    panels[:-1] = [replace(panel, x=replace(panel.x, label="")) for panel in panels[:-1]]
    name, title = f"information_{group.name.replace(' ', '_')}", f"What each part is worth, {group.name}"
    caption = f"A bar above zero helps: something is lost when that part is left out. {_basis(run, group)}"
    return Chart(name, title, panels, caption=caption + _why_blank(run), size_cm=(13, 5 * len(panels)))


def groups_chart(run: Run, measure: Measure, label: str) -> Chart:
    groups, unit, name = evidence.groups_by(run.design, label), _shown(measure)[1], f"{measure.lower()}_by_{label}"
    if not groups:
        raise WorkbenchError(f"No speaker of this run has the label {label}. Set it in the corpus list and run again.")
    estimates = {f"{group.name} ({len(group.members)})": _estimate(run, measure, group) for group in groups}
    colours = [sex_colour(group.sex) if group.sex else number for number, group in enumerate(groups)]
    layers: list[Layer] = [*grouped_bars(estimates, colours), _zero_line(len(information_of(run).parts))]
    return Chart(
        name,
        f"{measure} by {label}",
        [Panel(layers, parts_axis(run), Axis(unit))],
        caption="The number of speakers is in brackets; whiskers are 95% intervals over them.",
        table=_estimates_table(name, run, estimates, unit),
    )


def profile_table(run: Run, measure: Measure) -> Table:
    """Thesis Appendices I and IV."""
    information = information_of(run)
    values = profiles(run)[measure].tolist()
    rows = [(speaker, *row) for speaker, row in zip(run.design.speakers, values, strict=True)]
    fractions = "" if measure == "NIDD" else " As fractions: 0.03 is three points of error."
    caption = f"{MEANINGS[measure]}{fractions} From {counted(len(information.scores), 'measure token')}."
    return Table(measure.lower(), f"{measure} of each speaker", ("speaker", *information.parts), rows, caption, 3)


def heat_map(run: Run, measure: Measure) -> Chart:
    factor, unit = _shown(measure)
    values = factor * profiles(run)[measure]
    reach = float(np.nan_to_num(np.abs(values)).max()) or 1.0
    image = Image(values, (-0.5, values.shape[1] - 0.5), (-0.5, len(values) - 0.5), (-reach, reach), "diverging", unit)
    # In greyscale the two colours look alike, so the negative cells are dotted, where there is room.
    down, across = np.array(np.nonzero((values < 0) & (len(values) <= 60)), float)
    layers: list[Layer] = [image, *([Points(across, down, "below zero", GREY, 3)] if len(down) else [])]
    return Chart(
        f"{measure.lower()}_map",
        f"{measure} of each speaker",
        [Panel(layers, parts_axis(run), Axis.of("Speaker", run.design.speakers, downwards=True))],
        caption="Blue helps to recognise the speaker; orange hinders."
        if measure != "NRER"
        else "Blue helps to recognise words.",
        size_cm=(16, min(22, 5 + 0.34 * len(values))),
        table=profile_table(run, measure),
    )


def pages(run: Run) -> list[list[Group]]:
    speakers = evidence.each_speaker(run.design)
    return [speakers[first : first + SPEAKERS_PER_PAGE] for first in range(0, len(speakers), SPEAKERS_PER_PAGE)]


def _round_down(value: float) -> float:
    unit = 10 ** np.floor(np.log10(value))
    return float(np.floor(value / unit) * unit)


def small_multiples(run: Run, measure: Measure, page: int = 0) -> Chart:
    """The thesis's appendices. One panel holds the whole grid, which is far quicker to draw than thirty."""
    groups, parts, (factor, unit) = pages(run)[page], information_of(run).parts, _shown(measure)
    estimates = {group.name: _estimate(run, measure, group) for group in groups}
    # Every page has the same scale. It fits the bars, with some room for whiskers; longer ones are cut.
    values = np.nan_to_num(factor * profiles(run)[measure])
    room = 0.1 * np.ptp(values) or 1.0
    bottom, top = min(values.min(), 0) - room, max(values.max(), 0) + room
    across = min(_ACROSS, len(groups))
    down, column = np.divmod(np.arange(len(groups)), across)
    lefts, bases = column * (len(parts) + 2.0), down * -1.05 * (top - bottom)

    def laid_out(numbers: list[Floats]) -> Floats:
        return np.concatenate(numbers).clip(bottom, top)

    value, low, high = (laid_out(list(numbers)) for numbers in zip(*estimates.values(), strict=True))
    x, base = np.add.outer(lefts, np.arange(len(parts))).ravel(), np.repeat(bases, len(parts))
    sexes = np.repeat([group.sex for group in groups], len(parts))
    layers: list[Layer] = [
        Bars(
            x[of], value[of], evidence.SEXES.get(sex, ""), sex_colour(sex), base=base[of], interval=(low[of], high[of])
        )
        for sex in np.unique(sexes).tolist()
        for of in [sexes == sex]
    ]
    spans = np.add.outer(lefts, [-0.5, len(parts) - 0.5, np.nan]).ravel()
    layers += [
        Line(spans, np.repeat(bases, 3), colour=None, faint=True),
        Line(spans, np.repeat(bases + top, 3), colour=GREY, faint=True),  # a roof ties each name to the bars below
        Notes(
            lefts + len(parts) - 0.5,
            bases + top - 0.03 * (top - bottom),
            [shortened(run.design.speakers[group.members[0]], 14) for group in groups],
            (1, 1),
        ),
    ]
    short = max(map(len, parts)) <= 4
    marked = sorted(
        {0, len(parts) // 2, len(parts) - 1} if len(parts) < 9 else {0, len(parts) // 3, 2 * len(parts) // 3}
    )
    x_ticks = [(left + n, parts[n] if short else str(n + 1)) for left in lefts[:across] for n in marked]
    y_ticks = [(base + at, f"{at:g}") for base in bases[::across] for at in (0, _round_down(top))]
    name = f"{measure.lower()}_speakers" + (f"_{page + 1}" if len(pages(run)) > 1 else "")
    panel = Panel(
        layers,
        Axis(
            parts_axis(run).label if short else f"In order: {parts[0]} … {parts[-1]}",
            (-1.5, lefts.max() + len(parts)),
            x_ticks,
        ),
        Axis(unit, (bases[-1] + bottom, top + 0.05 * (top - bottom)), y_ticks),
    )
    return Chart(
        name,
        f"{measure} of each speaker, on one scale",
        [panel],
        caption="Whiskers are 95% intervals over each speaker's measure tokens, cut where they leave the scale.",
        size_cm=(17, 3.5 + 2.8 * (down[-1] + 1)),
        table=_estimates_table(name, run, estimates, unit),
    )


def speaker_against_phonetic(run: Run, group: Group) -> Chart:
    """Thesis Figure 6-18."""
    information = information_of(run)
    if information.wrong_word is None:
        raise WorkbenchError("Phonetic information needs words, and this run has one model for each speaker.")
    nidd, nier, nrer = (_estimate(run, measure, group) for measure in MEANINGS)
    x = np.arange(len(nier.value), dtype=float)
    curves = [
        Line(x - 0.08, nier.value, "speaker (NIER)", 0, markers=True, interval=nier.interval),
        Line(x + 0.08, nrer.value, "phonetic (NRER)", 5, markers=True, interval=nrer.interval),
        _zero_line(len(x)),
    ]
    scatter: list[Layer] = [
        Points(nrer.value, nier.value, colour=GREY),
        _named_points(nrer.value, nier.value, information.parts),
    ]
    return Chart(
        "speaker_against_phonetic",
        f"Speaker against phonetic information, {group.name}",
        [
            Panel(curves, parts_axis(run), Axis("Percentage points")),
            Panel(
                scatter,
                _roomy(_shown("NRER")[1], nrer.value),
                _roomy(_shown("NIER")[1], nier.value),
                f"Pearson's r = {_r(nier, nrer)}",
            ),
        ],
        caption=f"Between NIER and NRER r = {_r(nier, nrer)}; between NIDD and NIER r = {_r(nidd, nier)}. "
        + _basis(run, group),
        columns=2,
        size_cm=(19, 9),
    )


def _named_points(x: Floats, y: Floats, names: Sequence[str]) -> Notes:
    """Error counts tie, so points that coincide share a note."""
    places, place_of = np.unique(np.round([x, y], 9), axis=1, return_inverse=True)
    together = [[names[n] for n in np.flatnonzero(place_of == place).tolist()] for place in range(places.shape[1])]
    return Notes(places[0], places[1], [some(own, 2) for own in together], (0.5, 0))


def _roomy(label: str, values: Floats) -> Axis:
    room = 0.25 * float(np.ptp(values)) or 1.0
    return Axis(label, (values.min() - room, values.max() + room) if np.isfinite(room) else None)


def _r(first: Estimate, second: Estimate) -> str:
    r = pearson(first.value, second.value)
    return f"{r:.2f}" if np.isfinite(r) else "undefined"


def score_histograms(run: Run, group: Group) -> Chart:
    """Thesis Figure 6-6."""
    scores = information_of(run).scores[:, list(group.members)]
    own = run.design.speaker[run.design.rows("measure"), None] == group.members
    samples = {"own tokens": scores[own], "other speakers' tokens": scores[~own & np.isfinite(scores)]}
    edges = np.histogram_bin_edges(scores, 50, tuple(np.quantile(scores[np.isfinite(scores)], [0, 0.995])))
    outlines = [
        Line(
            edges.repeat(2),
            np.pad(np.histogram(found, edges)[0].repeat(2), 1) * 100 / max(1, len(found)),
            f"{name} ({len(found):,})",
            colour,
        )
        for (name, found), colour in zip(samples.items(), (0, 5), strict=True)
    ]
    return Chart(
        "score_histograms",
        f"Scores against the models of {group.name}",
        [Panel(outlines, Axis("Score (lower is closer)"), Axis("Share of trials (%)"))],
        caption="Measure tokens, unweighted. The less the two overlap, the larger the inter-distribution distance.",
        size_cm=(13, 7.5),
    )


def words_chart(run: Run) -> Chart:
    if len(run.design.words) < 2:
        raise WorkbenchError("This run has no words to compare.")
    margin, error = evidence.word_worth(run.design, information_of(run))
    order = np.argsort(-margin.value)
    margin, error = (Estimate(*np.array(estimate)[:, order]) for estimate in (margin, error.scaled(100)))
    words, x = [run.design.words[word] for word in order], np.arange(len(order), dtype=float)
    trials = np.bincount(run.design.word[run.design.rows("measure")], minlength=len(words))[order]
    header = ("word", "trials", "margin", "margin low", "margin high", "error %", "error low", "error high")
    rows = list(zip(words, trials.tolist(), *np.array([*margin, *error]).tolist(), strict=True))
    return Chart(
        "words",
        "Which words tell speakers apart best",
        [
            Panel([Points(x, margin.value, interval=margin.interval)], Axis.of("", words), Axis("Margin (SD)")),
            Panel([Bars(x, error.value, colour=5, interval=error.interval)], Axis.of("Word", words), Axis("Error (%)")),
        ],
        caption="The margin is how far the true speaker's score lies under the mean of all candidates'. "
        + _basis(run, evidence.everybody(run.design)),
        size_cm=(16, 12),
        table=Table("words", "Words", header, rows),
    )
