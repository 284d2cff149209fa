"""What each kind of card is worth to hold, by experiment.

Counting who wins with a card in hand would confuse the card with the positions in which players
keep it. So the player to move, at a turn of a real game, is handed each kind in turn, with the rest
of the cards dealt at random, and the game is played out on the same numbers for every kind.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from totem_sim.engine.records import new
from totem_sim.engine.resume import START
from totem_sim.engine.state import NO_ACTION, NOBODY
from totem_sim.game.cards import Card
from totem_sim.game.position import Position
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.starts import position_of
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.moments import Moments, Ratio

_ROLLOUTS = 64  # of each kind in a position
_FEWEST_POSITIONS = 50
_GOLDEN = 0x9E3779B9  # multiples of it spread evenly below 2**32


def won_with(card: str) -> Ratio:
    return f"{card}.wins", f"{card}.finished"


def hold_cards(pool: Pool, setup: Setup, games: int) -> Moments:
    """About `games` rollouts for each kind in the deck, and for a pass, which is the yardstick."""
    if not setup.rules.deck[Card.PASS]:
        setup = setup.changed({"deck.pass": 1, "effect.pass": "none"})
    positions = max(games // _ROLLOUTS, min(games, _FEWEST_POSITIONS))
    task = Task([Scenario(setup)], partial(_count, games // positions), rolls_out=True)
    return pool.total(task, range(positions))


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
