"""Hands, and the draw pile that they come from.

A hand has five bits for each kind of card: four of count, and one that a borrow or a carry sets.
"""

from collections.abc import Iterable

from totem_sim.engine.jit import as_int, inlined, unsigned
from totem_sim.engine.records import Array
from totem_sim.engine.state import Hand, Public, Secrets
from totem_sim.engine.streams import DECK, below
from totem_sim.game.cards import MAX_KINDS

_BITS, _MOST = 5, 15
_ONES = sum(1 << _BITS * card for card in range(MAX_KINDS))
KEYS, PAIR_KEYS = 1 << 16, 1 << 9


def hand_of(cards: Iterable[int]) -> Hand:
    return sum(1 << _BITS * card for card in cards)


def cards_in(hand: Hand) -> list[int]:
    return [card for card in range(MAX_KINDS) for _ in range(copies_in(int(hand), card))]


def copies_in(hands: Array, card: int) -> Array:
    """Of one kind, in a hand or in each of an array of hands."""
    return (hands >> _BITS * card) & _MOST


copies = inlined(copies_in)


@inlined
def one(card: int) -> Hand:
    """A hand of this card alone."""
    return 1 << _BITS * as_int(card)


@inlined
def size(hand: Hand) -> int:
    # The product adds up all the counts in the last one's place.
    return ((hand * _ONES) >> _BITS * (MAX_KINDS - 1)) & _MOST


@inlined
def kinds(hand: Hand) -> int:
    """A mask of the kinds of card in a hand."""
    flags = ((hand + _ONES * _MOST) >> (_BITS - 1)) & _ONES
    # One product gathers the flags in three fours, and the next gathers those.
    fours = (flags * 0x1111) & 0xF0000F0000F000
    return ((fours * 0x100010001) >> 44) & 0xFFF


@inlined
def holds(hand: Hand, part: Hand) -> bool:
    return (hand - part) & (_ONES << (_BITS - 1)) == 0


def key_of(hand: Hand) -> int:
    """A number below KEYS. The factor was picked so that no two hands of 1, 2, 3 or 4 share one."""
    return ((hand * 0x7DC188C274BFE845) >> 48) & (KEYS - 1)


def pair_key_of(hand: Hand) -> int:
    """The same below PAIR_KEYS, for hands of 1 or 2. A table so small stays in the CPU's cache."""
    return ((hand * 0x3F3A9A6C45A077D7) >> 55) & (PAIR_KEYS - 1)


key, pair_key = inlined(key_of), inlined(pair_key_of)


@inlined
def draw(position: Public, secrets: Secrets) -> int:
    """Take a random card from the pile, which is as good as having shuffled it."""
    if secrets.pile_size == 0:
        for index in range(secrets.discard_count):
            secrets.pile[index] = secrets.discarded[index]
        secrets.pile_size = secrets.discard_count
        secrets.discard_count = 0
        for card in range(MAX_KINDS):
            position.discards[card] = 0
    last = secrets.pile_size - 1
    pick = unsigned(below(secrets.streams, DECK, last + 1))
    card = as_int(secrets.pile[pick])
    secrets.pile[pick] = secrets.pile[unsigned(last)]
    secrets.pile_size = last
    return card


@inlined
def discard(position: Public, secrets: Secrets, seat: int, card: int) -> None:
    secrets.hand[seat] -= one(card)
    position.discards[card] += 1
    secrets.discarded[unsigned(secrets.discard_count)] = card
    secrets.discard_count += 1
