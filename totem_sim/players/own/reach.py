"""All the code and values that a user's function can reach, and a hash of them. Loads no numba."""

import copyreg
import dis
import enum
import hashlib
import importlib
import importlib.util
import inspect
import random
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from totem_sim.players.own.neighbours import PRIVATE_PREFIX

_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen ")
_DEEPEST = 150  # values within values; Python's own stack would not hold many more
_PLAIN = (int, bool, float, complex, str, bytes, type(None))


class Reach:
    """Follows the user's code wherever it lies. Of an installed library it takes only names.

    `version` is the same in every process, and changes with anything that was followed.
    """

    def __init__(self, player: Any) -> None:
        self.functions: list[FunctionType] = []  # the user's
        self.jitted: list[Any] = []  # numba's wrappers of some of those
        self.modules: set[str] = set()  # where those and the user's classes come from
        inner = player
        while isinstance(inner, partial):
            inner = inner.func
        self._home = _package(getattr(inner, "__module__", None))
        self._digests: dict[int, tuple[object, str]] = {}  # holding each value keeps its id its own
        self._depth = 0
        self.version = self._digest(player)[:16]

    def is_users(self, module: str | None, file: str | None) -> bool:
        """Whether code is not a library's. The package of the player itself never is."""
        package = _package(module)
        if package == "totem_sim":
            return False
        if not file:
            return package not in sys.stdlib_module_names
        if {"site-packages", "dist-packages"} & set(PurePath(file).parts):
            return package == self._home
        return not file.startswith(_STANDARD_LIBRARY)

    def _digest(self, value: object) -> str:
        if type(value) in _PLAIN:
            return repr(value)
        if id(value) not in self._digests and self._depth < _DEEPEST:
            self._digests[id(value)] = value, "itself"
            self._depth += 1
            parts = [self._digest(part) for part in self._parts(value)]
            self._depth -= 1
            self._digests[id(value)] = value, hashlib.sha256(repr(parts).encode()).hexdigest()
        return self._digests.get(id(value), (value, "deep"))[1]

    def _parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind in (list, tuple):
            return [kind.__name__, *value]
        if kind is dict:
            return ["dict", *value.keys(), *value.values()]
        if isinstance(value, set | frozenset):
            return [kind, *sorted(map(self._digest, value))]
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            return [value.co_code, value.co_exceptiontable, value.co_consts, names]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            return [self._members(value, None)]
        if _package(kind.__module__) == "numba" and hasattr(value, "py_func"):
            self._digest(value.py_func)
            if value.py_func in self.functions:
                self.jitted.append(value)
            return [value.py_func]
        return self._instance(value)

    def _function(self, function: FunctionType) -> list[object]:
        code, module = function.__code__, function.__globals__.get("__name__")
        held = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                held.append(cell.cell_contents)
        if not self.is_users(module, function.__globals__.get("__file__")):
            # A library's decorator may hold the user's function.
            wrapped = vars(function).get("__wrapped__")
            return [module, code.co_name, wrapped, *filter(inspect.isfunction, held)]
        self.functions.append(function)
        self.modules.add(function.__module__)
        names = names_in(function)
        used = [*globals_of(function).values(), *held, *self._imported_by(function)]
        return [
            code,
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
            *(self._members(v, names) if isinstance(v, ModuleType) else v for v in used),
        ]

    def _imported_by(self, function: FunctionType) -> Iterator[ModuleType]:
        """The user's modules that a function imports only when it is called."""
        steps = [i for i in instructions(function.__code__) if i.opname != "EXTENDED_ARG"]
        for level, step in zip(steps, steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(Exception):  # if it matters, the call will meet it again
                    package = function.__globals__.get("__package__")
                    name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                    private = PRIVATE_PREFIX.match(function.__module__)
                    if private and importlib.util.find_spec(private[0] + _package(name)):
                        name = private[0] + name  # a module beside a player's file
                    spec = importlib.util.find_spec(_package(name))
                    if spec and self.is_users(name, spec.origin if spec.has_location else None):
                        yield importlib.import_module(name)
                        yield sys.modules[_package(name)]

    def _members(
        self, module: ModuleType, names: set[str] | None, above: tuple[ModuleType, ...] = ()
    ) -> object:
        """What code that mentions these names can take from a module."""
        members = dict(sorted(vars(module).items()))
        if not self.is_users(module.__name__, members.get("__file__")):
            if _package(module.__name__) in sys.stdlib_module_names:
                return module.__name__
            plain = {n: v for n, v in members.items() if n in (names or ()) and type(v) in _PLAIN}
            return module.__name__, plain
        self.modules.add(module.__name__)
        if names is not None and names & {"getattr", "vars", "__dict__"}:
            names = None
        return {
            name: self._members(v, names, (*above, module)) if isinstance(v, ModuleType) else v
            for name, v in members.items()
            if (not name.startswith("__") if names is None else name in names)
            and not any(v is outer for outer in above)
        }

    def _class(self, kind: type) -> list[object]:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        if not self.is_users(kind.__module__, file):
            return [kind.__module__, kind.__qualname__]
        self.modules.add(kind.__module__)
        members = {
            name: member
            for name, member in sorted(vars(kind).items())
            if inspect.isfunction(member) or not (name == "_abc_impl" or name[0] == name[-1] == "_")
        }
        return [kind.__bases__, members]

    def _instance(self, value: Any) -> list[object]:
        kind = type(value)
        if isinstance(value, enum.Enum):
            return [kind, value.name, value.value]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, cached_property):
            return [value.func]
        if isinstance(value, MethodType):
            if isinstance(value.__self__, random.Random):
                return [value.__func__]  # as random.choice, whose state differs in every process
            return [value.__func__, value.__self__]
        if _package(kind.__module__) == "numpy" and hasattr(value, "tolist"):
            content = value.tolist() if value.dtype.hasobject else value.tobytes()
            return [str(value.dtype), value.shape, content]
        if isinstance(value, MappingProxyType):
            return [dict(value)]
        wrapped = inspect.getattr_static(value, "__wrapped__", None) and value.__wrapped__
        try:  # what pickle would keep of it
            reducer: Any = copyreg.dispatch_table.get(kind)
            kept = reducer(value) if reducer else value.__reduce_ex__(4)
            state = [list(part) if isinstance(part, Iterator) else part for part in kept]
        except Exception:  # a file or a lock, say, of which only the kind can be told
            state = []
        return [kind, wrapped, *state]


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from instructions(inner)


def names_in(function: FunctionType) -> set[str]:
    """The globals and attributes that a function mentions."""
    return {i.argval for i in instructions(function.__code__) if i.opcode in dis.hasname}


def globals_of(function: FunctionType) -> dict[str, Any]:
    used = [i.argval for i in instructions(function.__code__) if i.opname == "LOAD_GLOBAL"]
    return {name: function.__globals__[name] for name in used if name in function.__globals__}


def first_release_version(function: object) -> str:
    """The version by which the first release's stored runs know a function. Never change it."""

    def essence(value: Any, seen: set[int]) -> object:
        value = getattr(value, "py_func", value)
        if isinstance(value, int | float | str | bytes | None):
            return value
        if id(value) in seen:
            return ...
        seen = seen | {id(value)}
        if hasattr(value, "tolist") and not inspect.isclass(value):
            return value.tolist()
        if isinstance(value, dict | list | tuple):
            return [essence(v, seen) for v in (value.items() if isinstance(value, dict) else value)]
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, essence(value.co_consts, seen)
        if not inspect.isfunction(value):
            return type(value).__name__
        used = {
            name: v
            for name, v in globals_of(value).items()
            if not inspect.isfunction(v) or v.__globals__ is value.__globals__
        }
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        return essence([value.__code__, value.__defaults__, used, held], seen)

    return hashlib.sha256(repr(essence(function, set())).encode()).hexdigest()[:16]


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]
