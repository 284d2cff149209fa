"""What players can do to each other: hits, ganging up and kingmaking."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from totem_sim.game.layout import Handicap
from totem_sim.players.registry import Player
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, exactly, not_applicable
from totem_sim.study.measures.measure import GameSource, Measure

if TYPE_CHECKING:
    from totem_sim.study.measures.games import Games

_FEWEST = 3  # a victim, a bully and one more
_SHARE = 1 / 8  # of the games


def _with_and_without_grudge(bullies: int, setup: Setup) -> list[Setup]:
    """Blockers with these players' handicaps. So many of the others pick on the first."""
    calm = [
        Player("blocker", tuple(pair for pair in player.given if pair[0] in Handicap._fields))
        for player in setup.players
    ]
    hostile = list(calm)
    hostile[1 : 1 + bullies] = [bully.with_option("picks_on", 1) for bully in calm[1 : 1 + bullies]]
    return [setup.with_players(table).changed({"seats": "shuffled"}) for table in (hostile, calm)]


def _bystanders(games: Games) -> range:
    return range(2, len(games.setup.players))


def _victim_over_bystanders(games: Games) -> Any:
    """Summed over the bystanders: the victim's win, less that one's."""
    victim = games.won("player", 0).astype(int)
    return sum(victim - games.won("player", place) for place in _bystanders(games))


def _needs_a_third(setup: Setup) -> Estimate | None:
    return not_applicable("it needs three players") if len(setup.players) < _FEWEST else None


def _no_hits(setup: Setup) -> Estimate | None:
    if not setup.rules.has_hits:
        return exactly(0, "no card can hit")
    if len(setup.players) == 1:
        return exactly(0, "a hit takes a rival")
    if all(handicap.hit_limit == 0 for handicap in setup.handicaps):
        return exactly(0, "every totem is safe")
    return None


def _no_complete_hits(setup: Setup) -> Estimate | None:
    return _no_hits(setup) if setup.rules.hit_complete else exactly(0, "a complete totem is safe")


HOSTILITY = [
    Measure(
        "ganging_up", "loss to ganging up", "points", 2,
        "The wins that a player loses when all the others pick on it.",
        lambda games: games.won("player", 0), is_contrast=True,
        source=GameSource("all bullies", partial(_with_and_without_grudge, 3), _SHARE),
        better=-1, known=_needs_a_third, fewest_players=_FEWEST, short="ganging up",
    ),
    Measure(
        "kingmaking", "power of a kingmaker", "points", 2,
        "When one player picks on another: what the bystanders gain on average, plus what the "
        "victim loses.",
        _victim_over_bystanders, lambda games: games.finished * len(_bystanders(games)),
        is_contrast=True,
        source=GameSource("one bully", partial(_with_and_without_grudge, 1), _SHARE),
        better=-1, known=_needs_a_third, fewest_players=_FEWEST, short="kingmaking",
    ),
    Measure(
        "hits", "number of hits on each totem", "a game", 0.1,
        "How often a rival's swap or bump ends on a player's totem, in a finished game.",
        lambda games: games.finished * games.hits,
        lambda games: games.finished * len(games.setup.players),
        better=-1, known=_no_hits, short="hits",
    ),
    Measure(
        "complete_hits", "share of games that hit a complete totem", "%", 2,
        "Finished games in which a complete totem is hit.",
        lambda games: games.finished * games.outcomes["complete_hit"],
        better=-1, known=_no_complete_hits, short="% complete hits",
    ),
]  # fmt: skip
