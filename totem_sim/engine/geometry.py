"""The tables that depend on the board alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from totem_sim.engine import lanes
from totem_sim.engine.lanes import DIAGONAL, FRAMES, LANES, LINES, NEAR, REACH, STRAIGHT
from totem_sim.engine.records import Array, new
from totem_sim.engine.state import CENTRE, DISTANCES, NOWHERE, ROWS, SPACED, TARGETS, Distances
from totem_sim.game.board import Board
from totem_sim.game.squares import SIDE, SQUARES, Square

OFF = SQUARES  # the destination of a lane that leaves the 16×16 squares
FAR = 255


@dataclass(frozen=True)
class Geometry:
    floor: tuple[Square, ...]
    centre: tuple[Square, ...]

    @cached_property
    def walls(self) -> Array:
        return ~rows_of(self.floor)

    @cached_property
    def distances(self) -> Distances:
        table = new(DISTANCES)
        for target in (*self.floor, CENTRE, NOWHERE):
            table["rank"][:, target] = self._ranks[target].take(destinations())
        squares = spaced(np.arange(SQUARES))
        table["place"] = [*(squares + SPACED), 3 * SPACED - 1, 4 * SPACED - 1]
        table["near_rank"] = FAR
        for target in (*self.floor, CENTRE):
            # A lane that leaves the squares from one totem is known from another that lies alike.
            rows, ranks = int(table["place"][target]) - squares, table["rank"][NEAR, target]
            table["near_rank"][rows] = np.minimum(table["near_rank"][rows], ranks)
        return table

    @cached_property
    def directed(self) -> Distances:
        """The distances, with `nearer` filled in."""
        nearer = self.distances["nearer"]
        for target in (*self.floor, *self.centre):
            ranks = self._ranks[target]
            lanes = mask_of(ranks.take(destinations()) < ranks[:SQUARES, None])
            nearer[:, CENTRE if target in self.centre else target] |= lanes
        return self.distances

    @cached_property
    def _ranks(self) -> Array:
        ranks = np.full((TARGETS, SQUARES + 1), FAR, np.uint8)
        ranks[:SQUARES, :SQUARES] = _square_ranks()
        ranks[CENTRE] = ranks[list(self.centre)].min(axis=0)
        return ranks


def geometry(board: Board) -> Geometry:
    return _shared_geometry(board.floor, board.centre)


_shared_geometry = lru_cache(maxsize=4)(Geometry)


def column_bit(square: Array) -> Array:
    """A square's bit in its row of `occupied`."""
    return 1 << ((square & (SIDE - 1)) + REACH)


def spaced(square: Array) -> Array:
    return square + (square & -SIDE)


def rows_of(squares: Iterable[Square]) -> Array:
    """These squares in the form of `occupied`."""
    rows = np.zeros(ROWS, np.uint32)
    for square in squares:
        rows[square // SIDE + REACH] |= column_bit(square)
    return rows


def mask_of(flags: Array) -> Array:
    """Masks, from flags whose last axis is the lane."""
    return np.packbits(flags, axis=-1, bitorder="little").view("<u4")[..., 0]


@cache
def offsets() -> Array:
    """By frame, square and lane: (down, across) to the destination."""
    found = np.full((FRAMES, SQUARES, LANES, 2), SIDE)
    for frame in range(FRAMES):
        if frame in LINES:
            found[frame] = [lanes.line_offsets(frame, square) for square in range(SQUARES)]
        else:
            steps = [step.offset for step in lanes.steps(frame, "either")]
            found[frame, :, : len(steps)] = steps
    return found


@cache
def destinations() -> Array:
    """By frame, square and lane: the destination, or OFF. A pass or a discard stays where it is."""
    row, column = np.divmod(np.arange(SQUARES)[:, None], SIDE)
    row, column = row + offsets()[..., 0], column + offsets()[..., 1]
    inside = (row >= 0) & (row < SIDE) & (column >= 0) & (column < SIDE)
    return np.where(inside, row * SIDE + column, OFF)


@cache
def line_bits() -> Array:
    """By square, for its column and two diagonals: each lane's bit in its row of `occupied`."""
    squares = np.hstack([destinations()[STRAIGHT, :, SIDE:], destinations()[DIAGONAL]])
    border = 1  # always set, so a lane that leaves the squares is always blocked
    return np.where(squares == OFF, border, column_bit(squares)).reshape(SQUARES, 3, SIDE)


@cache
def _square_ranks() -> Array:
    row, column = np.divmod(np.arange(SQUARES), SIDE)
    squared = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    return np.searchsorted(np.unique(squared[0]), squared)
