"""Packing a task for a cluster, so that a user's player arrives as it is here, or not at all."""

import importlib
import io
import pickle
import sys
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import lru_cache
from types import ModuleType
from typing import Any

import cloudpickle

from totem_sim.errors import InputError
from totem_sim.players.own.neighbours import outside_imports
from totem_sim.players.own.reach import Reach
from totem_sim.players.registry import Choose, Player
from totem_sim.runner.task import Task

_ADVICE = "put the player in a file, and name it as FILE.py:FUNCTION"
_registering = threading.Lock()  # cloudpickle has one list of modules for the whole process


def packed(task: Task[Any]) -> bytes:
    """What `pickle.loads` turns back into the task."""
    content = io.BytesIO()
    _Packer(content).dump(task)
    return content.getvalue()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Player) and value.sources:
            loaded = [sys.modules.get(name) for name in outside_imports(value.sources)]
            versions = {module.__name__: _version_of(module) for module in loaded if module}
            return _checked, (vars(value), {name: v for name, v in versions.items() if v})
        if not isinstance(value, Player) or value.function is None:
            return super().reducer_override(value)
        reach = Reach(value.function)
        try:
            code = _pickled(value.function, reach.modules)
        except Exception as error:  # pickle's refusals have no common type
            raise InputError(
                f"{value.name} cannot be sent to a cluster ({error}): {_ADVICE}"
            ) from None
        return _unpacked, (replace(value, function=None), code, reach.version)


def _version_of(module: ModuleType) -> str | None:
    """A hash of what a module holds now, if it is the user's."""
    if not Reach(None).is_users(module.__name__, getattr(module, "__file__", None)):
        return None
    held = sorted(vars(module).items())
    return Reach({n: v for n, v in held if n[:2] != "__" and not isinstance(v, ModuleType)}).version


def _checked(fields: dict[str, Any], versions: dict[str, str]) -> Player:
    """A player's file brings its neighbours, but finds the user's other modules on the worker."""
    for name, version in versions.items():
        with suppress(ImportError):  # the file may put it on the path, or will say that it fails
            if _version_of(importlib.import_module(name)) != version:
                raise InputError(
                    f"on a worker, {name} holds other code or values than here: put it beside "
                    f"{fields['name'].rpartition(':')[0]}, or pass the player as a function"
                )
    return Player(**fields)


def _pickled(function: Choose, modules: set[str]) -> bytes:
    """Pickle would send imported code by name, and a worker would import its own copy of that."""
    with _registering, ExitStack() as undo:
        for name in (modules & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        code: bytes = cloudpickle.dumps(function)
        return code


def _unpacked(player: Player, code: bytes, version: str) -> Player:
    try:
        if Reach(_function(code)).version != version:
            _function.cache_clear()  # it may have changed since an earlier task
        function = _function(code)
    except Exception as error:
        raise InputError(f"a worker cannot load {player.name} ({error}): {_ADVICE}") from None
    if Reach(function).version != version:
        raise InputError(
            f"on a worker, {player.name} would use other code or values than here: {_ADVICE}"
        )
    return replace(player, function=function)


@lru_cache(maxsize=16)  # so that a worker compiles a player once, not for each task
def _function(code: bytes) -> Choose:
    function: Choose = pickle.loads(code)
    return function
