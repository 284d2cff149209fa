"""Short vectors of unsigned integers, held in registers.

These emit LLVM's portable vector code, never one CPU's instructions, so the results are the same
at any vector width. A mask is an int64 with one bit a lane.
"""

from collections.abc import Callable, Sequence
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
def load_from(_: Any, row: Any, start: Any, lanes: Any) -> Any:
    """As `load`, from a place in the row. That may lie outside it, where the caller has room."""
    vector = _VectorType(row.dtype.bitwidth, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]])
        return builder.load(builder.bitcast(first, vector.llvm.as_pointer()), align=1)

    return vector(row, types.int64, lanes), emit


@intrinsic
def gather(_: Any, row: Any, places: Any, start: Any, lanes: Any) -> Any:
    """The items of a row at `lanes` (a constant) of some unsigned places, from `start` on."""
    vector = _VectorType(row.dtype.bitwidth, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = context.make_array(row)(context, builder, args[0]).data
        first = builder.gep(context.make_array(places)(context, builder, args[1]).data, [args[2]])
        gathered = vector.llvm(ir.Undefined)
        for lane in map(I64, range(vector.llvm.count)):
            place = builder.zext(builder.load(builder.gep(first, [lane])), I64)
            item = builder.load(builder.gep(items, [place]))
            gathered = builder.insert_element(gathered, item, lane)
        return gathered

    return vector(row, places, types.int64, lanes), emit


@intrinsic
def lines(_: Any, row: Any, first: Any, step: Any, second: Any, other_step: Any) -> Any:
    """Sixteen items of a row from one place on, a (constant) step apart, and sixteen from another.

    They may lie outside the row, where the caller has room.
    """
    vector = _VectorType(row.dtype.bitwidth, 32)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = context.make_array(row)(context, builder, args[0]).data
        taken = vector.llvm(ir.Undefined)
        for half, (start, apart) in enumerate([(args[1], step), (args[3], other_step)]):
            line = builder.gep(items, [start])
            for lane in range(16):
                item = builder.load(builder.gep(line, [I64(lane * apart.literal_value)]))
                taken = builder.insert_element(taken, item, I64(16 * half + lane))
        return taken

    return vector(row, types.int64, step, types.int64, other_step), emit


@intrinsic
def store(_: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _start(context, builder, row, args[0], vector.llvm), align=1)

    return types.none(row, vector), emit


def shuffler(order: Sequence[int]) -> Any:
    """An operation that takes these lanes of two vectors, counting on into the second."""
    lanes = ir.VectorType(ir.IntType(32), len(order))(list(order))

    def shuffled(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), _emitting(lambda make, x, y: make.shuffle_vector(x, y, lanes))

    return intrinsic(shuffled)


@intrinsic
def joined(_: Any, a: Any, b: Any) -> Any:
    """One vector with the lanes of both."""
    both = _VectorType(a.llvm.element.width, 2 * a.llvm.count)
    lanes = ir.VectorType(ir.IntType(32), both.llvm.count)(list(range(both.llvm.count)))
    return both(a, b), _emitting(lambda make, x, y: make.shuffle_vector(x, y, lanes))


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


@counting
def meet(_: Any, a: Any, b: Any) -> Any:
    """1 if two vectors share any set bit, or else 0."""
    whole = ir.IntType(a.llvm.count * a.llvm.element.width)

    def code(builder: Any, x: Any, y: Any) -> Any:
        shared = builder.bitcast(builder.and_(x, y), whole)
        return builder.zext(builder.icmp_unsigned("!=", shared, whole(0)), I64)

    return types.int64(a, b), _emitting(code)


@intrinsic
def highest(_: Any, like: Any) -> Any:
    """A vector of the same shape with the highest value in every lane."""
    return like(like), _emitting(lambda _, x: x.type([-1] * x.type.count))


def _flags(builder: Any, like: Any, mask: Any) -> Any:
    narrow = builder.trunc(mask, ir.IntType(like.type.count))
    return builder.bitcast(narrow, ir.VectorType(ir.IntType(1), like.type.count))


@intrinsic
def only(_: Any, vector: Any, mask: Any) -> Any:
    """The vector with every lane outside the mask raised to the highest value."""
    return vector(vector, types.int64), _emitting(
        lambda make, x, bits: make.select(_flags(make, x, bits), x, x.type([-1] * x.type.count))
    )


@intrinsic
def put(_: Any, vector: Any, lane: Any, number: Any) -> Any:
    """The vector with a number in one lane. A lane that it does not have changes nothing."""

    def code(builder: Any, x: Any, index: Any, n: Any) -> Any:
        lanes = x.type(list(range(x.type.count)))
        is_there = builder.icmp_unsigned("==", lanes, _splat(builder, x, index))
        return builder.select(is_there, _splat(builder, x, n), x)

    return vector(vector, types.int64, types.int64), _emitting(code)


@intrinsic
def narrowed(_: Any, vector: Any, shift: Any) -> Any:
    """Sixteen bits of each lane, from this one up."""
    narrow = _VectorType(16, vector.llvm.count)
    return narrow(vector, types.int64), _emitting(
        lambda make, x, n: make.trunc(make.lshr(x, _splat(make, x, n)), narrow.llvm)
    )


@intrinsic
def rotated(_: Any, vector: Any, bits: Any) -> Any:
    """Each lane, rotated to the right."""
    return vector(vector, types.int64), _emitting(
        lambda make, x, n: _call(make, "fshr", x.type, x, x, _splat(make, x, n))
    )


@intrinsic
def filled(_: Any, like: Any, number: Any) -> Any:
    """A vector of the same shape with this number in every lane."""
    return like(like, types.int64), _emitting(_splat)


@intrinsic
def plus_share(_: Any, total: Any, share: Any, vector: Any) -> Any:
    """total + share * vector, where lanes hold the bits of 32-bit floats."""

    def code(builder: Any, x: Any, factor: Any, y: Any) -> Any:
        floats = ir.VectorType(ir.FloatType(), x.type.count)
        factors = _splat(builder, x, builder.zext(builder.bitcast(factor, x.type.element), I64))
        a, b, c = (builder.bitcast(bits, floats) for bits in (x, factors, y))
        return builder.bitcast(builder.fadd(a, builder.fmul(b, c)), x.type)

    return total(total, types.float32, vector), _emitting(code)
