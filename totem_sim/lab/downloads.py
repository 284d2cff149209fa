"""A design's files, and the commands that repeat its figures from them."""

import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import replace

from totem_sim.game.board import Board
from totem_sim.game.values import as_text
from totem_sim.runner.setup import Setup


def board_file(board: Board) -> dict[str, str]:
    return _file("board", board.to_toml())


def rules_file(setup: Setup) -> dict[str, str]:
    """Without the players' options: one for player 4 would make the file useless for two."""
    return _file("rules", replace(setup, line_up=()).to_toml())


def commands(setups: Sequence[Setup], measures: Sequence[str], games: int) -> list[str]:
    """One for all the player counts, unless the players differ."""
    fullest = setups[-1]
    files = ["--board", board_file(fullest.board)["name"], "--rules", rules_file(fullest)["name"]]
    rest = ["--measure", as_text(list(measures)), "--games", str(games)]
    tables = [["--players", as_text(setup.labels)] for setup in setups]
    if fullest.equal_players:
        counts = as_text([len(setup.players) for setup in setups])
        tables = [["--players", fullest.labels[0], "--for-players", counts]]
    return [shlex.join(["totem-sim", "compare", *files, *table, *rest]) for table in tables]


def _file(kind: str, text: str) -> dict[str, str]:
    # A browser renames a second board.toml, and the command would then read the older design.
    return {"name": f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.toml", "text": text}
