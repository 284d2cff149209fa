"""What spiteful neighbours do: the same deals are played with none, with one, and with all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from totem_sim.errors import InputError
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import ALPHA, Estimate
from totem_sim.stats.moments import Moments, Ratio
from totem_sim.study.measures.arrangements import Arrangements

_TABLES = ("none", "one", "all")  # how many of the players are spiteful


@dataclass(frozen=True)
class Spite:
    """Changes are from the games without spite. Rates are fractions."""

    games: int  # in all
    deals: int
    unfinished: int  # of those deals, at the table with the most
    turns: Estimate  # if everybody is spiteful
    turns_change: Estimate
    victim: Estimate  # the win rate of the player to the right of the only spiteful one
    victim_change: Estimate


def measure_spite(pool: Pool, setup: Setup, colour: str, games: int) -> Spite:
    """In fixed seats the lone victim is this colour. An InputError says why spite is unusable."""
    count = len(setup.players)
    spiteful = [n for n, player in enumerate(setup.players, 1) if player.options["spite"]]
    plain = setup.changed({"spite": False} | {f"player{n}.spite": False for n in spiteful})
    neighbour = setup.fixed_seating[(setup.layout.colours.index(colour) + 1) % count]
    tables = [plain, plain.changed({f"player{neighbour + 1}.spite": True})]
    tables.append(plain.changed({"spite": True}))
    if all(len(Arrangements(plain, other)) == 1 for other in setup.layout.colours):
        raise InputError("every arrangement is the same game, so there is nothing to choose")
    deals = games // len(tables)
    moments = pool.total(
        Task(list(map(Scenario, tables)), partial(_count, neighbour)), range(deals)
    )
    spread = moments.spread(_turns("none"))
    return Spite(
        games=deals * len(tables),
        deals=deals,
        unfinished=deals - min(moments.total(f"{table}.finished") for table in _TABLES),
        turns=moments.estimate({_turns("all"): 1}),
        turns_change=moments.paired_difference(_turns("all"), _turns("none"), ALPHA, spread),
        victim=moments.rate(_victim("one")),
        victim_change=moments.paired_difference(_victim("one"), _victim("none"), ALPHA, None),
    )


def _turns(table: str) -> Ratio:
    return f"{table}.turns", f"{table}.finished"


def _victim(table: str) -> Ratio:
    return f"{table}.victim", f"{table}.finished"


def _count(neighbour: int, matches: Sequence[Match], games: range) -> Moments:
    counts, seats = {}, len(matches[0].setup.players)
    for table, match in zip(_TABLES, matches, strict=True):
        outcomes = match.play(games)
        finished = outcomes["winner"] >= 0
        winners_left = outcomes["seating"][np.arange(len(games)), (outcomes["winner"] + 1) % seats]
        counts[f"{table}.finished"] = finished
        counts[f"{table}.turns"] = finished * outcomes["turns"]
        counts[f"{table}.victim"] = finished & (winners_left == neighbour)
    return Moments.of(counts)
