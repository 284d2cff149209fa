"""Compiling a user's function and its helpers, so that no fault in them can crash the process."""

import inspect
import itertools
from types import FunctionType, ModuleType
from typing import Any

import numba

from totem_sim.engine import shortcuts
from totem_sim.players.own.reach import Reach, globals_of, instructions, names_in


def checked_copy(function: Any, reach: Reach) -> Any:
    """A copy of a function for numba, which calls such copies of the user's helpers.

    With a numba that the guards have not been tried on, recursion is left to plain Python.
    """
    options: dict[str, Any] = {"boundscheck": True}
    if shortcuts.ARE_TRIED:
        from totem_sim.players.own import guards

        guards.check_jitted(reach)
        options["pipeline_class"] = guards.GuardedCompiler
    copies: dict[object, Any] = {}
    mentioned = {name for f in reach.functions for name in names_in(f)}

    def copy_of(value: Any, callers: tuple[object, ...]) -> Any:
        if not shortcuts.ARE_TRIED and any(value is helper for helper in reach.jitted):
            value = value.py_func
        is_module = isinstance(value, ModuleType) and value.__name__ in reach.modules
        if not is_module and not (inspect.isfunction(value) and value in reach.functions):
            return value
        if value in callers and not is_module and not shortcuts.ARE_TRIED:
            raise RecursionError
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
                copies[value] = numba.njit(**options)(copy)
            names.update({name: copy_of(v, (*callers, value)) for name, v in used.items()})
        return copies[value]

    return copy_of(function, ())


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
