"""tournament: which player is stronger? Every pair plays the same deals from both sides."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from totem_sim.errors import InputError
from totem_sim.output.exhibits import Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import cell, percent_cell, spoken
from totem_sim.runner.match import Match
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, reason_of, scaled, sign, simultaneous
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.ratings import bradley_terry
from totem_sim.study import defaults
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import Sampler, question

MAX_ENTRANTS = 16
_BLOCKS = 500  # deals are pooled in so many blocks for the bootstrap, which bounds its memory


@dataclass(frozen=True)
class Scores:
    moments: list[Moments]  # for each pair, with the deal as the unit
    blocks: Any  # by block and pair: the wins of a, and of b

    def __add__(self, other: "Scores") -> "Scores":
        moments = [a + b for a, b in zip(self.moments, other.moments, strict=True)]
        return Scores(moments, self.blocks + other.blocks)

    def rates(self) -> list[Estimate]:
        return [moments.rate(("wins", "finished")) for moments in self.moments]


@dataclass(frozen=True)
class Rating:
    place: int  # in the line-up
    rating: Estimate
    bound: str | None  # "lower" for a player who never lost, and "upper" for one who never won


class Tournament(Result):
    """Each pair's win rate, and a rating for each player."""

    scores: Scores

    question = "Which player is stronger?"
    keys = ("pairs", "ratings")
    main_column = "rate"

    @property
    def games(self) -> int:
        """For each pair."""
        return 2 * self.scores.moments[0].total(UNITS)

    @property
    def pairs(self) -> list[Row]:
        labels = itertools.combinations(self.setup.labels, 2)
        return [
            {"a": a, "b": b, "games": self.games}
            | {"unfinished": self.games - moments.total("finished"), "rate": rate}
            for (a, b), moments, rate in zip(
                labels, self.scores.moments, self.scores.rates(), strict=True
            )
        ]

    @property
    def ratings(self) -> list[Row]:
        return [
            {"player": self.setup.labels[entry.place], "rating": entry.rating, "bound": entry.bound}
            for entry in self.ladder
        ]

    @cached_property
    def ladder(self) -> list[Rating]:
        """Best first."""
        count = len(self.setup.players)
        blocks = self.scores.blocks[: self.games // 2]
        wins = np.zeros((len(blocks), count, count), np.int64)
        for pair, (a, b) in enumerate(self._places):
            wins[:, a, b], wins[:, b, a] = blocks[:, pair].T
        ratings = []
        for place, rating in enumerate(bradley_terry(wins, self.setup.seed)):
            won, lost = wins[:, place].any(), wins[:, :, place].any()
            if won == lost:
                ratings.append(Rating(place, rating if won else Estimate(), None))
            else:
                ratings.append(Rating(place, rating, "lower" if won else "upper"))
        return sorted(ratings, key=lambda entry: -round(entry.rating.value or 0, 6))

    def rate(self, a: int, b: int) -> Estimate:
        """How often one place in the line-up beats another."""
        rate = self.scores.rates()[self._places.index((min(a, b), max(a, b)))]
        if rate.value is not None and self.setup.players[a].plays_like(self.setup.players[b]):
            return exactly(0.5, "they are the same player, on the same deals from both sides")
        return rate if a < b else scaled(rate, -1, 1)

    def played(self) -> tuple[int, int]:
        """Of the pair that finishes least, as every rating rests on every pair."""
        return self.games, max(pair["unfinished"] for pair in self.pairs)

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.doubt or not any(entry.bound for entry in self.ladder):
            return super().warnings
        note = (
            "A player who never lost or never won has only a bound for a rating, which shifts the "
            "others too: read the differences between them."
        )
        return *super().warnings, note

    def headline(self) -> str:
        first, second = (entry.place for entry in self.ladder[:2])
        best, next_best = self.setup.labels[first], self.setup.labels[second]
        rate = self.rate(first, second)
        if reason_of(rate):
            return f"At the top, {best} is the same player as {next_best}."
        if sign(simultaneous(rate, len(self._places)), 0.5) <= 0:
            return f"At the top, {best} and {next_best} are too close to call."
        return (
            f"The strongest is {best}. It beats the next, {next_best}, in {spoken(rate)} of games."
        )

    def exhibits(self) -> list[Exhibit]:
        labels, order = self.setup.labels, [entry.place for entry in self.ladder]
        steps = {a: self.rate(a, b) for a, b in itertools.pairwise(order)}
        rows = [
            [
                labels[entry.place],
                _rating_cell(entry),
                percent_cell(steps[entry.place]) if entry.place in steps else "",
            ]
            for entry in self.ladder
        ]
        bars = [
            Bar(f"{labels[a]} against {labels[b]}", scaled(steps[a], 100))
            for a, b in itertools.pairwise(order)
        ]
        note = "Games are for each pair. A lead of 400 in rating means odds of ten to one."
        return [
            Table("The ladder", ["Player", "Rating", "Beats the next one down"], rows, note),
            Chart("How often each player beats the next one down", bars, line=(50, "even")),
        ]

    def details(self) -> list[Exhibit]:
        labels, order = self.setup.labels, [entry.place for entry in self.ladder]
        rows = [
            [labels[a], *(percent_cell(self.rate(a, b)) if a != b else "" for b in order)]
            for a in order
        ]
        return [
            Table("How often the row beats the column", ["", *(labels[n] for n in order)], rows)
        ]

    def rows(self) -> list[Row]:
        """Here `games` counts the finished ones."""
        return [pair | {"games": pair["games"] - pair["unfinished"]} for pair in self.pairs]

    @property
    def _places(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.setup.players)), 2))


@question(players=defaults.ENTRANTS)
def tournament(sampler: Sampler) -> Tournament:
    """Play every pair of the players. `games` is for each pair, and is made even."""
    setup = sampler.unchecked([2])
    count = len(setup.players)
    if not 2 <= count <= MAX_ENTRANTS:
        raise InputError(f"a tournament takes 2 to {MAX_ENTRANTS} players, not {count}")
    if setup.first.startswith("player"):
        raise InputError(f"first={setup.first} has no meaning in a tournament, where sides swap")
    entrants = [player.without_grudge() for player in setup.players]
    scenarios = [
        Scenario(setup.with_players(pair).changed({"seats": "fixed"}))
        for a, b in itertools.combinations(entrants, 2)
        for pair in ([a, b], [b, a])
    ]
    sampler.effort = replace(sampler.effort, games=(sampler.effort.games + 1) // 2)  # in deals
    return sampler.sample(
        Task(scenarios, _count), Scores.rates, lambda scores: Tournament(setup=setup, scores=scores)
    )


def _rating_cell(entry: Rating) -> str:
    if entry.bound == "lower" and entry.rating.low is not None:
        return f"at least {entry.rating.low:+.0f}"
    if entry.bound == "upper" and entry.rating.high is not None:
        return f"at most {entry.rating.high:+.0f}"
    return cell(entry.rating, signed=True)


def _count(matches: Sequence[Match], games: range) -> Scores:
    block = np.arange(games.start, games.stop) % _BLOCKS
    moments, blocks = [], np.zeros((_BLOCKS, len(matches) // 2, 2), np.int64)
    for pair in range(len(matches) // 2):
        wins = np.zeros((len(games), 2), np.int64)
        for side in range(2):
            outcomes = matches[2 * pair + side].play(games)
            wins[np.arange(len(games)), winning_players(outcomes) ^ side] += outcomes["winner"] >= 0
        moments.append(Moments.of({"wins": wins[:, 0], "finished": wins.sum(axis=1)}))
        np.add.at(blocks[:, pair], block, wins)
    return Scores(moments, blocks)
