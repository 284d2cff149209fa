"""A position between two turns, and its file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath, read_text
from totem_sim.game import values
from totem_sim.game.board import COLOURS
from totem_sim.game.layout import Handicap, Layout, Seat, placed_pieces
from totem_sim.game.rules import toml_line
from totem_sim.game.squares import Square, parse_square, square_name

ARRIVED = "arrived"
_PARTS = ("totem", "heads", "feet")
_COLOUR_KEYS = (*_PARTS, "extra_cards", "misses_turn", "hits")
_KEYS = ["to_move", "hand", "discards", "first", "round_starter", "turn"]
_KEYS += [f"{colour}.{key}" for colour in COLOURS for key in _COLOUR_KEYS]


@dataclass(frozen=True)
class Standing:
    """How one colour stands."""

    player: int  # its place in the line-up
    totem: Square | None  # None once it has reached the centre
    heads: tuple[Square, ...]  # the pieces still on the board, sorted
    feet: tuple[Square, ...]
    hand: tuple[int, ...] | None = None  # sorted; None if it is not known
    extra_cards: int = 0  # that it still has, above its hand size
    misses_turn: bool = False
    hits: int = 0  # how often its totem has been hit

    def cards_held(self, hand_size: int) -> int:
        """A totem that arrives draws no card."""
        return hand_size + self.extra_cards - (self.totem is None)


@dataclass(frozen=True)
class Position:
    """Seats count the colours in play from 0. The pile is whatever cards are not accounted for."""

    seats: tuple[Standing, ...]
    to_move: int
    turn: int  # turns played so far
    discards: tuple[int, ...]
    first: int  # the seat that started the game
    round_starter: int

    def has_moved_this_round(self, seat: int) -> bool:
        count = len(self.seats)
        return (seat - self.round_starter) % count < (self.to_move - self.round_starter) % count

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

    def to_toml(self, layout: Layout) -> str:
        """The position file, which holds only what the player to move knows."""
        rules, colours = layout.rules, layout.colours
        keys = {
            "to_move": colours[self.to_move],
            "hand": [rules.cards[card] for card in self.seats[self.to_move].hand or ()],
            "discards": [rules.cards[card] for card in self.discards],
            "first": colours[self.first],
            "turn": self.turn,
        }
        if rules.turn_order == "rotating":
            keys["round_starter"] = colours[self.round_starter]
        lines = [toml_line(key, value) for key, value in keys.items()]
        for colour, standing in zip(colours, self.seats, strict=True):
            keys = {
                "totem": ARRIVED if standing.totem is None else square_name(standing.totem),
                "heads": list(map(square_name, standing.heads)),
                "feet": list(map(square_name, standing.feet)),
            }
            if any(layout.extra_cards):
                keys["extra_cards"] = standing.extra_cards
            if standing.misses_turn:
                keys["misses_turn"] = True
            if standing.hits:
                keys["hits"] = standing.hits
            lines += ["", f"[{colour}]", *(toml_line(key, value) for key, value in keys.items())]
        return "\n".join(lines) + "\n"


class PositionFile:
    """A position file. Its colours decide the set-up, against which the rest is then checked."""

    def __init__(self, name: str, text: str) -> None:
        self._name = name
        try:
            self._keys = values.toml_keys(text.lower(), "a position")
            for key in self._keys:
                if key not in _KEYS:
                    raise unknown("key", key, _KEYS)
            tables = {key.partition(".")[0] for key in self._keys}
            self.colours = [colour for colour in COLOURS if colour in tables]
            for key in ("to_move", "hand", *(f"{c}.totem" for c in self.colours or ["red"])):
                if key not in self._keys:
                    raise InputError(f"a position needs {key}")
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    @classmethod
    def open(cls, path: StrPath) -> Self:
        return cls(str(path), read_text(path))

    def position(self, layout: Layout, handicaps: Sequence[Handicap]) -> Position:
        """The position, with the line-up seated in the order of play."""
        try:
            position = _read(self._keys, layout, handicaps)
            _check_squares(position, layout)
            for seat, standing, handicap in zip(
                layout.seats, position.seats, handicaps, strict=True
            ):
                _check_pieces(layout, seat, standing, handicap)
            _check_unfinished(position, layout)
            _check_misses(position, layout)
            _check_cards(position, layout, handicaps)
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from None
        return position


def _read(keys: Mapping[str, Any], layout: Layout, handicaps: Sequence[Handicap]) -> Position:
    def cards(key: str) -> tuple[int, ...]:
        names, known = values.items(key, keys.get(key, ())), layout.rules.cards
        return tuple(sorted(known.index(values.choice(f"card in {key}", n, known)) for n in names))

    seats = [_standing(keys, colour, player) for player, colour in enumerate(layout.colours)]
    turn = values.integer("turn", keys["turn"], 0, 10**9) if "turn" in keys else None
    collected = (
        h.pieces - 1 - len(s.heads + s.feet) for s, h in zip(seats, handicaps, strict=True)
    )
    if turn == 0 and any(collected):
        turn = None  # that is how a position without one is written
    to_move = _seat(keys, "to_move", layout)
    first, starter = _starters(keys, layout, to_move, turn)
    played = (to_move - starter) % len(seats) if turn is None else turn
    position = Position(tuple(seats), to_move, played, cards("discards"), first, starter)
    for seat, standing in enumerate(seats):
        extra_cards = _extra_cards(keys, layout, position, seat, turn is not None)
        seats[seat] = replace(standing, extra_cards=extra_cards)
    return replace(position, seats=tuple(seats)).with_hand(to_move, cards("hand"))


def _seat(keys: Mapping[str, Any], key: str, layout: Layout) -> int:
    colour = values.choice(f"colour in {key}", keys[key], COLOURS)
    if colour not in layout.colours:
        raise InputError(f"{key} is {colour}, which has no table [{colour}]")
    return layout.colours.index(colour)


def _standing(keys: Mapping[str, Any], colour: str, player: int) -> Standing:
    def squares(key: str) -> tuple[Square, ...]:
        return tuple(sorted(parse_square(key, n) for n in values.items(key, keys.get(key, ()))))

    typed, hits, misses = keys[f"{colour}.totem"], f"{colour}.hits", f"{colour}.misses_turn"
    return Standing(
        player,
        None if values.plain(typed) == ARRIVED else parse_square(f"{colour}.totem", typed),
        squares(f"{colour}.heads"),
        squares(f"{colour}.feet"),
        misses_turn=values.boolean(misses, keys.get(misses, False)),
        hits=values.integer(hits, keys.get(hits, 0), 0, 10**9),
    )


def _starters(
    keys: Mapping[str, Any], layout: Layout, to_move: int, turn: int | None
) -> tuple[int, int]:
    """The seats that started the game and this round: as given, or else as `turn` implies."""
    rules, colours, count = layout.rules, layout.colours, len(layout.seats)
    rotates = rules.turn_order == "rotating"
    first, starter = (
        _seat(keys, key, layout) if key in keys else None for key in ("first", "round_starter")
    )
    if turn is not None and rules.has_even_rounds:
        passes = turn // count if rotates else 0  # of the start, to the left
        for key, seat, steps in (("first", first, passes + turn), ("round_starter", starter, turn)):
            if seat is not None and (seat + steps) % count != to_move:
                raise InputError(
                    f"to_move: after turn = {turn} turns, with {key} = {colours[seat]}, it is "
                    f"{colours[(seat + steps) % count]}'s move"
                )
        return (to_move - turn - passes) % count, (to_move - turn) % count
    if starter is None:
        if rotates:
            raise InputError(
                "turn_order=rotating needs round_starter, the colour that started this round"
            )
        if first is None and rules.equal_turns:
            raise InputError("equal_turns needs first, the colour that started")
        starter = to_move if first is None else first
    if not rotates and first not in (None, starter):
        raise InputError("round_starter differs from first, which needs turn_order=rotating")
    return starter if first is None else first, starter


def _extra_cards(
    keys: Mapping[str, Any], layout: Layout, position: Position, seat: int, knows_turn: bool
) -> int:
    """Those that a seat has left: as given, or else one fewer for each turn that it has taken."""
    key, count = f"{layout.colours[seat]}.extra_cards", len(position.seats)
    if key in keys:
        return values.integer(key, keys[key], 0, max(layout.extra_cards))
    if not any(layout.extra_cards):
        return 0
    if not (knows_turn and layout.rules.has_even_rounds):
        other_way = "turn, the number of turns played so far, or " * layout.rules.has_even_rounds
        raise InputError(f"extra_cards needs {other_way}{key}, the extra cards that it has left")
    # The turn on which a totem arrives uses up none.
    has_spent = position.has_moved_this_round(seat) and position.seats[seat].totem is not None
    dealt = layout.extra_cards[(seat - position.first) % count]
    return max(dealt - position.turn // count - has_spent, 0)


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
        may_wait = layout.rules.equal_turns and position.has_moved_this_round(seat)
        if standing.totem is None and not may_wait:
            raise InputError(f"{layout.colours[seat]}.totem has {ARRIVED}, so the game is over")
    if position.turn >= layout.rules.max_rounds * count:
        raise InputError(f"turn: the game is over after max_rounds={layout.rules.max_rounds}")


def _check_misses(position: Position, layout: Layout) -> None:
    for seat, standing in enumerate(position.seats):
        if not standing.misses_turn:
            continue
        key = f"{layout.colours[seat]}.misses_turn"
        if "skip" not in layout.rules.effects.values():
            raise InputError(f"{key} needs a card with the effect skip, and the deck has none")
        if seat == position.to_move:
            raise InputError(f"{key}: the colour to move cannot also be the one to miss its turn")
        if standing.totem is None:
            raise InputError(f"{key}: a totem that has {ARRIVED} has no turn to miss")


def _check_cards(position: Position, layout: Layout, handicaps: Sequence[Handicap]) -> None:
    rules, hand = layout.rules, position.seats[position.to_move].hand or ()
    held = [s.cards_held(h.hand_size) for s, h in zip(position.seats, handicaps, strict=True)]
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
