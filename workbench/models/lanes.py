"""Sixteen float32 values as one number inside a kernel.

A kernel that works on sixteen frames at once keeps its sums in vector registers, which a plain loop over an
array cannot promise. LLVM maps the type onto whatever vector width the processor has. Nothing checks bounds.
"""

import math
import operator
from collections.abc import Sequence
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
_BITS = ir.VectorType(ir.IntType(32), LANES)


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


def _polynomial(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """The constant term comes first."""
    value = _VECTOR(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        value = builder.fadd(builder.fmul(value, x, flags=["contract"]), _VECTOR(coefficient), flags=["contract"])
    return value


def _exp(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # eˣ = 2ⁿ eʳ with n whole and r small; 2ⁿ is n written into a float's exponent.
        x, least = arguments[0], _VECTOR(-50.0)
        x = builder.select(builder.fcmp_ordered(">", x, least), x, least)
        exponent = builder.fptosi(_polynomial(builder, x, [127.5, 1 / math.log(2)]), _BITS)
        whole = builder.sitofp(builder.sub(exponent, _BITS(127)), _VECTOR)
        rest = builder.fsub(x, builder.fmul(whole, _VECTOR(math.log(2)), flags=["contract"]), flags=["contract"])
        power = builder.bitcast(builder.shl(exponent, _BITS(23)), _VECTOR)
        return builder.fmul(power, _polynomial(builder, rest, [1 / math.factorial(n) for n in range(6)]))

    return _lanes(_lanes), generate


def _log(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # log(2ⁿ m) = n log 2 + 2 artanh((m − 1) / (m + 1)), with m between 1 and 2.
        bits = builder.bitcast(arguments[0], _BITS)
        whole = builder.sitofp(builder.sub(builder.lshr(bits, _BITS(23)), _BITS(127)), _VECTOR)
        mantissa = builder.bitcast(builder.or_(builder.and_(bits, _BITS(2**23 - 1)), _BITS(127 << 23)), _VECTOR)
        ratio = builder.fdiv(builder.fsub(mantissa, _VECTOR(1.0)), builder.fadd(mantissa, _VECTOR(1.0)))
        series = _polynomial(builder, builder.fmul(ratio, ratio), [2 / n for n in range(1, 13, 2)])
        return builder.fadd(builder.fmul(whole, _VECTOR(math.log(2))), builder.fmul(ratio, series))

    return _lanes(_lanes), generate


load = intrinsic(_load)  # load(array, (i, j)) is array[i, j, :]
store = intrinsic(_store)  # store(array, (i, j), value)
spread = intrinsic(_spread)  # one number in every lane
where_less = intrinsic(_where_less)  # where_less(a, b, x, y) is np.where(a < b, x, y)
exp = intrinsic(_exp)  # of values up to 80, to five digits; never under e⁻⁵⁰, as denormal numbers are slow
log = intrinsic(_log)  # of positive values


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
    (operator.truediv, "fdiv"),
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
