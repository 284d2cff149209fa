"""Which player is stronger? Every pair plays the same deals from both sides."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from totem_sim.analysis.common.options import Effort, Options, edited_setup, open_pool, sample
from totem_sim.analysis.common.result import Result, columns, timed
from totem_sim.errors import InputError
from totem_sim.findings.evidence import Caveat, Finding, Note
from totem_sim.findings.play import Duel, Ladder, duel
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, exactly, scaled
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.ratings import bradley_terry
from totem_sim.study import defaults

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


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tournament(Result):
    """Each pair's win rate, and a rating for each player."""

    scores: Scores

    @property
    def games(self) -> int:
        """For each pair."""
        return 2 * self.scores.moments[0].total(UNITS)

    def left_out(self) -> tuple[int, int]:
        games = self.games * len(self.scores.moments)
        return games - sum(moments.total("finished") for moments in self.scores.moments), games

    def pairs(self) -> list[tuple[int, int, int, Estimate]]:
        """The two places in the line-up, their finished games, and the first one's rate."""
        places = itertools.combinations(range(len(self.setup.players)), 2)
        return [
            (a, b, moments.total("finished"), rate)
            for (a, b), moments, rate in zip(
                places, self.scores.moments, self.scores.rates(), strict=True
            )
        ]

    def rate(self, a: int, b: int) -> Estimate:
        rate_of_pair = next(rate for x, y, _, rate in self.pairs() if {x, y} == {a, b})
        if rate_of_pair.value is not None and self.setup.players[a].plays_like(
            self.setup.players[b]
        ):
            return exactly(0.5, "they are the same player, on the same deals from both sides")
        return rate_of_pair if a < b else scaled(rate_of_pair, -1, 1)

    @cached_property
    def ladder(self) -> list[tuple[int, Estimate, str | None]]:
        """Best first: the place in the line-up, its rating, and "lower" or "upper" for a bound."""
        count = len(self.setup.players)
        blocks = self.scores.blocks[: self.games // 2]
        wins = np.zeros((len(blocks), count, count), np.int64)
        for pair, (a, b, _, _) in enumerate(self.pairs()):
            wins[:, a, b], wins[:, b, a] = blocks[:, pair].T
        won, lost = wins.sum(axis=(0, 2)), wins.sum(axis=(0, 1))
        ladder = [
            (n, rating, "lower" if not lost[n] else "upper" if not won[n] else None)
            if won[n] + lost[n]
            else (n, Estimate(), None)
            for n, rating in enumerate(bradley_terry(wins, self.setup.seed))
        ]
        return sorted(ladder, key=lambda entry: -round(entry[1].value or 0, 6))

    def duel(self, a: int, b: int) -> Duel:
        """Between two places in the line-up."""
        a, b = (a, b) if (self.rate(b, a).value or 0) <= 0.5 else (b, a)
        games = next(games for x, y, games, _ in self.pairs() if {x, y} == {a, b})
        labels = self.setup.labels
        return duel(labels[a], labels[b], self.rate(a, b), games, len(self.scores.moments))

    def conclude(self) -> Sequence[Finding]:
        steps = itertools.pairwise(place for place, _, _ in self.ladder)
        return [Ladder(tuple(itertools.starmap(self.duel, steps)))]

    def rows(self) -> list[dict[str, Any]]:
        labels = self.setup.labels
        return [
            {"a": labels[a], "b": labels[b], "games": games, **columns("rate", rate, "")}
            for a, b, games, rate in self.pairs()
        ]

    def json_keys(self) -> dict[str, Any]:
        labels = self.setup.labels
        return {
            "pairs": [
                {
                    "a": labels[a],
                    "b": labels[b],
                    "games": self.games,
                    "unfinished": self.games - done,
                    "rate": rate,
                }
                for a, b, done, rate in self.pairs()
            ],
            "ratings": [
                {"player": labels[n], "rating": r, "bound": bound} for n, r, bound in self.ladder
            ],
        }


def tournament(**options: Unpack[Options]) -> Tournament:
    """Play every pair of the players. `games` is for each pair, and is made even."""
    setup = edited_setup(options, Setup().edited({"players": defaults.ENTRANTS}))
    effort = Effort.read(options, defaults.GAMES["tournament"])
    if not 2 <= len(setup.players) <= MAX_ENTRANTS:
        raise InputError(
            f"a tournament takes 2 to {MAX_ENTRANTS} players, not {len(setup.players)}"
        )
    if setup.first.startswith("player"):
        raise InputError(f"first={setup.first} has no meaning in a tournament, where sides swap")
    with open_pool(options) as pool:
        return timed(run_tournament(pool, setup, effort), pool)


def run_tournament(pool: Pool, setup: Setup, effort: Effort) -> Tournament:
    scenarios = [
        Scenario(setup.with_players(pair).changed({"seats": "fixed"}))
        for a, b in itertools.combinations(setup.players, 2)
        for pair in ([a, b], [b, a])
    ]
    deals = replace(effort, games=(effort.games + 1) // 2)
    result = sample(
        pool,
        Task(scenarios, _count),
        deals,
        Scores.rates,
        lambda s: Tournament(setup=setup, scores=s),
    )
    if any(bound for _, _, bound in result.ladder):
        return replace(result, notes=(*result.notes, Note(Caveat.RATING_IS_A_BOUND)))
    return result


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
