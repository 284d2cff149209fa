"""The mover of marks, which proposes boards for `design` and for `tune --vary marks`.

It walks from board to board by moving one mark, together with its images under the symmetries,
and settles where the sketch costs least. It makes no board look less designed than it found it.
"""

import itertools
import math
import random
from collections.abc import Mapping, Sequence

import numpy as np

from totem_sim.errors import InputError
from totem_sim.game.board import (
    Board,
    Colour,
)
from totem_sim.game.squares import Square
from totem_sim.questions.design.frame import Frame, Marks, marks_of
from totem_sim.questions.design.sketch import Aim, BoardSketch, Sketcher, Turning
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import interruptibly
from totem_sim.study.goals import Goal
from totem_sim.study.scorecard import Column

_MOVES = 6  # of each mark, in a walk
_HEAT = 0.6  # a move that costs so much more than another is often made in its place


class MarkMover:
    """Proposes marks for one frame, under a set-up's rules. Its choices follow from the seed."""

    def __init__(self, setup: Setup, frame: Frame, goals: Sequence[Goal]) -> None:
        check_marks_matter(setup)
        self._setup, self._frame, self._goals = setup, frame, goals
        self._lots = random.Random(setup.seed)
        board = frame.origin or frame.board(frame.scattered(self._lots), "frame", "")
        self._sketcher = self._sketcher_for(board)
        self._played: dict[Board, tuple[BoardSketch, Sequence[Column]]] = {}
        self._aim = Aim.of(goals, [])
        self._proposed: set[frozenset[tuple[Square, Colour]]] = set()

    def learn(self, played: Mapping[Board, Sequence[Column]]) -> None:
        """Note how some boards of any shape have played, at each count."""
        for board, columns in played.items():
            frame = Frame.of(board)
            marks, turnings = frame.by_colour(marks_of(board)) or [], frame.turnings(board.cells)
            self._played[board] = self._sketcher_for(board).sketch(marks, turnings), columns
        self._aim = Aim.of(self._goals, list(self._played.values()))

    def drawn(self, is_mirrored: bool = False) -> Marks:
        """Marks from nothing. They are mirrored only where the frame allows it."""
        if is_mirrored and self._frame.kaleidoscope:
            marks, turnings = self._frame.mirrored(self._lots), self._frame.kaleidoscope
        else:
            marks, turnings = self._frame.scattered(self._lots), self._frame.patterns
        movable = [mark for own in _originals(marks, turnings) for mark in own]
        return self._noted(self._walk(marks, turnings, movable, self._aim)[1])

    def moved(self, board: Board, most: int, walks: int) -> Marks:
        """The marks of a board that was played, with at most so many of each colour's moved.

        Each walk moves some that are chosen by lot, and the best of them counts.
        """
        marks, turnings = marks_of(board), self._frame.turnings(board.cells)
        aim, ends = self._aim.near(*self._played[board]), []
        for _ in range(walks):
            chosen = (self._lots.sample(o, min(most, len(o))) for o in _originals(marks, turnings))
            ends.append(self._walk(marks, turnings, list(itertools.chain(*chosen)), aim))
        return self._noted(min(ends, key=lambda end: end[0])[1])

    def _noted(self, marks: Marks) -> Marks:
        self._proposed.add(frozenset(marks.items()))
        return marks

    def _sketcher_for(self, board: Board) -> Sketcher:
        return interruptibly(lambda: Sketcher(self._setup.edited({"board": board})))

    def _walk(
        self, origin: Marks, turnings: list[Turning], movable: list[Square], aim: Aim
    ) -> tuple[float, Marks]:
        """The cost of the best new board that moving these marks leads to, and its marks."""
        frame, lots, orbits = self._frame, self._lots, self._frame.orbits(turnings)
        marks, lists = origin, frame.by_colour(origin) or []
        # With no cost to beat, the first move is always made.
        sketch, cost, best = self._sketcher.sketch(lists, turnings), math.inf, (math.inf, origin)
        for sweep in range(_MOVES):
            for index in lots.sample(range(len(movable)), len(movable)):
                old, colour = movable[index], marks[movable[index]]
                rest = {square: c for square, c in marks.items() if square not in orbits[old]}
                free = np.array([square for square in orbits if square not in rest])
                mark = lists[colour].index(old)
                blemishes = frame.blemishes(colour, lists[colour], mark, free)
                blemishes += self._sketcher.is_out_of_reach(colour, free)
                present = blemishes[free == old][0]
                blemishes[free == old] = np.inf
                if (fewest := blemishes.min()) > present:
                    continue
                to, alike = free[blemishes == fewest], [t.colours[colour] for t in turnings]
                costs = aim.cost(self._sketcher.moving(sketch, alike, lists[colour], mark, to))
                (new,) = lots.choices(to.tolist(), np.exp((costs.min() - costs) / _HEAT).tolist())
                tried = rest | _copies(orbits[new], alike)
                if len(tried) != len(marks) or not (tried_lists := frame.by_colour(tried)):
                    continue  # a mark has come to lie on a mirror, or has left one
                tried_sketch = self._sketcher.sketch(tried_lists, turnings)
                tried_cost = float(aim.cost(tried_sketch))
                slack = _HEAT * (1 - sweep / _MOVES) * lots.expovariate(1)
                is_new = tried != origin and frozenset(tried.items()) not in self._proposed
                if is_new and (fewest < present or tried_cost < best[0]):
                    best = tried_cost, tried
                if fewest < present or tried_cost - slack < cost:
                    marks, lists, sketch, cost = tried, tried_lists, tried_sketch, tried_cost
                    movable[index] = new
        return best


def check_marks_matter(setup: Setup) -> None:
    if setup.rules.placement == "anywhere":
        raise InputError("marks cannot be chosen under placement=anywhere, as no piece needs one")
    for seat in setup.layout.seats:
        if seat.heads or seat.feet:
            raise InputError(
                f"marks cannot be chosen while heads.{seat.name} or feet.{seat.name} fixes pieces"
            )


def _originals(marks: Marks, turnings: Sequence[Turning]) -> list[list[Square]]:
    """For each colour that copies no earlier one: its marks that copy no others."""
    originals: dict[Colour, list[Square]] = {}
    for square, colour in sorted(marks.items()):
        if (colour, square) == min((t.colours[colour], t.squares(square)) for t in turnings):
            originals.setdefault(colour, []).append(square)
    return list(originals.values())


def _copies(squares: Sequence[Square], colours: Sequence[Colour]) -> Marks:
    """A mark and its images; none, if two colours would share a square."""
    pairs = set(zip(squares, colours, strict=True))
    return dict(pairs) if len(pairs) == len(set(squares)) else {}
