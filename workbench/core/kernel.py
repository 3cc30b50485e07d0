"""The one way that numeric loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from workbench.core.progress import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise, but NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


class _CompileListener(event.Listener):  # type: ignore[misc]
    depth = 0  # numba compiles on one thread at a time, but a kernel may call others

    def on_start(self, _: object) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


event.register("numba:compile", _CompileListener())


def kernel(function: Function) -> Function:
    """Compile `function` at first use, cache it on disk, and release the GIL while it runs.

    Threads come from `parallel_map`: numba's own `parallel=True` aborts when two threads enter it.
    The cache notices only edits to a kernel's own file, not to kernels that it calls in other files.
    """
    return cast(Function, numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")(function))
