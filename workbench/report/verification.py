"""Charts, tables and score files of verification and open-set identification."""

from collections.abc import Callable, Iterator, Sequence
from statistics import NormalDist

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.text import counted
from workbench.report.charts import Axis, Chart, Line, Panel
from workbench.report.palette import GREY, system_colour
from workbench.report.tables import Cell, Table
from workbench.study.calibration import STRANGER
from workbench.study.detection import TARGET_PRIOR, Detection
from workbench.study.verification import Trials

SCORES_HEADER = ("speaker", "token", "source", "trial", "score", "distance")
_TICKS = (0.01, 0.1, 0.5, 2, 5, 10, 20, 40, 60)  # percent
_MOST_CORNERS = 400
_HINTS = {
    "EER %": "Equal error rate: where true speakers are refused as often as impostors are accepted.",
    "minDCF": f"The least detection cost if {TARGET_PRIOR:.0%} of claims are true; 1 is as good as refusing everybody.",
    "Cllr": "How far the likelihood ratios are from right and certain, in bits; 1 is as good as saying nothing.",
    "min Cllr": "Cllr after the best possible recalibration. The gap to Cllr is what calibration loses.",
}


def _deviates(rates: Floats) -> Floats:
    return np.array([NormalDist().inv_cdf(rate) for rate in np.clip(rates, 1e-5, 1 - 1e-5)])


def _curve(found: Detection) -> tuple[Floats, Floats]:
    """Corners evenly spaced along the drawn curve."""
    x, y = _deviates(found.false_alarms), _deviates(found.misses)
    kept = np.unique(np.searchsorted(y - x, np.linspace(y[0] - x[0], y[-1] - x[-1], _MOST_CORNERS)).clip(0, len(x) - 1))
    kept = np.union1d(kept, np.maximum(kept - 1, 0))
    return found.false_alarms[kept], found.misses[kept]


def det_chart(tried: Sequence[Trials]) -> Chart:
    places = _deviates(np.array(_TICKS) / 100)
    ticks, limits = [(x, f"{tick:g}") for x, tick in zip(places, _TICKS, strict=True)], (places[0] - 0.1, places[-1])
    curves = {each.system: _curve(each.detection()) for each in tried}
    lines = [
        Line(np.maximum(_deviates(x), places[0]), np.maximum(_deviates(y), places[0]), name, system_colour(name))
        for name, (x, y) in curves.items()
    ]
    axes = Axis("Impostors accepted (%)", limits, ticks), Axis("True speakers refused (%)", limits, ticks)
    rows = [(name, *point) for name, curve in curves.items() for point in np.column_stack(curve).tolist()]
    return Chart(
        "det",
        "Detection error trade-off",
        [Panel([Line(np.array(limits), np.array(limits), colour=GREY, faint=True), *lines], *axes)],
        caption=f"The diagonal marks equal error rates. Rates under {_TICKS[0]}% are drawn at {_TICKS[0]}%.",
        size_cm=(12, 12),
        table=Table("det", "Detection error trade-off", ("system", "false_alarms", "misses"), rows, decimals=5),
    )


def verification_table(tried: Sequence[Trials]) -> Table:
    found = [each.detection() for each in tried]
    return Table(
        "verification",
        "Verification",
        ("system", *_HINTS),
        [(t.system, 100 * d.eer, d.min_dcf, d.cllr, d.min_cllr) for t, d in zip(tried, found, strict=True)],
        f"Each test token claims to be each speaker: {counted(found[0].targets, 'true claim')} and"
        f" {found[0].non_targets:,} false.",
        decimals={"minDCF": 3, "Cllr": 3, "min Cllr": 3},
        hints=_HINTS,
    )


def open_set_table(tried: Sequence[Trials]) -> Table:
    hints = {
        "threshold %": "The confidence that it takes to be named.",
        "right %": "Enrolled speakers' test tokens that got their own name.",
        "wrong %": "Enrolled speakers' test tokens that got another's name.",
        "nobody %": "Enrolled speakers' test tokens that were taken for strangers.",
        "strangers named %": "Of the test tokens of people who were not enrolled.",
        "expected %": "Strangers named while calibrating, when enrolled speakers took turns as strangers.",
    }
    if not (tried[0].truth == STRANGER).any():
        del hints["strangers named %"]
    rows: list[Sequence[Cell]] = []
    for each in tried:
        counts, fitted = each.open_set(), each.calibration
        wrong = counts.enrolled - counts.named_rightly - counts.turned_away
        shares = [count / counts.enrolled for count in (counts.named_rightly, wrong, counts.turned_away)]
        named = [counts.strangers_named / counts.strangers] if counts.strangers else []
        shares = [fitted.threshold, *shares, *named, fitted.strangers_named / fitted.strangers]
        rows.append((each.system, *(100 * share for share in shares)))
    caption = f"{counted(counts.enrolled, 'test token')} of enrolled speakers"
    caption += f" and {counts.strangers:,} of strangers." if counts.strangers else "."
    return Table("open_set", "Open-set identification", ("system", *hints), rows, caption, decimals=1, hints=hints)


VIEWS: Sequence[Callable[[Sequence[Trials]], Chart | Table]] = (verification_table, det_chart, open_set_table)


def verification_items(tried: Sequence[Trials]) -> list[Chart | Table]:
    return [make(tried) for make in VIEWS]


def score_rows(tried: Trials) -> Iterator[tuple[Cell, ...]]:
    """One for each trial; `score` is the natural logarithm of the likelihood ratio."""
    tokens = zip(
        tried.tokens.tolist(), tried.sources, tried.truth.tolist(), tried.log_ratios, tried.distances, strict=True
    )
    for token, source, truth, scores, distances in tokens:
        for claimed in np.flatnonzero(np.isfinite(distances)).tolist():
            trial = "target" if claimed == truth else "nontarget"
            yield tried.speakers[claimed], token, source, trial, float(scores[claimed]), float(distances[claimed])
