"""A chunk of played games as columns, with one whole number a game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from totem_sim.engine.records import zeros
from totem_sim.engine.review import STORY, review
from totem_sim.game.squares import SQUARES
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup
from totem_sim.runner.tally import Tally, winning_players


@dataclass(frozen=True)
class Games:
    setup: Setup
    numbers: range
    outcomes: Any
    stories: Any = None  # a STORY a game, if they were reviewed
    visits: Any = None  # and then the moves that ended on each square
    _winners: dict[str, Any] = field(default_factory=dict, kw_only=True)

    @cached_property
    def finished(self) -> Any:
        return self.outcomes["winner"] >= 0

    @property
    def each(self) -> Any:
        return np.ones(len(self.numbers), bool)

    @property
    def turns(self) -> Any:
        return self.outcomes["turns"]

    @property
    def arrivals(self) -> Any:
        return np.bitwise_count(self.outcomes["arrived"])

    @property
    def hits(self) -> Any:
        """On all the totems together."""
        return self.outcomes["hits"][:, : len(self.setup.players)].sum(axis=1)

    @property
    def margin(self) -> Any:
        """The pieces that the runner-up lacked."""
        lacking = self.outcomes["complete_at"].astype(np.int64) - self.outcomes["heights"]
        return np.sort(lacking[:, : max(len(self.setup.players), 2)])[:, 1]

    def won(self, by: str, place: int) -> Any:
        """Whether that place in the turn order, among the colours or in the line-up won."""
        if by not in self._winners:
            winner = self.outcomes["winner"]
            if by == "order":
                winner = (winner - self.outcomes["first"]) % len(self.setup.players)
            elif by == "player":
                winner = winning_players(self.outcomes)
            self._winners[by] = np.where(self.finished, winner, -1)
        return self._winners[by] == place

    def tally(self) -> Tally:
        return Tally.of(self.numbers, self.outcomes, len(self.setup.players))


def reviewed(match: Match, numbers: range) -> Iterator[Games]:
    """These games with their stories, in as many parts as the log needs."""
    while numbers:
        played = match.record(numbers)
        count = len(played.outcomes)
        stories, visits = zeros(count, STORY), np.zeros((count, SQUARES), np.int64)
        review(match.tables.record, played.outcomes, played.log, stories, visits)
        yield Games(match.setup, numbers[:count], played.outcomes, stories, visits)
        numbers = numbers[count:]


def played(match: Match, numbers: range, with_stories: bool) -> Games:
    if not with_stories:
        return Games(match.setup, numbers, match.play(numbers))
    parts = [(part.outcomes, part.stories) for part in reviewed(match, numbers)]
    return Games(match.setup, numbers, *map(np.concatenate, zip(*parts, strict=True)))
