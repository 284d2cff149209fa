"""Short vectors of unsigned integers, held in registers.

These emit LLVM's portable vector code, never one CPU's instructions, so the results are the same
at any vector width. A mask is an int64 with one bit a lane.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from totem_sim.engine.machine import I64, counting, intrinsic

Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, lanes: int) -> None:
        # LLVM works on other sizes a lane at a time, and gets a 48-lane mask wrong on AVX2.
        assert lanes.bit_count() == 1, "the number of lanes must be a power of two"
        self.llvm = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"Vector({lanes} x u{bits})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def _emitting(code: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: code(builder, *args)


def _splat(builder: Any, like: Any, number: Any) -> Any:
    lane = builder.trunc(number, like.type.element)
    first = builder.insert_element(like.type(ir.Undefined), lane, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, first, ir.VectorType(ir.IntType(32), like.type.count)(None)
    )


def _call(builder: Any, operation: str, result: Any, *args: Any) -> Any:
    name = f"llvm.{operation}.v{args[0].type.count}{args[0].type.element}"
    shape = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def _mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), I64)


def _start(context: Any, builder: Any, row_type: Any, row: Any, vector: Any) -> Any:
    data = context.make_array(row_type)(context, builder, row).data
    return builder.bitcast(data, vector.as_pointer())


@intrinsic
def load(_: Any, row: Any, lanes: Any) -> Any:
    """The first `lanes` (a constant) items of a contiguous row."""
    vector = _VectorType(row.dtype.bitwidth, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_start(context, builder, row, args[0], vector.llvm), align=1)

    return vector(row, lanes), emit


@intrinsic
def store(_: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _start(context, builder, row, args[0], vector.llvm), align=1)

    return types.none(row, vector), emit


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _emitting(lambda make, x, y: make.select(make.icmp_unsigned("<", x, y), x, y))


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _emitting(lambda make, x, y: make.select(make.icmp_unsigned(">", x, y), x, y))


@intrinsic
def plus(_: Any, vector: Any, number: Any) -> Any:
    """Add a number that fits a lane to each. A sum that does not fit stops at the highest value."""

    def code(builder: Any, x: Any, n: Any) -> Any:
        return _call(builder, "uadd.sat", x.type, x, _splat(builder, x, n))

    return vector(vector, types.int64), _emitting(code)


@counting
def least(_: Any, vector: Any) -> Any:
    """The lowest value in any lane."""
    return types.int64(vector), _emitting(
        lambda make, x: make.zext(_call(make, "vector.reduce.umin", x.type.element, x), I64)
    )


@counting
def equal(_: Any, vector: Any, number: Any) -> Any:
    """The mask of the lanes that hold this number."""
    return types.int64(vector, types.int64), _emitting(
        lambda make, x, n: _mask(make, make.icmp_unsigned("==", x, _splat(make, x, n)))
    )


@counting
def below(_: Any, vector: Any, number: Any) -> Any:
    """The mask of the lanes that hold less than this number."""
    return types.int64(vector, types.int64), _emitting(
        lambda make, x, n: _mask(make, make.icmp_unsigned("<", x, _splat(make, x, n)))
    )


@counting
def overlap(_: Any, a: Any, b: Any) -> Any:
    """The mask of the lanes in which two vectors share a set bit."""
    return types.int64(a, b), _emitting(
        lambda make, x, y: _mask(make, make.icmp_unsigned("!=", make.and_(x, y), x.type(None)))
    )


@intrinsic
def highest(_: Any, like: Any) -> Any:
    """A vector of the same shape with the highest value in every lane."""
    return like(like), _emitting(lambda _, x: x.type([-1] * x.type.count))


@intrinsic
def only(_: Any, vector: Any, mask: Any) -> Any:
    """The vector with every lane outside the mask raised to the highest value."""

    def code(builder: Any, x: Any, bits: Any) -> Any:
        narrow = builder.trunc(bits, ir.IntType(x.type.count))
        flags = builder.bitcast(narrow, ir.VectorType(ir.IntType(1), x.type.count))
        return builder.select(flags, x, x.type([-1] * x.type.count))

    return vector(vector, types.int64), _emitting(code)
