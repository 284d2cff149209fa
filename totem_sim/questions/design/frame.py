"""A board without its marks, and the ways in which marks may be laid on it."""

import itertools
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.errors import InputError
from totem_sim.game.board import (
    CENTRE,
    COLOURS,
    MARKS,
    MIN_MARKS,
    PLAIN,
    STARTS,
    Board,
    Colour,
    board_from_keys,
)
from totem_sim.game.squares import (
    SIDE,
    SQUARES,
    Square,
    Symmetry,
    square_name,
    squared_distance,
    symmetries,
)

POINTS = np.array([complex(*divmod(square, SIDE)) for square in range(SQUARES)])
_HOME = 3.1  # the first head's greatest distance from its start
_QUARTERS = 3  # of the board, in which a colour should have marks
_TRIES = 200

Cells = Mapping[Square, str]
Marks = dict[Square, Colour]


class Turning(NamedTuple):
    """A symmetry of a board: where it takes each square, and each colour."""

    squares: Symmetry
    colours: tuple[Colour, ...]


class Frame:
    """A board without its marks: its shape, holes, centre and starts."""

    def __init__(self, grid: Sequence[str], origin: Board | None = None) -> None:
        """`origin` is the board that it was taken from."""
        self.rows, self.columns, self.origin = len(grid), len(grid[0]), origin
        self.cells = {
            row * SIDE + column: PLAIN if cell in MARKS else cell
            for row, line in enumerate(grid)
            for column, cell in enumerate(line)
        }
        squares = {cell: square for square, cell in self.cells.items()}
        self.starts = [squares[start] for start in STARTS]

    @classmethod
    def of(cls, board: Board) -> "Frame":
        return cls(board.grid, board)

    @classmethod
    def of_size(cls, columns: int, rows: int) -> "Frame":
        """Starts in the corners, and a centre that is two squares across an even side, else one."""
        grid = [[PLAIN] * columns for _ in range(rows)]
        middles = ({(side - 1) // 2, side // 2} for side in (rows, columns))
        for row, column in itertools.product(*middles):
            grid[row][column] = CENTRE
        grid[0][0], grid[0][-1], grid[-1][-1], grid[-1][0] = list(STARTS)
        return cls(list(map("".join, grid)))

    def turnings(self, cells: Cells, mirrors: bool = True) -> list[Turning]:
        """The symmetries that carry these cells onto each other, with the colours swapped round."""
        turnings = []
        for turn in symmetries(self.rows, self.columns, mirrors=mirrors):
            starts = "".join(self.cells[turn(start)] for start in self.starts)
            swap = str.maketrans(STARTS + MARKS, starts + starts.lower())
            if set(starts) == set(STARTS) and all(
                cells.get(turn(square)) == cell.translate(swap) for square, cell in cells.items()
            ):
                turnings.append(Turning(turn, tuple(map(STARTS.index, starts))))
        return turnings

    @cached_property
    def patterns(self) -> list[Turning]:
        """How new marks are copied from colour to colour: turned, or else mirrored.

        Holes are left out of account, as colours that differ only by those are nearly level.
        """
        fixtures = {square: cell for square, cell in self.cells.items() if cell in STARTS + CENTRE}
        rotations = self.turnings(fixtures, mirrors=False)
        unturned, *others = self.turnings(fixtures)
        copying = [t for t in others if all(new != old for old, new in enumerate(t.colours))]
        wholes = [p for p in (rotations, [unturned, *copying]) if len(p) == len(COLOURS)]
        halves = [[unturned, t] for t in copying if t.colours[t.colours[0]] == 0]
        return next(filter(self._has_room, wholes + halves), [unturned])

    def orbits(self, turnings: Sequence[Turning]) -> dict[Square, list[Square]]:
        """Each square that is plain in all its images, with those images."""
        images = {square: [turn(square) for turn, _ in turnings] for square in self.cells}
        return {s: orbit for s, orbit in images.items() if {*map(self.cells.get, orbit)} == {PLAIN}}

    def scattered(self, lots: random.Random) -> Marks:
        """Marks at random, in the frame's pattern."""
        orbits = self._whole_orbits(self.patterns)
        models = {min(t.colours[colour] for t in self.patterns) for colour in range(len(COLOURS))}
        for _ in range(_TRIES if self._has_room(self.patterns) else 0):
            marks: Marks = {}
            chosen = lots.sample(orbits, MIN_MARKS * len(models))
            for colour, orbit in zip(itertools.cycle(sorted(models)), chosen):
                square = lots.choice(orbit)
                marks |= {turn(square): colours[colour] for turn, colours in self.patterns}
            if self.by_colour(marks):
                return marks
        plain = sum(cell == PLAIN for cell in self.cells.values())
        raise InputError(
            f"the board is too small: {MIN_MARKS} marks for each colour find no room on its "
            f"{plain} plain squares"
        )

    def by_colour(self, marks: Marks) -> list[list[Square]] | None:
        """Each colour's marks, from its first head on. None if two tie for that, unsettled."""
        lists: list[list[Square]] = [[] for _ in COLOURS]
        for square, colour in marks.items():
            lists[colour].append(square)
        for colour, (start, squares) in enumerate(zip(self.starts, lists, strict=True)):
            settled = self.origin and self.origin.first_heads[colour]
            ranked = sorted((squared_distance(start, s), s != settled, s) for s in squares)
            if ranked[0][:2] == ranked[1][:2]:
                return None
            squares[:] = [square for _, _, square in ranked]
        return lists

    def blemishes(self, colour: Colour, marks: Array) -> Array:
        """For each row of a colour's marks, the first head first: how undesigned it looks.

        It counts marks side by side, quarters that are left empty, and a first head that is far
        from its start. It is endless where another mark would become the first head.
        """
        beside = (abs(POINTS[marks, None] - POINTS[marks[:, None]]) == 1).sum(axis=(1, 2)) / 2
        quarters = 2 * (2 * (marks // SIDE) // self.rows) + 2 * (marks % SIDE) // self.columns
        held = (quarters[:, :, None] == np.arange(4)).any(axis=1).sum(axis=1)
        away = abs(POINTS[marks] - POINTS[self.starts[colour]]).round(6)
        head, rival = away[:, 0], away[:, 1:].min(axis=1)
        is_settled = marks[:, 0] == (self.origin.first_heads[colour] if self.origin else -1)
        count = beside + np.maximum(_QUARTERS - held, 0) + (head > _HOME)
        return np.where((head < rival) | (is_settled & (head == rival)), count, np.inf)

    def board(self, marks: Marks, name: str, description: str) -> Board:
        cells = self.cells | {square: MARKS[colour] for square, colour in marks.items()}
        rows = ([cells[r * SIDE + c] for c in range(self.columns)] for r in range(self.rows))
        keys = {"name": name, "description": description, "grid": "\n".join(map("".join, rows))}
        for colour, squares in zip(COLOURS, self.by_colour(marks) or (), strict=True):
            keys[f"first_head.{colour}"] = square_name(squares[0])
        is_derived = bool(self.origin and self.origin.is_reconstruction)
        return board_from_keys(keys | {"reconstruction": is_derived})

    def likeness(self, one: Board, other: Board) -> float:
        """The share of its marks that one board has in common with another, or with its image."""
        own, theirs = marks_of(one), marks_of(other)
        shared = (
            sum(theirs.get(turn(square)) == colours[colour] for square, colour in own.items())
            for turn, colours in self.turnings(self.cells)
        )
        return max(shared) / len(own)

    def _whole_orbits(self, turnings: Sequence[Turning]) -> list[list[Square]]:
        """Each once, and none that lies on a mirror."""
        orbits = self.orbits(turnings).values()
        return [o for o in orbits if len(set(o)) == len(turnings) and o[0] == min(o)]

    def _has_room(self, turnings: Sequence[Turning]) -> bool:
        return len(self._whole_orbits(turnings)) * len(turnings) >= MIN_MARKS * len(COLOURS)


def marks_of(board: Board) -> Marks:
    return {square: MARKS.index(cell) for square, cell in board.cells.items() if cell in MARKS}


def marks_moved(before: Board, after: Board) -> int:
    """The most marks of any one colour that lie elsewhere."""
    gone = marks_of(before).items() - marks_of(after).items()
    return max(Counter(colour for _, colour in gone).values(), default=0)
