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
    """One for all the player counts, unless their players or their rules differ."""
    board = named("board", setups[0].board.to_toml())["name"]

    def command(setup: Setup, *table: str) -> str:
        words = ["totem-sim", "compare", "--board", board]
        # Not the rules file: with a handicap for player 4, it would not suit a table of two.
        for key, value in setup.differences().items():
            words += ["--set", f"{key}={as_text(value)}"]
        return command_line(
            [*words, *table, "--measure", ",".join(measures), "--games", str(games)]
        )

    fullest, counts = setups[-1], as_text([len(setup.players) for setup in setups])
    if fullest.equal_players and not fullest.rule_set.for_players:
        return [command(fullest, "--players", fullest.labels[0], "--for-players", counts)]
    return [command(setup, "--players", as_text(setup.labels)) for setup in setups]
