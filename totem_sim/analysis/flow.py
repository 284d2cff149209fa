"""How do games go? Lead changes, comebacks, choices, blocking, cards and squares."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Unpack

import numpy as np

from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup, sample
from totem_sim.analysis.common.result import Result, columns, timed
from totem_sim.engine.hands import copies_in
from totem_sim.findings.evidence import Finding, unfinished_of
from totem_sim.findings.play import Course
from totem_sim.game.squares import square_name
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.counts import quantile
from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile
from totem_sim.stats.moments import Moments
from totem_sim.study import defaults
from totem_sim.study.counting import columns_of, ratios_of
from totem_sim.study.measures import catalogue
from totem_sim.study.measures.games import Games, reviewed
from totem_sim.study.measures.measure import Measure
from totem_sim.study.scorecard import ratio_of

_KEYS = "lead_changes comeback close_finish margin real_choice blocked interaction no_move"


@dataclass(frozen=True)
class Stories:
    tally: Tally
    moments: Moments
    visits: Any  # moves that ended on each square
    visits_squared: Any  # the sum over games of the square of that
    first_of_length: dict[int, int]  # the first finished game of each length
    comeback: tuple[int, int]  # minus the largest deficit overcome, and the first such game
    unfinished: list[int]  # the first unfinished game, if any

    def __add__(self, later: "Stories") -> "Stories":
        return Stories(
            self.tally + later.tally,
            self.moments + later.moments,
            self.visits + later.visits,
            self.visits_squared + later.visits_squared,
            later.first_of_length | self.first_of_length,
            min(self.comeback, later.comeback),
            self.unfinished or later.unfinished,
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Flow(Result):
    """What happens within games."""

    stories: Stories

    @property
    def games(self) -> int:
        return self.stories.tally.games

    @property
    def measures(self) -> dict[str, Estimate]:
        """Rates are fractions."""
        return {
            m.key: ratio_of(m, self.stories.moments, ratios_of(m, [self.setup], m.key)[0][0])
            for m in measures_of(self.setup)
        }

    def left_out(self) -> tuple[int, int]:
        return self.games - self.stories.tally.finished, self.games

    def cards(self) -> list[dict[str, Any]]:
        """For each card in the deck: its worth in the opening hand, and the turns it is held."""
        moments = self.stories.moments
        return [
            {
                "card": card,
                "opening_worth": moments.estimate(
                    {
                        (f"{card}.wins", f"{card}.dealt"): 1,
                        (f"{card}.other_wins", f"{card}.lacking"): -1,
                    }
                ),
                "turns_held": moments.estimate({(f"{card}.held", f"{card}.played"): 1}),
            }
            for card, copies in zip(self.setup.rules.cards, self.setup.rules.deck, strict=True)
            if copies
        ]

    def squares(self) -> dict[int, Estimate]:
        """Moves that end on each square, in a game."""
        n, board = self.games, self.setup.board
        mean = self.stories.visits / n
        spread = np.maximum(self.stories.visits_squared - n * mean**2, 0) + 1
        arm = normal_quantile(ALPHA) * np.sqrt(spread / (n * max(n - 1, 1)))
        return {
            s: Estimate(float(mean[s]), max(float(mean[s] - arm[s]), 0.0), float(mean[s] + arm[s]))
            for s in sorted(board.floor + board.centre)
        }

    def notable_games(self) -> dict[str, int]:
        stories, games = self.stories, {}
        if lengths := stories.first_of_length:
            median = int(quantile(stories.tally.lengths, 50).value or 0)
            ends = {"typical": median, "shortest": min(lengths), "longest": max(lengths)}
            games = {name: lengths[length] for name, length in ends.items()}
        if stories.comeback[0]:
            games["comeback"] = stories.comeback[1]
        if stories.unfinished:
            games["unfinished"] = stories.unfinished[0]
        return games

    def conclude(self) -> Sequence[Finding]:
        count = len(self.setup.players)
        held = [(card["card"], card["turns_held"]) for card in self.cards()]
        course = Course(count, self.measures, max(held, key=lambda pair: pair[1].value or 0))
        return [*filter(None, [unfinished_of(count, self.games, self.left_out()[0])]), course]

    def rows(self) -> list[dict[str, Any]]:
        named = list(self.measures.items())
        for key in ("opening_worth", "turns_held"):
            named += [(f"{key}.{card['card']}", card[key]) for card in self.cards()]
        named += [(f"visits.{square_name(s)}", visits) for s, visits in self.squares().items()]
        return [{"measure": name, **columns("value", estimate, "")} for name, estimate in named]

    def json_keys(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "unfinished": self.left_out()[0],
            "measures": self.measures,
            "cards": self.cards(),
            "squares": {square_name(square): visits for square, visits in self.squares().items()},
            "notable_games": self.notable_games(),
        }


def flow(**options: Unpack[Options]) -> Flow:
    """Measure what happens within games, by a second pass over their turns."""
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["flow"])
    with open_pool(options) as pool:
        return timed(run_flow(pool, setup, effort), pool)


def measures_of(setup: Setup) -> list[Measure]:
    """Those that make sense here. Without effects, `interaction` is `blocked` again."""
    keys = [key for key in _KEYS.split() if key != "interaction" or setup.rules.effects]
    return [catalogue.MEASURES[key] for key in keys if not catalogue.MEASURES[key].known(setup)]


def run_flow(pool: Pool, setup: Setup, effort: Effort) -> Flow:
    task = Task([Scenario(setup)], _count, reviews=True)
    return sample(
        pool, task, effort, lambda s: s.tally.all_rates(), lambda s: Flow(setup=setup, stories=s)
    )


def _count(matches: Sequence[Match], games: range) -> Stories:
    return reduce(operator.add, map(_stories, reviewed(matches[0], games)))


def _stories(played: Games) -> Stories:
    games, outcomes, stories, visits = (
        played.numbers,
        played.outcomes,
        played.stories,
        played.visits,
    )
    done, counts = played.finished, _card_counts(outcomes, stories, played.setup)
    for measure in measures_of(played.setup):
        counts |= columns_of(measure, [played], measure.key)
    lengths, firsts = np.unique(outcomes["turns"][done], return_index=True)
    deepest = int(stories["deficit"].argmax())
    return Stories(
        played.tally(),
        Moments.of(counts),
        visits.sum(axis=0),
        (visits * visits).sum(axis=0),
        dict(
            zip(
                lengths.tolist(), (games.start + np.flatnonzero(done)[firsts]).tolist(), strict=True
            )
        ),
        (-int(stories["deficit"][deepest]), games[deepest]),
        [games[index] for index in np.flatnonzero(~done)[:1]],
    )


def _card_counts(outcomes: Any, stories: Any, setup: Setup) -> dict[str, Any]:
    done = outcomes["winner"] >= 0
    counts: dict[str, Any] = {}
    for index, card in enumerate(setup.rules.cards):
        dealt = copies_in(outcomes["hands"][:, : len(setup.players)], index) > 0
        winner_had = dealt[np.arange(len(outcomes)), outcomes["winner"]]
        counts |= {
            f"{card}.dealt": done * dealt.sum(axis=1),
            f"{card}.lacking": done * (~dealt).sum(axis=1),
            f"{card}.wins": done & winner_had,
            f"{card}.other_wins": done & ~winner_had,
            f"{card}.held": stories["held"][:, index],
            f"{card}.played": stories["played"][:, index],
        }
    return counts
