"""One game of a run, by its number."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.options import read_setup
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.runner.game import Game
from totem_sim.runner.setup import MAX_GAMES


def numbered_game(number: object, stored: StrPath | None, options: Mapping[str, Any]) -> Game:
    """That game played again, given the options of its run or the folder that stores it."""
    game = values.integer("game", number, 0, MAX_GAMES - 1)
    if stored is None:
        return Game.of(read_setup(options), game)
    from totem_sim.analysis.common.stored import playable_setup  # pyarrow is slow to import
    from totem_sim.runner.store import StoredRun

    run = StoredRun.open(Path(stored))
    if game >= run.manifest.stored:
        held = wording.counted(run.manifest.stored, "game")
        raise InputError(f"{stored} has no game {game}: it holds {held}, counted from 0")
    return Game.of(playable_setup(run, options), game)
