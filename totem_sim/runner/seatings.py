"""Seatings: the choices of colours that a table may make, and which of them are one game."""

import itertools
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from totem_sim.errors import InputError
from totem_sim.game.board import COLOURS, Board
from totem_sim.game.squares import Symmetry, symmetries
from totem_sim.runner.setup import Setup


@dataclass(frozen=True)
class Seating:
    """A choice of colours to play, with the others that a rotation of the board carries it onto."""

    setup: Setup
    # Each such choice, itself first, with its colours in the order of this one's seats.
    images: list[tuple[str, ...]]

    @property
    def colours(self) -> tuple[str, ...]:
        return self.images[0]

    @property
    def goes_by_chair(self) -> bool:
        """Whether only the chairs matter, as it is one game all round the table."""
        turned = {
            frozenset(COLOURS[(COLOURS.index(c) + step) % len(COLOURS)] for c in self.colours)
            for step in range(len(COLOURS))
        }
        return len(turned) > 1 and turned == set(map(frozenset, self.images))


@dataclass(frozen=True)
class _Chairs:
    """A set-up, as equal to any other that has the same seatings. Most variants of a study do."""

    setup: Setup = field(compare=False)
    likeness: object

    @classmethod
    def of(cls, setup: Setup) -> "_Chairs":
        rules, pieces = setup.rules, tuple(handicap.pieces for handicap in setup.handicaps)
        squares = setup.board, rules.colours, rules.placement, rules.heads, rules.feet, pieces
        table = setup.seats, setup.first, setup.equal_players
        # Whether spite can be worked out for a colour depends on all the rest.
        spite = (rules, *setup.handicaps, *setup.spites) if setup.spites else None
        return cls(setup, (squares, table, spite))


def seatings(setup: Setup) -> list[Seating]:
    """Every seating that the settings allow, once for each different game; the usual one first."""
    usual, *others = _images(_Chairs.of(setup))
    return [
        Seating(setup, list(usual)),
        *(Seating(setup.edited({"colours": images[0]}), list(images)) for images in others),
    ]


@lru_cache(maxsize=256)
def _images(chairs: _Chairs) -> list[list[tuple[str, ...]]]:
    setup, usual = chairs.setup, chairs.setup.layout.colours
    distinct = [Seating(setup, [usual])]
    choices = [] if setup.rules.colours else itertools.combinations(COLOURS, len(usual))
    for colours in choices:
        if colours != usual:
            with suppress(InputError):  # such as one without the colour that must start
                _add(distinct, setup.changed({"colours": colours}))
    return [seating.images for seating in distinct]


def seats_are_alike(setup: Setup) -> bool:
    """Whether a rotation carries each seat onto the next, so that none can have an advantage."""
    return 1 in _shifts(setup, setup)


def _add(distinct: list[Seating], setup: Setup) -> None:
    colours = setup.layout.colours
    for seating in distinct:
        for shift in _shifts(seating.setup, setup):
            seating.images.append(colours[shift:] + colours[:shift])
            return
    distinct.append(Seating(setup, [colours]))


def _shifts(one: Setup, other: Setup) -> list[int]:
    """For each rotation that carries one onto the other: the seat that the first seat becomes."""
    unturned, *_ = rotations = _rotations(one.board)
    target = _seats(other, unturned)
    turned = [_seats(one, rotation) for rotation in rotations]
    return [shift for shift in range(len(target)) if target[shift:] + target[:shift] in turned]


def _seats(setup: Setup, turn: Symmetry) -> list[object]:
    """All that tells one seat from another, with the board turned."""
    seats: list[object] = []
    is_fixed = setup.seats == "fixed"
    for seat, place in zip(setup.layout.seats, setup.fixed_seating, strict=True):
        squares = ([seat.start], [seat.first_head], seat.heads, seat.feet, seat.spots)
        player = place if is_fixed and not setup.equal_players else None
        starts = setup.first == seat.name or (is_fixed and setup.first == f"player{place + 1}")
        seats.append(([set(map(turn, part)) for part in squares], player, starts))
    return seats


@lru_cache(maxsize=16)
def _rotations(board: Board) -> list[Symmetry]:
    """Those that leave the floor and the centre where they are."""
    parts = (set(board.floor), set(board.centre))
    return [
        turn
        for turn in symmetries(board.rows, board.columns, mirrors=False)
        if all(set(map(turn, part)) == part for part in parts)
    ]
