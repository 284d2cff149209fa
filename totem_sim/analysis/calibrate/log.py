"""What a playtest log says by itself, and whether it looks like simulated games."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from totem_sim.analysis.common.simulation import Simulation
from totem_sim.game.playtests import Playtest
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, sign, t_quantile
from totem_sim.stats.extremes import Integers
from totem_sim.stats.matching import Logs, chance_of_disagreement, spread_ratio
from totem_sim.wording import numbers as wording

_ALPHA_A_CHECK = ALPHA / 3

Tables = Mapping[int, Simulation]  # by the number of players


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    finding: str  # a clause


@dataclass(frozen=True)
class Log:
    name: str
    games: list[Playtest]

    @cached_property
    def counts(self) -> list[int]:
        """The numbers of players, the commonest first."""
        seen = Counter(game.players for game in self.games)
        return sorted(seen, key=lambda count: (-seen[count], count))

    @cached_property
    def lengths(self) -> dict[int, Integers]:
        """A histogram of turns for each number of players that has any."""
        turns = {
            count: [game.turns for game in self.games if game.players == count and game.turns]
            for count in sorted(self.counts)
        }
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

    def minutes(self, count: int) -> list[float]:
        return [game.minutes for game in self.games if game.players == count and game.minutes]

    def pace_to_match(self, tables: Tables) -> float:
        """The seconds a turn at which these simulated games would take as long as the log's."""
        turns = sum(len(self.minutes(n)) * (run.turns.value or 0) for n, run in tables.items())
        return 60 * math.fsum(game.minutes or 0 for game in self.games) / turns

    def first_wins(self, count: int) -> tuple[int, int]:
        """How often the first player won, of the games whose winner is known."""
        winners = [game.winner for game in self.games if game.players == count and game.winner]
        return winners.count(1), len(winners)

    def simulated(self, tables: Tables) -> list[Logs]:
        """The simulation's counterpart of `logs`."""
        return [Logs.of(tables[count].tally.lengths) for count in self.lengths]

    def checks(self, tables: Tables) -> Iterator[Check]:
        """Those that this log allows. One that fits fails any of them at most 5% of the time."""
        simulated = self.simulated(tables)
        spread = spread_ratio(self.logs, simulated)
        if spread.value is not None:
            passed = not sign(spread_ratio(self.logs, simulated, _ALPHA_A_CHECK), 1)
            times = wording.figure(spread, " times")
            yield Check("spread", passed, f"its lengths vary {times} as much as simulated ones")
        if len(simulated) > 1:
            passed = chance_of_disagreement(self.logs, simulated) >= _ALPHA_A_CHECK
            counts = wording.listed([str(count) for count in self.lengths])
            need = "fit the same skill" if passed else "need different levels of skill"
            yield Check("player_counts", passed, f"its tables of {counts} {need}")
        if any(self.first_wins(count)[1] for count in self.counts if count > 1):
            yield self._first_player_check({n: run for n, run in tables.items() if n > 1})

    def _first_player_check(self, tables: Tables) -> Check:
        from scipy.special import bdtr, bdtrc

        wins, games, expected = 0, 0, np.zeros(3)
        for count, run in tables.items():
            won, known = self.first_wins(count)
            wins, games = wins + won, games + known
            expected += known * np.array(bounds(run.tally.rates("order")[0]))
        # The simulated rate has an error too, which matters beside a very long log.
        _, low, high = map(float, expected / games)
        chance = min(float(bdtr(wins, games, low)), float(bdtrc(wins - 1, games, high)))
        finding = (
            f"the first player won {wins:,} of {wording.counted(games, 'game')}, where the "
            f"simulation expects {expected[0]:,.0f}"
        )
        return Check("first_player", 2 * chance >= _ALPHA_A_CHECK, finding)
