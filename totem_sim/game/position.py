"""A position between two turns, and its file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Handicap, Layout, Seat, placed_pieces
from totem_sim.game.squares import Square, parse_square, square_name

ARRIVED = "arrived"
_PARTS = ("totem", "heads", "feet")
_KEYS = ["to_move", "hand", "discards", "first", "turn"]
_KEYS += [f"{colour}.{part}" for colour in COLOURS for part in _PARTS]


@dataclass(frozen=True)
class Standing:
    """How one colour stands."""

    player: int  # its place in the line-up
    totem: Square | None  # None once it has reached the centre
    heads: tuple[Square, ...]  # the pieces still on the board, sorted
    feet: tuple[Square, ...]
    hand: tuple[int, ...] | None = None  # sorted; None if it is not known


@dataclass(frozen=True)
class Position:
    """Seats count the colours in play from 0. The pile is whatever cards are not accounted for."""

    seats: tuple[Standing, ...]
    to_move: int
    turn: int  # turns played so far
    discards: tuple[int, ...]

    @property
    def first(self) -> int:
        return (self.to_move - self.turn) % len(self.seats)

    def with_hand(self, seat: int, hand: Sequence[int] | None) -> "Position":
        standing = replace(self.seats[seat], hand=None if hand is None else tuple(sorted(hand)))
        return replace(self, seats=(*self.seats[:seat], standing, *self.seats[seat + 1 :]))

    def as_seen(self) -> "Position":
        """What the player to move knows."""
        position = self
        for seat in set(range(len(self.seats))) - {self.to_move}:
            position = position.with_hand(seat, None)
        return position

    def unseen(self, deck: Sequence[int]) -> list[int]:
        """The copies of each kind that are in no known hand and not among the discards."""
        seen = Counter([*self.discards, *(card for s in self.seats for card in s.hand or ())])
        return [copies - seen[card] for card, copies in enumerate(deck)]

    def surplus(self, layout: Layout, seat: int) -> int:
        """How many of its extra cards a seat still has."""
        count = len(self.seats)
        place = (seat - self.first) % count
        return max(layout.extra_cards[place] - (self.turn - place + count - 1) // count, 0)

    def cards_held(self, layout: Layout, seat: int, hand_size: int) -> int:
        """The size of a seat's hand. A totem that arrives draws no card."""
        surplus, count = self.surplus(layout, seat), len(self.seats)
        if self.seats[seat].totem is not None:
            return hand_size + surplus
        return hand_size + replace(self, turn=self.turn - count).surplus(layout, seat) - 1

    def to_toml(self, layout: Layout) -> str:
        """The position file, which holds only what the player to move knows."""
        names, colours = layout.rules.cards, layout.colours
        keys = {
            "to_move": colours[self.to_move],
            "hand": [names[card] for card in self.seats[self.to_move].hand or ()],
            "discards": [names[card] for card in self.discards],
            "first": colours[self.first],
            "turn": self.turn,
        }
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        for colour, standing in zip(colours, self.seats, strict=True):
            totem = ARRIVED if standing.totem is None else square_name(standing.totem)
            lines += ["", f"[{colour}]", f'totem = "{totem}"']
            for kind, squares in (("heads", standing.heads), ("feet", standing.feet)):
                lines.append(f"{kind} = {json.dumps(list(map(square_name, squares)))}")
        return "\n".join(lines) + "\n"


class PositionFile:
    """A position file. Its colours decide the set-up, against which the rest is then checked."""

    def __init__(self, path: StrPath) -> None:
        self._path, text = path, read_text(path)
        try:
            self._keys = values.toml_keys(text.lower(), "a position")
            for key in self._keys:
                if key not in _KEYS:
                    raise unknown("key", key, _KEYS)
            self.colours = [c for c in COLOURS if any(f"{c}.{p}" in self._keys for p in _PARTS)]
            for key in ("to_move", "hand", *(f"{c}.totem" for c in self.colours or ["red"])):
                if key not in self._keys:
                    raise InputError(f"a position needs {key}")
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def position(self, layout: Layout, handicaps: Sequence[Handicap]) -> Position:
        """The position, with the line-up seated in the order of play."""
        try:
            position = _read(self._keys, layout)
            _check_squares(position, layout)
            for seat, standing, handicap in zip(
                layout.seats, position.seats, handicaps, strict=True
            ):
                _check_pieces(layout, seat, standing, handicap)
            _check_unfinished(position, layout)
            _check_cards(position, layout, handicaps)
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from None
        return position


def _read(keys: Mapping[str, Any], layout: Layout) -> Position:
    def seat_of(key: str) -> int:
        colour = values.choice(f"colour in {key}", keys[key], COLOURS)
        if colour not in layout.colours:
            raise InputError(f"{key} is {colour}, which has no table [{colour}]")
        return layout.colours.index(colour)

    def cards(key: str) -> tuple[int, ...]:
        names, known = values.items(key, keys.get(key, ())), layout.rules.cards
        return tuple(sorted(known.index(values.choice(f"card in {key}", n, known)) for n in names))

    def squares(key: str) -> tuple[Square, ...]:
        return tuple(sorted(parse_square(key, n) for n in values.items(key, keys.get(key, ()))))

    seats = []
    for player, colour in enumerate(layout.colours):
        typed = keys[f"{colour}.totem"]
        totem = None if values.plain(typed) == ARRIVED else parse_square(f"{colour}.totem", typed)
        seats.append(Standing(player, totem, squares(f"{colour}.heads"), squares(f"{colour}.feet")))
    to_move, rules = seat_of("to_move"), layout.rules
    if "turn" not in keys and any(layout.extra_cards):
        raise InputError("extra_cards needs turn, the number of turns played so far")
    if rules.equal_turns and not {"first", "turn"} & keys.keys():
        raise InputError("equal_turns needs first, the colour that started")
    in_round = (to_move - seat_of("first")) % len(seats) if "first" in keys else 0
    turn = values.integer("turn", keys.get("turn", in_round), 0, 10**9)
    position = Position(tuple(seats), to_move, turn, cards("discards"))
    if "first" in keys and position.first != seat_of("first"):
        due = layout.colours[(seat_of("first") + turn) % len(seats)]
        raise InputError(
            f"to_move: after turn = {turn} turns, with {keys['first']} first, it is {due}'s move"
        )
    return position.with_hand(to_move, cards("hand"))


def _check_squares(position: Position, layout: Layout) -> None:
    taken: dict[Square, str] = {}
    for colour, standing in zip(layout.colours, position.seats, strict=True):
        totem = () if standing.totem is None else (standing.totem,)
        for part, squares in zip(_PARTS, (totem, standing.heads, standing.feet), strict=True):
            for square in squares:
                place = f"{colour}.{part}: {square_name(square)}"
                if square in layout.board.centre:
                    hint = f', so the game is over (under equal_turns, write "{ARRIVED}")'
                    raise InputError(f"{place} is a centre square{hint if part == 'totem' else ''}")
                if square not in layout.board.floor:
                    raise InputError(f"{place} is not on the board")
                if square in taken:
                    raise InputError(f"{place} is already used by {taken[square]}")
                taken[square] = f"{colour}.{part}"


def _check_pieces(layout: Layout, seat: Seat, standing: Standing, handicap: Handicap) -> None:
    heads, feet = placed_pieces(handicap.pieces)
    taken = heads + 1 - len(standing.heads), feet - len(standing.feet)
    for kind, most, count in zip(("heads", "feet"), (heads + 1, feet), taken, strict=True):
        if count < 0:
            raise InputError(
                f"{seat.name}.{kind} lists {most - count}, and a totem of {handicap.pieces} "
                f"pieces has {most} to collect"
            )
    if not handicap.young and taken[0] - taken[1] not in (0, 1):
        raise InputError(
            f"{seat.name}'s pieces cannot alternate: it would have collected {taken[0]} of its "
            f"heads and {taken[1]} of its feet, and a head comes first"
        )
    is_due = not any(taken)
    if layout.rules.first_pickup == "nearest" and (
        is_due != (seat.first_head in standing.heads) or not (is_due or taken[0])
    ):
        raise InputError(
            f"{seat.name}.heads: under first_pickup=nearest, the head on "
            f"{square_name(seat.first_head)} is the first piece to go"
        )
    if standing.totem is None and standing.heads + standing.feet:
        raise InputError(f"{seat.name}.totem has {ARRIVED}, though it still has pieces to collect")


def _check_unfinished(position: Position, layout: Layout) -> None:
    count = len(position.seats)
    for seat, standing in enumerate(position.seats):
        moved_this_round = (seat - position.first) % count < position.turn % count
        if standing.totem is None and not (layout.rules.equal_turns and moved_this_round):
            raise InputError(f"{layout.colours[seat]}.totem has {ARRIVED}, so the game is over")
    if position.turn >= layout.rules.max_rounds * count:
        raise InputError(f"turn: the game is over after max_rounds={layout.rules.max_rounds}")


def _check_cards(position: Position, layout: Layout, handicaps: Sequence[Handicap]) -> None:
    rules, hand = layout.rules, position.seats[position.to_move].hand or ()
    held = [position.cards_held(layout, seat, h.hand_size) for seat, h in enumerate(handicaps)]
    if len(hand) != held[position.to_move]:
        names = quoted([rules.cards[card] for card in hand])
        raise InputError(f"hand must hold {held[position.to_move]} cards here, not {names}")
    unseen = position.unseen(rules.deck)
    for name, copies, left in zip(rules.cards, rules.deck, unseen, strict=True):
        if left < 0:
            raise InputError(
                f"hand and discards hold {copies - left} of {name}, and the deck has {copies}"
            )
    if sum(unseen) < sum(held) - len(hand):
        raise InputError("discards: they leave too few cards for the rivals' hands")
