"""The one place that chooses numba's options and manages its disk cache."""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from totem_sim.cache import cache_folder, fingerprint, is_unedited

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # a structured record, whose fields numba reads as attributes

# numba turns a mix of signed and unsigned into a float without warning, so casts are explicit.
# An unsigned index also spares the check for a negative one.
as_int = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# No reference counts, as nothing is allocated; no fastmath, as results must not depend on the CPU.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_HELPER = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_LAYERS = ("game", "engine", "solver", "players")  # each may call those before it
_compiling = threading.RLock()


def inlined(function: Function) -> Function:
    """A helper that only compiled code may call. It is copied into each caller."""
    return cast(Function, numba.njit(forceinline=True, **_HELPER)(function))


def outlined(function: Function) -> Function:
    """A helper that only compiled code may call, too large or too rare to copy."""
    return cast(Function, numba.njit(**_HELPER)(function))


def allocating(function: Function) -> Function:
    """A helper that makes lists or arrays, for code that is not pressed for time."""
    return cast(Function, numba.njit(**{**_HELPER, "_nrt": True})(function))


class EntryPoint:
    """A function that is compiled, or read from the cache, when it is first needed."""

    def __init__(self, function: Callable[..., Any], decorator: Callable[..., Any]) -> None:
        self._function = function
        self._decorator = decorator
        self._compiled: Any = None

    def __call__(self, *arguments: object) -> Any:
        return self.load()(*arguments)

    def load(self) -> Any:
        if self._compiled is None:
            with _compiling, event.install_listener("numba:compile", _Announcer()):
                self._compiled = self._compiled or self._compile()
        return self._compiled

    def _compile(self) -> Any:
        # numba misses edits to a callee in another file, so the sources name the folder.
        sources = _LAYERS[: _LAYERS.index(self._function.__module__.split(".")[1]) + 1]
        folder = cache_folder("compiled", fingerprint(*sources)) if is_unedited(*sources) else None
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return self._decorator(cache=folder is not None)(self._function)
        except OSError:  # a full disk costs time, not the run
            return self._decorator(cache=False)(self._function)
        finally:
            numba.config.CACHE_DIR = usual


def kernel(signature: Any, allocates: bool = False) -> Callable[[Callable[..., Any]], EntryPoint]:
    """An entry point that Python calls. It runs without the GIL."""
    options = {**_OPTIONS, "_nrt": allocates}
    return lambda function: EntryPoint(
        function, lambda cache: numba.njit(signature, nogil=True, cache=cache, **options)
    )


def callback(signature: Any) -> Callable[[Callable[..., Any]], EntryPoint]:
    """An entry point that compiled code calls by its address."""
    return lambda function: EntryPoint(
        function, lambda cache: numba.cfunc(signature, cache=cache, **_OPTIONS)
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("totem_sim").info(
        "Compiling for this machine, which takes some seconds. "
        + (
            "Later runs will reuse the result."
            if cache_folder()
            else "Set TOTEM_SIM_CACHE to a writable folder to keep the result."
        )
    )
