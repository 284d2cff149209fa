"""What the analyses that play positions out share."""

from collections.abc import Mapping
from typing import Any

from totem_sim.analysis.common.options import WorkOptions
from totem_sim.findings.evidence import AboutGame, Caveat, Finding, Note
from totem_sim.game import values
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.game import Game


class BudgetOptions(WorkOptions, total=False):
    """And how many games to play out."""

    games: int | str | None


def read_budget(options: Mapping[str, Any], most: int) -> int | None:
    games = options.get("games")
    return None if games is None else values.integer("games", games, 1, most)


def game_notes(game: Game) -> tuple[Finding, ...]:
    """What to know about chances that are played out from a game."""
    people = [Note(Caveat.PEOPLE_PLAYED_OUT, (DEFAULT_PLAYER,))] if game.humans else []
    return *map(AboutGame, game.notes), *people
