"""Results kept between runs, so that a changed setting recomputes only what depends on it."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import numpy as np

Value = TypeVar("Value")


def _size(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, dict):
        return _size(list(value.values()))
    return sum(map(_size, value)) if isinstance(value, list | tuple) else 0


class Memo:
    """Forgets what was used longest ago once its arrays take more than `most_bytes`."""

    def __init__(self, most_bytes: int = 400_000_000) -> None:
        self._most_bytes = most_bytes
        self._kept: dict[Hashable, tuple[object, int]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._kept.get(key)
        if entry is None:
            value = compute()
            entry = value, _size(value)
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = entry
            while sum(size for _, size in self._kept.values()) > self._most_bytes:
                del self._kept[next(iter(self._kept))]
        return cast(Value, entry[0])
