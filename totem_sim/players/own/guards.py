"""Guards against runaway recursion in a user's compiled code, through numba's private parts.

Import this only if `shortcuts.ARE_TRIED`.
"""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import caching, cgutils, compiler, compiler_machinery, lowering, typed_passes

from totem_sim.players.own.reach import Reach

_STACK_BYTES = 1 << 20  # for recursion; half of the smallest stack that Python gives a thread
_WORD = ir.IntType(64)

# A slot for each thread, which needs no GIL. It holds the highest stack address seen there.
ctypes.pythonapi.PyThread_tss_alloc.restype = ctypes.c_void_p
_STACK_TOP = ctypes.pythonapi.PyThread_tss_alloc()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_STACK_TOP))


def check_jitted(reach: Reach) -> None:
    """Give the helpers that the user compiled the same checks, and today's values of globals.

    They are changed in place, as plain Python may call them from anywhere.
    """
    # None may be compiled until all have dropped their code, which a caller would link to.
    fixed = {h: h.nopython_signatures for h in reach.jitted if not h._can_compile}
    for helper in reach.jitted:
        helper.targetoptions["boundscheck"] = True
        helper._compiler.pipeline_class, helper._cache = GuardedCompiler, caching.NullCache()
        helper._reset_overloads()
        helper._can_compile = True
    for helper, signatures in fixed.items():
        for signature in signatures:
            helper.compile(signature)
        helper.disable_compile(bool(signatures))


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


class GuardedCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipelines: list[Any] = super().define_pipelines()
        for pipeline in pipelines:
            pipeline.passes = [
                (_Lowering if step is typed_passes.NativeLowering else step, description)
                for step, description in pipeline.passes
            ]
            pipeline.finalize()
        return pipelines
