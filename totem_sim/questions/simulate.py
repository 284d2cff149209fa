"""simulate: who wins, and how long do games last?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from totem_sim.errors import InputError
from totem_sim.files import StrPath, user_path
from totem_sim.game.flaws import flaws
from totem_sim.output.exhibits import Curves, Exhibit, Table
from totem_sim.output.numbers import cell, counted, percent, spoken
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import GROUPINGS, Tally, tally_chunk
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.counts import mean_and_sd, quantile
from totem_sim.stats.estimate import Estimate, scaled
from totem_sim.stats.rates import wilson
from totem_sim.study.defaults import EVEN_WITHIN
from totem_sim.study.result import Result, Row, frame
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Column
from totem_sim.study.seats import SEAT_KINDS, evenness, names_of, skill_hides_seats

if TYPE_CHECKING:
    from pandas import DataFrame

_NOUNS = {"order": "Turn order", "colour": "Colour", "player": "Player"}
_MOST_BINS = 60


@dataclass(frozen=True)
class Turns(Estimate):
    """The mean length of the finished games with its interval, and their spread."""

    sd: float | None = None
    median: float | None = None
    p95: float | None = None


class Simulation(Result):
    """Who won a run's games, and how long they took."""

    tally: Tally

    keys: ClassVar[Sequence[str]] = ("games", "unfinished", "unfinished_rate")
    main_column = "rate"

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
        median, p95 = self._median_and_p95
        return Turns(mean.value, mean.low, mean.high, sd, median.value, p95.value)

    @property
    def by_order(self) -> "DataFrame":
        return frame(self._wins("order"), "rate")

    @property
    def by_colour(self) -> "DataFrame":
        return frame(self._wins("colour"), "rate")

    @property
    def by_player(self) -> "DataFrame":
        return frame(self._wins("player"), "rate")

    def played(self) -> tuple[int, int]:
        return self.games, self.unfinished

    @property
    def warnings(self) -> tuple[str, ...]:
        return *map(str, flaws(self.setup.layout)), *super().warnings

    def headline(self) -> str:
        count, sentences = len(self.setup.players), []
        if not self.setup.equal_players:
            sentences.append(who_wins(self.setup, self.tally))
        if count > 1 and not skill_hides_seats(self.setup):
            first = spoken(self.tally.rates("order")[0])
            sentences.append(f"The first of {count} players wins {first} of games.")
        return " ".join([*sentences, f"A game lasts {self.turns.value:.0f} turns on average."])

    def shown(self, details: bool = False) -> list[Exhibit]:
        """What was counted is shown even where it gives no verdict."""
        return list(self.exhibits()) if self.doubt else super().shown(details)

    def exhibits(self) -> list[Exhibit]:
        if not self.tally.finished:
            return [self._lengths()]
        kinds = SEAT_KINDS if self.setup.equal_players else ("player", *SEAT_KINDS)
        rows = [
            [_NOUNS[by], name, percent(rate)]
            for by in kinds
            for name, rate in zip(names_of(self.setup, by), self.tally.rates(by), strict=True)
        ]
        note = f"A fair share is {100 / len(self.setup.players):.3g}%."
        wins = Table("Who wins", ["By", "", "Wins"], rows, note, labels=2)
        return [wins, self._lengths(), self._length_curve()]

    def rows(self) -> list[Row]:
        counts = {"games": self.games, "unfinished": self.unfinished}
        return [
            {"by": by, "name": str(row[by]), "wins": row["wins"], "rate": row["rate"]} | counts
            for by in GROUPINGS
            for row in self._wins(by)
        ]

    def document(self) -> dict[str, Any]:
        median, p95 = self._median_and_p95
        intervals = {
            "median_interval": [median.low, median.high],
            "p95_interval": [p95.low, p95.high],
        }
        wins = {f"by_{by}": self._wins(by) for by in GROUPINGS}
        return super().document() | {"turns": vars(self.turns) | intervals} | wins

    def config(self) -> dict[str, Any]:
        return self.setup.to_dict() | {"games": self.games}

    def _wins(self, by: str) -> list[Row]:
        names = range(1, len(self.setup.players) + 1) if by == "order" else names_of(self.setup, by)
        return [
            {by: name, "wins": wins, "rate": wilson(wins, self.tally.finished)}
            for name, wins in zip(names, self.tally.wins(by), strict=True)
        ]

    @cached_property
    def _median_and_p95(self) -> tuple[Estimate, Estimate]:
        return quantile(self.tally.lengths, 50), quantile(self.tally.lengths, 95)

    def _lengths(self) -> Table:
        headers = ["Mean", "Half end within", "19 in 20 end within", "Unfinished games"]
        row = [cell(length) for length in (self.turns, *self._median_and_p95)]
        row.append(f"{self.unfinished:,} of {self.games:,}")
        note = "Rates and lengths leave out the unfinished games, which are the longest."
        return Table("Turns in a game", headers, [row], note if self.unfinished else "", labels=0)

    def _length_curve(self) -> Curves:
        lengths, players = self.tally.lengths, len(self.setup.players)
        # Whole rounds, as games end more often early in a round.
        step = players * -(-len(lengths) // (players * _MOST_BINS))
        starts = np.arange(1, len(lengths), step)
        shares = {
            int(start) + (step - 1) / 2: scaled(wilson(int(games), self.tally.finished), 100)
            for start, games in zip(starts, np.add.reduceat(lengths, starts), strict=True)
            if start + step > np.flatnonzero(lengths)[0]
        }
        unit = f"Games, % in each {counted(step, 'turn')}"
        return Curves("How long a game lasts", "Turns, each of one card", unit, {"": shares})


@question()
def simulate(sampler: Sampler, *, out: StrPath | None = None, resume: bool = False) -> Simulation:
    """Play games and count who wins by turn order, colour and player, and how long games last.

    With `out`, each game is also stored as a row in that folder. `resume` continues the run in
    that folder; options that are left out are then the stored run's.
    """
    if out is not None:
        from totem_sim.study.store.runs import play_into  # pyarrow is slow to import

        return play_into(sampler, user_path(out), resume, Simulation)
    if resume:
        raise InputError("--resume needs --out, the folder of the run to continue")
    setup = sampler.setup
    task = Task([Scenario(setup)], tally_chunk)
    return sampler.sample(task, Tally.all_rates, lambda tally: Simulation(setup=setup, tally=tally))


def run_of(column: Column) -> Simulation | None:
    """A design's own games at one count, if it has played any."""
    setup, tally = column.setup, column.tally
    return Simulation(setup=setup, tally=tally) if setup and tally else None


def who_wins(setup: Setup, tally: Tally) -> str:
    """The sentence that an answer about unequal players starts with."""
    names = [player.name for player in setup.players]
    rates = tally.rates("player")
    place = max(range(len(names)), key=lambda place: rates[place].value or 0)
    leader, rate = names[place], rates[place]
    if names.count(leader) > 1:
        leader = setup.labels[place]
    return {
        "fair": f"The table is even: all are within {EVEN_WITHIN:g} points of a fair share.",
        "unfair": f"The table is uneven: {leader} wins {spoken(rate)} of games.",
        "undecided": f"It is not clear that the table is even: {leader} wins {spoken(rate)}.",
    }[evenness(tally)]
