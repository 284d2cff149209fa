"""Whether a headline figure holds, in direction and in size, under other assumptions."""

import bisect
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from totem_sim.findings.evidence import Finding
from totem_sim.stats.estimate import Estimate, bounds, reason_of, sign
from totem_sim.stats.rates import difference
from totem_sim.stats.scatter import Scatter

Status = Literal["holds", "changes", "unclear", "unknown"]
BOARD_KINDS = ("symmetric", "lopsided")
BEST_CHAIR = "best_chair"
# The least that counts as an effect, in each figure's unit. Length is a level, with only a size.
MARGINS = {
    "first_player": 1,
    "chair": 1,
    "placement": 5,
    "young": 1,
    "turns": None,
    "skill": 5,
    BEST_CHAIR: 0,
}
_SAME_LEVEL = 1 / 5  # a level holds if it stays within this share of itself
_SAME_SIZE = 1 / 3  # and an effect holds in size


@dataclass(frozen=True)
class Assumption:
    """Another reading, level of skill or board, with the figures measured under it."""

    name: str
    changes: Mapping[str, object]
    estimates: Mapping[str, Estimate]
    kind: str = ""  # of a generated board
    seed: int = 0
    best_chair: str | None = None


@dataclass(frozen=True)
class Case:
    """One figure under one assumption."""

    assumption: Assumption
    estimate: Estimate
    direction: Status  # for a level, its size
    size: Status


@dataclass(frozen=True)
class Spread:
    """A figure over the generated boards of one kind on which it could be measured."""

    kind: str
    scatter: Scatter
    directions: Counter[Status]
    sizes: Counter[Status]


@dataclass(frozen=True)
class Sensitivity(Finding):
    """One headline figure as given, and what becomes of it under every other assumption."""

    name: str
    given: Estimate
    assumptions: tuple[Assumption, ...]
    chair: str = ""  # for the best chair: the colour that leads as given

    @property
    def margin(self) -> float | None:
        return MARGINS[self.name]

    @property
    def claim(self) -> Literal["exact", "effect", "none", "unclear", "borderline"]:
        """What the figure as given says."""
        given, margin = self.given, self.margin or 0
        if reason_of(given):
            return "exact"
        if self.margin is None or sign(given, margin) > 0 or sign(given, -margin) < 0:
            return "effect"
        if sign(given, -margin) > 0 > sign(given, margin):
            return "none"
        return "unclear" if not sign(given) or self.is_absent else "borderline"

    @property
    def is_absent(self) -> bool:
        """Whether what may hold is that there is no such effect."""
        return abs(self.given.value or 0) < (self.margin or 0)

    @property
    def band(self) -> tuple[float, float]:
        """The middle and half-width of the band whose inside, or side, it must keep to."""
        return self.size_band if self.margin is None else (0, self.margin)

    @property
    def size_band(self) -> tuple[float, float]:
        value = self.given.value or 0
        if self.margin is None:
            return value, _SAME_LEVEL * value
        return value, max(_SAME_SIZE * abs(value), self.margin)

    def case(self, assumption: Assumption) -> Case:
        """A change must stand out among all the assumptions."""
        here, tests = assumption.estimates[self.name], max(len(self.assumptions), 1)
        bands = (self.band, self.size_band)
        direction, size = (_status(self.given, here, band, tests) for band in bands)
        return Case(assumption, here, direction, size)

    @cached_property
    def cases(self) -> list[Case]:
        """Under each assumption where it could be measured."""
        return [case for case in map(self.case, self.assumptions) if case.direction != "unknown"]

    def where(self, direction: Status) -> list[Case]:
        return [case for case in self.cases if case.direction == direction]

    @property
    def verdict(self) -> Literal["whole", "direction", "resized", "fails", "unclear"]:
        """It holds in size too; in direction, with its size in doubt or changed; or not."""
        if self.where("changes"):
            return "fails"
        if self.where("unclear") or not self.cases:
            return "unclear"
        sizes = {case.size for case in self.cases}
        return "resized" if "changes" in sizes else "direction" if "unclear" in sizes else "whole"

    @cached_property
    def spreads(self) -> list[Spread]:
        spreads = []
        for kind in BOARD_KINDS:
            cases = [case for case in self.cases if case.assumption.kind == kind]
            if scatter := Scatter.of(case.estimate for case in cases):
                directions, sizes = (
                    Counter(c.direction for c in cases),
                    Counter(c.size for c in cases),
                )
                spreads.append(Spread(kind, scatter, directions, sizes))
        return spreads


@dataclass(frozen=True)
class OnOtherBoards(Finding):
    sensitivities: tuple[Sensitivity, ...]

    @property
    def boards(self) -> int:
        return len(self.sensitivities[0].assumptions)


def best_chair(leads: Mapping[str, Estimate]) -> str | None:
    """The colour whose chair is clearly the best, given each one's lead over the best other."""
    return next((colour for colour, lead in leads.items() if sign(lead) > 0), None)


def measured(sensitivities: Sequence[Sensitivity]) -> list[Sensitivity]:
    return [sensitivity for sensitivity in sensitivities if bounds(sensitivity.given)]


def _status(given: Estimate, here: Estimate, band: tuple[float, float], tests: int) -> Status:
    if not bounds(given) or not bounds(here):
        return "unknown"
    middle, margin = band
    edges = (-math.inf, middle - margin, middle + margin, math.inf)
    low, high = edges[bisect.bisect(edges, given.value or 0) - 1 :][:2]
    if sign(here, low) > 0 > sign(here, high):
        return "holds"
    is_outside = not low <= (here.value or 0) <= high
    return "changes" if is_outside and sign(difference(here, given, tests=tests)) else "unclear"
