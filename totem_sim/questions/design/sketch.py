"""A cheap estimate of how a board plays, from the lengths of its routes and where they cross.

It takes under a millisecond. It gets a game's length nearly right and the rest only
roughly, so it may propose boards, and games must judge them.
"""

import itertools
import random
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.engine.state import CENTRE
from totem_sim.game.board import COLOURS, Colour
from totem_sim.game.layout import lay_out, placed_pieces
from totem_sim.game.squares import SIDE, Square
from totem_sim.runner.setup import Setup
from totem_sim.solver.atlas import MOST, atlas_for
from totem_sim.study.goals import Goal
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.scorecard import Column

POINTS = np.array([complex(*divmod(square, SIDE)) for square in range(CENTRE + 1)])
_MOST_ROUTES, _FEWEST_ARRANGEMENTS = 6000, 2
# These three were fitted to planners' games on 160 boards.
_SOFTNESS = 0.7  # turns: a route that is so much longer than another is taken 1/e as often
_DELAY = 0.25  # turns, for a piece that lies right on the way
_POINTS_A_TURN = 11
# What a turn of spread, a point of lead and a noticeable miss add to a board's cost.
_SPREAD_COST, _LEAD_COST, _MISS_COST = 20, 0.7, 3
_SEATED = 2 / 3  # the chance that a rival is at the table
_RARE = 5e-3  # a route that is taken less often than this crosses nothing
# The measures that are about proportional to a figure of the sketch.
_FIGURES = dict.fromkeys(("turns", "minutes", "p95"), "length")
_FIGURES |= {"blocked": "crossing", "interaction": "crossing", "placement_gap": "spread"}


class Turning(NamedTuple):
    """A symmetry of a board: where it takes each square, and each colour."""

    squares: Callable[[Square], Square]
    colours: tuple[Colour, ...]


@dataclass(frozen=True)
class BoardSketch:
    """A board's figures, in one player's turns. With one more axis, they are of many boards."""

    lengths: Array  # by colour, playing alone
    spreads: Array  # by colour: the standard deviation of its length over its arrangements
    delays: Array  # by colour, and by the rival whose pieces are in its way
    crowding: Mapping[Colour, Array]  # by arrangement, the delay at a usual table

    @property
    def crossing(self) -> Array:
        return self.delays.sum() / len(COLOURS)

    @property
    def length(self) -> Array:
        return self.lengths.mean(axis=-1) + _SEATED * self.crossing

    @property
    def spread(self) -> Array:
        return self.spreads.mean(axis=-1)


class Sketcher:
    """Sketches any marks on the squares of one set-up's board, under its rules."""

    def __init__(self, setup: Setup) -> None:
        board, handicap = setup.board, setup.handicaps[0]
        rules = replace(setup.rules, placement="anywhere", colours=())
        atlas = atlas_for(lay_out(board, rules, 1).with_handicap(handicap))
        self._legs = atlas["leg"] * float(atlas["turns_a_unit"])
        self._starts = [board.start(colour) for colour in range(len(COLOURS))]
        self._totem = handicap.pieces, handicap.young, rules.first_pickup == "nearest"
        self._centre = POINTS[list(board.centre)].mean()
        self._is_cut_off = atlas["leg"] >= MOST - atlas["spare"]  # by target and square

    def is_out_of_reach(self, colour: Colour, squares: Array) -> Array:
        return self._is_cut_off[squares, self._starts[colour]]

    def sketch(self, marks: Sequence[Sequence[Square]], turnings: Sequence[Turning]) -> BoardSketch:
        """`marks` are by colour, each first head first. The turnings carry them onto each other."""
        count = len(COLOURS)
        lengths, spreads, delays = np.zeros(count), np.zeros(count), np.zeros((count, count))
        travels: dict[Colour, _Travel] = {}
        pieces: dict[Colour, tuple[list[Square], Array]] = {}
        for colour in range(count):
            if colour not in pieces:
                travels[colour] = self._travel(colour, marks[colour])
                presence = travels[colour].presence(len(marks[colour]))
                for turn, colours in turnings:
                    pieces[colours[colour]] = list(map(turn, marks[colour])), presence
        crowding, images = {}, np.array([colours for _, colours in turnings]).T
        for colour, travel in travels.items():
            stops = POINTS[[self._starts[colour], *marks[colour], CENTRE]]
            stops[-1], crowding[colour] = self._centre, np.zeros_like(travel.lengths)
            for rival in set(pieces) - {colour}:
                squares, presence = pieces[rival]
                delay = travel.delay(stops, POINTS[squares], presence)
                delays[images[colour], images[rival]] = delay.mean()
                crowding[colour] += _SEATED * delay
            lengths[images[colour]] = travel.lengths.mean()
            spreads[images[colour]] = (travel.lengths + crowding[colour]).std()
        return BoardSketch(lengths, spreads, delays, crowding)

    def moving(
        self,
        sketch: BoardSketch,
        alike: list[Colour],
        marks: Sequence[Square],
        mark: int,
        to: Array,
    ) -> BoardSketch:
        """The boards on which one of a colour's marks is on each of some squares, all at once.

        `alike` are that colour and its images. Their delays are taken to stay as they are.
        """
        start, stop, stops = self._starts[alike[0]], mark + 1, len(marks) + 2
        ends, origins = [start, *marks, CENTRE], [start, *marks, start]
        legs = self._legs[ends][:, origins]
        legs[stop], legs[:, stop] = 0, 0
        rests = legs.take(_legs_of_routes(len(marks), *self._totem)).sum(axis=0)
        shortest = rests.min(axis=1, keepdims=True)
        # Routes that pass the mark between the same two stops change alike.
        passes = _passes(len(marks), *self._totem, stop)
        weights = np.bincount(
            passes.ravel(), _weight(rests - shortest).ravel(), len(rests) * stops**2
        )
        by_way = self._legs[to][:, origins].T[:, None] + self._legs[ends][:, to]
        by_way[0, 0] = 0
        totals = weights.reshape(len(rests), -1) @ _weight(by_way.reshape(stops**2, -1))
        by_arrangement = shortest - _SOFTNESS * np.log(totals + np.finfo(float).tiny)
        lengths, spreads = (np.tile(of, (len(to), 1)) for of in (sketch.lengths, sketch.spreads))
        lengths[:, alike] = by_arrangement.mean(axis=0)[:, None]
        spreads[:, alike] = (by_arrangement.T + sketch.crowding[alike[0]]).std(axis=1)[:, None]
        return replace(sketch, lengths=lengths, spreads=spreads)

    def _travel(self, colour: Colour, marks: Sequence[Square]) -> "_Travel":
        start, routes = self._starts[colour], _legs_of_routes(len(marks), *self._totem)
        legs = self._legs[[start, *marks, CENTRE]][:, [start, *marks, start]]
        lengths = legs.take(routes).sum(axis=0)
        shortest = lengths.min(axis=1)
        weights = _weight(lengths - shortest[:, None])
        totals = weights.sum(axis=1)
        shares = weights / totals[:, None]
        arrangements, orders = np.nonzero(shares > _RARE)
        taken = routes[:, arrangements, orders], arrangements, shares[arrangements, orders]
        return _Travel(shortest - _SOFTNESS * np.log(totals), *taken)


class _Travel(NamedTuple):
    """How one colour goes round its marks."""

    lengths: Array  # by arrangement
    # For each route that is taken: its legs by step, its arrangement, and its share of that.
    legs: Array
    arrangements: Array
    shares: Array

    def presence(self, marks: int) -> Array:
        """By step and mark: the chance that a piece still lies there."""
        stops, shares = marks + 2, self.shares / len(self.lengths)
        arrivals = np.array([np.bincount(ends, shares, stops) for ends in self.legs // stops])
        collected = arrivals[:, 1:-1]
        return collected.sum(axis=0) - collected.cumsum(axis=0) + collected / 2

    def delay(self, stops: Array, pieces: Array, presence: Array) -> Array:
        """By arrangement. A piece is the more in the way, the less of a detour it would be."""
        away = abs(pieces[:, None] - stops)
        detours = away[:, :, None] + away[:, None, :] - abs(stops[:, None] - stops)
        by_step_and_leg = presence @ np.exp(-detours.reshape(len(pieces), -1))
        by_route = np.take_along_axis(by_step_and_leg, self.legs, 1).sum(axis=0)
        return _DELAY * np.bincount(self.arrangements, self.shares * by_route, len(self.lengths))


def _weight(turns: Array) -> Array:
    return np.exp(turns / -_SOFTNESS)


@cache
def _passes(marks: int, pieces: int, young: bool, head_first: bool, stop: int) -> Array:
    """By arrangement and route, as one number: the arrangement, and the stops on either side.

    Both are 0 in an arrangement that leaves this stop out.
    """
    ends, origins = np.divmod(_legs_of_routes(marks, pieces, young, head_first), marks + 2)
    before, after = (origins * (ends == stop)).sum(axis=0), (ends * (origins == stop)).sum(axis=0)
    return (np.arange(len(before))[:, None] * (marks + 2) + before) * (marks + 2) + after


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
    def of(
        cls, goals: Iterable[Goal], played: Sequence[tuple[BoardSketch, Sequence[Column]]]
    ) -> "Aim":
        """Boards that were played set the scale, and show which seatings count."""
        first = played[0][1] if played else ()
        ranges = []
        for goal, (index, column) in itertools.product(goals, enumerate(first)):
            if goal.measure in _FIGURES and goal.players in (None, column.players):
                ranges += _ranges_for(goal, [(sketch, own[index]) for sketch, own in played])
        return cls(ranges, _measured_leads(first)[0])

    def near(self, sketch: BoardSketch, columns: Sequence[Column]) -> "Aim":
        """For boards much like one that was played: what the sketch missed there will remain."""
        seats, leads = _measured_leads(columns)
        return Aim(self.ranges, seats, leads - _leads(sketch, seats))

    def cost(self, sketch: BoardSketch) -> Array:
        leads = abs(_leads(sketch, self.seats) + self.unforeseen).max(axis=(-1, -2), initial=0)
        cost = _SPREAD_COST * sketch.spread + _LEAD_COST * leads
        values = {figure: getattr(sketch, figure) for figure in {r.figure for r in self.ranges}}
        for figure, low, high, noticeable in self.ranges:
            nearest = np.minimum(np.maximum(values[figure], low), high)
            cost += _MISS_COST * abs(values[figure] - nearest) / noticeable
        return cost


def _leads(sketch: BoardSketch, seats: Array) -> Array:
    """By seating and colour: the points that it wins above a fair share."""
    turns = seats * (sketch.lengths[..., None, :] + seats @ sketch.delays.T)
    mean = turns.sum(axis=-1, keepdims=True) / seats.sum(axis=-1, keepdims=True)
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


def _ranges_for(goal: Goal, played: Sequence[tuple[BoardSketch, Column]]) -> list[_Range]:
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
