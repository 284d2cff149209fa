"""What playing is like: length, luck, skill and the course of a game. Rates are fractions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from totem_sim.findings.evidence import FEWEST_GAMES, Finding
from totem_sim.stats.estimate import Estimate, reason_of, sign, simultaneous

SHORT, LONG = 20, 60  # minutes
SKILL_PAYS = 0.6  # the better player's share, from which a family would notice


@dataclass(frozen=True)
class NoGamesYet(Finding):
    """A stored run that has only just begun."""


@dataclass(frozen=True)
class StarterWins(Finding):
    players: int
    rate: Estimate


@dataclass(frozen=True)
class Length(Finding):
    players: int
    turns: Estimate
    is_lower_bound: bool  # unfinished games are left out, and they are the longest
    seconds_per_turn: float | None = None

    @property
    def minutes(self) -> float:
        return (self.turns.value or 0) * (self.seconds_per_turn or 0) / 60

    @property
    def size(self) -> Literal["short", "medium", "long"]:
        return "short" if self.minutes < SHORT else "long" if self.minutes > LONG else "medium"


@dataclass(frozen=True)
class Redraws(Finding):
    """How often the winner changes when one source of luck is drawn again; the largest first."""

    players: tuple[str, ...]
    changes: tuple[tuple[str, Estimate], ...]


@dataclass(frozen=True)
class SkillShare(Finding):
    """Of the variance in who wins."""

    share: Estimate

    @property
    def is_clear(self) -> bool:
        return sign(self.share) > 0


@dataclass(frozen=True)
class Duel(Finding):
    """Two players' games, with the one that won more first."""

    verdict: Literal["better", "unclear", "same player", "too few", "none finished"]
    better: str
    worse: str
    rate: Estimate

    @property
    def skill_pays(self) -> int:
        """1 if the better player clearly wins enough to notice, -1 if clearly not, or else 0."""
        return sign(self.rate, SKILL_PAYS)


@dataclass(frozen=True)
class Ladder(Finding):
    steps: tuple[Duel, ...]  # from the top


@dataclass(frozen=True)
class Course(Finding):
    """How games go. A measure that makes no sense at this table is missing."""

    players: int
    measures: Mapping[str, Estimate]
    slowest_card: tuple[str, Estimate]  # and its turns in a hand for each play


@dataclass(frozen=True)
class YoungLength(Finding):
    players: int
    change: Estimate  # in turns
    way: int


@dataclass(frozen=True)
class YoungEffect(Finding):
    """A measure, in its unit, under the standard rules and under the young one."""

    measure: str
    players: tuple[str, ...]
    standard: Estimate
    young: Estimate


def duel(better: str, worse: str, rate: Estimate, finished: int, pairs: int) -> Duel:
    if finished < FEWEST_GAMES:
        return Duel("too few" if finished else "none finished", better, worse, rate)
    if reason_of(rate):
        return Duel("same player", better, worse, rate)
    is_clear = sign(simultaneous(rate, pairs), 0.5) > 0
    return Duel("better" if is_clear else "unclear", better, worse, rate)
