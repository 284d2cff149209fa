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


@dataclass(frozen=True)
class CardWorth:
    """Worths are in points of win rate."""

    card: str
    worth: Estimate  # held in the place of a card drawn at random
    over_pass: Estimate
    verdict: str | None  # useless, dominant, ordinary or undecided; none if nothing compares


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
        verdicts = {(-1, -1): "useless", (1, -1): "ordinary", (1, 1): "dominant"}
        return verdicts.get((above_useless, above_dominant), "undecided")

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
    named = {
        verdict: [card.card for card in cards if card.verdict == verdict]
        for verdict in ("dominant", "useless", "undecided")
    }
    for verdict, meaning in (
        ("dominant", f"over {DOMINANT:g} times as good as the other cards that move"),
        ("useless", "hardly better than a pass"),
    ):
        if named[verdict]:
            verb = "are" if named[verdict][1:] else "is"
            said.append(f"The {wording.listed(named[verdict])} {verb} {verdict}: {meaning}.")
    if named["undecided"]:
        which = wording.listed(named["undecided"]).replace(" and ", " or ")
        said.append(f"These games cannot tell whether {which} is useless or dominant.")
    elif any(card.verdict for card in cards) and not any(named.values()):
        said.append("No card that moves is useless, and none is dominant.")
    return said


def _shares(copies: Mapping[str, int], total: float) -> dict[str, float]:
    return {card: total * count / sum(copies.values()) for card, count in copies.items()}
