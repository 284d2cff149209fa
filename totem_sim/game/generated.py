"""Plausible boards, drawn from a seed.

A seed's board is the same in every release, so no step here may ever change: not a draw, not the
order of a list, not a test that a drawing must pass. Other boards need another name.
"""

import hashlib
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from totem_sim.errors import InputError, quoted
from totem_sim.game.squares import SIDE, Square, squared_distance

MAX_SEED = 2**64 - 1
_SIDES = (8, 10, 12)  # a 2×2 centre lies in the middle of no odd side
_MARKS = (7, 8)
_HOME = 10  # the first head's greatest squared distance from the start
# Where red's marks may lie, by row, column and side.
_REACHES: dict[str, Callable[[int, int, int], bool]] = {
    "in its own quarter": lambda row, column, side: max(row, column) < side // 2,
    "on its own side of the centre": lambda row, column, side: row + column < side,
    "all round the centre": lambda row, column, side: True,
}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Drawing:
    """A square board's squares, by colour from red."""

    side: int
    reach: str
    centre: list[Square]
    starts: list[Square]
    marks: list[list[Square]]


def generated_name(seed: int, lopsided: bool = False) -> str:
    return f"random:{seed}:lopsided" if lopsided else f"random:{seed}"


def read_name(name: str) -> tuple[int, bool] | None:
    """The seed of a generated board and whether it is lopsided; None for any other name."""
    words = [word.strip() for word in name.lower().split(":")]
    if words[0] != "random" or len(words) == 1:
        return None
    if re.fullmatch("[0-9]{1,20}", words[1]) and words[2:] in ([], ["lopsided"]):
        seed = int(words[1])
        if seed <= MAX_SEED:
            return seed, len(words) > 2
    raise InputError(
        f"unknown board {quoted(name)}: a generated board is random:N or random:N:lopsided, "
        "with a whole number N from 0 to 2^64-1"
    )


def draw_board(seed: int, lopsided: bool) -> Drawing:
    lots = _Lots(generated_name(seed, lopsided))
    side, count, reach = lots.pick(_SIDES), lots.pick(_MARKS), lots.pick(list(_REACHES))
    centre, starts = _turns((side // 2 - 1) * (SIDE + 1), side), _turns(0, side)
    while True:  # on a small board, the last marks may find no room
        drawing = Drawing(side, reach, centre, starts, [[] for _ in starts])
        # The colours take turns, so that on a lopsided board none gets only what the others left.
        groups = [[0], [1], [2], [3]] if lopsided else [[0, 1, 2, 3]]
        if all(_add_mark(drawing, colours, lots) for colours in groups * count):
            return drawing


class _Lots:
    """Draws made of SHA-256 alone, as no library promises to keep its random numbers."""

    def __init__(self, name: str) -> None:
        self._name, self._draws = name, itertools.count()

    def pick(self, items: Sequence[Item]) -> Item:
        digest = hashlib.sha256(f"{self._name} {next(self._draws)}".encode()).digest()
        return items[int.from_bytes(digest, "big") % len(items)]


def _add_mark(drawing: Drawing, colours: list[int], lots: _Lots) -> bool:
    """Give these colours a mark, at the same place as each sees it from its start, if one fits."""
    side, own, start = drawing.side, drawing.marks[colours[0]], drawing.starts[colours[0]]
    squares = {row * SIDE + column for row in range(side) for column in range(side)}
    free = squares.difference(drawing.centre, drawing.starts, *drawing.marks)
    # The first mark is the first head, so the others lie farther from the start.
    least, most = (squared_distance(start, own[0]) + 1, 2 * side**2) if own else (1, _HOME)
    choices = [
        [_turns(square, side)[colour] for colour in colours]
        for square in sorted(squares)
        if _REACHES[drawing.reach](*divmod(square, SIDE), side)
        and least <= squared_distance(0, square) <= most
    ]
    choices = [images for images in choices if images[0] in free]
    while choices:
        apart = [c for c in choices if all(squared_distance(c[0], mark) > 1 for mark in own)]
        images = lots.pick(apart or choices)
        if _is_open(free.difference(images).union(drawing.starts), squares):
            for colour, square in zip(colours, images, strict=True):
                drawing.marks[colour].append(square)
            return True
        choices.remove(images)
    return False


@cache
def _turns(square: Square, side: int) -> list[Square]:
    """A square, and its images after each quarter turn clockwise."""
    row, column = divmod(square, SIDE)
    images = []
    for _ in range(4):
        images.append(row * SIDE + column)
        row, column = column, side - 1 - row
    return images


def _is_open(plain: set[Square], squares: set[Square]) -> bool:
    """Whether single steps over plain squares lead everywhere, so that no pieces make a wall."""
    reached, waiting = {0}, [0]
    while waiting:
        here = waiting.pop()
        near = {here + down * SIDE + across for down in (-1, 0, 1) for across in (-1, 0, 1)}
        waiting += (near - reached) & plain
        reached |= near
    return squares <= reached
