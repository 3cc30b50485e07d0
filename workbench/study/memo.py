"""Results kept between runs, so that a changed setting recomputes only what depends on it."""

import threading
from collections.abc import Hashable
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple


def _size(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes + 256
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    return sum(map(_size, astuple(value))) if isinstance(value, Struct) else 0


class Memo:
    """Forgets what was kept longest ago once its arrays take more than `most_bytes`, but never the latest."""

    def __init__(self, most_bytes: int = 300_000_000) -> None:
        self._most_bytes = most_bytes
        self._kept: dict[Hashable, tuple[object, int]] = {}
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> Any:
        """None if it is not there."""
        with self._lock:
            return self._kept.get(key, (None,))[0]

    def keep(self, key: Hashable, value: object) -> None:
        size = _size(value)
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = value, size
            while len(self._kept) > 1 and sum(size for _, size in self._kept.values()) > self._most_bytes:
                del self._kept[next(iter(self._kept))]

    def forget(self, *kinds: type) -> None:
        with self._lock:
            self._kept = {key: kept for key, kept in self._kept.items() if not isinstance(kept[0], kinds)}
