"""Where each colour's pieces may go, for one board, one set of rules and a number of players.

Building a layout checks the settings against each other and against the board. The engine takes
nothing else, because compiled code checks no bounds.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from totem_sim.errors import InputError
from totem_sim.game.board import COLOURS, Board, Colour
from totem_sim.game.cards import Card
from totem_sim.game.rules import Rules
from totem_sim.game.squares import Square, parse_square, square_name, symmetries

MAX_PLAYERS = len(COLOURS)
PLACED = 3  # heads, and as many feet, besides the base and the first head
_CROWDED = 3 / 8  # the share of the floor under pieces from which walls are likely
_DEFAULT_COLOURS = {1: (0,), 2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}

Arrangement = tuple[tuple[Square, ...], tuple[Square, ...]]  # placed heads, placed feet


@dataclass(frozen=True)
class Seat:
    """A colour in play."""

    colour: Colour
    start: Square
    first_head: Square
    heads: tuple[Square, ...]  # fixed, or empty
    feet: tuple[Square, ...]
    spots: tuple[Square, ...] = ()  # where the pieces that are not fixed may go

    @property
    def name(self) -> str:
        return COLOURS[self.colour]

    @property
    def unplaced(self) -> int:
        return 2 * PLACED - len(self.heads) - len(self.feet)

    def count_arrangements(self) -> int:
        spots = len(self.spots)
        return math.prod(
            math.comb(spots - done, PLACED) for done in range(0, self.unplaced, PLACED)
        )

    def arrangements(self) -> Iterator[Arrangement]:
        spots = sorted(self.spots)
        for heads in [self.heads] if self.heads else itertools.combinations(spots, PLACED):
            rest = [spot for spot in spots if spot not in heads]
            for feet in [self.feet] if self.feet else itertools.combinations(rest, PLACED):
                yield heads, feet


@dataclass(frozen=True)
class Layout:
    board: Board
    rules: Rules
    seats: tuple[Seat, ...]  # in the order of play

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def is_crowded(self) -> bool:
        return len(self.seats) * (2 * PLACED + 2) >= _CROWDED * len(self.board.floor)

    @property
    def dealt(self) -> tuple[int, ...]:
        """Cards dealt to each place in the turn order."""
        extra = (self.rules.extra_cards + (0,) * MAX_PLAYERS)[: len(self.seats)]
        return tuple(self.rules.hand_size + more for more in extra)


def lay_out(board: Board, rules: Rules, players: int) -> Layout:
    if not 1 <= players <= MAX_PLAYERS:
        raise InputError(f"a game takes 1 to {MAX_PLAYERS} players, not {players}")
    if rules.colours and len(rules.colours) != players:
        raise InputError(
            f"colours={','.join(rules.colours)} must name one colour for each player, "
            f"and the line-up has {players}"
        )
    colours = sorted(map(COLOURS.index, rules.colours)) or _DEFAULT_COLOURS[players]
    seats = [_seat(board, rules, colour) for colour in colours]
    taken = _taken_squares(board, seats)
    seats = [_with_spots(seat, board, rules, taken) for seat in seats]
    if rules.placement == "mirrored":
        seats = _mirrored(board, seats)
    layout = Layout(board, rules, tuple(seats))
    _check_deck(layout)
    return layout


def _seat(board: Board, rules: Rules, colour: Colour) -> Seat:
    heads = tuple(parse_square("heads", name) for name in rules.heads[colour])
    feet = tuple(parse_square("feet", name) for name in rules.feet[colour])
    return Seat(colour, board.start(colour), board.first_heads[colour], heads, feet)


def _taken_squares(board: Board, seats: list[Seat]) -> set[Square]:
    taken = dict.fromkeys(board.centre, "a centre square")
    for seat in seats:
        taken[seat.start] = f"{seat.name}'s start"
        taken[seat.first_head] = f"{seat.name}'s first head"
    floor = board.floor
    for seat in seats:
        for key, squares in ((f"heads.{seat.name}", seat.heads), (f"feet.{seat.name}", seat.feet)):
            for square in squares:
                if square in taken or square not in floor:
                    reason = taken.get(square, "not on the board")
                    raise InputError(f"{key}: {square_name(square)} is {reason}")
                taken[square] = f"already used by {key}"
    return set(taken)


def _with_spots(seat: Seat, board: Board, rules: Rules, taken: set[Square]) -> Seat:
    squares = board.floor if rules.placement == "anywhere" else board.marks(seat.colour)
    spots = tuple(square for square in squares if square not in taken)
    if len(spots) < seat.unplaced:
        raise InputError(
            f"fixed pieces leave {seat.name} {len(spots)} free marked squares "
            f"for {seat.unplaced} pieces"
        )
    return replace(seat, spots=spots)


def _mirrored(board: Board, seats: list[Seat]) -> list[Seat]:
    """List every seat's spots in matching order, so that the same draws give turned copies."""
    model = seats[0]
    turned = []
    for seat in seats:
        if seat.heads or seat.feet:
            raise InputError(f"placement=mirrored cannot be used with {seat.name}'s fixed pieces")
        for turn in symmetries(board.rows, board.columns, mirrors=False):
            spots = tuple(map(turn, model.spots))
            same_ends = (turn(model.start), turn(model.first_head)) == (seat.start, seat.first_head)
            if same_ends and set(spots) == set(seat.spots):
                turned.append(replace(seat, spots=spots))
                break
        else:
            raise InputError(
                f"placement=mirrored needs a rotation of the board that carries {model.name}'s "
                f"start, marks and first head onto {seat.name}'s, and there is none"
            )
    return turned


def _check_deck(layout: Layout) -> None:
    deck = layout.rules.deck
    if sum(deck) == deck[Card.PASS]:
        raise InputError("the deck needs at least one card that moves")
    if sum(deck) <= sum(layout.dealt):
        raise InputError(
            f"the deck must hold more cards than are dealt: it has {sum(deck)}, "
            f"and {sum(layout.dealt)} are dealt"
        )
