"""How to play: the best move, which habits pay, and what each card is worth to hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from totem_sim.findings.evidence import Finding
from totem_sim.game.rules import Rules
from totem_sim.stats.estimate import Estimate, reason_of, scaled, sign, simultaneous
from totem_sim.stats.moments import Moments
from totem_sim.study.measures.card_worth import won_with
from totem_sim.study.measures.rollouts import Move

_SLIGHT, _SETTLED = 0.005, 0.03  # a loss, and a chance, that hardly count
# A card's lead over a pass, as a multiple of the other moving cards' mean lead.
USELESS, DOMINANT = 0.25, 2.5
# By the side of each of those on which the whole interval lies, or 0.
_CARD_VERDICTS = {
    (-1, -1): "useless",
    (0, -1): "maybe useless",
    (1, -1): "ordinary",
    (1, 0): "maybe dominant",
    (1, 1): "dominant",
}


@dataclass(frozen=True)
class Choice:
    """One legal action. `to` is None for a pass or a discard."""

    card: str
    to: str | None
    win: Estimate
    loss: Estimate  # against the truly best action, which may not be the one listed first
    games: int

    @property
    def move(self) -> Move:
        return Move(self.card, self.to)

    def __str__(self) -> str:
        return str(self.move)


@dataclass(frozen=True)
class BestMove(Finding):
    colour: str
    choices: tuple[Choice, ...]  # best first

    @property
    def contenders(self) -> list[Choice]:
        """The actions that may be the best."""
        if reason_of(self.choices[0].win):
            return [self.choices[0]]
        return [choice for choice in self.choices if sign(choice.loss) <= 0]

    @property
    def verdict(self) -> Literal["wins", "forced", "clear", "barely", "close"]:
        if reason_of(self.choices[0].win):
            return "wins"
        if len(self.choices) == 1:
            return "forced"
        if len(self.contenders) > 1:
            return "close"
        return "barely" if (self.choices[1].loss.high or 0) < _SLIGHT else "clear"

    @property
    def settled(self) -> Literal["won", "lost"] | None:
        chance = self.choices[0].win
        if (chance.high or 0) < _SETTLED:
            return "lost"
        return "won" if (chance.low or 0) > 1 - _SETTLED else None


@dataclass(frozen=True)
class Habit:
    habit: str
    worth: Estimate  # in points of win rate, against a player who lacks only this habit
    is_clear: bool  # allowing for the number of habits tried

    @property
    def verdict(self) -> Literal["pays", "harms"] | None:
        if not self.is_clear:
            return None
        return "pays" if sign(self.worth) > 0 else "harms"


@dataclass(frozen=True)
class HabitsFinding(Finding):
    """In a fixed order, as each worth depends on what is done in the habit's place."""

    players: int
    habits: tuple[Habit, ...]


@dataclass(frozen=True)
class CardWorth:
    """Worths are in points of win rate."""

    card: str
    worth: Estimate  # held in the place of a card drawn at random
    over_pass: Estimate
    verdict: (
        str | None
    )  # None for the pass, for the only kind that moves, and if a pass has an effect


@dataclass(frozen=True)
class CardsFinding(Finding):
    cards: tuple[CardWorth, ...]  # best first

    @property
    def differ(self) -> bool:
        return any(sign(simultaneous(card.worth, len(self.cards))) for card in self.cards)


def judge_habits(worths: Mapping[str, Estimate]) -> list[Habit]:
    tests = sum(not reason_of(worth) for worth in worths.values())
    return [
        Habit(name, worth, sign(simultaneous(worth, tests)) != 0) for name, worth in worths.items()
    ]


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
        if card == "pass" or not others or "pass" in rules.effects:
            return None
        above_useless, above_dominant = (
            sign(
                simultaneous(lead(card, _shares(others, times) | {"pass": 1 - times}), len(movers))
            )
            for times in (USELESS, DOMINANT)
        )
        return _CARD_VERDICTS.get((above_useless, above_dominant), "undecided")

    worths = [
        CardWorth(card, lead(card, _shares(deck, 1)), lead(card, {"pass": 1}), verdict(card))
        for card in deck
    ]
    return sorted(worths, key=lambda card: -(card.worth.value or 0))


def _shares(copies: Mapping[str, int], total: float) -> dict[str, float]:
    return {card: total * count / sum(copies.values()) for card, count in copies.items()}
