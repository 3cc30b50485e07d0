"""The one way that numeric loops are compiled."""

from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from workbench.core.progress import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise, but NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_BRIEF = 100_000  # values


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


@cache
def _kernel_sources() -> int:
    """A checksum of the files whose kernels others may call."""
    package = Path(__file__).parents[1]
    sources = (path.read_bytes() for folder in ("dsp", "models") for path in sorted((package / folder).glob("*.py")))
    return crc32(b"".join(source for source in sources if b"@kernel" in source))


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], nogil: bool) -> None:
        super().__init__(function)
        self._nogil = nogil

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # numba watches only a kernel's own file, and would run stale copies of what it calls in others.
        return super()._index_key(signature, codegen), self._nogil, _kernel_sources()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load its whole compiler, and SciPy with it. Cached code needs only the runtime.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def _compiled(function: Function, *, nogil: bool) -> Function:
    compiled = numba.njit(nogil=nogil, fastmath=_FAST_MATH, error_model="numpy")(function)
    compiled._cache = _Cache(function, nogil)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile `function` at first use, cache it on disk, and release the GIL while it runs.

    Threads come from `parallel_map`: numba's own `parallel=True` aborts when two threads enter it.
    """
    return _compiled(function, nogil=True)


def brief_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL if its first argument is short: handing it over would take longer than the work.

    Other kernels cannot call it.
    """
    keeping, releasing = _compiled(function, nogil=False), kernel(function)

    @wraps(function)
    def call(values: Any, *others: Any) -> Any:
        return (keeping if len(values) < _BRIEF else releasing)(values, *others)

    return cast(Function, call)
