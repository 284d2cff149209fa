"""Compiling a user's function and its helpers, so that no fault in them can crash the process."""

import ctypes
import inspect
import itertools
from types import FunctionType, ModuleType
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, cgutils, compiler, compiler_machinery, lowering, typed_passes

from totem_sim.players.own.reach import Reach, globals_of, instructions, names_in

_STACK_BYTES = 1 << 20  # for recursion; half of the smallest stack that Python gives a thread
_WORD = ir.IntType(64)

# A slot for each thread, which needs no GIL. It holds the highest stack address seen there.
ctypes.pythonapi.PyThread_tss_alloc.restype = ctypes.c_void_p
_STACK_TOP = ctypes.pythonapi.PyThread_tss_alloc()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_STACK_TOP))


def checked_copy(function: Any, reach: Reach) -> Any:
    """A copy of a function for numba, which calls such copies of the user's plain helpers."""
    copies: dict[object, Any] = {}
    mentioned = {name for f in reach.functions for name in names_in(f)}

    def copy_of(value: Any) -> Any:
        is_module = isinstance(value, ModuleType) and value.__name__ in reach.modules
        if not is_module and not (inspect.isfunction(value) and value in reach.functions):
            return value
        if value not in copies:
            if is_module:
                copies[value] = ModuleType(value.__name__)
                names = vars(copies[value])
                used = {name: v for name, v in vars(value).items() if name in mentioned}
            else:
                names, used = dict(value.__globals__), globals_of(value)
                parts = (value.__name__, value.__defaults__, value.__closure__)
                copy = FunctionType(value.__code__, names, *parts)
                copy.__kwdefaults__ = value.__kwdefaults__
                copies[value] = numba.njit(boundscheck=True, pipeline_class=_Compiler)(copy)
            names.update({name: copy_of(v) for name, v in used.items()})
        return copies[value]

    return copy_of(function)


def check_jitted(reach: Reach) -> None:
    """Give the helpers that the user compiled the same checks, and today's values of globals.

    They are changed in place, as plain Python may call them from anywhere.
    """
    # None may be compiled until all have dropped their code, which a caller would link to.
    fixed = {h: h.nopython_signatures for h in reach.jitted if not h._can_compile}
    for helper in reach.jitted:
        helper.targetoptions["boundscheck"] = True
        helper._compiler.pipeline_class, helper._cache = _Compiler, caching.NullCache()
        helper._reset_overloads()
        helper._can_compile = True
    for helper, signatures in fixed.items():
        for signature in signatures:
            helper.compile(signature)
        helper.disable_compile(bool(signatures))


def has_own_randomness(reach: Reach) -> bool:
    """Whether any of a user's functions uses Python's or numpy's random numbers."""
    for function in reach.functions:
        used = globals_of(function)
        for first, second in itertools.pairwise(instructions(function.__code__)):
            value = used.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
            owner = getattr(value, "__self__", value)
            home = value.__name__ if inspect.ismodule(value) else type(owner).__module__
            if f"{home}.{second.argval}".startswith(("random.", "numpy.random")):
                return True
    return False


class _Lower(lowering.Lower):  # type: ignore[misc]
    """Raises RecursionError where numba would run off the end of the stack."""

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        builder = self.builder

        def stack_top(verb: str, returns: Any, *arguments: Any) -> Any:
            kind = ir.FunctionType(returns, [_WORD] * (1 + len(arguments)))
            access = cgutils.get_or_insert_function(builder.module, kind, f"PyThread_tss_{verb}")
            return builder.call(access, [_WORD(_STACK_TOP), *arguments])

        # As this address escapes, LLVM cannot turn the recursion into a loop without end.
        here = builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD)
        top = stack_top("get", _WORD)
        top = builder.select(builder.icmp_unsigned(">", here, top), here, top)
        stack_top("set", ir.IntType(32), top)
        is_too_deep = builder.icmp_unsigned(">", builder.sub(top, here), _WORD(_STACK_BYTES))
        with cgutils.if_unlikely(builder, is_too_deep):
            message = "maximum recursion depth exceeded"
            self.call_conv.return_user_exc(builder, RecursionError, (message,))
        return super()._lower_call_RecursiveCall(*call)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "totem_sim_lowering"
    lowering_class = _Lower


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipelines: list[Any] = super().define_pipelines()
        for pipeline in pipelines:
            pipeline.passes = [
                (_Lowering if step is typed_passes.NativeLowering else step, description)
                for step, description in pipeline.passes
            ]
            pipeline.finalize()
        return pipelines
