"""How well scores tell true claims from false ones: DET curve, EER, minDCF and Cllr. Higher scores accept."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats

TARGET_PRIOR = 0.01  # of minDCF, with equal costs


class Detection(NamedTuple):
    targets: int
    non_targets: int
    eer: float  # where the convex hull of the curve has as many misses as false alarms
    min_dcf: float  # 1 is as good as always saying no
    cllr: float  # bits; 1 is as good as saying nothing
    min_cllr: float  # after the best rising transformation of the scores
    false_alarms: Floats  # the corners of the DET curve, falling
    misses: Floats

    def figures(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if isinstance(value, int | float)}


def cllr(targets: Floats, non_targets: Floats) -> float:
    """The cost of natural-log likelihood ratios (Brümmer & du Preez 2006)."""
    return float((np.logaddexp(0, -targets).mean() + np.logaddexp(0, non_targets).mean()) / np.log(4))


def _steps(targets: Floats, non_targets: Floats) -> tuple[Floats, Floats]:
    """The share of targets and of non-targets at each distinct target score and in each gap between, rising."""
    values, counts = np.unique(targets, return_counts=True)
    ordered = np.sort(non_targets)
    edges = np.column_stack([np.searchsorted(ordered, values, side) for side in ("left", "right")])
    true, false = np.zeros(2 * len(values) + 1), np.diff(edges.ravel(), prepend=0, append=len(ordered))
    true[1::2] = counts
    used = true + false > 0
    return true[used] / len(targets), false[used] / len(non_targets)


def _rates(true: Floats, false: Floats) -> tuple[Floats, Floats]:
    """False alarms and misses with the threshold under, between and over the steps."""
    return np.append(false[::-1].cumsum()[::-1], 0), np.append(0, true.cumsum())


def detection(targets: Floats, non_targets: Floats) -> Detection:
    from scipy.optimize import isotonic_regression

    true, false = _steps(targets, non_targets)
    false_alarms, misses = _rates(true, false)
    # Pooling adjacent violators gives both the best calibration and the convex hull.
    starts = isotonic_regression(true / (true + false), weights=true + false).blocks[:-1]
    true, false = np.add.reduceat(true, starts), np.add.reduceat(false, starts)
    hull_alarms, hull_misses = _rates(true, false)
    shares, totals = np.append(true, false), np.tile(true + false, 2)
    held = shares > 0
    return Detection(
        targets=len(targets),
        non_targets=len(non_targets),
        eer=float(np.interp(0, hull_misses - hull_alarms, hull_misses)),
        min_dcf=float(np.min(misses + false_alarms * (1 - TARGET_PRIOR) / TARGET_PRIOR)),
        cllr=cllr(targets, non_targets),
        min_cllr=float(shares[held] @ np.log2(totals[held] / shares[held]) / 2),
        false_alarms=false_alarms,
        misses=misses,
    )
