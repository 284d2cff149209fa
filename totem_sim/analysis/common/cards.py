"""What the kinds of card are worth to hold, and whether any is useless or dominant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from totem_sim.analysis.common import wording
from totem_sim.game.rules import Rules
from totem_sim.measures.holding import won_with
from totem_sim.stats.estimate import Estimate, scaled, sign, widened
from totem_sim.stats.moments import Moments

# A card's lead over a pass, as a multiple of the other moving cards' mean lead.
USELESS, DOMINANT = 0.25, 2.5
# By the side of each of those on which the whole interval lies, or 0.
_VERDICTS = {
    (-1, -1): "useless",
    (0, -1): "maybe useless",
    (1, -1): "ordinary",
    (1, 0): "maybe dominant",
    (1, 1): "dominant",
}


@dataclass(frozen=True)
class CardWorth:
    """Worths are in points of win rate."""

    card: str
    worth: Estimate  # held in the place of a card drawn at random
    over_pass: Estimate
    verdict: str | None  # None for the pass, and for the only kind that moves


def card_worths(rules: Rules, moments: Moments) -> list[CardWorth]:
    deck = {card: copies for card, copies in zip(rules.cards, rules.deck, strict=True) if copies}
    movers = {card: copies for card, copies in deck.items() if card != "pass"}

    def lead(card: str, over: Mapping[str, float]) -> Estimate:
        """A card's win rate, less a mix of others' whose weights add up to 1."""
        terms = {won_with(other): -weight for other, weight in over.items()}
        terms[won_with(card)] = terms.get(won_with(card), 0) + 1
        return scaled(moments.estimate(terms), 100)

    def verdict(card: str) -> str | None:
        others = {other: copies for other, copies in movers.items() if other != card}
        if card == "pass" or not others:
            return None
        above_useless, above_dominant = (
            sign(widened(lead(card, _shares(others, times) | {"pass": 1 - times}), len(movers)))
            for times in (USELESS, DOMINANT)
        )
        return _VERDICTS.get((above_useless, above_dominant), "undecided")

    found = [
        CardWorth(card, lead(card, _shares(deck, 1)), lead(card, {"pass": 1}), verdict(card))
        for card in deck
    ]
    return sorted(found, key=lambda card: -(card.worth.value or 0))


def card_sentences(cards: Sequence[CardWorth]) -> list[str]:
    if len(cards) < 2:
        return []
    best, worst = cards[0], cards[-1]
    said = ["No kind of card is clearly better or worse to hold than an average one."]
    if any(sign(widened(card.worth, len(cards))) for card in cards):
        ends = [wording.figure(card.worth, signed=True) for card in (best, worst)]
        said = [
            f"Against an average card, holding one is worth from {ends[0]} wins in 100 for "
            f"{best.card} down to {ends[1]} for {worst.card}."
        ]
    if {card.verdict for card in cards} - {None} == {"ordinary"}:
        return [*said, "No card that moves is useless, and none is dominant."]
    for verdict, meaning in (
        ("dominant", f"over {DOMINANT:g} times as good as the others that move"),
        ("useless", "hardly better than a pass"),
    ):
        if sure := [card.card for card in cards if card.verdict == verdict]:
            noun, verb = ("cards", "are") if sure[1:] else ("card", "is")
            said.append(f"The {noun} {wording.listed(sure)} {verb} {verdict}: {meaning}.")
        if open_ := [c.card for c in cards if c.verdict in (f"maybe {verdict}", "undecided")]:
            which = wording.listed(open_).replace(" and ", " or ")
            said.append(f"These games cannot tell whether {which} is {verdict}.")
        if not sure and not open_ and any(card.verdict for card in cards):
            said.append(f"No card that moves is {verdict}.")
    return said


def _shares(copies: Mapping[str, int], total: float) -> dict[str, float]:
    return {card: total * count / sum(copies.values()) for card, count in copies.items()}
