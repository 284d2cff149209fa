"""Where each colour's pieces may go, for one board, one set of rules and a number of players.

Building a layout checks the settings against each other and against the board. The engine takes
nothing else, because compiled code checks no bounds.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from totem_sim.errors import InputError
from totem_sim.game.board import COLOURS, Board, Colour
from totem_sim.game.cards import Card
from totem_sim.game.rules import MAX_PLACED, Rules
from totem_sim.game.squares import Square, parse_square, square_name, symmetries

MAX_PLAYERS = len(COLOURS)
PLACED = MAX_PLACED  # the most heads, and the most feet, besides the base and the first head
_CROWDED = 3 / 8  # the share of the floor under pieces from which walls are likely
_SQUARES = ("no squares", "one square", "two squares", "three squares")
_DEFAULT_COLOURS = {1: (0,), 2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}

Arrangement = tuple[tuple[Square, ...], tuple[Square, ...]]  # placed heads, placed feet


class Handicap(NamedTuple):
    """The rules that can differ from player to player."""

    pieces: int
    hand_size: int
    young: bool
    hit_limit: int | None


@dataclass(frozen=True)
class Seat:
    """A colour in play."""

    colour: Colour
    start: Square
    first_head: Square
    heads: tuple[Square, ...]  # fixed, or empty
    feet: tuple[Square, ...]
    pieces: int  # of its complete totem; the most, where unequal players are shuffled
    spots: tuple[Square, ...] = ()  # where the pieces that are not fixed may go

    @property
    def name(self) -> str:
        return COLOURS[self.colour]

    @property
    def placed(self) -> tuple[int, int]:
        """How many heads and feet an arrangement has."""
        return placed_pieces(self.pieces)

    @property
    def unplaced(self) -> int:
        return sum(self.placed) - len(self.heads) - len(self.feet)

    def count_arrangements(self) -> int:
        heads = self.placed[0] - len(self.heads)
        return math.comb(len(self.spots), self.unplaced) * math.comb(self.unplaced, heads)

    def arrangements(self) -> Iterator[Arrangement]:
        spots, (head_count, foot_count) = sorted(self.spots), self.placed
        for heads in [self.heads] if self.heads else itertools.combinations(spots, head_count):
            rest = [spot for spot in spots if spot not in heads]
            for feet in [self.feet] if self.feet else itertools.combinations(rest, foot_count):
                yield heads, feet


@dataclass(frozen=True)
class Layout:
    board: Board
    rules: Rules
    seats: tuple[Seat, ...]  # in the order of play
    is_crowded: bool = False
    strays: tuple[Square, ...] = ()  # where a typed position has pieces that no deal would

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def extra_cards(self) -> tuple[int, ...]:
        """For each place in the turn order."""
        return (self.rules.extra_cards + (0,) * MAX_PLAYERS)[: len(self.seats)]

    def sites(self, seat: Seat) -> set[Square]:
        """Where a seat's pieces may lie."""
        return {seat.first_head, *seat.heads, *seat.feet, *seat.spots}

    def with_handicap(self, handicap: Handicap) -> "Layout":
        """The game as one player has it, in any seat. Fixed squares keep their seat's pieces."""
        pieces, hand_size = handicap.pieces, handicap.hand_size
        seats = tuple(s if s.heads or s.feet else replace(s, pieces=pieces) for s in self.seats)
        return replace(self, rules=replace(self.rules, hand_size=hand_size), seats=seats)


def placed_pieces(pieces: int) -> tuple[int, int]:
    """The heads, without the first, and the feet that lie on the board for so tall a totem."""
    return pieces // 2 - 1, (pieces - 1) // 2


def is_head_due(pieces: int, left: int) -> bool:
    """The base is a foot, so a head is due whenever the totem's height is odd."""
    return (pieces - left) % 2 == 1


def lay_out(
    board: Board,
    rules: Rules,
    players: int,
    pieces: Sequence[int] = (),
    hands: Sequence[int] = (),
) -> Layout:
    """`pieces` (by seat) and `hands` (the players' hand sizes) are those of the rules if empty."""
    rules.check_cards()
    colours = colours_in_play(rules, players)
    pieces, hands = pieces or [rules.pieces] * players, hands or [rules.hand_size] * players
    seats = [_seat(board, rules, *seat) for seat in zip(colours, pieces, strict=True)]
    taken = _taken_squares(board, seats)
    seats = [_with_spots(seat, board, rules, taken) for seat in seats]
    if rules.placement == "mirrored":
        seats = _mirrored(board, seats)
    layout = Layout(board, rules, tuple(seats), sum(pieces) >= _CROWDED * len(board.floor))
    _check_deck(rules.deck, sum(hands) + sum(layout.extra_cards))
    return layout


def colours_in_play(rules: Rules, players: int) -> Sequence[Colour]:
    if not 1 <= players <= MAX_PLAYERS:
        raise InputError(f"a game takes 1 to {MAX_PLAYERS} players, not {players}")
    if rules.colours and len(rules.colours) != players:
        raise InputError(
            f"colours={','.join(rules.colours)} must name one colour for each player, "
            f"and the line-up has {players}"
        )
    return sorted(map(COLOURS.index, rules.colours)) or _DEFAULT_COLOURS[players]


def _seat(board: Board, rules: Rules, colour: Colour, pieces: int) -> Seat:
    fixed = []
    for kind, due in zip(("heads", "feet"), placed_pieces(pieces), strict=True):
        key = f"{kind}.{COLOURS[colour]}"
        names = rules.value(key)
        if names and len(names) != due:
            besides = " besides the first head" if kind == "heads" else ""
            raise InputError(
                f"{key} needs {_SQUARES[due]}{besides} with pieces={pieces}, not {','.join(names)}"
            )
        fixed.append(tuple(parse_square(key, name) for name in names))
    return Seat(colour, board.start(colour), board.first_heads[colour], fixed[0], fixed[1], pieces)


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


def _check_deck(deck: tuple[int, ...], dealt: int) -> None:
    if sum(deck) == deck[Card.PASS]:
        raise InputError("the deck needs at least one card that moves")
    if sum(deck) <= dealt:
        raise InputError(
            f"the deck must hold more cards than are dealt: it has {sum(deck)}, "
            f"and {dealt} are dealt"
        )
