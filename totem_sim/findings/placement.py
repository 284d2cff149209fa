"""How much the arrangement of a colour's pieces decides. Rates and ranges are fractions."""

from dataclasses import dataclass
from typing import Literal

from totem_sim.findings.evidence import Finding, TooFewGames, unfinished_of
from totem_sim.stats.estimate import Estimate, half_width, reason_of, sign, simultaneous
from totem_sim.study.measures.spite import Spite

LITTLE, MUCH = 0.05, 0.15  # ranges that a designer need not mind, and must
_WIDEST = 0.1  # noise adds to a range, so one that is known less well than this runs far too high

Weight = Literal["nothing", "little", "some", "much", "undecided"]


@dataclass(frozen=True)
class PlacementFinding(Finding):
    weight: Weight
    colour: str
    players: int
    sampled: int  # how many arrangements were tried, if not all
    range: Estimate
    best: Estimate
    worst: Estimate


@dataclass(frozen=True)
class WorthChoosing(Finding):
    """Against a random arrangement: what the best would gain, and the worst would cost."""

    gain: Estimate
    cost: Estimate


@dataclass(frozen=True)
class VarianceShare(Finding):
    colour: str
    share: Estimate


@dataclass(frozen=True)
class SpiteFinding(Finding):
    """Each way is 1 for clearly more, -1 for clearly less, or else 0."""

    players: int
    victim: str | None  # its colour, in fixed seats
    spite: Spite
    length_way: int
    victim_way: int


@dataclass(frozen=True)
class SpiteUnfinished(Finding):
    share: Estimate


@dataclass(frozen=True)
class SpiteUnusable(Finding):
    reason: str


@dataclass(frozen=True)
class ParFinding(Finding):
    """Turns alone with perfect play; None if the totem may never finish."""

    colour: str
    mean: float | None
    best: float | None
    worst: float | None


def weight_of(spread: Estimate) -> Weight:
    if reason_of(spread):
        return "nothing"
    if sign(spread, LITTLE) > 0:
        return "much" if (spread.value or 0) > MUCH else "some"
    return "little" if sign(spread, LITTLE) < 0 else "undecided"


def judge_spite(spite: Spite, players: int, victim: str | None) -> Finding:
    if unfinished := unfinished_of(players, spite.deals, spite.unfinished):
        return SpiteUnfinished(unfinished.share)
    ways = (sign(simultaneous(change, 2)) for change in (spite.turns_change, spite.victim_change))
    return SpiteFinding(players, victim, spite, *ways)


def range_doubt(spread: Estimate, games: int) -> TooFewGames | None:
    """Whether a range is too loosely known to be quoted."""
    arm = min(half_width(spread), 1)
    return TooFewGames(int(games * (1.2 * arm / _WIDEST) ** 2)) if arm > _WIDEST else None
