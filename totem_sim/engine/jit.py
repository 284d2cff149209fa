"""The one place that chooses numba's options and manages its disk cache."""

import gc
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import event

from totem_sim.cache import PACKAGE, entry, unpacked
from totem_sim.engine import shortcuts
from totem_sim.errors import InputError
from totem_sim.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# numba turns a mix of signed and unsigned into a float without warning, so casts are explicit.
# An unsigned index also spares the check for a negative one.
as_int = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# No reference counts, as nothing is allocated; no fastmath, as results must not depend on the CPU.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_HELPER = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_LAYERS = ("game", "engine", "solver", "players")  # each may call those before it
_compiling = threading.RLock()


def inlined(function: Function) -> Function:
    """A helper that only compiled code may call. It is copied into each caller."""
    return _helper(function, forceinline=True)


def outlined(function: Function) -> Function:
    """A helper that only compiled code may call, too large or too rare to copy."""
    return _helper(function)


def allocating(function: Function) -> Function:
    """A helper that makes lists or arrays, for code that is not pressed for time."""
    return cast(Function, numba.njit(**_HELPER | {"_nrt": True})(function))


def _helper(function: Function, **options: bool) -> Function:
    return cast(Function, shortcuts.helper(function, _HELPER | options))


class EntryPoint:
    """A function that is compiled, or read from the cache, when it is first needed."""

    def __init__(self, function: Callable[..., Any], compiler: Callable[..., Any]) -> None:
        self._function = function
        self._compiler = compiler
        self._compiled: Any = None

    def __call__(self, *arguments: object) -> Any:
        return self.load()(*arguments)

    def load(self) -> Any:
        if self._compiled is None:
            if numba.config.DISABLE_JIT:
                raise InputError("the engine runs only when compiled: unset NUMBA_DISABLE_JIT")
            with _compiling:
                self._compiled = self._compiled or self._cached()
        return self._compiled

    def _cached(self) -> Any:
        # numba misses edits to a callee in another file, and trusts whatever it finds on the disk.
        # So it works in a scratch folder, and what it leaves there is kept as a checked archive.
        module, name = self._function.__module__, self._function.__name__
        sources = _LAYERS[: _LAYERS.index(module.split(".")[1]) + 1]
        if archive := entry("compiled", sources, f"{module} {name} {_machine()}"):
            try:
                with unpacked(archive) as scratch:
                    return self._compile(scratch)
            except OSError:  # a full disk costs time, not the run
                pass
        return self._compile(None)

    def _compile(self, folder: Path | None) -> Any:
        # The compiler makes millions of objects, and need not search them for garbage.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            with caching_in(str(folder)), event.install_listener("numba:compile", _Announcer()):
                return self._compiler(self._function, cache=folder is not None)
        finally:
            if was_collecting:
                gc.enable()


@contextmanager
def caching_in(folder: str) -> Iterator[None]:
    """Where numba keeps the functions that are decorated meanwhile with `cache=True`."""
    with _compiling:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            yield
        finally:
            numba.config.CACHE_DIR = usual


@cache
def _machine() -> str:
    """What compiled code depends on besides our sources. Unlike nodes may share one cache."""
    config = numba.config
    cpu = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    asked = config.CPU_NAME, config.CPU_FEATURES, config.BOUNDSCHECK
    return f"{cpu} {asked} {numba.__version__} {sys.version} {PACKAGE}"


def kernel(signature: Any, allocates: bool = False) -> Callable[[Callable[..., Any]], EntryPoint]:
    """An entry point that Python calls. It runs without the GIL."""
    options: dict[str, Any] = _OPTIONS | {"_nrt": allocates, "nogil": True, "signature": signature}
    return lambda function: EntryPoint(function, partial(shortcuts.kernel, **options))


def callback(signature: Any) -> Callable[[Callable[..., Any]], EntryPoint]:
    """An entry point that compiled code calls by its address."""
    options = _OPTIONS | {"signature": signature}
    return lambda function: EntryPoint(function, partial(shortcuts.callback, **options))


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
