"""From a system's distances to likelihood ratios and confidences, fitted on held-out tokens."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Floats, Ints

STRANGER = -1  # in place of a speaker's number
RIVALS = 5

Coefficients = tuple[float, float, float, float]  # of the candidate's distance, and of the token's three cues


def _linear(coefficients: Coefficients, distances: Floats, cues: Floats) -> Floats:
    return np.asarray(coefficients[0] * distances + (cues @ coefficients[1:])[:, None])


def _rivals(distances: Floats, count: int) -> Floats:
    """The mean distance of the `count` runners-up. It shows how hard the token is, whoever spoke it."""
    if not count:
        return np.zeros(len(distances))
    nearest = np.sort(distances)[:, : count + 1].astype(np.float64)
    farthest = np.where(np.isfinite(nearest), nearest, -np.inf).max(axis=1, keepdims=True)
    return np.asarray(np.minimum(nearest, farthest)[:, 1:].mean(axis=1))


def _cues(distances: Floats, rivals: int, lengths: Ints) -> Floats:
    """(tokens, 3): the rivals, brevity and 1. A short token lies far from everybody; a long stranger comes near."""
    return np.column_stack([_rivals(distances, rivals), lengths**-0.5, np.ones(len(lengths))])


def _posteriors(log_ratios: Floats) -> Floats:
    """Half the prior is for a stranger, whose ratio is 1, and half is shared by the candidates."""
    logits = log_ratios - np.log(np.isfinite(log_ratios).sum(axis=1, keepdims=True))
    most = np.maximum(logits.max(axis=1, keepdims=True), 0)
    odds = np.exp(logits - most)
    return np.asarray(odds / (odds.sum(axis=1, keepdims=True) + np.exp(-most)))


class Calibration(Struct, frozen=True, kw_only=True):
    """Distances are (tokens, speakers), where infinity is no candidate; lengths are in frames. No ranking changes."""

    rivals: int
    lengths: tuple[int, int]  # the least and most that it was fitted on
    verification: Coefficients
    open_set: Coefficients
    threshold: float  # the least confidence at which a speaker is named
    held_out: int  # tokens of enrolled speakers that it was fitted on
    held_out_right: int  # those of them named, and rightly
    strangers: int
    strangers_named: int
    least_speech_s: float = 0.0  # less than this is unlike what it was fitted on
    band_hz: float = 0.0  # how high the training tokens' sound reaches

    def log_ratios(self, distances: Floats, lengths: Ints) -> Floats:
        """Natural-log likelihood ratios of "this speaker" against "somebody else"."""
        return self._apply(self.verification, distances, lengths)

    def confidences(self, distances: Floats, lengths: Ints) -> Floats:
        """Each speaker's probability. What a row lacks of 1 is the probability of a stranger."""
        return _posteriors(self._apply(self.open_set, distances, lengths))

    def named(self, distances: Floats, lengths: Ints) -> Ints:
        """For each token a speaker's number, or STRANGER."""
        sure = self.confidences(distances, lengths).max(axis=1) > self.threshold
        return np.where(sure, distances.argmin(axis=1), STRANGER)

    def _apply(self, coefficients: Coefficients, distances: Floats, lengths: Ints) -> Floats:
        return _linear(coefficients, distances, _cues(distances, self.rivals, lengths.clip(*self.lengths)))


def _minimise(gradients: Callable[[Floats], tuple[float, Floats]], distances: Floats, cues: Floats) -> Coefficients:
    """`gradients` gives a convex loss of the log ratios, and its derivative by each of them."""
    from scipy.optimize import minimize

    spread = float(distances[np.isfinite(distances)].std(dtype=np.float64)) or 1.0
    centres = np.array([distances.min(axis=1).mean(), *cues[:, :2].mean(axis=0), 0])
    scales = np.array([spread, spread, cues[:, 1].mean() / 4, 1])
    distances, cues = (distances - centres[0]) / scales[0], (cues - centres[1:]) / scales[1:]
    # Among a few tokens, length could seem to tell the speaker by chance.
    restraint = np.array([0, 0, 1 / len(cues), 0])
    finite = np.where(np.isfinite(distances), distances, 0)

    def loss(coefficients: Coefficients) -> tuple[float, Floats]:
        value, slopes = gradients(_linear(coefficients, distances, cues))
        gradient = np.array([np.vdot(slopes, finite), *slopes.sum(axis=1) @ cues])
        return value + restraint @ np.square(coefficients), gradient + 2 * restraint * coefficients

    bounds = [(None, -1e-3), (0, None), (None, None), (None, None)]
    found = minimize(loss, [-1.0, 0.0, 0.0, 0.0], jac=True, bounds=bounds, tol=1e-10).x / scales
    own, rival, brevity, constant = found.tolist()
    return own, rival, brevity, constant - float(found @ centres)


def _fit_verification(distances: Floats, cues: Floats, truth: Ints) -> Coefficients:
    """Logistic regression with equal weight on both kinds of trial, which minimises Cllr."""
    tried = np.isfinite(distances)
    target = (np.arange(distances.shape[1]) == truth[:, None])[tried]
    counts = np.where(target, target.sum(), (~target).sum())
    # Platt's rule: n trials without an error prove odds of n + 1 to 1, not certainty.
    wanted = np.where(target, counts + 1, 1) / (counts + 2)

    def gradients(log_ratios: Floats) -> tuple[float, Floats]:
        ratios, slopes = log_ratios[tried], np.zeros(distances.shape)
        soft = np.logaddexp(0, ratios)
        slopes[tried] = (np.exp(ratios - soft) - wanted) / counts
        return float(((soft - wanted * ratios) / counts).sum()), slopes

    return _minimise(gradients, distances, cues)


def _fit_open_set(distances: Floats, cues: Floats, truth: Ints) -> Coefficients:
    """Multinomial regression on who spoke, with equal weight on strangers and on the enrolled."""
    strange, tokens = truth == STRANGER, np.arange(len(truth))
    counts = np.where(strange, strange.sum(), (~strange).sum())
    choice = np.where(strange, distances.argmin(axis=1), truth)
    wanted = np.where(strange, 1, counts + 1) / (counts + 2)  # for `choice`; the rest is for a stranger
    log_candidates = np.log(np.isfinite(distances).sum(axis=1))

    def gradients(log_ratios: Floats) -> tuple[float, Floats]:
        most = log_ratios.max(axis=1)
        total = np.logaddexp(0, most + np.log(np.exp(log_ratios - most[:, None]).sum(axis=1)) - log_candidates)
        slopes = _posteriors(log_ratios)
        slopes[tokens, choice] -= wanted
        return float(((total - wanted * log_ratios[tokens, choice]) / counts).sum()), slopes / counts[:, None]

    return _minimise(gradients, distances, cues)


def fit_calibration(distances: Floats, lengths: Ints, truth: Ints, false_alarms: float) -> Calibration:
    """`truth` holds speakers and STRANGER. At most the share `false_alarms` of the strangers get a name."""
    count = min(RIVALS, int(np.median(np.isfinite(distances).sum(axis=1))) - 1)
    cues, strange = _cues(distances, count, lengths), truth == STRANGER
    open_set = _fit_open_set(distances, cues, truth)
    best = _posteriors(_linear(open_set, distances, cues)).max(axis=1)
    # A handful of speakers, as each other's strangers, seldom show how close a real stranger can come.
    least = max(0.5, 0.9 - distances.shape[1] / 50)
    threshold = max(least, float(np.quantile(best[strange], 1 - false_alarms, method="higher")))
    return Calibration(
        rivals=count,
        lengths=(int(lengths.min()), int(lengths.max())),
        verification=_fit_verification(distances, cues, truth),
        open_set=open_set,
        threshold=threshold,
        held_out=int((~strange).sum()),
        held_out_right=int(((best > threshold) & (distances.argmin(axis=1) == truth)).sum()),
        strangers=int(strange.sum()),
        strangers_named=int((best[strange] > threshold).sum()),
    )
