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
        turns: dict[int, list[int]] = {}
        for game in self.games:
            if game.turns:
                turns.setdefault(game.players, []).append(game.turns)
        return {count: np.bincount(turns[count]).astype(np.int64) for count in sorted(turns)}

    @cached_property
    def logs(self) -> list[Logs]:
        return [Logs.of(histogram) for histogram in self.lengths.values()]

    @cached_property
    def seconds_per_turn(self) -> Estimate:
        return pace_of([(g.minutes, g.turns) for g in self.games if g.minutes and g.turns])

    def first_wins(self, count: int) -> tuple[int, int]:
        """How often the first player won, of the games whose starter and winner are known."""
        winners = [
            g.winner for g in self.games if g.players == count and g.winner and g.is_in_order
        ]
        return winners.count(1), len(winners)


def pace_of(games: Sequence[tuple[float, float]]) -> Estimate:
    """Seconds a turn: all the time over all the turns, from each game's minutes and turns."""
    if not games:
        return Estimate()
    size, all_turns = len(games), sum(turns for _, turns in games)
    pace = math.fsum(60 * minutes for minutes, _ in games) / all_turns
    if size == 1:
        return Estimate(pace)
    squares = math.fsum((60 * minutes - pace * turns) ** 2 for minutes, turns in games)
    variance = max(squares / (size - 1), 60**2 / 12)  # that of a time rounded to the minute
    arm = t_quantile(ALPHA, size - 1) * math.sqrt(size * variance) / all_turns
    return Estimate(pace, max(pace - arm, 0), pace + arm)
