"""A user's own player: compiled into the engine if numba can, called as plain Python if not."""

import ctypes
import inspect
import logging
import operator
import re
import traceback
import warnings
from collections.abc import Hashable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numba

from totem_sim.engine.machine import record_at
from totem_sim.engine.records import Address, address
from totem_sim.engine.state import FAILED, PLAYER, Public, Tables, Turn
from totem_sim.errors import InputError, quoted, unknown
from totem_sim.game.layout import Layout
from totem_sim.players.own import loading
from totem_sim.players.own.functions import CheckedCopies
from totem_sim.players.own.memory import Asked, overheard
from totem_sim.players.own.neighbours import SourceFile
from totem_sim.players.own.viewing import (
    GROUND,
    action_at,
    action_of,
    ground_of,
    narrower,
    view_at,
    view_of,
)
from totem_sim.players.registry import Choose, Player
from totem_sim.players.support.chooser import Chooser

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)
_log = logging.getLogger("totem_sim")


def prepare(layout: Layout, player: Player) -> Chooser:
    function = player.function or _loaded(player.name, player.sources)
    files = [source.file for source in player.sources] or [_file_of(function)]
    ground, kinds = ground_of(layout.board), len(layout.rules.cards)
    narrowed = narrower(kinds)
    failures: dict[int, str] = {}  # by the address of the turn, as each thread has its own

    def in_python(tables: int, position: int, turn: int, own: Address) -> int:
        if (turns := overheard.get()) is not None:
            unseen = narrowed(view_at(tables, position, turn, own))
            unseen = unseen._replace(stream=unseen.stream.copy())
        try:
            answer = function(narrowed(view_at(tables, position, turn, own)))
        except BaseException as error:  # ctypes would swallow it, and return a plausible 0
            failures[turn] = f"raised {_described(error, files)}"
            return FAILED
        try:
            card, to = map(operator.index, answer)
            action: int = action_at(tables, position, turn, card, to)
        except (TypeError, ValueError, OverflowError):
            action = FAILED
        if action == FAILED:
            failures[turn] = f"returned {quoted(answer)}, which is not one of view.actions"
        elif turns is not None:
            turns.append(Asked(player, function, unseen, (card, to)))
        return action

    def explain(tables: Tables, position: Public, turn: Turn) -> str:
        # Compiled code cannot say what went wrong, so the turn is played again in Python.
        if address(turn) not in failures:
            in_python(address(tables), address(position), address(turn), address(ground))
        return failures.pop(address(turn), "failed when compiled, though not in plain Python")

    # A file is loaded anew when it changes, but a function's globals may change at any time.
    reading = player.reading if player.function else ""
    key = function if isinstance(function, Hashable) else partial(function)
    if compiled := _compiled(key, player.name, reading, kinds):
        return Chooser(compiled.address, ground, compiled, explain)
    view_at.load(), action_at.load()
    slow = _CALLBACK(in_python)
    return Chooser(ctypes.cast(slow, ctypes.c_void_p).value or 0, ground, slow, explain)


@lru_cache(maxsize=16)
def _loaded(name: str, sources: tuple[SourceFile, ...]) -> Choose:
    file, _, function_name = name.rpartition(":")
    try:
        module = loading.load(sources)
    except (Exception, SystemExit) as error:
        reason = _described(error, [source.file for source in sources])
        raise InputError(f"{file} could not be loaded: {reason}") from None
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if function_name not in functions:
        raise unknown(f"function in {file}", function_name, functions or ["none: it has none"])
    function: Choose = getattr(functions[function_name], "py_func", functions[function_name])
    return function


@lru_cache(maxsize=16)
def _compiled(function: Choose, name: str, reading: str, kinds: int) -> Any:
    """The function as a PLAYER, or None. numba freezes globals, so each `reading` compiles anew."""

    def choose(tables: Tables, position: Public, turn: Turn, own: Address) -> int:
        try:
            action = checked(narrowed(view_of(tables, position, turn, record_at(own, GROUND))))
            return action_of(tables, position, turn, action[0], action[1])
        except Exception:  # a cfunc would swallow it, and return a plausible 0
            return FAILED

    copies, narrowed = CheckedCopies(function), numba.njit(narrower(kinds))
    _log.info(f"Compiling {name}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            checked = copies.of(function)
            compiled = numba.cfunc(PLAYER)(choose)
    except Exception as error:  # numba's refusals have no common type
        file = Path(_file_of(function)).name
        lines = re.findall(rf"{re.escape(file)}(?:\", line | \()(\d+)", str(error))
        place = f" (see line {lines[0]})" if lines else ""
        if isinstance(error, RecursionError):
            place = f" ({error})"
        _log.info(
            f"numba cannot compile {name}{place}, so it runs as plain Python, which is slow. "
            "docs/players.md says what compiles."
        )
        compiled = None
    if copies.has_own_randomness:
        _log.warning(
            f"{name} draws random numbers of its own, so this run cannot be repeated: use "
            "view.random()."
        )
    return compiled


def _file_of(function: Choose) -> str:
    return function.__code__.co_filename if inspect.isfunction(function) else "?"


def _described(error: BaseException, files: list[str]) -> str:
    """An error, with its last line in these files, of which the first is the player's."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
    place = f" at line {frames[-1].lineno}" if frames else ""
    if frames and frames[-1].filename != files[0]:
        place += f" of {Path(frames[-1].filename).name}"
    reason = loading.PRIVATE_PREFIX.sub("", str(error))
    return " ".join(f"{type(error).__name__}{place}: {reason}".split()).rstrip(":")
