"""Boards with their marks moved, for `tune --vary marks`.

A mark moves together with its images under the board's symmetries. To find boards on which the
arrangement matters little, a walk is guided by the planner's route lengths, which cost
microseconds, and its finds are then screened by par, which costs a second.
"""

import itertools
import random
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from totem_sim.analysis.par import pars_of
from totem_sim.engine.state import CENTRE
from totem_sim.errors import InputError
from totem_sim.game.board import MARKS, PLAIN, STARTS, Board, board_from_keys
from totem_sim.game.layout import Seat, lay_out
from totem_sim.game.squares import SIDE, Square, Symmetry, symmetries
from totem_sim.game.values import flattened
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import interruptibly
from totem_sim.solver.atlas import atlas_for
from totem_sim.solver.solitaire import TooLargeError

MOST_MOVED = 5  # marks of one colour
_WALKS = 6  # for each number of marks moved
_STEPS = 400
_KEPT = 2  # boards for each number of marks moved
_ARRANGEMENTS = 60

Moves = dict[Square, Square]  # from and to, for the first colour in play


class MarkMover:
    def __init__(self, setup: Setup) -> None:
        if setup.rules.placement == "anywhere" or any(
            s.heads or s.feet for s in setup.layout.seats
        ):
            raise InputError(
                "vary marks needs pieces on marks: no placement=anywhere, and none fixed"
            )
        self._setup, self._board = setup, setup.board
        self._colour = setup.layout.seats[0].colour
        self._symmetries = _colour_symmetries(setup.board)
        self._random = random.Random(setup.seed)

    def boards(self, even_arrangements: bool) -> list[Board]:
        """Candidates, from the fewest marks moved to the most."""
        legs = interruptibly(self._legs) if even_arrangements else None
        found: list[Board] = []
        for count in range(1, MOST_MOVED + 1):
            walks = [self._walk(count, legs) for _ in range(_WALKS)]
            boards = list(dict.fromkeys(board for board in walks if board != self._board))
            found += sorted(boards, key=self._par_spread)[:_KEPT] if even_arrangements else boards
        return list(dict.fromkeys(found))

    def _walk(self, count: int, legs: Any) -> Board:
        """A board with at most so many marks moved: the evenest seen, or any if `legs` is None."""
        marks, floor = self._board.marks(self._colour), self._board.floor
        moves: Moves = {}
        board, spread = self._board, float("inf")
        for _ in range(_STEPS):
            tried = dict(self._random.sample(list(moves.items()), min(len(moves), count - 1)))
            tried[self._random.choice(marks)] = self._random.choice(floor)
            if not (moved := self._moved(tried)):
                continue
            tried_spread = 0 if legs is None else _route_spread(self._seat(moved), legs)
            if tried_spread <= spread:
                moves, board, spread = tried, moved, tried_spread
        return board

    def _moved(self, moves: Moves) -> Board | None:
        cells = dict(self._board.cells)
        lifted = {turn(old): turn(new) for turn in self._symmetries for old, new in moves.items()}
        cells |= dict.fromkeys(lifted, PLAIN)
        for old, new in lifted.items():
            if cells[new] != PLAIN:
                return None
            cells[new] = self._board.cells[old]
        rows = range(self._board.rows)
        grid = "\n".join(
            "".join(cells[r * SIDE + c] for c in range(self._board.columns)) for r in rows
        )
        if tuple(grid.split()) == self._board.grid:
            return self._board
        label = self._board.label
        keys = {
            "name": f"{self._board.name[:70]}-tuned",
            "description": f"{label}, with marks moved.",
            "reconstruction": self._board.is_reconstruction,
        }
        try:
            board = board_from_keys(flattened(keys | {"grid": grid}))
        except InputError:  # a tie for the first head
            return None
        return board if len(_colour_symmetries(board)) >= len(self._symmetries) else None

    def _seat(self, board: Board) -> Seat:
        return lay_out(board, self._setup.rules, len(self._setup.players)).seats[0]

    def _legs(self) -> Any:
        rules = replace(self._setup.rules, placement="anywhere")
        return atlas_for(lay_out(self._board, rules, len(self._setup.players)))["leg"]

    def _par_spread(self, board: Board) -> float:
        layout = lay_out(board, self._setup.rules, len(self._setup.players))
        try:
            pars = [par or 1e9 for par in pars_of(layout, layout.seats[0], False).values()]
        except TooLargeError:
            return 0  # the walks' order stands
        return max(pars) - min(pars)


def marks_moved(before: Board, after: Board) -> int:
    """The most marks of any one colour that lie elsewhere."""
    return max(len(set(before.marks(c)) - set(after.marks(c))) for c in range(len(MARKS)))


def _colour_symmetries(board: Board) -> list[Symmetry]:
    """The symmetries that carry the board onto itself, with its colours swapped round."""
    found, cells = [], board.cells
    for turn in symmetries(board.rows, board.columns, mirrors=True):
        starts = "".join(cells[turn(board.start(colour))] for colour in range(len(STARTS)))
        swap = str.maketrans(STARTS + MARKS, starts + starts.lower())
        if set(starts) == set(STARTS) and all(
            cells[turn(s)] == c.translate(swap) for s, c in cells.items()
        ):
            found.append(turn)
    return found


@cache
def _orders(heads: int, feet: int) -> Any:
    """Every order in which an alternating totem can take its first head, heads and feet."""
    return np.array([
        [stop for pair in itertools.zip_longest(h, f) for stop in pair if stop is not None]
        for h in itertools.permutations(range(1 + heads))
        for f in itertools.permutations(range(1 + heads, 1 + heads + feet))
    ])  # fmt: skip


def _route_spread(seat: Seat, legs: Any) -> int:
    """The longest arrangement's best route minus the shortest's, by the atlas's legs."""
    every = max(seat.count_arrangements() // _ARRANGEMENTS, 1)
    listed = itertools.islice(
        seat.arrangements(), 0, min(every, 100) * _ARRANGEMENTS, min(every, 100)
    )
    stops = np.array([(seat.first_head, *heads, *feet) for heads, feet in listed])
    stops = stops[:, _orders(*seat.placed)]
    between = legs[stops[..., 1:], stops[..., :-1]].sum(axis=-1, dtype=np.int64)
    routes = (between + legs[stops[..., 0], seat.start] + legs[CENTRE, stops[..., -1]]).min(axis=1)
    return int(routes.max() - routes.min())
