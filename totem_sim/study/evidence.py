"""The gate that every verdict goes through: did enough games finish?"""

import math
from dataclasses import dataclass
from typing import Literal

from totem_sim.output.numbers import counted, round_up, spoken
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.rates import wilson
from totem_sim.study.scorecard import Column

FEWEST_GAMES = 30  # finished ones; with fewer, most intervals cannot be trusted
MOST_UNFINISHED = 0.01  # beyond this share, the games that happened to finish give no verdict
WORTH_A_NOTE = 0.001  # and beyond this one, a result says so


@dataclass(frozen=True)
class Doubt:
    """Why some games give no verdict."""

    kind: Literal["too few games", "games do not finish", "cannot be played"]  # fit for a cell
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def too_few(needed: float) -> Doubt:
    sentence = f"Too few games to say: it would take about {round_up(needed):,}."
    return Doubt("too few games", sentence)


def unplayable(reason: str) -> Doubt:
    return Doubt("cannot be played", f"It cannot be played: {reason}.")


def doubt_of(setup: Setup, games: int, unfinished: int, fewest: int = FEWEST_GAMES) -> Doubt | None:
    """Why so many games give no verdict, if so. One takes `fewest` finished games."""
    finished = games - unfinished
    limit = f"the limit of {counted(setup.rules.max_rounds, 'round')}"
    if games and not finished:
        return Doubt("games do not finish", f"No game finished. {games:,} stopped at {limit}.")
    if games >= fewest and unfinished > MOST_UNFINISHED * games:
        share = spoken(wilson(unfinished, games))
        sentence = f"Games do not finish: {share} reach {limit}, and the rest give no verdict."
        return Doubt("games do not finish", sentence)
    if finished < fewest:
        return too_few(math.ceil(fewest * games / finished) if games else fewest)
    return None


def finishes(tally: Tally) -> bool:
    """Whether these games pass the gate."""
    unfinished = tally.games - tally.finished
    return tally.finished >= FEWEST_GAMES and unfinished <= MOST_UNFINISHED * tally.games


def obstacle(column: Column) -> Doubt | None:
    """What keeps a design from being judged at this count, if anything."""
    if not column.setup:
        return unplayable(column.unplayable)
    finished = column.tally.finished if column.tally else 0
    return doubt_of(column.setup, column.games, column.games - finished)
