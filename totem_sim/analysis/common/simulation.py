"""The summary of a run: who won, and how long games took."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from totem_sim.analysis.common.result import Result, columns, frame
from totem_sim.findings.evidence import Finding, flaw_notes, unfinished_of
from totem_sim.findings.play import Length, NoGamesYet, StarterWins
from totem_sim.findings.seats import seat_rates, skill_hides_seats, who_wins
from totem_sim.runner.tally import GROUPINGS, Tally
from totem_sim.stats.counts import mean_and_sd, quantile
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson
from totem_sim.study.scorecard import Column

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Turns(Estimate):
    """The mean length of the finished games with its interval, and their spread."""

    sd: float | None = None
    median: float | None = None
    p95: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(Result):
    """Who won a run's games, and how long they took."""

    tally: Tally

    @property
    def games(self) -> int:
        return self.tally.games

    @property
    def unfinished(self) -> int:
        return self.tally.games - self.tally.finished

    @property
    def unfinished_rate(self) -> Estimate:
        return wilson(self.unfinished, self.games)

    @cached_property
    def turns(self) -> Turns:
        mean, sd = mean_and_sd(self.tally.lengths)
        return Turns(
            mean.value, mean.low, mean.high, sd, *(self.length_at(p).value for p in (50, 95))
        )

    @property
    def by_order(self) -> "DataFrame":
        return self._frame("order")

    @property
    def by_colour(self) -> "DataFrame":
        return self._frame("colour")

    @property
    def by_player(self) -> "DataFrame":
        return self._frame("player")

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def caveats(self) -> list[Finding]:
        return [*flaw_notes(self.setup), *super().caveats()]

    def length_at(self, percent: int) -> Estimate:
        return quantile(self.tally.lengths, percent)

    def entries(self, by: str) -> list[tuple[int | str, int, Estimate]]:
        """The name, wins and rate of each place in the order, colour or player."""
        rates = seat_rates(self.setup, self.tally, by)
        return [(r.seat, wins, r.rate) for r, wins in zip(rates, self.tally.wins(by), strict=True)]

    def conclude(self) -> Sequence[Finding]:
        if not self.games:
            return [NoGamesYet()]
        count = len(self.setup.players)
        if unfinished := unfinished_of(count, self.games, self.unfinished):
            return [unfinished, Length(count, self.turns, is_lower_bound=True)]
        findings: list[Finding] = [*who_wins(self.setup, self.tally)]
        if count > 1 and not skill_hides_seats(self.setup):
            findings.append(StarterWins(count, self.tally.rates("order")[0]))
        return [*findings, Length(count, self.turns, is_lower_bound=False)]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"by": by, "name": str(name), "wins": wins, **columns("rate", rate, "")}
            | {"games": self.games, "unfinished": self.unfinished}
            for by in GROUPINGS
            for name, wins, rate in self.entries(by)
        ]

    def json_keys(self) -> dict[str, Any]:
        spread = {key: getattr(self.turns, key) for key in ("sd", "median", "p95")}
        ends = {"median_interval": self.length_at(50), "p95_interval": self.length_at(95)}
        return {
            "games": self.games,
            "unfinished": self.unfinished,
            "unfinished_rate": self.unfinished_rate,
            "turns": self.turns.to_dict() | spread | {k: [e.low, e.high] for k, e in ends.items()},
            **{
                f"by_{by}": [{by: n, "wins": wins, "rate": r} for n, wins, r in self.entries(by)]
                for by in GROUPINGS
            },
        }

    def config(self) -> dict[str, Any]:
        return self.setup.to_dict() | {"games": self.games}

    def _frame(self, by: str) -> "DataFrame":
        return frame(
            {by: n, "wins": wins, **columns("rate", r, "")} for n, wins, r in self.entries(by)
        )


def run_of(column: Column) -> Simulation | None:
    """A design's own games at one count, if it has played any."""
    setup, tally = column.setup, column.tally
    return Simulation(setup=setup, tally=tally) if setup and tally else None
