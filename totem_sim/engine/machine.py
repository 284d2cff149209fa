"""Machine operations that numba lacks: counting bits, and following addresses."""

from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

from totem_sim.engine.jit import inlined
from totem_sim.engine.records import Address, Dtype, Kind

I64 = ir.IntType(64)


def intrinsic(definition: Any) -> Any:
    """Define an operation by its type signature and the LLVM code that it emits."""
    return _intrinsic(prefer_literal=True)(definition)


def counting(definition: Any) -> Callable[..., int]:
    """An intrinsic that gives an integer."""
    return intrinsic(definition)  # type: ignore[no-any-return]


@counting
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda c, builder, s, args: builder.ctpop(args[0])


@counting
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""
    defined_at_zero = ir.IntType(1)(0)
    return types.int64(types.int64), lambda c, builder, s, a: builder.cttz(a[0], defined_at_zero)


@counting
def leading_zeros(_: Any, bits: Any) -> Any:
    defined_at_zero = ir.IntType(1)(0)
    return types.int64(types.int64), lambda c, builder, s, a: builder.ctlz(a[0], defined_at_zero)


@counting
def either(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` for a condition that no CPU could predict: never a branch."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit


@inlined
def nth_bit(bits: int, n: int) -> int:
    """The position of the set bit that has n set bits below it."""
    # Ties are mostly of two or three, so those are dropped without a branch to mispredict.
    bits &= bits - (n > 0)
    bits &= bits - (n > 1)
    if n <= 2:
        return lowest_bit(bits)
    # Otherwise, halve the span that holds it.
    n, position = n - 2, 0
    for width in (32, 16, 8, 4, 2, 1):
        below = count_bits((bits >> position) & ((1 << width) - 1))
        position, n = position + width * (n >= below), either(n >= below, n - below, n)
    return position


class _RecordAt(Protocol):
    def __call__(self, address: Address, dtype: Dtype[Kind]) -> Kind: ...


def _record_at(_: Any, address: Any, dtype: Any) -> Any:
    """The record of this dtype that lies at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return dtype.dtype(types.int64, dtype), emit


record_at: _RecordAt = intrinsic(_record_at)


@counting
def call(_: Any, address: Any, first: Any, second: Any, third: Any, own: Any) -> Any:
    """Call the `callback` at an address, with three records and an address of its own."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(I64, [argument.type for argument in args[1:]])
        return builder.call(builder.inttoptr(args[0], shape.as_pointer()), args[1:])

    return types.int64(types.int64, first, second, third, types.int64), emit


@intrinsic
def copy_record(_: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], I64(source.size), 1)

    return types.none(to, source), emit
