"""Each token's pitch and formants, for describing speakers."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.dsp.averages import GUIDES, averages, frames_between
from workbench.dsp.measures import FORMANTS, LOWEST_RATE
from workbench.dsp.tracks import CHUNK, measure_stream
from workbench.store.project import Project
from workbench.study.memo import Memo


def _key(token: Token) -> Hashable:
    return token.digest, token.rate, token.endpoints


def token_voices(project: Project, tokens: Sequence[Token], memo: Memo, progress: Progress) -> Floats:
    """A row per token: its voiced frames, the mean and variance of F0 over them, and the means of F1 to F4.

    A token that cannot be measured has no voiced frames. What is measured stays in `memo`, even after a cancel.
    """
    known: dict[Hashable, list[float]] = memo.find("voices") or {}
    memo.keep("voices", known)
    levels = project.levels

    def chunks(token: Token) -> Iterator[Floats]:
        return (project.read(token, start, start + CHUNK) for start in range(0, token.length, CHUNK))

    def describe(token: Token) -> list[float]:
        if token.rate < LOWEST_RATE or not levels[token.id].finite:
            return [0, *[np.nan] * 6]
        tracks = measure_stream(chunks(token), token.rate, GUIDES + FORMANTS, progress=progress)
        frames = frames_between(*token.endpoints) if token.endpoints else slice(None)
        _, voiced, f0, *formants = averages(tracks, ("f0_hz", *FORMANTS), frames)
        return [voiced, f0, float(np.nanvar(tracks["f0_hz"][frames])) if voiced else np.nan, *formants]

    new = [token for token in tokens if _key(token) not in known]
    progress.stage("Measuring voices", len(new))
    for token, row in zip(new, parallel_map(describe, new, progress), strict=True):
        known[_key(token)] = row
    return np.array([known[_key(token)] for token in tokens]).reshape(-1, 7)
