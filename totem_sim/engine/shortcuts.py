"""Ways to make numba start sooner. They change no result, but lean on its private parts.

So they are taken only with the numba that tests/engine/test_shortcuts.py has tried them on.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import ccallback, codegen, compiler

ARE_TRIED = numba.__version__.startswith("0.68.") and not numba.config.DISABLE_JIT


def helper(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """As `njit`, for a function that only compiled code calls."""
    if not ARE_TRIED:
        return numba.njit(**options)(function)
    made = numba.njit(pipeline_class=_HelperCompiler, **options)(function)
    # numba would compile it anew for each constant that it is given. LLVM folds those anyway.
    compile_for = made.compile
    made.compile = lambda kinds: compile_for(tuple(map(numba.types.unliteral, kinds)))
    return made


def kernel(function: Callable[..., Any], signature: Any, cache: bool, **options: Any) -> Any:
    """As `njit` with a signature."""
    made = numba.njit(cache=cache, **options)(function)
    if ARE_TRIED and cache and not options["_nrt"]:
        _load_at_once(made)
    made.compile(signature)
    made.disable_compile()
    return made


def callback(function: Callable[..., Any], signature: Any, cache: bool, **options: Any) -> Any:
    """As `cfunc`."""
    if not (ARE_TRIED and cache):
        return numba.cfunc(signature, cache=cache, **options)(function)
    made = ccallback.CFunc(function, (signature.args, signature.return_type), {}, options)
    made.enable_caching()
    _load_at_once(made)
    made.compile()
    return made


def _load_at_once(made: Any) -> None:
    """numba readies its whole compiler before it reads its cache, for code that may allocate."""
    made._cache.load_overload = made._cache._load_overload


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper's code. Its callers optimise their copies, so it needs no machine code itself."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            is_ours = "totem_sim" in function.name and not function.is_declaration
            if is_ours and b"alwaysinline" not in b"".join(function.attributes):
                function.add_function_attribute("noinline")

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return self if self._finalized else self._codegen

    def set_env(self, name: str, environment: object) -> None:
        """Asked of a finished library's `codegen`, for a Python caller. A helper has none."""


class _HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
