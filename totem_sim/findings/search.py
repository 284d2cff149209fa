"""What a search for better rules, or for a handicap, came to."""

from dataclasses import dataclass
from typing import Literal

from totem_sim.findings.designs import Changes
from totem_sim.findings.evidence import Finding
from totem_sim.findings.goals import GoalsFinding
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, sign


@dataclass(frozen=True)
class Edit:
    """How a candidate differs from the starting rules."""

    settings: tuple[tuple[str, object], ...]
    marks_moved: int = 0  # the most of any one colour

    def __bool__(self) -> bool:
        return bool(self.settings or self.marks_moved)


@dataclass(frozen=True)
class SearchOutcome(Finding):
    """The best candidate, on games that the search never saw."""

    edit: Edit
    outcome: GoalsFinding
    games: int
    chosen_line_up: Setup | None  # where the search chose the players too


@dataclass(frozen=True)
class SideEffects(Finding):
    changes: Changes


@dataclass(frozen=True)
class CloseCall(Finding):
    """A change of fewer keys than the best, which more games might show to be enough."""

    edit: Edit


@dataclass(frozen=True)
class HelpFinding(Finding):
    """The help to give the first of some players. Rates are fractions, and the rest points."""

    verdict: Literal["not needed", "already ahead", "found", "nearest"]
    players: tuple[str, ...]
    help: tuple[tuple[str, object], ...]
    rate: Estimate
    unhelped: Estimate
    target: float
    within: float
    games: int


def is_near(rate: Estimate, target: float, within: float) -> bool:
    return abs(100 * (rate.value or 0) - target) <= within


def help_verdict(
    is_helped: bool, rate: Estimate, target: float, within: float
) -> Literal["not needed", "already ahead", "found", "nearest"]:
    if is_near(rate, target, within):
        return "found" if is_helped else "not needed"
    return "already ahead" if not is_helped and sign(rate, target / 100) > 0 else "nearest"
