"""Children and adults at one table: what the young rule does for them, and what evens them out."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from totem_sim.findings.evidence import Finding
from totem_sim.game.layout import Handicap
from totem_sim.players.registry import Player
from totem_sim.stats.estimate import Estimate, sign

# A child's share of two-player games: from about one in three, up to just over a fair share.
ENOUGH, TOO_MUCH = 0.30, 0.55
FELT = 5  # points: the least step of a ladder that a family would notice
_BY_CHANCE = 0.1  # how often a run of losses, or of wins, may be mere luck

Option = TypeVar("Option")
YoungVerdict = Literal["too little", "enough", "too much", "unclear"]


@dataclass(frozen=True)
class Pair:
    """How often a child beats an adult, without the young rule and with it for itself alone."""

    child: Player
    adult: Player
    standard: Estimate
    young: Estimate
    is_judged: bool = True  # unless too few games finished

    @property
    def verdict(self) -> YoungVerdict | None:
        sides = sign(self.young, ENOUGH), sign(self.young, TOO_MUCH)
        if not self.is_judged:
            return None
        if 0 in sides:
            return "unclear"
        return "too little" if sides[0] < 0 else "too much" if sides[1] > 0 else "enough"


@dataclass(frozen=True)
class YoungGrid(Finding):
    """For whom the young rule is too little help, enough, or too much."""

    pairs: tuple[Pair, ...]
    usual: tuple[Pair, ...]  # those of the built-in child

    @property
    def verdicts(self) -> Counter[YoungVerdict | None]:
        return Counter(pair.verdict for pair in self.pairs)

    @property
    def overall(self) -> YoungVerdict | None:
        """The verdict on every pair that has a clear one, if they agree."""
        clear = self.verdicts.keys() - {"unclear"}
        return clear.pop() if len(clear) == 1 else None if clear else "unclear"


@dataclass(frozen=True)
class EvenFinding(Finding):
    verdict: Literal["not needed", "found", "nearest"]
    names: tuple[str, ...]
    rates: tuple[Estimate, ...]
    within: float  # points


@dataclass(frozen=True)
class HelpFor(Finding):
    name: str
    had: Handicap  # before this help
    settings: Mapping[str, Any]  # its own


@dataclass(frozen=True)
class Step:
    """All the settings to use if one player keeps losing, or winning, and everybody's rates."""

    place: int  # in the line-up, from 0
    keeps: Literal["losing", "winning"]
    settings: dict[str, Any]
    rates: tuple[Estimate, ...]


@dataclass(frozen=True)
class WhenToStep(Finding):
    players: int

    @property
    def runs(self) -> tuple[int, int]:
        """The losses in a row, and the wins, that an even game seldom gives."""
        fair = 1 / self.players
        losses, wins = (math.ceil(math.log(_BY_CHANCE, chance)) for chance in (1 - fair, fair))
        return losses, max(wins, 3)


@dataclass(frozen=True)
class StepsFor(Finding):
    name: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class PlayAgain(Finding):
    players: str
    needs_file: bool


def largest_miss(rates: Sequence[Estimate]) -> float:
    """From a fair share, in points."""
    return max(100 * abs((rate.value or 0) - 1 / len(rates)) for rate in rates)


def evenness(rates: Sequence[Estimate], within: float) -> Literal["met", "undecided", "missed"]:
    """Whether every rate is surely within so many points of a fair share, or one is surely not."""
    low, high = (1 / len(rates) + side * within / 100 for side in (-1, 1))
    if any(sign(rate, low) < 0 or sign(rate, high) > 0 for rate in rates):
        return "missed"
    return "met" if all(sign(r, low) > 0 and sign(r, high) < 0 for r in rates) else "undecided"


def even_verdict(
    is_helped: bool, rates: Sequence[Estimate], within: float
) -> Literal["not needed", "found", "nearest"]:
    if largest_miss(rates) > within:
        return "nearest"
    return "found" if is_helped else "not needed"


def felt_step(changes: Mapping[Option, float]) -> Option:
    """Of some steps, with the points that each moves, the least that is felt or else the most."""
    felt = [step for step, change in changes.items() if change >= FELT]
    return min(felt, key=changes.__getitem__) if felt else max(changes, key=changes.__getitem__)


def helps_of(settings: Mapping[str, Any], place: int) -> dict[str, Any]:
    """The part of a table's settings that helps one player."""
    own = f"player{place + 1}"
    return {k: v for k, v in settings.items() if k.startswith(f"{own}.") or v == own}
