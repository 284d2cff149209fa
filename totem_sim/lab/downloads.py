"""A design's files, and the commands that repeat its figures from them."""

import hashlib
from collections.abc import Sequence

from totem_sim.game.values import as_text
from totem_sim.runner.setup import Setup
from totem_sim.shell import command_line


def named(kind: str, text: str) -> dict[str, str]:
    # A browser renames a second board.toml, and the command would then read the older design.
    return {"name": f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.toml", "text": text}


def commands(setups: Sequence[Setup], measures: Sequence[str], games: int) -> list[str]:
    """One for all the player counts, unless the players differ."""
    fullest = setups[-1]
    design = ["--board", named("board", fullest.board.to_toml())["name"]]
    # Not the rules file: with a handicap for player 4, it would not suit a table of two.
    for key, value in fullest.differences().items():
        design += ["--set", f"{key}={as_text(value)}"]
    rest = ["--measure", as_text(list(measures)), "--games", str(games)]
    tables = [["--players", as_text(setup.labels)] for setup in setups]
    if fullest.equal_players:
        counts = as_text([len(setup.players) for setup in setups])
        tables = [["--players", fullest.labels[0], "--for-players", counts]]
    return [command_line(["totem-sim", "compare", *design, *table, *rest]) for table in tables]
