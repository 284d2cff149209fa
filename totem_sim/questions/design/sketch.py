"""A cheap estimate of how boards play, from their shortest routes and what lies on those.

It gets a game's length nearly right and the rest only roughly, so it may propose boards, and games
must judge them.
"""

import itertools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.engine.state import CENTRE
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import lay_out, placed_pieces
from totem_sim.questions.design.frame import POINTS, Turning
from totem_sim.runner.setup import Setup
from totem_sim.solver.atlas import MOST, atlas_for
from totem_sim.study.goals import Goal
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.scorecard import Column

_MOST_ROUTES, _FEWEST_ARRANGEMENTS = 6000, 2
# These two were fitted to planners' games.
_DELAY = 0.25  # turns, for a piece that lies right on the way
_POINTS_A_TURN = 11
# What a turn of spread, a point of lead and a noticeable miss add to a board's cost.
_SPREAD_COST, _LEAD_COST, _MISS_COST = 20, 1, 3
_SEATED = 2 / 3  # the chance that a rival is at the table
# The measures that are about proportional to a figure of the sketch.
_FIGURES = dict.fromkeys(("turns", "minutes", "p95"), "length")
_FIGURES |= {"blocked": "crossing", "interaction": "crossing", "placement_gap": "spread"}


class BoardSketch(NamedTuple):
    """Some boards' figures, in one player's turns. The first axis is the board."""

    lengths: Array  # by colour, playing alone
    spreads: Array  # by colour: the standard deviation of its length over its arrangements
    delays: Array  # by colour, and by the rival whose pieces are in its way

    @property
    def crossing(self) -> Array:
        return self.delays.sum(axis=2).mean(axis=1)

    @property
    def length(self) -> Array:
        return self.lengths.mean(axis=1) + _SEATED * self.crossing

    @property
    def spread(self) -> Array:
        return self.spreads.mean(axis=1)

    def leads(self, seats: Array) -> Array:
        """By seating and colour: the points that it wins above a fair share."""
        turns = seats * (self.lengths[:, None] + seats @ self.delays.mT)
        mean = turns.sum(axis=-1, keepdims=True) / seats.sum(axis=-1, keepdims=True)
        return _POINTS_A_TURN * (seats * mean - turns)


class Sketcher:
    """Sketches any marks on the squares of one set-up's board, under its rules."""

    def __init__(self, setup: Setup) -> None:
        board, handicap = setup.board, setup.handicaps[0]
        rules = replace(setup.rules, placement="anywhere", colours=())
        atlas = atlas_for(lay_out(board, rules, 1).with_handicap(handicap))
        # Whole units add up exactly, so the shortest route is the same on any CPU.
        self._legs, self._unit = atlas["leg"].astype(np.float32), float(atlas["turns_a_unit"])
        self._starts = [board.start(colour) for colour in range(len(COLOURS))]
        self._totem = handicap.pieces, handicap.young, rules.first_pickup == "nearest"
        self._points = np.append(POINTS, POINTS[list(board.centre)].mean())
        self.is_cut_off = (atlas["leg"] >= MOST - atlas["spare"]).T[self._starts]  # by colour

    def sketch(self, boards: Array, colours: Array, turnings: Sequence[Turning]) -> BoardSketch:
        """A row of `boards` has the squares of marks with these `colours`, first heads first.

        The turnings carry each board onto itself, so colours that copy another are not worked out.
        """
        shape = len(boards), len(COLOURS)
        lengths, spreads, delays = np.zeros(shape), np.zeros(shape), np.zeros((*shape, shape[1]))
        images = np.array([turning.colours for turning in turnings]).T
        for colour in np.unique(images.min(axis=1)):
            turns, by_mark = self._travel(self._starts[colour], boards, colours == colour)
            lengths[:, images[colour]] = turns.mean(axis=1, keepdims=True)
            spreads[:, images[colour]] = turns.std(axis=1, keepdims=True)
            for rival in set(range(len(COLOURS))) - {colour}:
                delay = by_mark[:, colours == rival].sum(axis=1, keepdims=True)
                delays[:, images[colour], images[rival]] = delay
        return BoardSketch(lengths, spreads, delays)

    def _travel(self, start: int, boards: Array, is_own: Array) -> tuple[Array, Array]:
        """One colour's turns by board and arrangement, and its delay by board and mark."""
        routes = _routes(int(is_own.sum()), *self._totem)
        origins = np.insert(boards[:, is_own], 0, start, axis=1)
        ends = np.where(origins == start, CENTRE, origins)
        legs = self._legs[ends[:, None, :], origins[:, :, None]].reshape(len(boards), -1)
        units = (legs @ routes.legs).reshape(len(boards), -1, routes.orders)
        taken = units.argmin(axis=2) + np.arange(0, units[0].size, routes.orders)
        traffic = routes.early[taken].mean(axis=1).reshape(*origins.shape, -1)
        # A piece is the more in the way, the less of a detour it would be.
        start_at, end_at, pieces = (self._points[squares] for squares in (origins, ends, boards))
        traffic = traffic * np.exp(abs(start_at[:, :, None] - end_at[:, None]))
        out, back = (np.exp(-abs(pieces[:, :, None] - at[:, None])) for at in (start_at, end_at))
        turns = units.min(axis=2).astype(float) * self._unit
        return turns, _DELAY * (out @ traffic * back).sum(axis=2)


class _PickupOrders(NamedTuple):
    """Each order in which the pieces of each arrangement may be collected.

    A leg goes from the start or a mark, to the centre or a mark.
    """

    orders: int  # to an arrangement
    legs: Array  # by leg and route: 1 if it is taken
    early: Array  # by route and leg: the share of the rivals' pieces that still lie about


@cache
def _routes(marks: int, pieces: int, young: bool, head_first: bool) -> _PickupOrders:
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
    stops = np.pad(np.concatenate(np.array(arrangements)[:, orders]), ((0, 0), (1, 1)))
    steps = stops[:, :-1] * (marks + 1) + stops[:, 1:]
    legs, early = np.zeros((2, len(steps), (marks + 1) ** 2), np.float32)
    np.put_along_axis(legs, steps, 1, axis=1)
    np.put_along_axis(early, steps, np.linspace(1, 0, steps.shape[1]), axis=1)
    return _PickupOrders(len(orders), legs.T.copy(), early)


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
    def of(cls, goals: Iterable[Goal], sketch: BoardSketch, columns: Sequence[Column]) -> "Aim":
        """A board that was played sets the scale, and shows which seatings count."""
        ranges = []
        for goal, column in itertools.product(goals, columns):
            figure, measure = _FIGURES.get(goal.measure), MEASURES[goal.measure]
            if not figure or not goal.applies_to(column.players):
                continue
            value = column.value(goal.measure).value
            if value and (scale := getattr(sketch, figure)[0] / value):
                low, high = max(goal.low, 0), goal.high
                room = (high - low) / 4 if low and high < np.inf else (low or high) / 20
                noticeable = 1 if figure == "length" else scale * measure.noticeable
                ends = scale * (low + room if low else 0), scale * (high - room)
                ranges.append(_Range(figure, *ends, noticeable))
        return cls(ranges, _measured_leads(columns)[0])

    def near(self, sketch: BoardSketch, columns: Sequence[Column]) -> "Aim":
        """For boards much like one that was played: what the sketch missed there will remain."""
        seats, leads = _measured_leads(columns)
        return Aim(self.ranges, seats, leads - sketch.leads(seats))

    def cost(self, sketch: BoardSketch) -> Array:
        leads = abs(sketch.leads(self.seats) + self.unforeseen).max(axis=(1, 2), initial=0)
        cost = _SPREAD_COST * sketch.spread + _LEAD_COST * leads
        for figure, low, high, noticeable in self.ranges:
            values = getattr(sketch, figure)
            cost += _MISS_COST * abs(values - values.clip(low, high)) / noticeable
        return cost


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
