"""Where to cut a long recording into tokens."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.corpus.labels import clean
from workbench.corpus.tokens import Interval, Tier, Token

PAUSE_S = 0.3  # longer than the closure of a stop
MARGIN_S = 0.1  # kept on each side, so that weak edges survive and endpoints can be found again
SHORTEST_S = 0.08
_PAUSE_MARK = re.compile(r"(<(sil|eps|p:?)>)?", re.IGNORECASE)  # as forced aligners write them


def own_source(token: Token) -> str:
    """For a token from no file, once a part is cut from it: a study knows shared audio by its source and times."""
    return f"token {token.id}"


def find_tier(tiers: Sequence[Tier], wanted: str) -> Tier:
    """By its name or, failing that, its number from 1."""
    wanted = clean(wanted)
    named = [tier for tier in tiers if clean(tier.name) == wanted]
    named = named or [tier for tier in tiers if clean(tier.name).casefold() == wanted.casefold()]
    named = named or [tier for number, tier in enumerate(tiers, 1) if str(number) == wanted]
    if len(named) == 1:
        return named[0]
    listing = ", ".join(f"{number} “{tier.name}”" for number, tier in enumerate(tiers, 1)) or "none"
    fault = f"{len(named)} tiers named “{wanted}”, so give its number" if named else f"no tier “{wanted}”"
    raise WorkbenchError(f"its TextGrid has {fault}; the tiers are {listing}")


def cuts_by_tier(tiers: Sequence[Tier], wanted: str) -> list[Interval]:
    """The intervals that have a text."""
    tier = find_tier(tiers, wanted)
    if tier.points:
        raise WorkbenchError(f"the tier “{tier.name}” marks points, not intervals")
    cuts = [item for item in tier.intervals if not _PAUSE_MARK.fullmatch(clean(item.text))]
    if not cuts:
        raise WorkbenchError(f"no interval of the tier “{tier.name}” has a text")
    return cuts


def cuts_at_silences(samples: Floats, rate: int, pause_s: float = PAUSE_S) -> list[Interval]:
    """The stretches of speech between pauses of at least `pause_s`, each with a margin."""
    from workbench.dsp.endpoints import HIGH_OVER_LOW_DB, intensity, without_clicks
    from workbench.dsp.frames import SILENCE_DB, STEP_S

    levels = without_clicks(intensity(samples, rate))
    sounding = levels[levels > SILENCE_DB]
    if not len(sounding):
        raise WorkbenchError("it is silent")
    # Percentiles, where a short token's endpoints use extremes: a long recording has its bangs and drop-outs.
    noise, peak = np.percentile(sounding, [10, 99])
    if len(sounding) < 0.9 * len(levels):  # the pauses are digital silence, so the quietest sound may be speech
        noise = min(noise, peak - 30)
    low = max(noise + 5, peak - 40, SILENCE_DB)
    spans: list[list[float]] = []
    for start, stop in np.flatnonzero(np.diff(levels > low, prepend=False, append=False)).reshape(-1, 2).tolist():
        if levels[start:stop].max() < low + HIGH_OVER_LOW_DB:
            continue
        if spans and start * STEP_S - spans[-1][1] < pause_s:
            spans[-1][1] = stop * STEP_S
        else:
            spans.append([start * STEP_S, stop * STEP_S])
    margin, seconds = min(MARGIN_S, pause_s / 2), len(samples) / rate
    cuts = [
        Interval(max(0.0, start - margin), min(seconds, end + margin), "")
        for start, end in spans
        if end - start >= SHORTEST_S
    ]
    if not cuts:
        raise WorkbenchError("no speech stands out from its background, so it cannot be cut at silences")
    return cuts
