"""Judging the turns of one game by rollouts: the chances, each draw's luck and each move's loss."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from totem_sim.engine.state import NOBODY
from totem_sim.game.position import Position
from totem_sim.measures.rollouts import Move, Seats, Wins, blocks, rollout_side, winners
from totem_sim.players.own.view import Action
from totem_sim.runner.game import Game
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.tally import winning_players
from totem_sim.runner.task import Task
from totem_sim.stats.estimate import ALPHA, Estimate, exactly
from totem_sim.stats.moments import UNITS, Moments
from totem_sim.stats.rates import wilson

# Of a turn's games: the share that looks for a better move, and the share of each of four samples
# (that move, the move played, the card drawn, and the cards that might have been).
_CHOOSING, _SAMPLE = 0.4, 0.15
_STRIDE = 10**8  # between the numbers of two samples, so that no two share a rollout


@dataclass(frozen=True)
class Judged:
    """One turn. Its lists are by seat."""

    mover: int
    chances: list[Estimate]  # after the turn, from the true hands
    luck: list[Estimate]  # what the draw did to those
    rival: Move | None  # the move that looked better than the one played
    loss: Estimate  # against that move, from what the mover knew
    games: int
    unfinished: int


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
    """Spend at most about `games` rollouts on each turn."""
    history, cards = list(game.history()), game.setup.rules.cards
    positions = [position for position, _, _ in history] + [game.position]
    turns = [
        _Turn(
            *history[index],
            positions[index + 1],
            cards.index(told["drew"]) if told["drew"] else None,
            game.over and index + 1 == len(history),
        )
        for index, told in enumerate(game.turns)
    ]
    count = partial(_judge, positions[0], turns, games)
    task = Task([rollout_side(game.setup)], count, rolls_out=True)
    with closing(pool.chunks(task, range(len(turns) + 1))) as chunks:
        opening, *judged = (found for _, chunk in chunks for found in chunk)
    assert isinstance(opening, Opening)
    return opening, [turn for turn in judged if isinstance(turn, Judged)]


def _judge(
    opening: Position, turns: list[_Turn], games: int, matches: Sequence[Match], numbers: range
) -> list[Opening | Judged]:
    """Number 0 is the deal."""
    judges = [_Judge(matches[0], number, games) for number in numbers]
    return [j.turn(turns[j.number - 1]) if j.number else j.deal(opening) for j in judges]


class _Judge:
    """Plays the rollouts of one turn, and counts them."""

    def __init__(self, match: Match, number: int, games: int) -> None:
        self.number, self._match, self._budget = number, match, games
        self._seats = range(len(match.setup.players))
        self._sample = max(int(games * _SAMPLE), 1)
        self._games = self._unfinished = 0

    def deal(self, opening: Position) -> Opening:
        size, wins = max(self._budget // 2, 1), np.zeros(len(self._seats), np.int64)
        for block in blocks(self._numbers(0, size)):
            ends = self._match.play(block)
            won = winning_players(ends)[ends["winner"] != NOBODY]
            wins += np.bincount(won, minlength=len(wins))
        usual = [wilson(int(wins[standing.player]), size) for standing in opening.seats]
        return Opening(usual, self._chances(self._winners(opening, self._numbers(1, size))))

    def turn(self, turn: _Turn) -> Judged:
        chances, luck = self._draw(turn)
        seen = turn.before.as_seen()
        rival: Move | None = None
        loss: Estimate = exactly(0, "no better move was found")
        if challenger := self._challenger(seen, turn):
            rival = Move.of(self._match.setup, seen, challenger)
            loss = self._loss(seen, challenger, turn.played)
        return Judged(seen.to_move, chances, luck, rival, loss, self._games, self._unfinished)

    def _draw(self, turn: _Turn) -> tuple[list[Estimate], list[Estimate]]:
        after, mover = turn.after, turn.before.to_move
        none: list[Estimate] = [exactly(0, "no card was drawn that could matter")] * len(
            self._seats
        )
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
            part = slice(start, start := start + each * copies)
            if copies and card != turn.drew:
                imagined[part] = self._winners(after.with_hand(mover, [*kept, card]), numbers[part])
        return self._chances(real), [_gain(real == s, imagined == s) for s in self._seats]

    def _challenger(self, seen: Position, turn: _Turn) -> Action | None:
        """The best other action, found by halving, if it looks better than the one played."""
        rivals = [action for action in turn.actions if action != turn.played]
        if not rivals:
            return None
        rounds = max(math.ceil(math.log2(len(rivals))), 1)
        lead, splits, start = dict.fromkeys(rivals, 0), dict.fromkeys(rivals, 0), 0
        for _ in range(rounds):
            size = max(int(self._budget * _CHOOSING) // rounds // (len(rivals) + 1), 1)
            numbers = self._numbers(1, start + size)[start:]
            played = self._winners(seen, numbers, turn.played) == seen.to_move
            for action in rivals:
                wins = self._winners(seen, numbers, action) == seen.to_move
                lead[action] += int(wins.sum()) - int(played.sum())
                splits[action] += int((wins != played).sum())
            rivals = sorted(rivals, key=lambda action: -lead[action])[: -(-len(rivals) // 2)]
            start += size
        # A lead of under a standard error is as likely to be a loss.
        return rivals[0] if lead[rivals[0]] > math.sqrt(splits[rivals[0]]) else None

    def _loss(self, seen: Position, challenger: Action, played: Action) -> Estimate:
        numbers = self._numbers(2, self._sample)
        loss = _gain(
            *(self._winners(seen, numbers, a) == seen.to_move for a in (challenger, played))
        )
        # If the challenger was worse after all, the move played was the best and lost nothing.
        return Estimate(loss.value, loss.low, max(loss.high or 0, 0.0))

    def _numbers(self, sample: int, size: int) -> range:
        start = (3 * self.number + sample) * _STRIDE
        return range(start, start + size)

    def _winners(self, position: Position, numbers: range, action: Action | None = None) -> Seats:
        found = winners(self._match, position, numbers, action)
        self._games += len(found)
        self._unfinished += int((found == NOBODY).sum())
        return found

    def _chances(self, found: Seats) -> list[Estimate]:
        return [wilson(int((found == seat).sum()), len(found)) for seat in self._seats]


def _gain(wins: Wins, instead_of: Wins) -> Estimate:
    moments = Moments.of({"a": wins, "b": instead_of})
    return moments.paired_difference(("a", UNITS), ("b", UNITS), ALPHA, None)
