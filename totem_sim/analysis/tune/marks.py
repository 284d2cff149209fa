"""The mover of marks, which proposes boards for `design` and for `tune --vary marks`.

It walks from board to board by moving one mark, together with its images under the symmetries,
and settles where the sketch costs least. It makes no board look less designed than it found it.
"""

import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from totem_sim.analysis.tune.sketch import Aim, Sketch, Sketcher, Turning
from totem_sim.errors import InputError
from totem_sim.findings.goals import Goal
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
from totem_sim.game.squares import SIDE, Square, square_name, squared_distance, symmetries
from totem_sim.measures.scorecard import Column
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import interruptibly

_HOME = 9  # the first head's greatest squared distance from its start
_QUARTERS = 3  # of the board, in which a colour should have marks
_STEPS = 600  # of a walk from nothing
_HEAT = 0.6  # at first, a step is often taken that costs so much more
_TRIES = 200

Cells = Mapping[Square, str]
Marks = dict[Square, Colour]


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

    def blemishes(self, colour: Colour, marks: Sequence[Square]) -> int:
        """Marks that touch, a first head far from its start, and quarters that are left empty."""
        touching = sum(squared_distance(*pair) <= 2 for pair in itertools.combinations(marks, 2))
        quarters = {(2 * (s // SIDE) // self.rows, 2 * (s % SIDE) // self.columns) for s in marks}
        is_far = squared_distance(self.starts[colour], marks[0]) > _HOME
        return touching + is_far + max(_QUARTERS - len(quarters), 0)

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


class MarkMover:
    """Proposes marks for one frame, under a set-up's rules. Its choices follow from the seed."""

    def __init__(self, setup: Setup, frame: Frame, goals: Sequence[Goal]) -> None:
        check_marks_matter(setup)
        self._frame, self._goals, self._lots = frame, goals, random.Random(setup.seed)
        board = frame.origin or frame.board(frame.scattered(self._lots), "frame", "")
        self._sketcher = interruptibly(lambda: Sketcher(setup.edited({"board": board})))
        self._played: dict[Board, tuple[Sketch, Sequence[Column]]] = {}
        self._aim = Aim.of(goals, [])

    def learn(self, played: Mapping[Board, Sequence[Column]]) -> None:
        """Note how some boards in this frame have played, at each count."""
        for board, columns in played.items():
            marks = self._frame.by_colour(marks_of(board)) or []
            sketch = self._sketcher.sketch(marks, self._frame.turnings(board.cells))
            self._played[board] = sketch, columns
        self._aim = Aim.of(self._goals, list(self._played.values()))

    def drawn(self) -> Marks:
        """Marks from nothing."""
        marks = self._frame.scattered(self._lots)
        return self._walk(marks, self._frame.patterns, MIN_MARKS, _STEPS, None)

    def moved(self, board: Board, most: int, steps: int) -> Marks:
        """The marks of a board that was played, with at most so many of each colour's moved."""
        return self._walk(marks_of(board), self._frame.turnings(board.cells), most, steps, board)

    def _walk(
        self, origin: Marks, turnings: list[Turning], most: int, steps: int, parent: Board | None
    ) -> Marks:
        frame, lots = self._frame, self._lots
        aim = self._aim.near(*self._played[parent]) if parent else self._aim
        orbits = frame.orbits(turnings)
        squares = list(orbits)
        # One mark stands for all its images, and is of the first of their colours.
        leaders = [s for s in origin if s == min(orbits[s], key=lambda i: (origin[i], i))]
        models = sorted({origin[leader] for leader in leaders})

        def blemishes(lists: Sequence[Sequence[Square]]) -> int:
            far_off = sum(self._sketcher.out_of_reach(c, lists[c]) for c in models)
            return far_off + sum(frame.blemishes(c, lists[c]) for c in models)

        allowed = blemishes(frame.by_colour(origin) or []) if parent else 0
        moves: dict[Square, Square] = {}
        best = origin
        present = lowest = (0 if parent else math.inf), math.inf
        for step in range(steps):
            mark = lots.choice(leaders)
            tried = moves | {mark: lots.choice(squares)}
            alike = [other for other in moves if other != mark and origin[other] == origin[mark]]
            if len(alike) >= most:
                del tried[lots.choice(alike)]
            places = [(orbits[tried.get(leader, leader)], origin[leader]) for leader in leaders]
            marks = _copied(places, turnings)
            lists = frame.by_colour(marks) if len(marks) == len(origin) else None
            if not lists or marks == origin:
                continue
            if (excess := max(blemishes(lists) - allowed, 0)) > present[0]:
                continue
            cost = aim.cost(self._sketcher.sketch(lists, turnings))
            slack = _HEAT * (1 - step / steps) * lots.expovariate(1)
            if (excess, cost - slack) < present:
                moves, present = tried, (excess, cost)
                if present < lowest:
                    best, lowest = marks, present
        return best


def check_marks_matter(setup: Setup) -> None:
    if setup.rules.placement == "anywhere":
        raise InputError("marks cannot be chosen under placement=anywhere, as no piece needs one")
    for seat in setup.layout.seats:
        if seat.heads or seat.feet:
            raise InputError(
                f"marks cannot be chosen while heads.{seat.name} or feet.{seat.name} fixes pieces"
            )


def marks_of(board: Board) -> Marks:
    return {square: MARKS.index(cell) for square, cell in board.cells.items() if cell in MARKS}


def marks_moved(before: Board, after: Board) -> int:
    """The most marks of any one colour that lie elsewhere."""
    gone = marks_of(before).items() - marks_of(after).items()
    return max(Counter(colour for _, colour in gone).values(), default=0)


def _copied(places: Sequence[tuple[list[Square], Colour]], turnings: Sequence[Turning]) -> Marks:
    """Each colour's images on an orbit of squares; nothing, if two colours want one square."""
    marks: Marks = {}
    for orbit, colour in places:
        for square, (_, colours) in zip(orbit, turnings, strict=True):
            if marks.setdefault(square, colours[colour]) != colours[colour]:
                return {}
    return marks
