"""Weighing the actions of a position, by playing each one out many times.

A rollout's number decides the cards that the mover has not seen, alike for every action. Games that
choose what to look at are never those that measure it, so choosing cannot flatter a figure.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from totem_sim.engine.state import NOBODY
from totem_sim.engine.streams import Draws, all_but
from totem_sim.errors import InputError
from totem_sim.game.position import Position
from totem_sim.game.squares import square_name
from totem_sim.players.own.view import Action
from totem_sim.runner.match import Match
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Scenario, Task
from totem_sim.stats.extremes import Rates

Seats = NDArray[np.int8]  # the winner of each rollout, or NOBODY
Wins = NDArray[np.bool_]  # by rollout. A game that does not finish is not won

_BLOCK = 4096  # rollouts played at a time
_SLOW = 20  # with `search` at the table, a default is so many times smaller


class NamedAction(NamedTuple):
    """An action by its names. A pass or a discard goes to no square."""

    card: str
    to: str | None

    @classmethod
    def of(cls, setup: Setup, position: Position, action: Action) -> "NamedAction":
        stays = action.to == position.seats[position.to_move].totem
        return cls(setup.rules.cards[action.card], None if stays else square_name(action.to))

    def __str__(self) -> str:
        if self.to:
            return f"{self.card} to {self.to}"
        return "pass" if self.card == "pass" else f"discard {self.card}"


def rollout_scenario(setup: Setup) -> Scenario:
    """Its streams are unrelated to those of the run, one of whose games may be under study."""
    if len(setup.players) == 1:
        raise InputError("chances need at least two players: one alone wins every finished game")
    return Scenario(setup, Draws(all_but([])))


def usual_games(setup: Setup, games: int) -> int:
    is_slow = any(player.name == "search" for player in setup.players)
    return games // _SLOW if is_slow else games


def blocks(numbers: range) -> Iterator[range]:
    return (numbers[start : start + _BLOCK] for start in range(0, len(numbers), _BLOCK))


def winners(
    match: Match, position: Position, numbers: range, action: Action | None = None
) -> Seats:
    parts = [match.roll_out(position, block, action)["winner"].copy() for block in blocks(numbers)]
    return np.concatenate(parts)


@dataclass
class Trial:
    """One action's rollouts so far."""

    parts: list[Wins] = field(default_factory=list)
    games: int = 0
    wins: int = 0
    unfinished: int = 0
    heights: int = 0  # the mover's, summed
    turns: int = 0

    def add(self, other: "Trial") -> None:
        for name in vars(self):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @property
    def merit(self) -> tuple[float, float, float]:
        """Where the game is as good as won or lost, a taller totem decides; then the length."""
        rate, length = self.wins / self.games, self.turns / self.games
        return rate, self.heights / self.games, -length if rate > 0.5 else length


def try_out(
    pool: Pool,
    setup: Setup,
    seen: Position,
    trials: dict[Action, Trial],
    asked: dict[Action, range],
) -> None:
    """Add these rollouts of each action to its trial. All actions advance together."""
    jobs = [(action, block) for action, numbers in asked.items() for block in blocks(numbers)]
    jobs.sort(key=lambda job: job[1].start)
    task = Task([rollout_scenario(setup)], partial(_play, seen, jobs), rolls_out=True)
    with closing(pool.chunks(task, range(len(jobs)))) as chunks:
        for chunk, played in chunks:
            for index, trial in zip(chunk, played, strict=True):
                trials[jobs[index][0]].add(trial)


def rates_of(trials: Sequence[Trial]) -> Rates:
    """The chances of actions whose rollouts have the same numbers, as far as each goes."""
    count = len(trials)
    products = np.zeros((2 * count, 2 * count), np.int64)
    for block in range(max(len(trial.parts) for trial in trials)):
        rows = np.zeros((2 * count, _BLOCK), np.float32)  # sums this small are exact
        for index, trial in enumerate(trials):
            for wins in trial.parts[block : block + 1]:
                rows[index, : len(wins)], rows[count + index, : len(wins)] = wins, 1
        products += (rows @ rows.T).astype(np.int64)
    return Rates.of(products)


def _play(
    seen: Position, jobs: Sequence[tuple[Action, range]], matches: Sequence[Match], chunk: range
) -> list[Trial]:
    trials = []
    for action, numbers in (jobs[index] for index in chunk):
        ends = matches[0].roll_out(seen, numbers, action)
        wins, unfinished = ends["winner"] == seen.to_move, ends["winner"] == NOBODY
        counts = (wins, unfinished, ends["heights"][:, seen.to_move], ends["turns"])
        trials.append(Trial([wins], len(numbers), *(int(count.sum()) for count in counts)))
    return trials
