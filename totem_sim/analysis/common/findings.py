"""The headline findings, and what it means for one to hold under another assumption."""

import bisect
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.counts import changed
from totem_sim.analysis.common.options import Effort, fill
from totem_sim.analysis.common.summary import Simulation
from totem_sim.measures.catalogue import MEASURES
from totem_sim.measures.measure import Measure, Source
from totem_sim.measures.sheet import Sheet
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate, bounds, reason_of, scaled, sign
from totem_sim.stats.rates import difference

_SAME_LEVEL = 1 / 5  # a level holds if it stays within this share of itself
_SAME_SIZE = 1 / 3  # and an effect holds in size
HOLDS = (
    "An effect holds in direction if it stays clearly on the same side of what is too small to "
    "matter (1 point for seats, 5 for placement and skill, 1 turn for the young rule), and in size "
    "if it stays within a third of itself. Length has only a size, which holds within a fifth."
)


@dataclass(frozen=True)
class Finding:
    """Its statuses are "holds", "changes", "unclear" or, without both figures, "unknown"."""

    title: str
    unit: str
    measure: Measure  # between two copies of the first player, unless its source says otherwise
    margin: float | None  # the least that counts as an effect; None for a level, such as length
    switch: str = ""  # a setting: the finding is then the measure with it off, minus with it on

    @property
    def suffix(self) -> str:
        return " " + self.unit.replace(",", "").split()[0]

    def band(self, given: Estimate) -> tuple[float, float]:
        """The middle and half-width of the band whose inside, or side, it must keep to."""
        return self.size_band(given) if self.margin is None else (0, self.margin)

    def size_band(self, given: Estimate) -> tuple[float, float]:
        value = given.value or 0
        if self.margin is None:
            return value, _SAME_LEVEL * value
        return value, max(_SAME_SIZE * abs(value), self.margin)

    def status(self, given: Estimate, here: Estimate, tests: int = 1) -> str:
        """In direction; for a level, in size. `tests` like it may be made at once."""
        return _status(given, here, self.band(given), tests)

    def size_status(self, given: Estimate, here: Estimate, tests: int = 1) -> str:
        return _status(given, here, self.size_band(given), tests)

    def is_absent(self, given: Estimate) -> bool:
        """Whether the finding is that there is no such effect."""
        return abs(given.value or 0) < (self.margin or 0)

    def claim(self, given: Estimate) -> str:
        """The finding as given, in a sentence."""
        subject, margin = self.title.capitalize(), self.margin or 0
        figure = wording.figure(given, self.suffix)
        if reason_of(given):
            return f"{subject} is {figure}, as {reason_of(given)}."
        if not margin or sign(given, margin) > 0 or sign(given, -margin) < 0:
            return f"{subject} is {figure}."
        if sign(given, -margin) > 0 > sign(given, margin):
            return f"{subject}: there is none to speak of, at {figure}."
        if not sign(given) or self.is_absent(given):
            return f"{subject}: there is no clear one, at {figure}."
        return f"{subject} is {figure}, which may or may not matter."


THREE = Source("playing with three", lambda setup: setup.table_of(3))
FINDINGS = {
    "first_player": Finding(
        "the first player's edge",
        "points above 50%",
        replace(MEASURES["first_player"], above_fair=True),
        1,
    ),
    "chair": Finding(
        "the gap between three players' chairs",
        "points from a fair share",
        replace(MEASURES["colour_gap"], source=THREE),
        1,
    ),
    "placement": Finding(
        "the weight of placement", "points, best minus worst", MEASURES["placement_gap"], 5
    ),
    "young": Finding(
        "the young rule's effect on length", "turns", MEASURES["turns"], 1, "alternate"
    ),
    "turns": Finding("the length of a game", "turns", MEASURES["turns"], None),
    "skill": Finding("the reward for skill", "points above 50%", MEASURES["skill"], 5),
}


def findings_of(
    pool: Pool, setup: Setup, effort: Effort, findings: Mapping[str, Finding] = FINDINGS
) -> tuple[Simulation, dict[str, Estimate]]:
    """A two-player set-up's own run, and every finding about it."""
    switches = {f.switch: bool(setup.rules.value(f.switch)) for f in findings.values() if f.switch}
    designs = [setup, *(changed(setup, {key: not on}) for key, on in switches.items())]
    sheet = Sheet(designs, [f.measure for f in findings.values()], lean=True)
    fill(pool, {2: sheet}, effort)
    found, tally = {}, sheet.tally(0)
    for name, finding in findings.items():
        found[name] = sheet.value(0, finding.measure)
        if finding.switch:
            change = sheet.difference(1 + list(switches).index(finding.switch), finding.measure)
            found[name] = change if switches[finding.switch] else scaled(change, -1)
    assert tally
    return Simulation(setup=setup, tally=tally), found


def _status(given: Estimate, here: Estimate, band: tuple[float, float], tests: int) -> str:
    if not bounds(given) or not bounds(here):
        return "unknown"
    middle, margin = band
    edges = (-math.inf, middle - margin, middle + margin, math.inf)
    low, high = edges[bisect.bisect(edges, given.value or 0) - 1 :][:2]
    if sign(here, low) > 0 > sign(here, high):
        return "holds"
    is_outside = not low <= (here.value or 0) <= high
    return "changes" if is_outside and sign(difference(here, given, tests=tests)) else "unclear"
