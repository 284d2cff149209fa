"""The exact solution of one colour's game played alone, and its cache on disk."""

import hashlib
import io
import logging
import math
import zipfile
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from totem_sim.cache import cache_folder, fingerprint, is_unedited
from totem_sim.errors import InputError
from totem_sim.files import write_file
from totem_sim.game.cards import KINDS
from totem_sim.game.layout import Arrangement, Layout, Seat, lay_out
from totem_sim.game.rules import Rules
from totem_sim.game.squares import SQUARES, Square, symmetries
from totem_sim.solver.stages import NEVER, Solver, hands_of

MAX_HAND = 5
MAX_ARRANGEMENTS = 2000
MAX_VALUES = 50_000_000
CACHE_BYTES = 2**30
_TOLERANCE = 2e-3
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

    @property
    def seat(self) -> Seat:
        return self.layout.seats[0]

    def opening(self, arrangement: Arrangement) -> Left:
        heads, feet = frozenset((self.seat.first_head, *arrangement[0])), frozenset(arrangement[1])
        return (heads | feet, frozenset()) if self.young else (heads, feet)

    def pickups(self, left: Left) -> dict[Square, Left]:
        """What may be collected now, and what is left then."""
        heads, feet = left
        due = heads if self.young or len(heads) > len(feet) else feet
        if self.layout.rules.first_pickup == "nearest" and self.seat.first_head in heads:
            due = frozenset([self.seat.first_head])
        return {square: (heads - {square}, feet - {square}) for square in sorted(due)}


@dataclass(frozen=True)
class Solution:
    game: Solitaire
    states: dict[Left, int]
    squares: tuple[Square, ...]
    values: Any  # by state, kept cards and index in `squares`

    def par(self, arrangement: Arrangement, start: Square) -> float | None:
        """The expected turns from the deal, or None if the totem may never finish."""
        deck = self.game.layout.rules.deck
        row = self.values[self.states[self.game.opening(arrangement)], :, self.squares.index(start)]
        par = math.fsum(
            float(value) * _chance(kept, deck)
            for kept, value in zip(hands_of(self.game.layout.rules.hand_size - 1), row, strict=True)
        )
        return par if par < math.sqrt(NEVER) else None


def solve(layout: Layout, seat: Seat, young: bool) -> tuple[Solution, list[Square]]:
    """A seat's solution, and the square of that solution which stands for each of the board's."""
    game, frame = _shared_game(layout, seat, young)
    return _solution(game), frame


def _shared_game(layout: Layout, seat: Seat, young: bool) -> tuple[Solitaire, list[Square]]:
    """Turn or mirror a seat's game into one standard form, which symmetric colours share."""
    board = layout.board
    kept = ("ell_path", "discard", "pass_card", "finish", "first_pickup", "hand_size", "deck")
    rules = Rules(**{key: getattr(layout.rules, key) for key in kept})
    spots = seat.spots if seat.unplaced else ()
    images = []
    for turn in symmetries(board.rows, board.columns, mirrors=True):
        head = turn(seat.first_head)
        same_board = all(set(map(turn, part)) == set(part) for part in (board.floor, board.centre))
        if same_board and head in board.first_heads:
            colour = board.first_heads.index(head)
            heads, feet, turned = (
                tuple(sorted(map(turn, s))) for s in (seat.heads, seat.feet, spots)
            )
            images.append((Seat(colour, board.start(colour), head, heads, feet, turned), turn))
    model, turn = min(images, key=lambda image: astuple(image[0]))
    alone = lay_out(board, replace(rules, colours=(model.name,)), 1)
    frame = [turn(square) if square in board.cells else 0 for square in range(SQUARES)]
    return Solitaire(replace(alone, seats=(model,)), young), frame


@lru_cache(maxsize=4)
def _solution(game: Solitaire) -> Solution:
    board = game.layout.board
    squares = tuple(sorted(board.floor + board.centre))
    states = _states(game, len(squares))
    folder = cache_folder("solutions") if is_unedited(*_SOURCES) else None
    essence = (board.floor, board.centre, game.layout.rules, game.seat, game.young)
    key = f"{fingerprint(*_SOURCES)} {essence}"
    path = folder and folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    values = _stored(path) if path else None
    if values is None:
        _announce()
        values = _solved(game, states, squares)
        if path:
            _store(path, values)
    return Solution(game, states, squares, values)


@cache
def _announce() -> None:
    logging.getLogger("totem_sim").info("Solving the game played alone (kept for later runs).")


def _states(game: Solitaire, squares: int) -> dict[Left, int]:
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
    size = len(states) * len(hands_of(hand_size - 1)) * squares
    if size > MAX_VALUES:
        raise TooLargeError(
            f"this board with hand_size={hand_size} needs {size:,} values, "
            f"and its limit is {MAX_VALUES:,}"
        )
    return states


def _solved(game: Solitaire, states: dict[Left, int], squares: tuple[Square, ...]) -> Any:
    solver = Solver(game.layout, game.layout.rules.hand_size, _TOLERANCE)
    values = np.empty((len(states), len(solver.kept), len(squares)), np.float32)
    rows = np.array(squares)
    for left, state in states.items():
        exits = {
            square: values[states[rest], :, squares.index(square)]
            for square, rest in game.pickups(left).items()
        }
        # Each exit's row keeps the value of landing there, so a player needs no other state's.
        stage = solver.solve(left[0] | left[1], exits) if exits else solver.finish()
        values[state] = stage[rows].T
        if not solver.converged:
            raise TooLargeError("its values do not settle with this board and deck")
    return values


def _chance(kept: tuple[int, ...], deck: tuple[int, ...]) -> float:
    orders = math.factorial(len(kept)) // math.prod(
        math.factorial(kept.count(c)) for c in range(KINDS)
    )
    return float(orders * math.prod(deck[card] for card in kept) / sum(deck) ** len(kept))


def _stored(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return np.load(file)["values"]  # the archive's checksum catches a damaged file
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def _store(path: Path, values: Any) -> None:
    with suppress(OSError):  # the cache only saves time
        archive = io.BytesIO()
        np.savez(archive, values=values)
        write_file(path, archive.getvalue())
        room = CACHE_BYTES
        for old in sorted(path.parent.glob("*.npz"), key=lambda p: -p.stat().st_mtime):
            room -= old.stat().st_size
            if room < 0:
                old.unlink()
