"""A designer's goals: ranges for the named measures."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from totem_sim.errors import InputError, quoted
from totem_sim.game import values
from totem_sim.measures.catalogue import MEASURES
from totem_sim.measures.measure import Measure
from totem_sim.stats.estimate import Estimate, bounds, reason_of

Figures = dict[int, dict[str, Estimate]]  # by player count and measure
Status = Literal["met", "undecided", "missed"]
UNKNOWN_MISS = 1e6  # how far a measure that cannot be estimated is taken to be from its goal

_NUMBER = r"(\d{1,12}(?:\.\d*)?|\.\d+)"
_GOAL = re.compile(rf"([\w-]+)(?:(<=?|>=?){_NUMBER}|={_NUMBER}\.\.{_NUMBER})")


@dataclass(frozen=True)
class Goal:
    measure: str
    low: float = -math.inf
    high: float = math.inf

    def __str__(self) -> str:
        if math.isinf(self.low) or math.isinf(self.high):
            return self.measure + (
                f"<={self.high:g}" if math.isinf(self.low) else f">={self.low:g}"
            )
        return f"{self.measure}={self.low:g}..{self.high:g}"

    def status(self, measures: Mapping[str, Estimate]) -> Status:
        """Met if the whole interval is within the goal, missed if none of it is."""
        known = bounds(measures[self.measure])
        if not known:  # it is not applicable, or there are too few games as yet
            return "missed" if reason_of(measures[self.measure]) else "undecided"
        if known[2] < self.low or known[1] > self.high:
            return "missed"
        return "met" if self.low <= known[1] and known[2] <= self.high else "undecided"

    def miss(self, measures: Mapping[str, Estimate], hopeful: bool = False) -> float:
        """How far the value is from the goal; if `hopeful`, the nearest end of its interval."""
        estimate = measures[self.measure]
        if estimate.value is None:
            return 0 if hopeful and not reason_of(estimate) else UNKNOWN_MISS
        _, low, high = (hopeful and bounds(estimate)) or (estimate.value,) * 3
        return max(self.low - high, low - self.high, 0)


FAIR_SEATS = (Goal("order_gap", high=0.5), Goal("colour_gap", high=0.5))
# Rules under which few games finish can look fair, so this holds unless a goal overrides it.
GAMES_FINISH = Goal("unfinished", high=0.01)


def read_goals(texts: str | Sequence[str]) -> list[Goal]:
    listed = [texts] if isinstance(texts, str) else texts
    goals = [_goal(text) for text in listed] or list(FAIR_SEATS)
    if all(goal.measure != GAMES_FINISH.measure for goal in goals):
        goals.append(GAMES_FINISH)
    return goals


def overall(goals: Sequence[Goal], figures: Figures) -> Status:
    statuses = {goal.status(found) for goal in goals for found in figures.values()}
    return "missed" if "missed" in statuses else "undecided" if "undecided" in statuses else "met"


def missed_by(
    goals: Sequence[Goal], measures: Sequence[Measure], figures: Figures, hopeful: bool = False
) -> float:
    """The misses of all goals at all counts, each in changes that a designer would notice."""
    steps = {measure.key: measure.noticeable for measure in measures}
    return sum(
        g.miss(found, hopeful) / steps[g.measure] for g in goals for found in figures.values()
    )


def _goal(text: str) -> Goal:
    found = _GOAL.fullmatch("".join(str(text).split()))
    if not found:
        raise InputError(
            f"a goal is written order_gap<=1, turns>=40 or turns=40..60, not {quoted(text)}"
        )
    name, comparison, limit, low, high = found.groups()
    measure = values.choice("measure", name, list(MEASURES))
    if comparison:
        return (
            Goal(measure, high=float(limit))
            if "<" in comparison
            else Goal(measure, low=float(limit))
        )
    if float(low) > float(high):
        raise InputError(f"goal {quoted(text)}: a range goes from low to high")
    return Goal(measure, float(low), float(high))
