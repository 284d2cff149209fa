"""Cards: the notation for their moves, and the eight built-in kinds, which are written in it."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from totem_sim.errors import InputError, quoted
from totem_sim.game.squares import SIDE

Offset = tuple[int, int]  # (down, across)
Route = tuple[Offset, ...]  # the squares entered, the destination last

MAX_KINDS = 12
MAX_DISTANCE, MAX_LEG = SIDE - 1, 3
NEW_COPIES = 4
_STEPS = {
    "straight": ((0, 1), (1, 0), (0, -1), (-1, 0)),
    "diagonal": ((1, 1), (1, -1), (-1, -1), (-1, 1)),
}
_SHAPES = (*_STEPS, "ell")


class Card(IntEnum):
    """A built-in kind of card. New kinds follow from 8, in alphabetical order."""

    STRAIGHT1 = 0
    STRAIGHT2 = 1
    STRAIGHT_ANY = 2
    ELL = 3
    DIAGONAL1 = 4
    DIAGONAL2 = 5
    DIAGONAL_ANY = 6
    PASS = 7


class Effect(IntEnum):
    """What a kind of card does besides moving the totem."""

    NONE = 0
    AGAIN = 1
    SKIP = 2
    SWAP = 3
    BUMP = 4


EFFECTS = tuple(effect.name.lower() for effect in Effect)
HITS = ("swap", "bump")  # the effects whose moves may end on a rival's totem
CARDS = tuple(card.name.lower() for card in Card)
STANDARD_DECK = (8, 6, 4, 8, 8, 6, 4, 8)
DEFINITIONS = (
    *("straight:1", "straight:2", "straight:any", "ell:2x1"),
    *("diagonal:1", "diagonal:2", "diagonal:any", ""),
)


class Move(NamedTuple):
    """One part of a card's definition. It may go in every direction of its shape."""

    shape: str
    short: int  # the least distance, or an ell's shorter leg
    long: int
    jumps: bool

    def __str__(self) -> str:
        if self.shape == "ell":
            size = f"{self.long}x{self.short}"
        elif (self.short, self.long) == (1, MAX_DISTANCE):
            size = "any"
        else:
            size = str(self.short) if self.short == self.long else f"{self.short}-{self.long}"
        return f"{self.shape}:{size}{':jump' if self.jumps else ''}"

    def routes(self, ell_path: str) -> list[Route]:
        """Each way to make the move. A jump enters no square but its destination."""
        if self.shape == "ell":
            legs = {
                "long-first": [(self.long, self.short)],
                "short-first": [(self.short, self.long)],
            }.get(ell_path, [(self.long, self.short), (self.short, self.long)])
            walks = [
                [(down, across)] * first + [(side * across, side * down)] * second
                for first, second in legs
                for down, across in _STEPS["straight"]
                for side in (1, -1)
            ]
        else:
            distances = range(self.short, self.long + 1)
            walks = [[step] * distance for step in _STEPS[self.shape] for distance in distances]
        if self.jumps or (self.shape, ell_path) == ("ell", "jump"):
            return list(dict.fromkeys(_entered(walk)[-1:] for walk in walks))
        return [_entered(walk) for walk in walks]


def moves_of(definition: str) -> tuple[Move, ...]:
    """The parts of a definition. The pass card's has none."""
    return tuple(map(_move, definition.split("+"))) if definition else ()


@cache
def routes_of(definition: str, ell_path: str) -> tuple[Route, ...]:
    """Each way to play a card. The pass card has none."""
    moves = moves_of(definition)
    return tuple(dict.fromkeys(route for move in moves for route in move.routes(ell_path)))


def reach(definition: str, ell_path: str) -> dict[Offset, bool]:
    """Where a card goes, and for each place whether it jumps there over whatever is in the way."""
    ends: dict[Offset, bool] = {}
    for route in routes_of(definition, ell_path):
        jumps = len(route) == 1 and max(map(abs, route[0])) > 1
        ends[route[-1]] = jumps or ends.get(route[-1], False)
    return ends


def read_definition(key: str, typed: object) -> str:
    """A definition in one standard spelling, so that equal cards compare equal."""
    try:
        if not isinstance(typed, str):
            raise InputError(f'{quoted(typed)} is not text, such as "straight:any + diagonal:any"')
        moves = set(map(_move, typed.split("+")))
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    return "+".join(map(str, sorted(moves, key=lambda move: (_SHAPES.index(move.shape), move))))


def _move(typed: str) -> Move:
    # A word processor turns the hyphen of a range into a dash, and the x of an ell into a cross.
    text = "".join(typed.lower().split()).replace("–", "-").replace("×", "x")
    shape, _, rest = text.partition(":")
    size, *ending = rest.split(":")
    part = quoted(typed.strip())
    if not text:
        raise InputError("a move is missing; write moves such as straight:3 + ell:2x1:jump")
    if shape not in _SHAPES:
        raise InputError(f"{part} must start with straight:, diagonal: or ell:, as in straight:3")
    if ending not in ([], ["jump"]):
        raise InputError(f"in {part}, only :jump may follow the size, as in straight:3:jump")
    if shape == "ell":
        match = re.fullmatch(r"([1-3])x([1-3])", size)
        if not match or match[1] == match[2]:
            raise InputError(f"{part} needs two unequal legs of 1 to {MAX_LEG}, as in ell:3x1")
        short, long = sorted(map(int, match.groups()))
    else:
        match = re.fullmatch(
            r"(\d\d?)(?:-(\d\d?))?", f"1-{MAX_DISTANCE}" if size == "any" else size
        )
        short, long = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= short <= long <= MAX_DISTANCE:
            raise InputError(
                f"{part} needs a distance from 1 to {MAX_DISTANCE}, or a range from low to high, "
                f"as in {shape}:3, {shape}:1-2 or {shape}:any"
            )
    return Move(shape, short, long, bool(ending))


def _entered(steps: list[Offset]) -> Route:
    row, column, route = 0, 0, []
    for down, across in steps:
        row, column = row + down, column + across
        route.append((row, column))
    return tuple(route)
