"""Cards, moves and line-ups, as people call them."""

from collections.abc import Iterable, Sequence

from totem_sim.output.numbers import counted, listed
from totem_sim.output.teller.language import Words


def card_title(name: str) -> str:
    return Words().title(name)


def quoted_card(name: str) -> str:
    return f'"{card_title(name)}"'


def hand_words(cards: Iterable[str]) -> str:
    return ", ".join(map(card_title, cards))


def move_words(move: tuple[str, str | None]) -> str:
    card, to = move
    if to:
        return f"{card_title(card)} to {to}"
    return "a pass" if card == "pass" else f"discarding {card_title(card)}"


def line_up(labels: Sequence[str]) -> str:
    return counted(len(labels), f"{labels[0]} player") if len(set(labels)) == 1 else listed(labels)


def one_among(labels: Sequence[str]) -> str:
    """The first of a line-up, against the others."""
    return f"{labels[0]} against {listed(dict.fromkeys(labels[1:]))}"
