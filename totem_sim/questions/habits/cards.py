"""What each kind of card is worth to hold, by experiment.

Counting who wins with a card in hand would confuse the card with the positions in which players
keep it. So the player to move, at a turn of a real game, is handed each kind in turn, with the rest
of the cards dealt at random, and the game is played out on the same numbers for every kind.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from totem_sim.engine.records import new
from totem_sim.engine.resume import START
from totem_sim.engine.state import NO_ACTION, NOBODY
from totem_sim.game.cards import Card
from totem_sim.game.position import Position
from totem_sim.game.rules import Rules
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.starts import position_of
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.estimate import Estimate, scaled, sign, simultaneous
from totem_sim.stats.moments import Moments, Ratio

_ROLLOUTS = 64  # of each kind in a position
_FEWEST_POSITIONS = 50
_GOLDEN = 0x9E3779B9  # multiples of it spread evenly below 2**32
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
class CardWorth:
    """Worths are in points of win rate."""

    card: str
    worth: Estimate  # held in the place of a card drawn at random
    over_pass: Estimate
    verdict: str | None  # None for the pass, the only kind that moves, or if a pass has an effect


def won_with(card: str) -> Ratio:
    return f"{card}.wins", f"{card}.finished"


def hold_cards(pool: Pool, setup: Setup, games: int) -> Moments:
    """About `games` rollouts for each kind in the deck, and for a pass, which is the yardstick."""
    if not setup.rules.deck[Card.PASS]:
        setup = setup.changed({"deck.pass": 1, "effect.pass": "none"})
    positions = max(games // _ROLLOUTS, min(games, _FEWEST_POSITIONS))
    task = Task([Scenario(setup)], partial(_count, games // positions), rolls_out=True)
    return pool.total(task, range(positions))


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
        leads = (lead(card, _shares(others, x) | {"pass": 1 - x}) for x in (USELESS, DOMINANT))
        above_useless, above_dominant = (sign(simultaneous(e, len(movers))) for e in leads)
        return _CARD_VERDICTS.get((above_useless, above_dominant), "undecided")

    worths = [
        CardWorth(card, lead(card, _shares(deck, 1)), lead(card, {"pass": 1}), verdict(card))
        for card in deck
    ]
    return sorted(worths, key=lambda card: -(card.worth.value or 0))


def _shares(copies: Mapping[str, int], total: float) -> dict[str, float]:
    return {card: total * count / sum(copies.values()) for card, count in copies.items()}


def _count(rollouts: int, matches: Sequence[Match], games: range) -> Moments:
    match, rules = matches[0], matches[0].setup.rules
    counts: dict[str, list[int]] = {}
    for game, turns in zip(games, match.play(games)["turns"].tolist(), strict=True):
        # Turns are picked evenly from those played, so long games count no more than short ones.
        position = _position(match, game, (turns * (game * _GOLDEN % 2**32)) >> 32)
        numbers = range(game * rollouts, (game + 1) * rollouts)
        for card in np.flatnonzero(rules.deck).tolist():
            dealt = position.with_hand(position.to_move, [card])
            winners = match.roll_out(dealt, numbers)["winner"]
            ends = (winners == position.to_move, winners != NOBODY)
            for name, counted in zip(won_with(rules.cards[card]), ends, strict=True):
                counts.setdefault(name, []).append(int(counted.sum()))
    return Moments.of(counts)


def _position(match: Match, game: int, turn: int) -> Position:
    """The table after so many turns of a game, with all the cards gathered up."""
    dealt = match.paused().step(game, None).workspace["game"]
    dealt["position"]["last_turn"] = turn
    stopped = match.step(game, new(START, game=dealt, action=NO_ACTION)).workspace["game"]
    return replace(position_of(stopped, len(match.setup.players)).as_seen(), discards=())
