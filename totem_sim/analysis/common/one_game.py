"""A run's set-up, or one of its games, from its options, its folder or a saved game."""

from collections.abc import Mapping
from typing import Any

from totem_sim.analysis.common.options import GameOptions, read_setup
from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path
from totem_sim.game import values
from totem_sim.output.numbers import counted
from totem_sim.runner.game import Game
from totem_sim.runner.setup import MAX_GAMES, Setup


def setup_of(stored: StrPath | None, options: Mapping[str, Any], game: int | None = None) -> Setup:
    """A stored run must hold the game, if one is named."""
    if stored is None:
        return read_setup(options)
    from totem_sim.analysis.common.stored import playable_setup  # pyarrow is slow to import
    from totem_sim.runner.store import StoredRun

    run = StoredRun.open(user_path(stored))
    if game is not None and game >= run.manifest.stored:
        held = counted(run.manifest.stored, "game")
        raise InputError(f"{stored} has no game {game}: it holds {held}, counted from 0")
    return playable_setup(run, options)


def one_game(
    number: object, stored: StrPath | None, saved: StrPath | None, options: Mapping[str, Any]
) -> Game:
    """A saved game, or else a run's game of that number, by default its first."""
    if saved is None:
        game = values.integer("game", 0 if number is None else number, 0, MAX_GAMES - 1)
        return Game.of(setup_of(stored, options, game), game)
    others = {"game": number, "from": stored}
    others |= {name: options.get(name) for name in GameOptions.__annotations__}
    for name, value in others.items():
        if value is not None:
            flag = "set" if name == "settings" else name
            raise InputError(
                f"a saved game has its own deal, players and rules, so --{flag} cannot go with it"
            )
    return Game.load(saved)
