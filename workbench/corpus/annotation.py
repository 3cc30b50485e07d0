"""The part of a recording's tiers that belongs to a stretch of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

from workbench.corpus.tokens import Interval, Tier


class _IndexedTier:
    def __init__(self, tier: Tier) -> None:
        self._tier = tier
        # Both ascend even where intervals overlap or are out of order.
        self._latest_end = list(accumulate((item.end for item in tier.intervals), max))
        self._earliest_start = list(accumulate((item.start for item in reversed(tier.intervals)), min))[::-1]

    def between(self, start: float, end: float) -> Tier:
        tier = self._tier
        near = tier.intervals[bisect_left(self._latest_end, start) : bisect_right(self._earliest_start, end)]
        inside = (
            Interval(max(item.start, start) - start, min(item.end, end) - start, item.text)
            for item in near
            if (start <= item.start <= end if tier.points else item.start < end and item.end > start)
        )
        return Tier(tier.name, tuple(inside), tier.points)


class Annotation:
    """Tiers, indexed so that cutting hours of them into words does not go through them all for each word."""

    def __init__(self, tiers: Iterable[Tier] = ()) -> None:
        self.tiers = tuple(tiers)
        self._indexed = [_IndexedTier(tier) for tier in self.tiers]

    def between(self, start: float, end: float) -> tuple[Tier, ...]:
        """With times counted from `start`."""
        return tuple(tier.between(start, end) for tier in self._indexed)
