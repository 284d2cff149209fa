"""What the games of a playtest log say by themselves."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from totem_sim.sheets.entries import Playtest
from totem_sim.stats.estimate import ALPHA, Estimate, t_quantile
from totem_sim.stats.extremes import Integers
from totem_sim.stats.matching import Logs


@dataclass(frozen=True)
class LoggedGames:
    games: Sequence[Playtest]

    @cached_property
    def counts(self) -> list[int]:
        """The numbers of players, the commonest first."""
        seen = Counter(game.players for game in self.games)
        return sorted(seen, key=lambda count: (-seen[count], count))

    @cached_property
    def lengths(self) -> dict[int, Integers]:
        """A histogram of turns for each number of players that has any."""
        turns = {count: self.turns(count) for count in sorted(self.counts)}
        return {count: np.bincount(seen).astype(np.int64) for count, seen in turns.items() if seen}

    @cached_property
    def logs(self) -> list[Logs]:
        return [Logs.of(histogram) for histogram in self.lengths.values()]

    @cached_property
    def seconds_per_turn(self) -> Estimate:
        """All the time over all the turns, of the games that have both."""
        timed = [(60 * g.minutes, g.turns) for g in self.games if g.minutes and g.turns]
        if not timed:
            return Estimate()
        size, turns = len(timed), sum(turns for _, turns in timed)
        pace = math.fsum(seconds for seconds, _ in timed) / turns
        if size == 1:
            return Estimate(pace)
        variance = math.fsum((seconds - pace * turns) ** 2 for seconds, turns in timed) / (size - 1)
        variance = max(variance, 60**2 / 12)  # that of a time rounded to the minute
        arm = t_quantile(ALPHA, size - 1) * math.sqrt(size * variance) / turns
        return Estimate(pace, max(pace - arm, 0), pace + arm)

    def turns(self, count: int) -> list[int]:
        return [game.turns for game in self.games if game.players == count and game.turns]

    def minutes(self, count: int) -> list[float]:
        return [game.minutes for game in self.games if game.players == count and game.minutes]

    def first_wins(self, count: int) -> tuple[int, int]:
        """How often the first player won, of the games whose starter and winner are known."""
        winners = [
            g.winner for g in self.games if g.players == count and g.winner and g.is_in_order
        ]
        return winners.count(1), len(winners)
