"""The tables that depend on the board alone."""

import threading
from collections.abc import Iterable
from functools import cache

import numpy as np
from cachetools import LRUCache, cached

from totem_sim.engine import lanes
from totem_sim.engine.lanes import DIAGONAL, FRAMES, LANES, LINES, NEAR, OVERSHOOT, REACH, STRAIGHT
from totem_sim.engine.records import Array, new
from totem_sim.engine.state import (
    CENTRE,
    DISTANCES,
    LINE_NUMBERS,
    NOWHERE,
    ROWS,
    SPACED,
    TARGETS,
    Distances,
)
from totem_sim.game.board import Board
from totem_sim.game.squares import SIDE, SQUARES, Square

OFF = SQUARES  # the destination of a lane that leaves the 16×16 squares
FAR = 255


def distances_on(board: Board, with_nearer: bool) -> Distances:
    """Boards of one size, with one centre, share them."""
    return _distances(board.rows, board.columns, board.centre, with_nearer)


@cached(LRUCache(8), condition=threading.Condition())
def _distances(rows: int, columns: int, centre: tuple[Square, ...], with_nearer: bool) -> Distances:
    table, squares = new(DISTANCES, near_rank=FAR), spaced(np.arange(SQUARES))
    ranks = np.full((TARGETS, SQUARES + 1), FAR, np.uint8)
    ranks[:SQUARES, :SQUARES] = _square_ranks()
    ranks[CENTRE] = ranks[list(centre)].min(axis=0)
    inside = [row * SIDE + column for row in range(rows) for column in range(columns)]
    for target in inside if with_nearer else ():
        lanes = mask_of(ranks[target].take(destinations()) < ranks[target, :SQUARES, None])
        table["nearer"][:, CENTRE if target in centre else target] |= lanes
    # A totem that has arrived is on a centre square, and so nowhere for a move onto it.
    table["place"] = [*(squares + SPACED), 3 * SPACED - 1, 4 * SPACED - 1]
    ranks[list(centre)], table["place"][list(centre)] = FAR, table["place"][NOWHERE]
    table["line_rank"] = ranks[:, _line_squares()]
    for target in (*inside, CENTRE, NOWHERE):
        table["rank"][:, target] = ranks[target].take(destinations()[OVERSHOOT:])
        # A lane that leaves the squares from one totem is known from another that lies alike.
        alike = int(table["place"][target]) - squares
        near = ranks[target].take(destinations()[NEAR])
        table["near_rank"][alike] = np.minimum(table["near_rank"][alike], near)
    return table


def column_bit(square: Array) -> Array:
    """A square's bit in its row of `occupied`."""
    return 1 << ((square & (SIDE - 1)) + REACH)


def spaced(square: Array) -> Array:
    return square + (square & -SIDE)


def offset(origin: Array, to: Array) -> Array:
    """A number below OFFSETS, the same for all pairs of squares that lie alike."""
    return SPACED + (to + (to & -SIDE)) - (origin + (origin & -SIDE))


def offset_by(down: int, across: int) -> int:
    return SPACED + down * 2 * SIDE + across


def lines_through(square: Array, frame: int) -> tuple[Array, Array]:
    """The numbers of a sliding frame's two lines."""
    row, column = square >> 4, square & 15
    if frame == STRAIGHT:
        return row, SIDE + column
    return 3 * SIDE + column - row, 4 * SIDE + column + row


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
    table = np.full((FRAMES, SQUARES, LANES, 2), SIDE)
    for frame in range(FRAMES):
        if frame in LINES:
            table[frame] = [lanes.line_offsets(frame, square) for square in range(SQUARES)]
        else:
            steps = [step.offset for step in lanes.steps(frame, "either")]
            table[frame, :, : len(steps)] = steps
    return table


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
def _line_squares() -> Array:
    """By line and lane: the square, or OFF."""
    squares = np.full((LINE_NUMBERS, SIDE), OFF)
    for frame in LINES:
        first, second = lines_through(np.arange(SQUARES), frame)
        squares[first], squares[second] = np.hsplit(destinations()[frame], 2)
    return squares


@cache
def _square_ranks() -> Array:
    row, column = np.divmod(np.arange(SQUARES), SIDE)
    squared = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    return np.searchsorted(sorted(set(squared[0].tolist())), squared)  # np.unique is slow to load
