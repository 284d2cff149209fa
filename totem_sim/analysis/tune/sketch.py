"""A cheap estimate of how a board plays, from the lengths of its routes and where they cross.

It takes a fraction of a millisecond. It gets a game's length nearly right and the rest only
roughly, so it may propose boards, and games must judge them.
"""

import itertools
import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.engine.state import CENTRE
from totem_sim.findings.goals import Goal
from totem_sim.game.board import COLOURS, Colour
from totem_sim.game.layout import lay_out, placed_pieces
from totem_sim.game.squares import SIDE, Square
from totem_sim.measures.catalogue import MEASURES
from totem_sim.measures.scorecard import Column
from totem_sim.runner.setup import Setup
from totem_sim.solver.atlas import MOST, atlas_for

_MOST_ROUTES, _FEWEST_ARRANGEMENTS = 6000, 2
# These three were fitted to planners' games on 160 boards.
_SOFTNESS = 0.7  # turns: a route that is so much longer than another is taken 1/e as often
_DELAY = 0.25  # turns, for a piece that lies right on the way
_POINTS_A_TURN = 11
# What a turn of spread, a point of lead and a noticeable miss add to a board's cost.
_SPREAD_COST, _LEAD_COST, _MISS_COST = 20, 0.7, 3
_RARE = 1e-3  # a route that is taken less often than this crosses nothing
# The measures that are about proportional to a figure of the sketch.
_FIGURES = dict.fromkeys(("turns", "minutes", "p95"), "length")
_FIGURES |= {"blocked": "crossing", "interaction": "crossing", "placement_gap": "spread"}


class Turning(NamedTuple):
    """A symmetry of a board: where it takes each square, and each colour."""

    squares: Callable[[Square], Square]
    colours: tuple[Colour, ...]


@dataclass(frozen=True)
class Sketch:
    """A board's figures, in one player's turns."""

    lengths: Array  # by colour, playing alone
    delays: Array  # by colour, and by the rival whose pieces are in its way
    spread: float  # the standard deviation of a colour's length over its arrangements

    @property
    def crossing(self) -> float:
        return float(self.delays.sum()) / len(COLOURS)

    @property
    def length(self) -> float:
        return float(self.lengths.sum()) / len(COLOURS) + self.crossing / 2


class Sketcher:
    """Sketches any marks on the squares of one set-up's board, under its rules."""

    def __init__(self, setup: Setup) -> None:
        board, handicap = setup.board, setup.handicaps[0]
        rules = replace(setup.rules, placement="anywhere", colours=())
        atlas = atlas_for(lay_out(board, rules, 1).with_handicap(handicap))
        self._legs = atlas["leg"] * float(atlas["turns_a_unit"])
        self._starts = [board.start(colour) for colour in range(len(COLOURS))]
        self._totem = handicap.pieces, handicap.young, rules.first_pickup == "nearest"
        self._points = np.array([complex(*divmod(square, SIDE)) for square in range(CENTRE + 1)])
        self._points[CENTRE] = self._points[list(board.centre)].mean()
        self._is_cut_off = atlas["leg"] >= MOST - atlas["spare"]  # by target and square

    def out_of_reach(self, colour: Colour, marks: Sequence[Square]) -> int:
        """How many of these squares a colour's totem can hardly ever get to."""
        return int(self._is_cut_off[marks, self._starts[colour]].sum())

    def sketch(self, marks: Sequence[Sequence[Square]], turnings: Sequence[Turning]) -> Sketch:
        """`marks` are by colour, each first head first. The turnings carry them onto each other."""
        count = len(COLOURS)
        lengths, delays, spreads = np.zeros(count), np.zeros((count, count)), []
        travels: dict[Colour, Array] = {}
        pieces: dict[Colour, tuple[list[Square], Array]] = {}
        for colour in range(count):
            if colour not in pieces:
                by_arrangement, travels[colour] = self._routes(colour, marks[colour])
                spreads.append(by_arrangement.std())
                presence = _presence(travels[colour])
                for turn, colours in turnings:
                    lengths[colours[colour]] = by_arrangement.mean()
                    pieces[colours[colour]] = list(map(turn, marks[colour])), presence
        for colour, travel in travels.items():
            points = self._points[[self._starts[colour], *marks[colour], CENTRE]]
            for rival in set(pieces) - {colour}:
                squares, presence = pieces[rival]
                delay = _delay(points, travel, self._points[squares], presence)
                for _, colours in turnings:
                    delays[colours[colour], colours[rival]] = delay
        return Sketch(lengths, delays, float(np.mean(spreads)))

    def _routes(self, colour: Colour, marks: Sequence[Square]) -> tuple[Array, Array]:
        """Each arrangement's length; and how often each step goes to each stop, from each."""
        start, routes = self._starts[colour], _legs_of_routes(len(marks), *self._totem)
        legs = self._legs[[start, *marks, CENTRE]][:, [start, *marks, start]].ravel()
        lengths = legs.take(routes).sum(axis=0)
        shortest = lengths.min(axis=1)
        weights = np.exp((shortest[:, None] - lengths) / _SOFTNESS)
        totals = weights.sum(axis=1)
        shares = (weights / totals[:, None]).ravel()
        taken = np.flatnonzero(shares > _RARE)
        steps = routes.reshape(len(routes), -1)[:, taken]
        travel = np.array([np.bincount(step, shares[taken], len(legs)) for step in steps])
        return shortest - _SOFTNESS * np.log(totals), travel / len(shortest)


def _presence(travel: Array) -> Array:
    """By step and mark: the chance that a piece still lies there."""
    stops = int(travel.shape[1] ** 0.5)
    collected = travel.reshape(-1, stops, stops).sum(axis=2)[:, 1:-1]
    return collected.sum(axis=0) - collected.cumsum(axis=0) + collected / 2


def _delay(stops: Array, travel: Array, pieces: Array, presence: Array) -> float:
    """A piece is the more in the way of a leg, the less of a detour it would be."""
    away = abs(pieces[:, None] - stops)
    detours = away[:, :, None] + away[:, None, :] - abs(stops[:, None] - stops)
    meetings = presence.T @ travel
    return _DELAY * float((meetings.ravel() * np.exp(-detours.ravel())).sum())


@cache
def _legs_of_routes(marks: int, pieces: int, young: bool, head_first: bool) -> Array:
    """By step, arrangement and route: the leg, as its end times the stops plus its origin.

    The stops are the start, the marks from the first head on, and the centre.
    """
    head_count, foot_count = placed_pieces(pieces)
    if young:  # heads and feet are alike
        head_count, foot_count = head_count + foot_count, 0
    orders = [
        [stop for pair in itertools.zip_longest(heads, feet) for stop in pair if stop is not None]
        for heads in itertools.permutations(range(1 + head_count))
        for feet in itertools.permutations(range(1 + head_count, 1 + head_count + foot_count))
        if not (head_first and heads[0])
    ]
    arrangements = _arrangements(marks, head_count, foot_count, _MOST_ROUTES // len(orders))
    stops = np.pad(np.array(arrangements)[:, orders], ((0, 0), (0, 0), (1, 1)))
    stops[..., -1] = marks + 1
    return np.moveaxis(stops[..., 1:] * (marks + 2) + stops[..., :-1], -1, 0).copy()


def _arrangements(marks: int, heads: int, feet: int, most: int) -> list[tuple[int, ...]]:
    """The stops of the first head, the heads and the feet; of many arrangements, a sample."""
    lots, most = random.Random(0), max(most, _FEWEST_ARRANGEMENTS)
    sample: dict[tuple[int, ...], None] = {}
    for _ in range(20 * most):
        spots = lots.sample(range(2, marks + 1), heads + feet)
        sample[1, *sorted(spots[:heads]), *sorted(spots[heads:])] = None
    return sorted(list(sample)[:most])


class _Range(NamedTuple):
    """Where a figure of the sketch should lie, and how far outside is a noticeable miss."""

    figure: str
    low: float
    high: float
    noticeable: float


@dataclass(frozen=True)
class Aim:
    """What a board should be like, in the terms of a sketch.

    Whatever the goals, it asks for arrangements of one length and for colours that are level.
    """

    ranges: Sequence[_Range]
    seats: Array  # by seating and colour: 1 if it plays
    unforeseen: Array = 0  # leads that games have shown, and that the sketch missed

    @classmethod
    def of(cls, goals: Iterable[Goal], played: Sequence[tuple[Sketch, Sequence[Column]]]) -> "Aim":
        """Boards that were played set the scale, and show which seatings count."""
        first = played[0][1] if played else ()
        ranges = []
        for goal, (index, column) in itertools.product(goals, enumerate(first)):
            if goal.measure in _FIGURES and goal.players in (None, column.players):
                ranges += _ranges_for(goal, [(sketch, own[index]) for sketch, own in played])
        return cls(ranges, _measured_leads(first)[0])

    def near(self, sketch: Sketch, columns: Sequence[Column]) -> "Aim":
        """For boards much like one that was played: what the sketch missed there will remain."""
        seats, leads = _measured_leads(columns)
        return Aim(self.ranges, seats, leads - _leads(sketch, seats))

    def cost(self, sketch: Sketch) -> float:
        leads = abs(_leads(sketch, self.seats) + self.unforeseen)
        cost = _SPREAD_COST * sketch.spread + _LEAD_COST * leads.max(initial=0)
        for figure, low, high, noticeable in self.ranges:
            value = getattr(sketch, figure)
            cost += _MISS_COST * max(low - value, value - high, 0) / noticeable
        return float(cost)


def _leads(sketch: Sketch, seats: Array) -> Array:
    """By seating and colour: the points that it wins above a fair share."""
    turns = seats * (sketch.lengths + seats @ sketch.delays.T)
    mean = turns.sum(axis=1, keepdims=True) / seats.sum(axis=1, keepdims=True)
    return _POINTS_A_TURN * (seats * mean - turns)


def _measured_leads(columns: Sequence[Column]) -> tuple[Array, Array]:
    """The seatings that were played or that a rotation gives, and the leads in each."""
    seats, leads = [], []
    for column in columns:
        for seating, tally in column.seatings():
            rates = 100 * np.array(tally.wins("colour")) / max(tally.finished, 1)
            for colours in seating.images:
                places = list(map(COLOURS.index, colours))
                seats.append(np.bincount(places, minlength=len(COLOURS)))
                leads.append(np.bincount(places, rates - rates.mean(), len(COLOURS)))
    return np.reshape(seats, (-1, len(COLOURS))), np.reshape(leads, (-1, len(COLOURS)))


def _ranges_for(goal: Goal, played: Sequence[tuple[Sketch, Column]]) -> list[_Range]:
    """One that lies well within a goal, if these boards give its scale."""
    figure = _FIGURES[goal.measure]
    ratios = [
        getattr(sketch, figure) / value
        for sketch, column in played
        if (value := column.value(goal.measure).value)
    ]
    if not ratios or not (scale := statistics.median(ratios)):
        return []
    low, high = max(goal.low, 0), goal.high
    room = (high - low) / 4 if low and high < np.inf else (low or high) / 20
    noticeable = 1 if figure == "length" else scale * MEASURES[goal.measure].noticeable
    return [_Range(figure, scale * (low and low + room), scale * (high - room), noticeable)]
