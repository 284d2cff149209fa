"""What a playtest log shows: skill, pace, and whether it looks like simulated games."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from totem_sim.findings.evidence import Finding
from totem_sim.game.logs.entries import LeftOut
from totem_sim.players.registry import Player
from totem_sim.stats.estimate import ALPHA, Estimate, bounds, normal_quantile, sign
from totem_sim.stats.matching import Groups, chance_of_disagreement, spread_ratio

FEWEST_WITH_TURNS, FEWEST_WINNERS = 5, 10  # of a person's games
_ALPHA_A_CHECK = ALPHA / 3
_POWER = 0.8  # the chance of confirming a true edge that "it would take" means


@dataclass(frozen=True)
class Record:
    """One person's games in a log."""

    name: str
    games: int
    decided: int  # those with a winner
    with_turns: int  # of those
    wins: int
    circle: str  # stands for all whom the person has met, even through others
    with_turns_in_circle: int

    @property
    def is_known(self) -> bool:
        return self.with_turns >= FEWEST_WITH_TURNS or self.decided >= FEWEST_WINNERS

    @property
    def shows_skill(self) -> bool:
        """Winners alone show only how people differ."""
        return self.is_known and self.with_turns_in_circle >= FEWEST_WITH_TURNS


@dataclass(frozen=True)
class Person:
    name: str
    games: int
    wins: int
    mistakes: Estimate  # unknown, from too few games or from winners alone
    like: Player | None  # from winners alone, a stand-in
    more_games: int  # that it would take to know the person
    circle: str

    @property
    def player(self) -> str | None:
        return self.like.label if self.like else None

    def can_be_set_beside(self, other: "Person") -> bool:
        return self.circle == other.circle or None not in (
            self.mistakes.value,
            other.mistakes.value,
        )


def person_of(
    record: Record, log_has_turns: bool, mistakes: Estimate, like: Player | None
) -> Person:
    more = FEWEST_WINNERS - record.decided
    if log_has_turns:
        more = min(more, FEWEST_WITH_TURNS - record.with_turns)
    if record.is_known:
        return Person(record.name, record.games, record.wins, mistakes, like, 0, record.circle)
    return Person(record.name, record.games, record.wins, Estimate(), None, more, record.circle)


@dataclass(frozen=True)
class Rivals:
    """The chance that one person beats another, who seems no stronger, in a game of two."""

    stronger: str
    weaker: str
    chance: Estimate
    is_clear: bool

    @classmethod
    def of(cls, *names: str, chance: Estimate, errors: float, pairs: int) -> "Rivals":
        """`errors` is the lead in standard errors, and `pairs` are judged at once."""
        return cls(names[0], names[1], chance, errors > normal_quantile(ALPHA / pairs))


@dataclass(frozen=True)
class PeopleSkill(Finding):
    player: str
    persons: tuple[Person, ...]  # the strongest first


@dataclass(frozen=True)
class WinnersAlone(Finding):
    """These people's players are stand-ins."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Chances(Finding):
    pairs: tuple[Rivals, ...]


@dataclass(frozen=True)
class UnknownPeople(Finding):
    persons: tuple[Person, ...]
    log_has_turns: bool


@dataclass(frozen=True)
class TableSkill(Finding):
    """The mistakes at which equal players take as long as a log's tables."""

    player: str
    games: int
    mistakes: Estimate

    @property
    def end(self) -> Literal["fewer", "more"] | None:
        return "fewer" if self.mistakes.value == 0 else "more" if self.mistakes.value == 1 else None


@dataclass(frozen=True)
class OutsideRange(Finding):
    side: Literal["faster", "slower"]
    player: str
    reaches_random_play: bool
    players: int
    logged: Estimate  # turns
    simulated: Estimate


@dataclass(frozen=True)
class Pace(Finding):
    seconds_per_turn: Estimate


@dataclass(frozen=True)
class MinutesAlone(Finding):
    ways: tuple[tuple[float, float], ...]  # mistakes, and the seconds a turn that go with them


@dataclass(frozen=True)
class UseLineUp(Finding):
    players: str
    people: tuple[str, ...]  # whom they stand for; if nobody, equal skill is assumed
    is_rough: bool


@dataclass(frozen=True)
class UsePace(Finding):
    seconds_per_turn: float


@dataclass(frozen=True)
class Check:
    name: Literal["spread", "player_counts", "first_player"]
    passed: bool
    ratio: Estimate = Estimate()  # noqa: RUF009 (it is frozen)
    counts: tuple[int, ...] = ()
    starts: tuple[int, int, float] = (0, 0, 0)  # the first player's wins, games and expected wins


@dataclass(frozen=True)
class LogFit(Finding):
    checks: tuple[Check, ...]
    assumes_equals: bool

    @property
    def fits(self) -> bool | None:
        """None if nothing could be checked."""
        return all(check.passed for check in self.checks) if self.checks else None


@dataclass(frozen=True)
class SeatEdge(Finding):
    """The first player's simulated rate, and whether so many logged games could show its edge."""

    players: int
    rate: Estimate
    logged: int
    is_skill_known: bool  # if not, the edge is that of faultless players, which is the largest

    @property
    def is_clear(self) -> bool:
        return bool(sign(self.rate, 1 / self.players))

    @property
    def needed(self) -> int:
        fair, (rate, *ends) = 1 / self.players, bounds(self.rate) or (0, 0, 1)
        if not self.is_clear:  # the largest edge that there may be
            rate = max(ends, key=lambda end: abs(end - fair))
        doubt = normal_quantile(ALPHA) * math.sqrt(fair * (1 - fair))
        doubt += normal_quantile(2 * (1 - _POWER)) * math.sqrt(rate * (1 - rate))
        return math.ceil((doubt / (rate - fair)) ** 2)

    @property
    def can_be_tested(self) -> bool:
        return self.is_clear and self.logged >= self.needed


@dataclass(frozen=True)
class RulesUnseen(Finding):
    """A log cannot tell other rules from other skill."""


@dataclass(frozen=True)
class LogRead(Finding):
    games: int
    title: str
    columns: Mapping[str, str]
    unused: Mapping[str, str]
    untimed: tuple[int, ...]  # rows, where other games do have a time


@dataclass(frozen=True)
class LeftOutOfLog(Finding):
    entry: LeftOut
    is_export: bool


def checks_of(
    counts: Sequence[int],
    seen: Groups,
    simulated: Groups,
    starts: Sequence[tuple[int, int, Estimate]],
) -> list[Check]:
    """Those that a log allows. One that fits fails any of them at most 5% of the time.

    `starts` has, for each count, the first player's logged wins and games, and its simulated rate.
    """
    checks = []
    ratio = spread_ratio(seen, simulated)
    if ratio.value is not None:
        passed = not sign(spread_ratio(seen, simulated, _ALPHA_A_CHECK), 1)
        checks.append(Check("spread", passed, ratio))
    if len(simulated) > 1:
        passed = chance_of_disagreement(seen, simulated) >= _ALPHA_A_CHECK
        checks.append(Check("player_counts", passed, counts=tuple(counts)))
    if known := [start for start in starts if start[1] and bounds(start[2])]:
        checks.append(_first_player_check(known))
    return checks


def _first_player_check(starts: Sequence[tuple[int, int, Estimate]]) -> Check:
    from scipy.special import bdtr, bdtrc

    wins, games, expected = 0, 0, np.zeros(3)
    for won, known, rate in starts:
        wins, games = wins + won, games + known
        expected += known * np.array(bounds(rate))
    # The simulated rate has an error too, which matters beside a very long log.
    _, low, high = map(float, expected / games)
    chance = min(float(bdtr(wins, games, low)), float(bdtrc(wins - 1, games, high)))
    passed = 2 * chance >= _ALPHA_A_CHECK
    return Check("first_player", passed, starts=(wins, games, float(expected[0])))
