"""A user's function, with the helpers and the values that it uses. Loads no numba."""

import dis
import hashlib
import inspect
import itertools
import types
from collections.abc import Callable, Iterator
from typing import Any


def version_of(function: Any) -> str:
    """A hash that changes with a function's code and with the plain values that it reads."""
    return hashlib.sha256(repr(_essence(function, set())).encode()).hexdigest()[:16]


def rebuilt(function: Any, wrap: Callable[[Any], Any]) -> Any:
    """A wrapped copy of a function, which calls wrapped copies of the helpers beside it."""
    names, copies = dict(function.__globals__), {}

    def copy_of(original: Any) -> Any:
        if original not in copies:
            parts = (original.__name__, original.__defaults__, original.__closure__)
            copies[original] = wrap(types.FunctionType(original.__code__, names, *parts))
            for name, value in _globals_of(original).items():
                if _is_beside(value, function):
                    names[name] = copy_of(value)
        return copies[original]

    return copy_of(function)


def has_own_randomness(function: Any) -> bool:
    """Whether a function, or a helper beside it, uses Python's or numpy's random numbers."""
    family = [function] if inspect.isfunction(function) else []
    for member in family:
        used = _globals_of(member)
        family += [f for f in used.values() if _is_beside(f, function) and f not in family]
        for first, second in itertools.pairwise(_instructions(member.__code__)):
            value = used.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
            owner = getattr(value, "__self__", value)
            home = value.__name__ if inspect.ismodule(value) else type(owner).__module__
            if f"{home}.{second.argval}".startswith(("random.", "numpy.random")):
                return True
    return False


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _instructions(inner)


def _globals_of(function: Any) -> dict[str, Any]:
    used = [i.argval for i in _instructions(function.__code__) if i.opname == "LOAD_GLOBAL"]
    return {name: function.__globals__[name] for name in used if name in function.__globals__}


def _is_beside(value: object, function: Any) -> bool:
    return inspect.isfunction(value) and value.__globals__ is function.__globals__


def _essence(value: Any, seen: set[int]) -> object:
    value = getattr(value, "py_func", value)
    if isinstance(value, int | float | str | bytes | None):
        return value
    if id(value) in seen:
        return ...
    seen = seen | {id(value)}
    if hasattr(value, "tolist") and not inspect.isclass(value):
        return value.tolist()
    if isinstance(value, dict | list | tuple):
        return [
            _essence(item, seen) for item in (value.items() if isinstance(value, dict) else value)
        ]
    if isinstance(value, types.CodeType):
        return value.co_code, value.co_names, _essence(value.co_consts, seen)
    if not inspect.isfunction(value):
        return type(value).__name__
    used = {
        n: v
        for n, v in _globals_of(value).items()
        if not inspect.isfunction(v) or _is_beside(v, value)
    }
    held = [cell.cell_contents for cell in value.__closure__ or ()]
    return _essence([value.__code__, value.__defaults__, used, held], seen)
