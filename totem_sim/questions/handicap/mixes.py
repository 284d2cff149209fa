"""Which mix of helps to try next at a whole table.

Four players have millions of mixes. So each player's helps are weighed alone, against the strongest
player; those weights predict every mix; and only the simplest that may be even are played.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from totem_sim.questions.handicap.helps import Help, Helps
from totem_sim.runner.tally import Tally
from totem_sim.stats.extremes import Floats
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import Column, Design, Scorecard

# A weight is the logarithm of a player's wins over those of one rival.
_USEFUL = -1.0, 1.0  # a help lighter than this is dropped, and one heavier is not added to
_START = 0.14  # about what the first turn weighs
_SAME_HELP = 4  # times as much is learnt about a help from its own trials as from others'
_FEWEST_GAMES = 200

Weights = Sequence[dict[Help, float]]  # by place in the line-up


def played(sampler: Sampler, designs: Iterable[Design], share: float) -> list[Column]:
    """Some tables side by side, on a share of the games."""
    count, games = len(sampler.setup.players), sampler.effort.games
    card = Scorecard({count: [("", design) for design in designs]}, [], paired=False)
    card.play(sampler.pool, count, max(int(games * share), min(_FEWEST_GAMES, games)))
    return card.columns


def weigh(sampler: Sampler, strongest: int) -> tuple[Weights, list[str]]:
    """Each player's helps, a piece fewer at a time until they are too much; and any refusals."""
    setup, table = sampler.setup, sampler.setup.edited({"first": "random"})
    rivals = [setup.players[strongest]] * (len(setup.players) - 1)
    weights: list[dict[Help, float]] = [{} for _ in setup.players]
    refused = []

    def alone(place: int, help: Help) -> Design:
        options = help.options(setup.handicaps[place]).items()
        design = Design(table.with_players([setup.players[place], *rivals]))
        return design.changed({f"player1.{option}": value for option, value in options})

    due = [
        (place, help)
        for place, has in enumerate(setup.handicaps)
        for help in Help.every(has)
        if not help.fewer_pieces
    ]
    while due:
        with sampler.stage("", 0.22):
            columns = played(sampler, (alone(*pair) for pair in due), 1 / 32)
        weighed, due = zip(due, columns, strict=True), []
        for (place, help), column in weighed:
            if not column.tally:
                refused.append(column.unplayable)
                continue
            wins = column.tally.players[0] + 0.5
            weights[place][help] = math.log(wins * len(rivals) / (column.tally.finished + 1 - wins))
            can_go_on = help.fewer_pieces < Help.most(setup.handicaps[place]).fewer_pieces
            if can_go_on and weights[place][help] < _USEFUL[1]:
                due.append((place, help._replace(fewer_pieces=help.fewer_pieces + 1)))
    return [own or {Help(): 0.0} for own in weights], refused


class Mixes:
    """Every mix of the helps that are worth having, as arrays with a row for each."""

    def __init__(self, weights: Weights, strongest: int, may_start: bool) -> None:
        self._weights, self._helps = weights, [_useful(own) for own in weights]
        self._starters = [None, *range(len(weights))] if may_start else [None]
        shape = [*map(len, self._helps), len(self._starters)]
        *self._choices, self._starter = np.indices(shape).reshape(len(shape), -1)
        kinds, notches = [], []
        for place, (helps, choice) in enumerate(zip(self._helps, self._choices, strict=True)):
            starts = self._starter == place + 1
            kinds.append(np.count_nonzero(helps, axis=1)[choice] + starts)
            notches.append(np.sum(helps, axis=1)[choice] + starts)
        order = kinds[strongest], np.sum(kinds, axis=0), np.sum(notches, axis=0)
        self._sizes = np.ravel_multi_index(order, [int(part.max()) + 1 for part in order])
        self._is_open = self._sizes > 0  # no help at all has been tried
        self._errors: dict[Helps, Floats] = {}  # of the predictions so far, by place

    def next(self, reach: float, largest: float) -> tuple[Helps, int, float] | None:
        """The simplest mix that may be within reach, or else the nearest; its size and likely miss.

        With a `largest` size, it must be smaller than that, and within reach.
        """
        odds = np.empty((len(self._helps), len(self._sizes)))
        for place, helps in enumerate(self._helps):
            weights = np.array([self._weight(place, help) for help in helps])
            odds[place] = weights[self._choices[place]] + _START * (self._starter == place + 1)
        np.exp(odds, out=odds)
        misses = 100 * np.abs(odds / odds.sum(axis=0) - 1 / len(odds)).max(axis=0)
        rows = np.flatnonzero(self._is_open & (self._sizes < largest) & (misses <= reach))
        if rows.size:
            rows = rows[self._sizes[rows] == self._sizes[rows].min()]
        elif math.isinf(largest):
            rows = np.flatnonzero(self._is_open)
        if not rows.size:
            return None
        row = rows[misses[rows].argmin()]
        self._is_open[row] = False
        each = tuple(h[choice[row]] for h, choice in zip(self._helps, self._choices, strict=True))
        return Helps(each, self._starters[self._starter[row]]), int(self._sizes[row]), misses[row]

    def learn(self, mix: Helps, tally: Tally) -> None:
        predicted = [
            own[help] + _START * (mix.starter == place)
            for place, (own, help) in enumerate(zip(self._weights, mix.each, strict=True))
        ]
        errors = np.log(tally.players + 0.5) - predicted
        self._errors[mix] = errors - errors.mean()

    def _weight(self, place: int, help: Help) -> float:
        """As weighed alone, and corrected by how the mixes so far came out."""
        errors = [errors[place] for errors in self._errors.values()]
        trust = [_SAME_HELP if mix.each[place] == help else 1 for mix in self._errors]
        return self._weights[place][help] + float(np.average([0, *errors], weights=[0.2, *trust]))


def _useful(weights: dict[Help, float]) -> list[Help]:
    """Those near the strongest player's own weight, or else the heaviest. The least comes first."""
    least = min(_USEFUL[0], *sorted(weights.values())[-3:])
    most = max(2 * _USEFUL[1], min(weights.values()))
    return sorted(help for help, weight in weights.items() if least <= weight <= most)
