"""Judging the turns of one game by rollouts: the chances, each draw's luck and each move's loss."""

import math
from collections.abc import Sequence
from contextlib import closing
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
from totem_sim.stats.estimate import ALPHA, Estimate, exactly, sign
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


@dataclass(frozen=True)
class Alternative:
    """A move that looked better than the one played, weighed from what the mover knew."""

    move: NamedAction
    played_wins: Estimate  # the mover's chance after the move played
    loss: Estimate  # what this one adds to that
    wins_as_dealt: Estimate  # this one's chance from the true hands, if the loss may be clear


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
    """Spend at most about `games` rollouts on each turn."""
    history, cards = list(game.history()), game.setup.rules.cards
    positions = [position for position, _, _ in history] + [game.position]
    turns = [
        _Turn(
            *history[index],
            positions[index + 1],
            cards.index(record["drew"]) if record["drew"] else None,
            game.over and index + 1 == len(history),
        )
        for index, record in enumerate(game.turns)
    ]
    count = partial(_judge, positions[0], turns, games)
    setups = [game.setup]
    if not (good := well_played(game.setup)).plays_like(game.setup):
        setups.append(good)
    task = Task(list(map(rollout_scenario, setups)), count, rolls_out=True)
    with closing(pool.chunks(task, range(len(turns) + 1))) as chunks:
        opening, *judged = (turn for _, chunk in chunks for turn in chunk)
    assert isinstance(opening, Opening)
    return opening, [turn for turn in judged if isinstance(turn, Judged)]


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


def _judge(
    opening: Position, turns: list[_Turn], games: int, matches: Sequence[Match], numbers: range
) -> list[Opening | Judged]:
    """Number 0 is the deal. A second match has the good players, unless the first has."""
    judged: list[Opening | Judged] = []
    for number in numbers:
        judge, *good_judges = (_Judge(match, number, games) for match in matches)
        judged.append(
            judge.turn(turns[number - 1], *good_judges) if number else judge.deal(opening)
        )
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

    def turn(self, turn: _Turn, good_judge: "_Judge | None" = None) -> Judged:
        chances, luck = self._draw(turn)
        alternative = in_good_play = self.alternative(turn, 1 - _GOOD_PLAY if good_judge else 1)
        if good_judge:
            in_good_play = good_judge.alternative(turn, _GOOD_PLAY)
            self.games += good_judge.games
            self.unfinished += good_judge.unfinished
        mover = turn.before.to_move
        return Judged(mover, chances, luck, alternative, in_good_play, self.games, self.unfinished)

    def alternative(self, turn: _Turn, share: float) -> Alternative | None:
        """With this share of the games that weigh a move."""
        seen = turn.before.as_seen()
        if not (challenger := self._challenger(seen, turn, int(share * self._budget * _CHOOSING))):
            return None
        numbers = self._numbers(2, max(int(share * self._sample), 1))
        better, played = (
            self._winners(seen, numbers, action) == seen.to_move
            for action in (challenger, turn.played)
        )
        gain, as_dealt = _gain(better, played), Estimate()
        if sign(gain) > 0:
            dealt = self._winners(turn.before, numbers[: len(numbers) // 2 + 1], challenger)
            as_dealt = self._chances(dealt)[seen.to_move]
        # If the challenger was worse after all, the move played was the best and lost nothing.
        loss = Estimate(gain.value, gain.low, max(gain.high or 0, 0.0))
        move = NamedAction.of(self._match.setup, seen, challenger)
        return Alternative(move, wilson(int(played.sum()), len(played)), loss, as_dealt)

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
            rivals = sorted(rivals, key=lambda action: -lead[action])[: -(-len(rivals) // 2)]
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
