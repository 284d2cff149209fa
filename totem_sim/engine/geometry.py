"""The tables that depend on the board alone."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from totem_sim.engine import lanes
from totem_sim.engine.lanes import ACTIONS, DIAGONAL, GROUPS, LANES, REACH, STRAIGHT
from totem_sim.engine.state import CENTRE, DISTANCES, NOWHERE, ROWS, TARGETS, aligned
from totem_sim.game.board import Board
from totem_sim.game.squares import SIDE, SQUARES

OFF = SQUARES  # the destination of a lane that leaves the 16×16 frame
FAR = 255


@dataclass(frozen=True)
class Geometry:
    floor: tuple[int, ...]
    centre: tuple[int, ...]

    @cached_property
    def walls(self) -> Any:
        rows = np.full(ROWS, 0xFFFFFFFF, np.uint32)
        for square in self.floor:
            rows[square // SIDE + REACH] ^= 1 << square % SIDE + REACH
        return rows

    @cached_property
    def distances(self) -> Any:
        row, column = np.divmod(np.arange(SQUARES), SIDE)
        squared = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
        ranks = np.full((TARGETS, SQUARES + 1), FAR, np.uint8)
        ranks[:SQUARES, :SQUARES] = np.unique(squared, return_inverse=True)[1]
        ranks[CENTRE] = ranks[list(self.centre)].min(axis=0)
        table = aligned(DISTANCES)
        by_group = destinations().reshape(SQUARES, GROUPS, LANES).transpose(1, 0, 2)
        for target in (*self.floor, CENTRE, NOWHERE):
            table["rank"][0, :, target] = ranks[target][by_group]
        return table


def geometry(board: Board) -> Geometry:
    return _shared_geometry(board.floor, board.centre)


_shared_geometry = lru_cache(maxsize=8)(Geometry)


@cache
def destinations() -> Any:
    """By square and action: the destination, or OFF. A pass or a discard stays where it is."""
    near = [step.offset for step in lanes.near_steps("either")]
    cut_short = [step.offset for step in lanes.overshoot_steps("either")]
    offsets = np.full((SQUARES, ACTIONS, 2), SIDE)
    for square in range(SQUARES):
        lines = lanes.line_offsets(STRAIGHT, square) + lanes.line_offsets(DIAGONAL, square)
        offsets[square, : 3 * LANES + len(cut_short)] = near + lines + cut_short
    row, column = np.divmod(np.arange(SQUARES)[:, None], SIDE)
    row, column = row + offsets[..., 0], column + offsets[..., 1]
    inside = (row >= 0) & (row < SIDE) & (column >= 0) & (column < SIDE)
    return np.where(inside, row * SIDE + column, OFF)


@cache
def line_bits() -> Any:
    """By square, for its column and two diagonals: each lane's bit in its row of `occupied`."""
    squares = destinations()[:, LANES + SIDE : 3 * LANES].reshape(SQUARES, 3, SIDE)
    border = 1  # always set, so a lane outside the frame is always blocked
    return np.where(squares == OFF, border, 1 << squares % SIDE + REACH)


@cache
def on_board() -> Any:
    """By square and group: the mask of the lanes that stay within the frame."""
    return (destinations() != OFF).reshape(SQUARES, GROUPS, LANES) @ (1 << np.arange(LANES))
