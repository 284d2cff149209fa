"""Hands, and the draw pile that they come from."""

from totem_sim.engine.jit import Record, as_int, inlined, unsigned
from totem_sim.engine.streams import DECK, below
from totem_sim.game.cards import KINDS

ONES = 0x0101010101010101


@inlined
def one(card: int) -> int:
    """A hand of this card alone."""
    return 1 << 8 * card


@inlined
def copies(hand: int, card: int) -> int:
    return hand >> 8 * card & 0xFF


@inlined
def size(hand: int) -> int:
    total = 0
    for card in range(KINDS):
        total += copies(hand, card)
    return total


@inlined
def kinds(hand: int, at_least: int) -> int:
    """A mask of the kinds of card of which a hand holds at least so many."""
    counts = unsigned(hand) + unsigned(ONES * (0x40 - at_least))
    flags = counts >> unsigned(6) & unsigned(ONES)
    # The product gathers the low bit of each byte in the top one.
    return as_int(flags * unsigned(0x0102040810204080) >> unsigned(56))


@inlined
def draw(position: Record, secrets: Record) -> int:
    """Take a random card from the pile, which is as good as having shuffled it."""
    if secrets.pile_size == 0:
        for index in range(secrets.discard_count):
            secrets.pile[index] = secrets.discarded[index]
        secrets.pile_size = secrets.discard_count
        secrets.discard_count = 0
        position.discards = 0
    last = secrets.pile_size - 1
    pick = unsigned(below(secrets.streams, DECK, last + 1))
    card = as_int(secrets.pile[pick])
    secrets.pile[pick] = secrets.pile[unsigned(last)]
    secrets.pile_size = last
    return card


@inlined
def discard(position: Record, secrets: Record, seat: int, card: int) -> None:
    secrets.hand[seat] -= one(card)
    position.discards += one(card)
    secrets.discarded[unsigned(secrets.discard_count)] = card
    secrets.discard_count += 1
