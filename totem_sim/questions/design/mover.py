"""The mover of marks, which proposes boards for `design` and for `tune --vary marks`.

It walks from board to board by moving one mark, together with its images under the symmetries,
and settles where the sketch costs least. It makes no board look less designed than it found it.
"""

import random
from collections.abc import Sequence

import numpy as np

from totem_sim.engine.records import Array
from totem_sim.errors import InputError
from totem_sim.game.board import Board, Colour
from totem_sim.game.squares import Square
from totem_sim.questions.design.frame import Frame, Marks, Turning, marks_of
from totem_sim.questions.design.sketch import Aim, BoardSketch, Sketcher
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import interruptibly
from totem_sim.study.goals import Goal
from totem_sim.study.scorecard import Column

_MOVES = 3  # of each mark, in a walk
_HEAT = 0.6  # a move that costs so much more than another is often made in its place
_STAYING = 1e9  # the cost of the board that a walk sets out from


class MarkMover:
    """Proposes marks for one frame, under a set-up's rules. Its choices follow from the seed."""

    def __init__(
        self, setup: Setup, frame: Frame, goals: Sequence[Goal] = (), columns: Sequence[Column] = ()
    ) -> None:
        """`columns` show how the set-up's own board has played, at each count."""
        self._frame, self._lots = frame, random.Random(setup.seed)
        board = frame.origin or frame.board(frame.scattered(self._lots), "frame", "")
        self._sketcher = interruptibly(lambda: Sketcher(setup.edited({"board": board})))
        start = _sketch_of(setup.board, interruptibly(lambda: Sketcher(setup)))
        self._aim = Aim.of(goals, start, columns)
        self._proposed = {frozenset(marks_of(board).items())}

    def drawn(self) -> Marks | None:
        """Marks from nothing, unless they lead only to boards that have been proposed."""
        marks, turnings = self._frame.scattered(self._lots), self._frame.patterns
        movable = [mark for own in _originals(marks, turnings) for mark in own]
        return self._best_new(self._walk(marks, turnings, movable, self._aim))

    def moved(self, board: Board, columns: Sequence[Column], most: int, walks: int) -> Marks | None:
        """The marks of a board that was played, with at most so many of each colour's moved.

        Each walk moves some that are chosen by lot.
        """
        marks, turnings = marks_of(board), self._frame.turnings(board.cells)
        aim, passed = self._aim.near(_sketch_of(board, self._sketcher), columns), []
        for _ in range(walks):
            movable = []
            for own in _originals(marks, turnings):
                movable += self._lots.sample(own, min(most, len(own)))
            passed += self._walk(marks, turnings, movable, aim)
        return self._best_new(passed)

    def _best_new(self, passed: list[tuple[float, Marks]]) -> Marks | None:
        for _, marks in sorted(passed, key=lambda pair: pair[0]):
            if frozenset(marks.items()) not in self._proposed and self._frame.by_colour(marks):
                self._proposed.add(frozenset(marks.items()))
                return marks
        return None

    def _walk(
        self, marks: Marks, turnings: list[Turning], movable: list[Square], aim: Aim
    ) -> list[tuple[float, Marks]]:
        """The best boards along the way, each with its cost."""
        passed: list[tuple[float, Marks]] = []
        orbits = self._frame.orbits(turnings)
        images = np.array(list(orbits.values()))
        squares, colours = _in_a_row(self._frame, marks)
        places = [squares.tolist().index(square) for square in movable]
        origin, sweeps = squares, min(_MOVES, len(places))
        for sweep in range(sweeps):
            for place in self._lots.sample(places, len(places)):
                # A board for each square that the mark may go to, with its images following it.
                following = [squares.tolist().index(image) for image in orbits[squares[place]]]
                boards = np.tile(squares, (len(images), 1))
                boards[:, following] = images
                is_whole = (boards[:, following] == images).all(axis=1)
                is_whole &= np.diff(np.sort(boards)).all(axis=1)
                boards, colour = boards[is_whole], colours[place]
                blemishes = self._frame.blemishes(colour, boards[:, colours == colour])
                blemishes += self._sketcher.is_cut_off[colour, boards[:, place]]
                if blemishes.min() < blemishes[boards[:, place] == squares[place]][0]:
                    passed.clear()
                boards = boards[blemishes == blemishes.min()]
                # Rounded, so that any CPU agrees.
                costs = aim.cost(self._sketcher.sketch(boards, colours, turnings)).round(3)
                costs[(boards == origin).all(axis=1)] = _STAYING
                for best in costs.argsort(kind="stable")[:3]:
                    passed.append(
                        (
                            costs[best],
                            dict(zip(boards[best].tolist(), colours.tolist(), strict=True)),
                        )
                    )
                chances = np.exp((costs.min() - costs) / (_HEAT * (1 - sweep / sweeps)))
                (squares,) = self._lots.choices(boards, chances.tolist())
        return passed


def check_marks_matter(setup: Setup) -> None:
    if setup.rules.placement == "anywhere":
        raise InputError("marks cannot be chosen under placement=anywhere, as no piece needs one")
    for seat in setup.layout.seats:
        if seat.heads or seat.feet:
            raise InputError(
                f"marks cannot be chosen while heads.{seat.name} or feet.{seat.name} fixes pieces"
            )


def _sketch_of(board: Board, sketcher: Sketcher) -> BoardSketch:
    frame = Frame.of(board)
    squares, colours = _in_a_row(frame, marks_of(board))
    return sketcher.sketch(squares[None], colours, frame.turnings(board.cells))


def _in_a_row(frame: Frame, marks: Marks) -> tuple[Array, Array]:
    """The marks' squares and their colours. Each colour's first head leads its own."""
    squares = [square for own in frame.by_colour(marks) or () for square in own]
    return np.array(squares), np.array([marks[square] for square in squares])


def _originals(marks: Marks, turnings: Sequence[Turning]) -> list[list[Square]]:
    """For each colour that copies no earlier one: its marks that copy no others."""
    originals: dict[Colour, list[Square]] = {}
    for square, colour in sorted(marks.items()):
        if (colour, square) == min((t.colours[colour], t.squares(square)) for t in turnings):
            originals.setdefault(colour, []).append(square)
    return list(originals.values())
