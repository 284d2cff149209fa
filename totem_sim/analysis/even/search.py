"""Searching for the simplest helps that even out a table.

Four players have millions of mixes. So each player's helps are weighed alone, against the strongest
player; those weights predict every mix; and only the simplest that may be even are played.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from totem_sim.analysis.even.helps import Help, Helps
from totem_sim.errors import InputError
from totem_sim.findings.evidence import finishes
from totem_sim.findings.family import evenness, largest_miss
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally
from totem_sim.stats.extremes import Floats
from totem_sim.study.counting import Counts
from totem_sim.study.scorecard import Column, Design, Scorecard, fitted

# A weight is the logarithm of a player's wins over those of one rival.
_USEFUL = -1.0, 1.0  # a help lighter than this is dropped, and one heavier is not added to
_START = 0.14  # about what the first turn weighs
_SLACK = 2.5  # points by which a prediction may be too gloomy
_SAME_HELP = 4  # times as much is learnt about a help from its own trials as from others'
_WEIGHING, _STAGES = 1 / 32, (1 / 16, 1 / 4, 1)  # shares of the games
_FEWEST_GAMES = 200
_MOST_TRIALS, _MOST_LONG_SHOTS = 60, 6


class Search:
    def __init__(self, pool: Pool, setup: Setup, games: int, within: float) -> None:
        self._pool, self.setup, self._games, self._within = pool, setup, games, within
        self._counts: Counts = {}
        self.unhelped = Helps((Help(),) * len(setup.players))
        self.tried: dict[Helps, Tally] = {}
        self.refusals: list[str] = []

    def play(self, designs: Iterable[Design], share: float) -> list[Column]:
        count = len(self.setup.players)
        card = Scorecard({count: [("", design) for design in designs]}, [], self._counts, False)
        card.play(self._pool, count, max(int(self._games * share), min(_FEWEST_GAMES, self._games)))
        return card.columns

    def design(self, helps: Helps) -> Design:
        return fitted(self.setup, lambda setup: setup.changed(helps.settings(setup)))

    @property
    def strongest(self) -> int:
        return int(np.argmax(self.tried[self.unhelped].players))

    def best(self) -> Helps:
        """The simplest that is surely even, or else the nearest."""
        with self._pool.stage("playing without help", 0.05):
            is_even = self._attempt(self.unhelped)
        if self.unhelped not in self.tried:
            raise InputError(self.refusals[0])
        if is_even or not finishes(self.tried[self.unhelped]):
            return self.unhelped
        with self._pool.stage("weighing each help", 0.6):
            mixes = _Mixes(self._weights(), self.strongest, self.setup.first == "random")
        best, long_shots = None, 0
        for _ in range(_MOST_TRIALS):
            helps, miss = mixes.next(self.tried, self._within + _SLACK, best)
            long_shots += miss > self._within + _SLACK
            if helps is None or long_shots > _MOST_LONG_SHOTS:
                break
            with self._pool.stage("trying mixes of help", 0.02):
                best = helps if self._attempt(helps) else best
        judged = [helps for helps, tally in self.tried.items() if finishes(tally)]
        return best or min(judged, key=lambda h: largest_miss(self.tried[h].rates("player")))

    def _attempt(self, helps: Helps) -> bool:
        """Whether these helps are surely even. They play on only while that is open."""
        for share in _STAGES:
            with self._pool.stage("", share / sum(_STAGES)):
                (column,) = self.play([self.design(helps)], share)
            if not column.tally:
                self.refusals.append(column.unplayable)
                return False
            self.tried[helps] = column.tally
            status = evenness(column.tally.rates("player"), self._within)
            if status == "missed" or (status == "met" and share > _STAGES[0]):
                break
        return status == "met" and finishes(self.tried[helps])

    def _weights(self) -> list[dict[Help, float]]:
        """Of each player's helps, a piece fewer at a time, until they are more than enough."""
        setup, count = self.setup, len(self.setup.players)
        rivals = [setup.players[self.strongest]] * (count - 1)
        table = setup.edited({"first": "random"})
        weights: list[dict[Help, float]] = [{} for _ in setup.players]
        due = [
            (place, help)
            for place, has in enumerate(setup.handicaps)
            for help in Help.every(has)
            if not help.fewer_pieces
        ]
        while due:
            designs = []
            for place, help in due:
                options = help.options(setup.handicaps[place]).items()
                changes = {f"player1.{option}": value for option, value in options}
                alone = table.with_players([setup.players[place], *rivals])
                designs.append(fitted(alone, lambda s: s.changed(changes)))  # noqa: B023
            with self._pool.stage("", 0.22):
                columns = self.play(designs, _WEIGHING)
            weighed, due = zip(due, columns, strict=True), []
            for (place, help), column in weighed:
                if not column.tally:
                    self.refusals.append(column.unplayable)
                    continue
                wins = column.tally.players[0] + 0.5
                weights[place][help] = math.log(
                    wins * (count - 1) / (column.tally.finished + 1 - wins)
                )
                can_go_on = help.fewer_pieces < Help.most(setup.handicaps[place]).fewer_pieces
                if can_go_on and weights[place][help] < _USEFUL[1]:
                    due.append((place, help._replace(fewer_pieces=help.fewer_pieces + 1)))
        return [own or {Help(): 0.0} for own in weights]


class _Mixes:
    """Every mix of the helps that are worth having, as arrays with a row for each."""

    def __init__(
        self, weights: Sequence[dict[Help, float]], strongest: int, may_start: bool
    ) -> None:
        self._weights, count = weights, len(weights)
        self._helps = [_useful(own) for own in weights]
        self._starters = [None, *range(count * may_start)]
        sizes = [*map(len, self._helps), len(self._starters)]
        *self._choices, self._starter = np.indices(sizes).reshape(len(sizes), -1)
        # The order is by help for the strongest, then by kinds of help, and then by notches.
        self._cost = 101 * (self._starter > 0) + 10_000 * (self._starter == strongest + 1)
        for place, (helps, choice) in enumerate(zip(self._helps, self._choices, strict=True)):
            kinds = 10_100 if place == strongest else 100
            self._cost += np.array([kinds * np.count_nonzero(h) + sum(h) for h in helps])[choice]
        self._is_open = np.ones(len(self._cost), bool)
        self._is_open[0] = any(any(helps[0]) for helps in self._helps)  # no help has been tried
        self._rows: dict[Helps, int] = {}

    def next(
        self, tried: dict[Helps, Tally], reach: float, best: Helps | None
    ) -> tuple[Helps | None, float]:
        """The simplest mix that may be within reach, or else the nearest, and its likely miss."""
        odds = np.empty((len(self._helps), len(self._cost)))
        for place, helps in enumerate(self._helps):
            weights = np.array([self._weight(place, help, tried) for help in helps])
            odds[place] = weights[self._choices[place]] + _START * (self._starter == place + 1)
        np.exp(odds, out=odds)
        misses = 100 * np.abs(odds / odds.sum(axis=0) - 1 / len(odds)).max(axis=0)
        is_open = self._is_open
        if best:
            is_open = is_open & (self._cost < self._cost[self._rows[best]]) & (misses <= reach)
        if not is_open.any():
            return None, 0
        order = np.where(misses <= reach, self._cost, self._cost.max() + 1) + misses / 100
        row = int(np.where(is_open, order, np.inf).argmin())
        each = tuple(h[choice[row]] for h, choice in zip(self._helps, self._choices, strict=True))
        mix = Helps(each, self._starters[self._starter[row]])
        self._is_open[row], self._rows[mix] = False, row
        return mix, float(misses[row])

    def _weight(self, place: int, help: Help, tried: dict[Helps, Tally]) -> float:
        """As weighed alone, and corrected by how the mixes so far came out."""
        errors, trust = [0.0], [0.2]
        for mix in self._rows.keys() & tried.keys():
            errors.append(self._errors(mix, tried[mix])[place])
            trust.append(_SAME_HELP if mix.each[place] == help else 1)
        correction = math.fsum(np.multiply(errors, trust)) / math.fsum(trust)
        return self._weights[place][help] + correction

    def _errors(self, mix: Helps, tally: Tally) -> Floats:
        predicted = [
            own[help] + _START * (mix.starter == place)
            for place, (own, help) in enumerate(zip(self._weights, mix.each, strict=True))
        ]
        errors: Floats = np.log(tally.players + 0.5) - predicted
        return errors - float(errors.mean())


def _useful(weights: dict[Help, float]) -> list[Help]:
    """Those near the strongest player's own weight, or else the heaviest. The least comes first."""
    least = min(_USEFUL[0], *sorted(weights.values())[-3:])
    most = max(2 * _USEFUL[1], min(weights.values()))
    return sorted(help for help, weight in weights.items() if least <= weight <= most)
