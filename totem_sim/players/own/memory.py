"""Noticing a player that keeps something between calls, and so cannot be repeated.

Playing a few games again from their start would miss a player that forgets at each deal, which
threads still upset. So their turns are put to it again, last first. Compiled code keeps nothing.
"""

import logging
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import NamedTuple

from totem_sim.players.own.view import View
from totem_sim.players.registry import Choose, Player

_GAMES = 3
_SECONDS = 1.0  # after which a slow player gets no further game


class Asked(NamedTuple):
    player: Player
    function: Choose
    view: View  # a copy that the player has not seen
    answer: tuple[int, int]


overheard: ContextVar[list[Asked] | None] = ContextVar("overheard", default=None)
_tried: set[str] = set()  # by reading, so that a sweep warns once


def warn_of_memory(players: Iterable[Player], play: Callable[[range], object]) -> None:
    """Try the own players of a match, given its way to play games in this thread."""
    untried = {player.reading for player in players if player.is_own} - _tried
    if not untried:
        return
    _tried.update(untried)
    turns: list[Asked] = []
    token, start = overheard.set(turns), time.monotonic()
    try:
        for game in range(_GAMES):
            if time.monotonic() - start < _SECONDS:
                play(range(game, game + 1))
    finally:
        overheard.reset(token)
    fickle: dict[str, None] = {}
    for turn in reversed(turns):
        if turn.player.reading in untried and turn.player.name not in fickle and not _repeats(turn):
            fickle[turn.player.name] = None
    for name in fickle:
        logging.getLogger("totem_sim").warning(
            f"{name} chose differently when shown the same turn twice, so this run cannot be "
            "repeated, and its results may depend on --jobs: keep no state between calls."
        )


def _repeats(turn: Asked) -> bool:
    try:
        return tuple(turn.function(turn.view)) == turn.answer
    except (Exception, SystemExit):
        return False
