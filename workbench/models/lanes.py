"""Sixteen float32 values as one number inside a kernel.

A kernel that works on sixteen frames at once keeps its sums in vector registers, which a plain loop over an
array cannot promise. LLVM maps the type onto whatever vector width the processor has. Nothing checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of `array[index]`, the first two arguments; the array's last axis is the lanes."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    given = zip(cgutils.unpack_tuple(builder, arguments[1]), signature.args[1], strict=True)
    index = [context.cast(builder, value, value_kind, types.intp) for value, value_kind in given]
    first = cgutils.get_item_pointer(context, builder, kind, array, [*index, context.get_constant(types.intp, 0)])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _is_plain(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_lanes(array, index), generate) if _is_plain(array) else None


def _store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.void(array, index, _lanes), generate) if _is_plain(array) else None


def _spread(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), generate


def _where_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), generate


load = intrinsic(_load)  # load(array, (i, j)) is array[i, j, :]
store = intrinsic(_store)  # store(array, (i, j), value)
spread = intrinsic(_spread)  # one number in every lane
where_less = intrinsic(_where_less)  # where_less(a, b, x, y) is np.where(a < b, x, y)


def _define(operation: Any, instruction: str) -> None:
    def typed(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=["contract"])

        return _lanes(_lanes, _lanes), generate

    compiled = intrinsic(typed)
    overload(operation)(lambda a, b: (lambda a, b: compiled(a, b)) if a == b == _lanes else None)


for _operation, _instruction in (
    (operator.add, "fadd"),
    (operator.iadd, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
):
    _define(_operation, _instruction)


@kernel
def to_blocks(frames: Floats) -> Floats:
    """(frames, columns) as (blocks, columns, LANES), padded with zeros to a multiple of four blocks."""
    blocks = np.zeros((4 * -(-len(frames) // (4 * LANES)), frames.shape[1], LANES), np.float32)
    for frame in range(len(frames)):
        for column in range(frames.shape[1]):
            blocks[frame // LANES, column, frame % LANES] = frames[frame, column]
    return blocks
