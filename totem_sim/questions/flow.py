"""flow: how do games go? Lead changes, comebacks, choices, blocking, cards and squares."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from totem_sim.engine.hands import copies_in
from totem_sim.game.squares import square_name
from totem_sim.output.exhibits import Exhibit, Picture, Table
from totem_sim.output.names import card_title
from totem_sim.output.numbers import cell, listed, spoken
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.counts import quantile
from totem_sim.stats.estimate import ALPHA, Estimate, normal_quantile, scaled
from totem_sim.stats.moments import Moments
from totem_sim.study.counting import columns_of, ratios_of
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.measures.games import Games, reviewed
from totem_sim.study.measures.measure import Measure
from totem_sim.study.result import Measured, Row
from totem_sim.study.sampler import Sampler, question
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


class Flow(Measured):
    """What happens within games."""

    stories: Stories

    keys = ("games", "unfinished", "measures", "cards", "squares", "notable_games")
    main_column = "value"

    @cached_property
    def measures(self) -> dict[str, Estimate]:
        """Rates are fractions."""
        return {
            m.key: ratio_of(m, self.stories.moments, ratios_of(m, [self.setup], m.key)[0][0])
            for m in _measures_of(self.setup)
        }

    @cached_property
    def cards(self) -> list[Row]:
        """For each card in the deck: its worth in the opening hand, and the turns it is held."""
        moments, rules, rows = self.stories.moments, self.setup.rules, []
        for card, copies in zip(rules.cards, rules.deck, strict=True):
            if copies:
                with_it = f"{card}.wins", f"{card}.dealt"
                without_it = f"{card}.other_wins", f"{card}.lacking"
                worth = moments.estimate({with_it: 1, without_it: -1})
                held = moments.estimate({(f"{card}.held", f"{card}.played"): 1})
                rows.append({"card": card, "opening_worth": worth, "turns_held": held})
        return rows

    @cached_property
    def squares(self) -> dict[str, Estimate]:
        """Moves that end on each square, in a game."""
        games, board = self.games, self.setup.board
        mean = self.stories.visits / games
        spread = np.maximum(self.stories.visits_squared - games * mean**2, 0) + 1
        arm = normal_quantile(ALPHA) * np.sqrt(spread / (games * max(games - 1, 1)))
        ends = np.stack([mean, np.maximum(mean - arm, 0), mean + arm], axis=1).tolist()
        return {square_name(s): Estimate(*ends[s]) for s in sorted(board.floor + board.centre)}

    @property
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

    def headline(self) -> str:
        measures = self.measures
        sentences = [
            f"Players have a real choice on {spoken(measures['real_choice'])} of turns, and do not "
            f"move on {spoken(measures['no_move'])}."
        ]
        comeback = measures.get("comeback", Estimate())
        if comeback.value is not None:
            sentences.append(f"A lead at half-way is lost {spoken(comeback)} of the time.")
        if len(self.setup.players) > 1:
            meetings = measures.get("interaction", measures["blocked"])
            sentences.append(f"Totems get in each other's way on {spoken(meetings)} of turns.")
        return " ".join(sentences)

    def exhibits(self) -> list[Exhibit]:
        rows = [
            [measure.label, cell(scaled(self.measures[measure.key], measure.scale))]
            for measure in _measures_of(self.setup)
        ]
        visits = {square: estimate.value or 0 for square, estimate in self.squares.items()}
        most = max(visits.values()) or 1
        heat = {square: round(count / most, 2) for square, count in visits.items()}
        key = f"Up to {most:.2g} moves a game end on a square."
        return [
            Table("How games go", ["", "Measured"], rows, hint="`show measures` defines them."),
            Picture("Where moves end", self.setup.board, {"heat": heat}, key),
        ]

    def details(self) -> list[Exhibit]:
        rows = [
            [
                card_title(card["card"]),
                cell(scaled(card["opening_worth"], 100), signed=True),
                cell(card["turns_held"]),
            ]
            for card in self.cards
        ]
        headers = ["Card", "Worth in the opening hand, points", "Turns that it waits"]
        note = "Opening hands with the card, against those without. `habits` has its later worth."
        games = listed(f"{number} ({kind})" for kind, number in self.notable_games.items())
        return [Table("Cards", headers, rows, note, hint=f"Games to replay: {games}.")]

    def rows(self) -> list[Row]:
        named = dict(self.measures)
        for key in ("opening_worth", "turns_held"):
            named |= {f"{key}.{card['card']}": card[key] for card in self.cards}
        named |= {f"visits.{square}": visits for square, visits in self.squares.items()}
        return [{"measure": name, "value": estimate} for name, estimate in named.items()]


@question()
def flow(sampler: Sampler) -> Flow:
    """Measure what happens within games, by a second pass over their turns."""

    def result(stories: Stories) -> Flow:
        games, finished = stories.tally.games, stories.tally.finished
        return Flow(setup=sampler.setup, games=games, unfinished=games - finished, stories=stories)

    task = Task([Scenario(sampler.setup)], _count, reviews=True)
    return sampler.sample(task, lambda stories: stories.tally.all_rates(), result)


def _measures_of(setup: Setup) -> list[Measure]:
    """Those that make sense here. Without effects, `interaction` is `blocked` again."""
    keys = [key for key in _KEYS.split() if key != "interaction" or setup.rules.effects]
    return [MEASURES[key] for key in keys if not MEASURES[key].known(setup)]


def _count(matches: Sequence[Match], games: range) -> Stories:
    return reduce(operator.add, map(_stories, reviewed(matches[0], games)))


def _stories(played: Games) -> Stories:
    counts = _card_counts(played.outcomes, played.stories, played.setup)
    for measure in _measures_of(played.setup):
        counts |= columns_of(measure, [played], measure.key)
    numbers, done = np.array(played.numbers), played.finished
    lengths, firsts = np.unique(played.outcomes["turns"][done], return_index=True)
    deficits = played.stories["deficit"]
    return Stories(
        played.tally(),
        Moments.of(counts),
        played.visits.sum(axis=0),
        (played.visits * played.visits).sum(axis=0),
        dict(zip(lengths.tolist(), numbers[done][firsts].tolist(), strict=True)),
        (-int(deficits.max()), int(numbers[deficits.argmax()])),
        numbers[~done][:1].tolist(),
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
