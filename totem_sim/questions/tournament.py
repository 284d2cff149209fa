"""tournament: which player is stronger? Every pair plays the same deals from both sides."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from totem_sim.errors import InputError
from totem_sim.output.exhibits import Bar, Chart, Exhibit, Table
from totem_sim.output.numbers import cell, percent, spoken
from totem_sim.runner.match import Match
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, reason_of, scaled, sign, simultaneous
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.ratings import bradley_terry
from totem_sim.study import defaults
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question

MAX_ENTRANTS = 16
_WINS = "wins", "finished"
_BLOCKS = 500  # deals are pooled in so many blocks for the bootstrap, which bounds its memory


@dataclass(frozen=True)
class Scores:
    moments: list[Moments]  # for each pair, with the deal as the unit
    blocks: Any  # by block and pair: the wins of a, and of b

    def __add__(self, other: "Scores") -> "Scores":
        moments = [a + b for a, b in zip(self.moments, other.moments, strict=True)]
        return Scores(moments, self.blocks + other.blocks)

    def rates(self) -> list[Estimate]:
        return [moments.rate(_WINS) for moments in self.moments]


class Tournament(Measured):
    """`games` is for each pair. As every rating rests on every pair, `unfinished` is the worst."""

    scores: Scores

    keys = ("pairs", "ratings")
    main_column = "rate"

    @property
    def pairs(self) -> list[Row]:
        pairs, labels = [], itertools.combinations(self.setup.labels, 2)
        for (a, b), moments in zip(labels, self.scores.moments, strict=True):
            counts = {"games": self.games, "unfinished": self.games - moments.total("finished")}
            pairs.append({"a": a, "b": b, **counts, "rate": moments.rate(_WINS)})
        return pairs

    @property
    def ratings(self) -> list[Row]:
        return list(self._ladder.values())

    @cached_property
    def _ladder(self) -> dict[int, Row]:
        """By place in the line-up, best first. Who never lost, or never won, has only a bound."""
        count, blocks = len(self.setup.players), self.scores.blocks[: self.games // 2]
        wins = np.zeros((len(blocks), count, count), np.int64)
        for pair, (a, b) in enumerate(self._places):
            wins[:, a, b], wins[:, b, a] = blocks[:, pair].T
        rows: dict[int, Row] = {}
        for place, fitted in enumerate(bradley_terry(wins, self.setup.seed)):
            won, lost = wins[:, place].any(), wins[:, :, place].any()
            rating = fitted if won or lost else Estimate()
            rows[place] = {"player": self.setup.labels[place], "rating": rating, "bound": None}
            if won != lost:
                rows[place]["bound"] = "lower" if won else "upper"
        return dict(sorted(rows.items(), key=lambda item: -round(item[1]["rating"].value or 0, 6)))

    def rate(self, a: int, b: int) -> Estimate:
        """How often one place in the line-up beats another."""
        rate = self.scores.moments[self._places.index((min(a, b), max(a, b)))].rate(_WINS)
        if rate.value is not None and self.setup.players[a].plays_like(self.setup.players[b]):
            return exactly(0.5, "they are the same player, on the same deals from both sides")
        return rate if a < b else scaled(rate, -1, 1)

    def headline(self) -> str:
        first, second, *_ = self._ladder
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
        labels = self.setup.labels
        rows = [[entry["player"], _rating_cell(entry), ""] for entry in self.ratings]
        bars = []
        for row, (a, b) in zip(rows, itertools.pairwise(self._ladder), strict=False):
            row[-1] = percent(self.rate(a, b))
            bars.append(Bar(f"{labels[a]} against {labels[b]}", scaled(self.rate(a, b), 100)))
        note = "Games are for each pair. A lead of 400 in rating means odds of ten to one."
        if any(entry["bound"] for entry in self.ratings):
            note += " A bound on one rating shifts the others too: read their differences."
        return [
            Table("The ladder", ["Player", "Rating", "Beats the next one down"], rows, note),
            Chart("How often each player beats the next one down", bars, line=(50, "even")),
        ]

    def details(self) -> list[Exhibit]:
        rows = [[pair["a"], pair["b"], percent(pair["rate"])] for pair in self.pairs]
        return [Table("Every pair", ["Player", "Against", "Wins"], rows, labels=2)]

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

    def result(scores: Scores) -> Tournament:
        games = 2 * scores.moments[0].total(UNITS)
        unfinished = games - min(moments.total("finished") for moments in scores.moments)
        return Tournament(setup=setup, games=games, unfinished=unfinished, scores=scores)

    return sampler.sample(Task(scenarios, _count), Scores.rates, result)


def _rating_cell(entry: Row) -> str:
    rating, bound = entry["rating"], entry["bound"]
    if bound == "lower" and rating.low is not None:
        return f"at least {rating.low:+.0f}"
    if bound == "upper" and rating.high is not None:
        return f"at most {rating.high:+.0f}"
    return cell(rating, signed=True)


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
