"""Who won, and how long games took. Tallies are integers, so their sum has no order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from totem_sim.engine.records import zeros
from totem_sim.engine.state import OUTCOME
from totem_sim.runner.match import Match
from totem_sim.stats.counts import added
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson

GROUPINGS = ("order", "colour", "player")


@dataclass(frozen=True)
class Tally:
    games: int
    # By even or odd game, first seat and winning seat. One half can choose what the other measures.
    seats: Any
    players: Any
    lengths: Any  # a histogram of the finished games' turns

    @classmethod
    def of(cls, games: range, outcomes: Any, count: int) -> "Tally":
        finished = outcomes["winner"] >= 0
        half = np.arange(games.start, games.stop) & 1
        cell = ((half * count + outcomes["first"]) * count + outcomes["winner"])[finished]
        return cls(
            len(games),
            np.bincount(cell, minlength=2 * count * count).reshape(2, count, count),
            np.bincount(winning_players(outcomes)[finished], minlength=count),
            np.bincount(outcomes["turns"][finished]),
        )

    @classmethod
    def empty(cls, count: int) -> "Tally":
        return cls.of(range(0), zeros(0, OUTCOME), count)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.seats + other.seats,
            self.players + other.players,
            added(self.lengths, other.lengths),
        )

    @property
    def finished(self) -> int:
        return int(self.players.sum())

    def wins(self, by: str) -> list[int]:
        if by == "player":
            return list(self.players.tolist())
        by_starter = self.seats.sum(axis=0).tolist()
        if by == "order":
            by_starter = [wins[first:] + wins[:first] for first, wins in enumerate(by_starter)]
        return list(map(sum, zip(*by_starter, strict=True)))

    def rates(self, by: str) -> list[Estimate]:
        return [wilson(wins, self.finished) for wins in self.wins(by)]

    def all_rates(self) -> list[Estimate]:
        return [rate for by in GROUPINGS for rate in self.rates(by)]


def winning_players(outcomes: Any) -> Any:
    """The winner's place in the line-up; meaningless for an unfinished game."""
    return outcomes["seating"][np.arange(len(outcomes)), outcomes["winner"]]


def tally_chunk(matches: Sequence[Match], games: range) -> Tally:
    return Tally.of(games, matches[0].play(games), len(matches[0].setup.players))
