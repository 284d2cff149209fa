"""Whether a headline figure holds, in direction and in size, under other assumptions."""

import bisect
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from totem_sim.stats.estimate import Estimate, bounds, sign
from totem_sim.stats.rates import difference
from totem_sim.stats.scatter import Scatter

Status = Literal["holds", "changes", "unclear", "unknown"]
BOARD_KINDS = ("symmetric", "lopsided")
BEST_CHAIR = "best_chair"
_SAME_LEVEL = 1 / 5  # a level holds if it stays within this share of itself
_SAME_SIZE = 1 / 3  # and an effect holds in size


class Subject(NamedTuple):
    title: str
    unit: str
    margin: float | None  # the least that counts as an effect; a level has only a size


SUBJECTS = {
    "first_player": Subject("the starter's edge", "points above 50%", 1),
    "chair": Subject("the gap between three chairs", "points", 1),
    "placement": Subject("the weight of placement", "points", 5),
    "young": Subject("the young rule's effect", "turns", 1),
    "turns": Subject("the length of a game", "turns", None),
    "skill": Subject("the reward for skill", "points above 50%", 5),
    BEST_CHAIR: Subject("the best of three chairs", "points ahead", 0),
}


@dataclass(frozen=True)
class Assumption:
    """Another reading, level of skill or board, with the figures measured under it."""

    name: str
    words: str
    changes: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0
    kind: str = ""  # of a generated board
    estimates: Mapping[str, Estimate] = field(default_factory=dict)
    best_chair: str | None = None


class Case(NamedTuple):
    """One figure under one assumption."""

    assumption: Assumption
    estimate: Estimate
    direction: Status  # for a level, its size
    size: Status


@dataclass(frozen=True)
class Finding:
    """One headline figure as given, and what becomes of it under every other assumption."""

    name: str
    given: Estimate
    assumptions: tuple[Assumption, ...]

    @property
    def subject(self) -> Subject:
        return SUBJECTS[self.name]

    @property
    def title(self) -> str:
        """What may hold, which can be that there is no such effect."""
        is_absent = abs(self.given.value or 0) < (self.subject.margin or 0)
        return f"the absence of {self.subject.title}" if is_absent else self.subject.title

    def case(self, assumption: Assumption) -> Case:
        """A change must stand out among all the assumptions."""
        here, tests = assumption.estimates[self.name], max(len(self.assumptions), 1)
        value, margin = self.given.value or 0, self.subject.margin
        if margin is None:
            size = _status(self.given, here, value, _SAME_LEVEL * value, tests)
            return Case(assumption, here, size, size)
        size = _status(self.given, here, value, max(_SAME_SIZE * abs(value), margin), tests)
        return Case(assumption, here, _status(self.given, here, 0, margin, tests), size)

    @cached_property
    def cases(self) -> list[Case]:
        """Under each assumption where it could be measured."""
        return [case for case in map(self.case, self.assumptions) if case.direction != "unknown"]

    @property
    def verdict(self) -> Status:
        """In direction, over all the cases."""
        directions = {case.direction for case in self.cases}
        if "changes" in directions:
            return "changes"
        return "holds" if directions == {"holds"} else "unclear"

    def on_boards(self, kind: str) -> list[Case]:
        """Those on generated boards of one kind; with no kind, all the others."""
        return [case for case in self.cases if case.assumption.kind == kind]

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest. Those of generated boards are drawn in by their noise."""
        ends = [case.estimate.value or 0 for case in self.on_boards("")]
        for kind in BOARD_KINDS:
            if scatter := Scatter.of(case.estimate for case in self.on_boards(kind)):
                ends += [scatter.lowest, scatter.highest]
        return min(ends), max(ends)


def _status(given: Estimate, here: Estimate, middle: float, margin: float, tests: int) -> Status:
    """Whether a figure stays where it was: below, within or above a band."""
    if not bounds(given) or not bounds(here):
        return "unknown"
    edges = (-math.inf, middle - margin, middle + margin, math.inf)
    low, high = edges[bisect.bisect(edges, given.value or 0) - 1 :][:2]
    if sign(here, low) > 0 > sign(here, high):
        return "holds"
    is_outside = not low <= (here.value or 0) <= high
    return "changes" if is_outside and sign(difference(here, given, tests=tests)) else "unclear"
