"""The eight kinds of card, and the shapes of their moves."""

from enum import IntEnum

Offset = tuple[int, int]  # (down, across)
Route = tuple[Offset, ...]  # the squares entered, the destination last


class Card(IntEnum):
    """A kind of card."""

    STRAIGHT1 = 0
    STRAIGHT2 = 1
    STRAIGHT_ANY = 2
    ELL = 3
    DIAGONAL1 = 4
    DIAGONAL2 = 5
    DIAGONAL_ANY = 6
    PASS = 7


CARDS = tuple(card.name.lower() for card in Card)
KINDS = len(CARDS)
STANDARD_DECK = (8, 6, 4, 8, 8, 6, 4, 8)


def fixed_card(down: int, across: int) -> Card:
    """The card of fixed length that lands here. Together they tile the 5×5 around a totem."""
    return {
        (0, 0): Card.PASS,
        (0, 1): Card.STRAIGHT1,
        (0, 2): Card.STRAIGHT2,
        (1, 1): Card.DIAGONAL1,
        (1, 2): Card.ELL,
        (2, 2): Card.DIAGONAL2,
    }[min(abs(down), abs(across)), max(abs(down), abs(across))]


def routes(down: int, across: int, ell_path: str) -> list[Route]:
    """The ways by which `fixed_card(down, across)` may reach its destination."""
    end = (down, across)
    card = fixed_card(down, across)
    if card in (Card.STRAIGHT2, Card.DIAGONAL2):
        return [((down // 2, across // 2), end)]
    if card != Card.ELL or ell_path == "jump":
        return [(end,)]
    half = (down // 2, 0) if abs(down) == 2 else (0, across // 2)
    side = (down - 2 * half[0], across - 2 * half[1])
    long_first: Route = (half, (2 * half[0], 2 * half[1]), end)
    short_first: Route = (side, (side[0] + half[0], side[1] + half[1]), end)
    return {
        "either": [long_first, short_first],
        "long-first": [long_first],
        "short-first": [short_first],
    }[ell_path]
