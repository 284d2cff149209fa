"""Packing a task for a cluster, so that a user's player plays there as it does here."""

import io
import pickle
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import cloudpickle

from totem_sim.engine.streams import Draws
from totem_sim.errors import InputError
from totem_sim.players.own.functions import is_users
from totem_sim.players.registry import Choose, Player
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Task, interruptibly

_SAMPLE = range(30)
_ADVICE = "put the player in a file, with its own modules beside it, and name it FILE.py:FUNCTION"
_registering = threading.Lock()  # cloudpickle has one list of modules for the whole process


def packed(task: Task[Any]) -> bytes:
    """The task, with a sample of each own player's games: a worker may import other modules."""
    tables = {
        player.reading: scenario.setup
        for scenario in task.scenarios
        for player in scenario.setup.players
        if player.is_own
    }
    samples = [(setup, interruptibly(partial(_sample, setup))) for setup in tables.values()]
    content = io.BytesIO()
    _Packer(content).dump((task, samples))
    return content.getvalue()


def unpacked(content: bytes) -> Task[Any]:
    parts: tuple[Task[Any], list[tuple[Setup, list[int] | None]]] = pickle.loads(content)
    task, samples = parts
    for setup, sample in samples:
        if sample is not None and _sample(setup) != sample:
            own = dict.fromkeys(player.name for player in setup.players if player.is_own)
            raise InputError(
                f"on a worker, {' or '.join(own)} plays other games than here, so it finds other "
                f"code or values there: {_ADVICE}"
            )
    return task


def _sample(setup: Setup) -> list[int] | None:
    """The lengths of some games. None if they do not even repeat here, of which `prepare` warns."""
    match = Match(setup, Draws())
    first, second = (match.play(_SAMPLE)["turns"].tolist() for _ in range(2))
    return first if first == second else None


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, Player) or value.function is None:
            return super().reducer_override(value)
        try:
            code = _pickled(value.function)
        except Exception as error:  # pickle's refusals have no common type
            raise InputError(
                f"{value.name} cannot be sent to a cluster ({error}): {_ADVICE}"
            ) from None
        return _with_function, (replace(value, function=None), code)


def _pickled(function: Choose) -> bytes:
    """Pickle would send imported code by name, and a worker would import its own copy of that."""
    with _registering, ExitStack() as undo:
        for name in sys.modules.keys() - cloudpickle.list_registry_pickle_by_value():
            names = getattr(sys.modules[name], "__dict__", {})
            is_source = names.get("__name__") == name and str(names.get("__file__")).endswith(".py")
            if is_source and is_users(names, function):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        code: bytes = cloudpickle.dumps(function)
        return code


def _with_function(player: Player, code: bytes) -> Player:
    try:
        return replace(player, function=_function(code, player.reading))
    except Exception as error:
        raise InputError(f"a worker cannot load {player.name} ({error}): {_ADVICE}") from None


@lru_cache(maxsize=16)  # so that a worker compiles a player once a reading, not for each task
def _function(code: bytes, reading: str) -> Choose:
    function: Choose = pickle.loads(code)
    return function
