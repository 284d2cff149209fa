"""Judging the turns of one game by rollouts: the chances, each draw's luck and each move's loss."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from totem_sim.engine.state import NOBODY
from totem_sim.game.layout import Handicap
from totem_sim.game.position import Position
from totem_sim.players.own.view import Action
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import DEFAULT_PLAYER
from totem_sim.runner.game import Game
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Task
from totem_sim.stats.estimate import ALPHA, Estimate, exactly
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.rates import wilson
from totem_sim.study.measures.rollouts import (
    NamedAction,
    Seats,
    Wins,
    blocks,
    rollout_scenario,
    winners,
)

# Of a turn's games: the share that looks for a better move, and the share of each of four samples
# (that move, the move played, the card drawn, and the cards that might have been).
_CHOOSING, _SAMPLE = 0.4, 0.15
_GOOD_PLAY = 0.2  # of the games that weigh a move, where not everybody plays well
_ENOUGH = 100  # rollouts of each action: if all end alike, the search for a better one stops
_STRIDE = 10**8  # between the numbers of two samples, so that no two share a rollout
_WEAK = ("random", "child", "greedy")
_NO_LOSS = exactly(0, "no better move was found")
_NO_LUCK: Estimate = exactly(0, "no card was drawn that could matter")


@dataclass(frozen=True)
class Alternative:
    """A move that looked better than the one played, weighed from what the mover knew."""

    move: NamedAction
    loss: Estimate  # what it would have added to the mover's chance


@dataclass(frozen=True)
class Judged:
    """One turn. Its lists are by seat."""

    mover: int
    chances: list[Estimate]  # after the turn, from the true hands
    luck: list[Estimate]  # what the draw did to those
    alternative: Alternative | None
    alternative_in_good_play: Alternative | None  # if everybody played well from there on
    games: int
    unfinished: int

    @property
    def loss(self) -> Estimate:
        return self.alternative.loss if self.alternative else _NO_LOSS

    @property
    def loss_in_good_play(self) -> Estimate:
        return self.alternative_in_good_play.loss if self.alternative_in_good_play else _NO_LOSS


@dataclass(frozen=True)
class Opening:
    """The chances by seat: of its player over all deals, and after this one."""

    usual: list[Estimate]
    chances: list[Estimate]


@dataclass(frozen=True)
class _Turn:
    before: Position
    actions: list[Action]
    played: Action
    after: Position
    drew: int | None
    ends: bool


def judge_game(pool: Pool, game: Game, games: int) -> tuple[Opening, list[Judged]]:
    """Spend at most about `games` rollouts on each turn, and as many on the deal."""
    history, cards = list(game.history()), game.setup.rules.cards
    positions = [position for position, _, _ in history] + [game.position]
    turns = []
    for number, record in enumerate(game.turns, 1):
        drew = cards.index(record["drew"]) if record["drew"] else None
        ends = game.over and number == len(history)
        turns.append(_Turn(*history[number - 1], positions[number], drew, ends))
    scenarios = [rollout_scenario(game.setup)]
    with pool.stage("", 1 / len(positions)):
        task = Task(scenarios[:1], partial(_judge_deal, positions[0], games), rolls_out=True)
        opening = pool.total(task, range(1))
    if not (good := well_played(game.setup)).plays_like(game.setup):
        scenarios.append(rollout_scenario(good))
    with pool.stage("", 1):
        each = Task(scenarios, partial(_judge_turns, turns, games), rolls_out=True)
        return opening, pool.total(each, range(len(turns)), [])


def well_played(setup: Setup) -> Setup:
    """With nobody's mistakes, and the default player for a weak or unknown one. Handicaps stay."""
    players = []
    for player in setup.players:
        if player.is_own or player.name in _WEAK:
            handicap = tuple(pair for pair in player.given if pair[0] in Handicap._fields)
            players.append(Player(DEFAULT_PLAYER, handicap))
        else:
            given = tuple(pair for pair in player.given if pair[0] not in ("mistakes", "lacks"))
            players.append(replace(player, given=given))
    return setup.with_players(players)


def _judge_deal(position: Position, games: int, matches: Sequence[Match], _: range) -> Opening:
    return _Judge(matches[0], 0, games).deal(position)


def _judge_turns(
    turns: list[_Turn], games: int, matches: Sequence[Match], chunk: range
) -> list[Judged]:
    """A second match has the good players, unless the first has."""
    judged = []
    for index in chunk:
        turn, judges = turns[index], [_Judge(match, index + 1, games) for match in matches]
        shares = (1 - _GOOD_PLAY, _GOOD_PLAY) if judges[1:] else (1,)
        chances, luck = judges[0].draw(turn)
        found = [j.alternative(turn, share) for j, share in zip(judges, shares, strict=True)]
        played, unfinished = sum(j.games for j in judges), sum(j.unfinished for j in judges)
        mover = turn.before.to_move
        judged.append(Judged(mover, chances, luck, found[0], found[-1], played, unfinished))
    return judged


class _Judge:
    """Plays one line-up's rollouts of one turn, and counts them."""

    def __init__(self, match: Match, number: int, games: int) -> None:
        self._number, self._match, self._budget = number, match, games
        self._seats = range(len(match.setup.players))
        self._sample = max(int(games * _SAMPLE), 1)
        self.games = self.unfinished = 0

    def deal(self, opening: Position) -> Opening:
        size, wins = max(self._budget // 2, 1), np.zeros(len(self._seats), np.int64)
        for block in blocks(self._numbers(0, size)):
            ends = self._match.play(block)
            won = winning_players(ends)[ends["winner"] != NOBODY]
            wins += np.bincount(won, minlength=len(wins))
        usual = [wilson(int(wins[standing.player]), size) for standing in opening.seats]
        return Opening(usual, self._chances(self._winners(opening, self._numbers(1, size))))

    def alternative(self, turn: _Turn, share: float) -> Alternative | None:
        """With this share of the games that weigh a move."""
        seen = turn.before.as_seen()
        if not (challenger := self._challenger(seen, turn, int(share * self._budget * _CHOOSING))):
            return None
        numbers = self._numbers(2, max(int(share * self._sample), 1))
        better = self._winners(seen, numbers, challenger) == seen.to_move
        gain = _gain(better, self._winners(seen, numbers, turn.played) == seen.to_move)
        # If the challenger was worse after all, the move played was the best and lost nothing.
        loss = Estimate(gain.value, gain.low, max(gain.high or 0, 0.0))
        return Alternative(NamedAction.of(self._match.setup, seen, challenger), loss)

    def draw(self, turn: _Turn) -> tuple[list[Estimate], list[Estimate]]:
        """The chances after a turn, and what its draw did to them."""
        after, mover = turn.after, turn.before.to_move
        none = [_NO_LUCK for _ in self._seats]
        if turn.ends:
            arrived = [standing.totem is None for standing in after.seats]
            return [exactly(a / max(sum(arrived), 1), "the game is over") for a in arrived], none
        if turn.drew is None:
            return self._chances(self._winners(after, self._numbers(0, self._sample))), none
        kept = list(after.seats[mover].hand or ())
        kept.remove(turn.drew)
        pile = after.with_hand(mover, kept).unseen(self._match.setup.rules.deck)
        # Each card of the pile takes the place of the one drawn in an equal share of the rollouts.
        each = max(self._sample // sum(pile), 1)
        numbers = self._numbers(0, each * sum(pile))
        real = self._winners(after, numbers)
        imagined, start = real.copy(), 0
        for card, copies in enumerate(pile):
            part = slice(start, start + each * copies)
            start = part.stop
            if copies and card != turn.drew:
                imagined[part] = self._winners(after.with_hand(mover, [*kept, card]), numbers[part])
        return self._chances(real), [_gain(real == s, imagined == s) for s in self._seats]

    def _challenger(self, seen: Position, turn: _Turn, games: int) -> Action | None:
        """The best other action, found by halving, if it looks better than the one played."""
        rivals = [action for action in turn.actions if action != turn.played]
        if not rivals:
            return None
        rounds = max(math.ceil(math.log2(len(rivals))), 1)
        lead, splits, start = dict.fromkeys(rivals, 0), dict.fromkeys(rivals, 0), 0
        for _ in range(rounds):
            size = max(games // rounds // (len(rivals) + 1), 1)
            numbers = self._numbers(1, start + size)[start:]
            played = self._winners(seen, numbers, turn.played) == seen.to_move
            for action in rivals:
                wins = self._winners(seen, numbers, action) == seen.to_move
                lead[action] += int(wins.sum()) - int(played.sum())
                splits[action] += int((wins != played).sum())
            if size >= _ENOUGH and not any(splits.values()):
                return None  # the game is as good as won or lost
            rivals = sorted(rivals, key=lambda action: -lead[action])[: (len(rivals) + 1) // 2]
            start += size
        # A lead of under a standard error is as likely to be a loss.
        return rivals[0] if lead[rivals[0]] > math.sqrt(splits[rivals[0]]) else None

    def _numbers(self, sample: int, size: int) -> range:
        start = (3 * self._number + sample) * _STRIDE
        return range(start, start + size)

    def _winners(self, position: Position, numbers: range, action: Action | None = None) -> Seats:
        seats = winners(self._match, position, numbers, action)
        self.games += len(seats)
        self.unfinished += int((seats == NOBODY).sum())
        return seats

    def _chances(self, won_by: Seats) -> list[Estimate]:
        return [wilson(int((won_by == seat).sum()), len(won_by)) for seat in self._seats]


def _gain(wins: Wins, instead_of: Wins) -> Estimate:
    moments = Moments.of({"a": wins, "b": instead_of})
    return moments.paired_difference(("a", UNITS), ("b", UNITS), ALPHA, None)
