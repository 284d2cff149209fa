"""Machine operations that numba lacks: counting bits, and following addresses."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

from totem_sim.engine.jit import inlined

I64 = ir.IntType(64)


def intrinsic(definition: Any) -> Any:
    """Define an operation by its type signature and the LLVM code that it emits."""
    return _intrinsic(prefer_literal=True)(definition)


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda c, builder, s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""
    defined_at_zero = ir.IntType(1)(0)
    return types.int64(types.int64), lambda c, builder, s, a: builder.cttz(a[0], defined_at_zero)


@intrinsic
def leading_zeros(_: Any, bits: Any) -> Any:
    defined_at_zero = ir.IntType(1)(0)
    return types.int64(types.int64), lambda c, builder, s, a: builder.ctlz(a[0], defined_at_zero)


@intrinsic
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
    for _ in range(2, n):
        bits &= bits - 1
    position: int = lowest_bit(bits)
    return position


@intrinsic
def record_at(_: Any, address: Any, dtype: Any) -> Any:
    """The record of this dtype that lies at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return dtype.dtype(types.int64, dtype), emit


@intrinsic
def call_player(_: Any, address: Any, tables: Any, position: Any, turn: Any, own: Any) -> Any:
    """Call the player at an address; see `PLAYER` in state.py."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        player = ir.FunctionType(I64, [argument.type for argument in args[1:]])
        return builder.call(builder.inttoptr(args[0], player.as_pointer()), args[1:])

    return types.int64(types.int64, tables, position, turn, types.int64), emit


@intrinsic
def copy_record(_: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], I64(source.size), 1)

    return types.none(to, source), emit
