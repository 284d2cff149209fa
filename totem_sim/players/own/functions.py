"""Copies of a user's function and its plain helpers, for numba to compile with bounds checks."""

import dis
import inspect
import itertools
import sys
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba


def is_users(names: Mapping[str, Any], player: object) -> bool:
    """Whether a module with these globals is the user's. A player's own package always is."""
    package = str(names.get("__name__")).partition(".")[0]
    if package == "totem_sim" or package in sys.stdlib_module_names:
        return False
    folders = PurePath(names.get("__file__") or "").parts
    is_installed = "site-packages" in folders or "dist-packages" in folders
    return not is_installed or package == str(getattr(player, "__module__", "")).partition(".")[0]


class CheckedCopies:
    """The originals stay as they are, and so do helpers that the user compiled."""

    def __init__(self, player: object) -> None:
        self._player = player
        self._copies: dict[FunctionType, Any] = {}
        self.has_own_randomness = False  # in what has been copied so far

    def of(self, value: Any, mentioned: frozenset[str] = frozenset()) -> Any:
        """Of a module, only the names that are mentioned."""
        if inspect.isfunction(value) and is_users(value.__globals__, self._player):
            return self._function(value)
        if inspect.ismodule(value) and is_users(vars(value), self._player):
            module = ModuleType(value.__name__)
            for name in mentioned & vars(value).keys():
                setattr(module, name, self.of(vars(value)[name], mentioned - {name}))
            return module
        return value

    def _function(self, function: FunctionType) -> Any:
        if function not in self._copies:
            self._copies[function] = None
            self._copies[function] = self._copy(function)
        if self._copies[function] is None:
            # Compiled code would run off the end of the stack, where Python raises an error.
            raise RecursionError(f"{function.__name__} calls itself")
        return self._copies[function]

    def _copy(self, function: FunctionType) -> Any:
        steps, names = list(_instructions(function.__code__)), dict(function.__globals__)
        mentioned = frozenset(step.argval for step in steps if step.opcode in dis.hasname)
        for step, following in itertools.pairwise(steps):
            if step.opname == "LOAD_GLOBAL" and step.argval in names:
                value = function.__globals__[step.argval]
                self.has_own_randomness |= _is_random(value, following.argval)
                names[step.argval] = self.of(value, mentioned)
        copy = FunctionType(
            function.__code__, names, None, function.__defaults__, function.__closure__
        )
        copy.__kwdefaults__ = function.__kwdefaults__
        return numba.njit(boundscheck=True)(copy)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _is_random(value: object, attribute: object) -> bool:
    """Whether a global, or this attribute of it, is Python's or numpy's random numbers."""
    owner = getattr(value, "__self__", value)
    home = value.__name__ if inspect.ismodule(value) else type(owner).__module__
    return f"{home}.{attribute}".startswith(("random.", "numpy.random"))
