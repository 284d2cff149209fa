"""The exact solution of one colour's game played alone, and its cache on disk."""

import logging
import math
import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from functools import cache, lru_cache

import numpy as np
from cachetools import LRUCache, cached

from totem_sim import cache as disk
from totem_sim.engine.geometry import rows_of
from totem_sim.engine.records import Array
from totem_sim.errors import InputError
from totem_sim.game.layout import Arrangement, Layout, Seat, is_head_due
from totem_sim.game.squares import SQUARES, Square, symmetries
from totem_sim.solver.stages import POSSIBLE, Kept, Solver, hands_of

MAX_HAND = 5
MAX_ARRANGEMENTS = 2000
MAX_VALUES = 50_000_000
_TOLERANCE, _ROUGH = 2e-3, 0.05
_MOST_DELAY = 6  # turns, even where clutter leaves no way at all: pieces get collected
_SOURCES = ("game", "engine", "solver")

# The heads and the feet still to collect. The young rule makes no difference between the kinds,
# so under it all pieces count as heads.
Left = tuple[frozenset[Square], frozenset[Square]]


class TooLargeError(InputError):
    """The exact solution would not fit."""


@dataclass(frozen=True)
class Solitaire:
    """One colour's game alone. Two colours that play the same game compare equal."""

    layout: Layout
    young: bool
    clutter: tuple[Square, ...] = ()  # where rivals' pieces may lie, if they are allowed for

    @property
    def seat(self) -> Seat:
        return self.layout.seats[0]

    def left(self, heads: Iterable[Square], feet: Iterable[Square]) -> Left:
        heads, feet = frozenset(heads), frozenset(feet)
        return (heads | feet, frozenset()) if self.young else (heads, feet)

    def opening(self, arrangement: Arrangement) -> Left:
        return self.left((self.seat.first_head, *arrangement[0]), arrangement[1])

    def pickups(self, left: Left) -> dict[Square, Left]:
        """What may be collected now, and what is left then."""
        heads, feet = left
        due = heads if self.young or is_head_due(self.seat.pieces, len(heads | feet)) else feet
        if self.layout.rules.first_pickup == "nearest" and self.seat.first_head in heads:
            due = frozenset([self.seat.first_head])
        return {square: (heads - {square}, feet - {square}) for square in sorted(due)}


@dataclass(frozen=True)
class Solution:
    game: Solitaire
    states: dict[Left, int]
    squares: tuple[Square, ...]
    values: Array  # by state, kept cards and index in `squares`

    def par(self, arrangement: Arrangement, start: Square) -> float | None:
        """The expected turns from the deal, or None if the totem may never finish."""
        rules = self.game.layout.rules
        row = self.values[self.states[self.game.opening(arrangement)], :, self.squares.index(start)]
        par = math.fsum(
            float(value) * _chance(kept, rules.deck)
            for kept, value in zip(hands_of(rules.hand_size - 1, len(rules.deck)), row, strict=True)
        )
        return par if par < POSSIBLE else None


def solve(
    layout: Layout, seat: Seat, young: bool, clutter: Iterable[Square] = ()
) -> tuple[Solution, list[Square]]:
    """A seat's solution, and the square of that solution which stands for each of the board's.

    With `clutter`, the values are no longer exact: they allow for pieces that may lie there.
    """
    game, frame = _shared_game(layout, seat, young, tuple(clutter))
    return _solution(game), frame


def pars(layout: Layout, seat: Seat, young: bool) -> dict[Arrangement, float | None]:
    """The par of each of a seat's arrangements."""
    solution, frame = solve(layout, seat, young)
    return {
        (heads, feet): solution.par(
            (tuple(frame[s] for s in heads), tuple(frame[s] for s in feet)), frame[seat.start]
        )
        for heads, feet in seat.arrangements()
    }


def check_size(layout: Layout, seat: Seat, young: bool) -> None:
    _states(_shared_game(layout, seat, young, ())[0])


def covers(layout: Layout, seat: Seat, young: bool, left: Arrangement) -> bool:
    """Whether a seat's solution has values for these heads and feet."""
    game = Solitaire(replace(layout, seats=(seat,)), young)
    try:
        return game.left(*left) in _states(game)
    except TooLargeError:
        return False


def _shared_game(
    layout: Layout, seat: Seat, young: bool, clutter: tuple[Square, ...]
) -> tuple[Solitaire, list[Square]]:
    """Turn or mirror a seat's game into one standard form, which symmetric colours share."""
    board, images = layout.board, []
    parts = (seat.heads, seat.feet, seat.spots if seat.unplaced else (), clutter)
    for turn in symmetries(board.rows, board.columns, mirrors=True):
        head = turn(seat.first_head)
        same_board = all(set(map(turn, part)) == set(part) for part in (board.floor, board.centre))
        if same_board and head in board.first_heads:
            colour = board.first_heads.index(head)
            heads, feet, spots, others = (tuple(sorted(map(turn, part))) for part in parts)
            model = Seat(colour, board.start(colour), head, heads, feet, seat.pieces, spots)
            images.append((model, others, turn))
    model, clutter, turn = min(images, key=lambda image: (astuple(image[0]), image[1]))
    frame = [turn(square) if square in board.cells else 0 for square in range(SQUARES)]
    return Solitaire(Layout(board, layout.rules.alone(), (model,)), young, clutter), frame


@cached(LRUCache(6), condition=threading.Condition())
def _solution(game: Solitaire) -> Solution:
    board, states = game.layout.board, _states(game)
    squares = tuple(sorted(board.floor + board.centre))
    essence = (board.floor, board.centre, game.layout.rules, game.seat, game.young, game.clutter)
    archive = disk.entry("solutions", _SOURCES, str(essence))
    if archive and (stored := disk.read(archive).get("values")):
        values = np.frombuffer(stored, "<f4").reshape(len(states), -1, len(squares))
        return Solution(game, states, squares, values.copy())  # numpy's own pages are faster
    _announce()
    values = _solved(game, states, squares)
    if archive:
        disk.write(archive, {"values": values.astype("<f4", copy=False).tobytes()})
    return Solution(game, states, squares, values)


@cache
def _announce() -> None:
    logging.getLogger("totem_sim").info("Solving the game played alone (kept for later runs).")


@lru_cache(maxsize=16)
def _states(game: Solitaire) -> dict[Left, int]:
    """Number every set of pieces that can be left, each after those that it leads to."""
    hand_size, arrangements = game.layout.rules.hand_size, game.seat.count_arrangements()
    if hand_size > MAX_HAND:
        raise TooLargeError(f"hand_size={hand_size} is above its limit of {MAX_HAND}")
    if arrangements > MAX_ARRANGEMENTS:
        raise TooLargeError(
            f"a colour's pieces have {arrangements:,} arrangements (placement=anywhere, or many "
            f"marks), and its limit is {MAX_ARRANGEMENTS:,}"
        )
    states: dict[Left, int] = {}

    def number(left: Left) -> None:
        if left not in states:
            for rest in game.pickups(left).values():
                number(rest)
            states[left] = len(states)

    for arrangement in game.seat.arrangements():
        number(game.opening(arrangement))
    board, kinds = game.layout.board, len(game.layout.rules.deck)
    size = len(states) * len(hands_of(hand_size - 1, kinds)) * len(board.floor + board.centre)
    if size > MAX_VALUES:
        raise TooLargeError(
            f"this board with hand_size={hand_size} and {kinds} kinds of card needs {size:,} "
            f"values, and its limit is {MAX_VALUES:,}"
        )
    return states


def _solved(game: Solitaire, states: dict[Left, int], squares: tuple[Square, ...]) -> Array:
    solver, rough = Solver(game.layout, _TOLERANCE), Solver(game.layout, _ROUGH)
    values = np.empty((len(states), len(solver.kept), len(squares)), np.float32)
    rows, clutter = np.array(squares), rows_of(game.clutter)
    for left, state in states.items():
        pieces = left[0] | left[1]
        exits = {
            square: values[states[rest], :, squares.index(square)]
            for square, rest in game.pickups(left).items()
        }
        # Each exit's row keeps the value of landing there, so a player needs no other state's.
        stage = solver.solve(pieces, exits) if exits else solver.finish()
        if game.clutter:
            cluttered = rough.solve(pieces, exits, clutter) if exits else rough.finish(clutter)
            stage += _presence(game, len(pieces)) * np.minimum(cluttered - stage, _MOST_DELAY)
        values[state] = stage[rows].T
        if not solver.converged:
            raise TooLargeError("its values do not settle with this board and deck")
    return values


def _presence(game: Solitaire, left: int) -> np.float32:
    """The share of the clutter's delay to expect: rivals collect at about this totem's pace."""
    return np.float32(0.2 + 0.7 * left / (game.seat.pieces - 1))


@lru_cache(maxsize=4096)
def _chance(kept: Kept, deck: tuple[int, ...]) -> float:
    orders = math.factorial(len(kept)) // math.prod(map(math.factorial, Counter(kept).values()))
    return float(orders * math.prod(deck[card] for card in kept) / sum(deck) ** len(kept))
