"""Does it hold? The headline findings again, with one assumption changed at a time."""

import bisect
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import changed, first_setup
from totem_sim.analysis.common.options import Effort, Options, fill, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.common.summary import Simulation
from totem_sim.errors import InputError
from totem_sim.game.board import BUNDLED
from totem_sim.measures.catalogue import MEASURES
from totem_sim.measures.measure import Measure, Source
from totem_sim.measures.sheet import Sheet
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup, changes_text
from totem_sim.stats.estimate import Estimate, bounds, reason_of, scaled, sign
from totem_sim.stats.rates import difference

AS_GIVEN = "as given"
SKILLS = ("child", "greedy", "planner", "expert")
READINGS = {
    "placement": ("marked", "anywhere"),
    "colours": ("red,blue", "red,green"),
    "ell_path": ("either", "long-first", "short-first", "jump"),
    "discard": ("stuck", "free"),
    "pass_card": ("at-will", "forced"),
    "finish": ("exact", "overshoot"),
    "first_pickup": ("any", "nearest"),
}


@dataclass(frozen=True)
class Finding:
    title: str
    unit: str
    measure: Measure  # between two copies of the first player, unless its source says otherwise
    margin: float | None  # the least that counts as an effect; None for a level, such as length
    switch: str = ""  # a setting: the finding is then the measure with it off, minus with it on


_THREE = Source("playing with three", lambda setup: setup.table_of(3))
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
        replace(MEASURES["colour_gap"], source=_THREE),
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
_MANY_UNFINISHED = 0.01
_SAME_LEVEL = 0.2  # a level holds if it stays within this share of itself


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Robustness(Result):
    """Each finding under each assumption. The first assumption is the set-up as given."""

    games: int
    found: dict[str, dict[str, Estimate]]
    unfinished: int  # as given

    def left_out(self) -> tuple[int, int]:
        return self.unfinished, self.games

    def setups(self) -> list[Setup]:
        return [self.setup, *(Setup().changed({"board": name}) for name in BUNDLED)]

    def status(self, assumption: str, name: str) -> str:
        """Whether a finding "holds" under an assumption, "changes", or is "unclear"."""
        given, here = self.found[AS_GIVEN][name], self.found[assumption][name]
        if not bounds(given) or not bounds(here):
            return "unknown"
        middle, margin = self.band(name)
        edges = (-math.inf, middle - margin, middle + margin, math.inf)
        low, high = edges[bisect.bisect(edges, given.value or 0) - 1 :][:2]
        if sign(here, low) > 0 > sign(here, high):
            return "holds"
        is_outside = not low <= (here.value or 0) <= high
        return "changes" if is_outside and sign(difference(here, given)) else "unclear"

    def band(self, name: str) -> tuple[float, float]:
        """The middle and half-width of the band whose inside, or side, a finding must keep to."""
        margin, level = FINDINGS[name].margin, self.found[AS_GIVEN][name].value or 0
        return (level, _SAME_LEVEL * level) if margin is None else (0, margin)

    def under(self, name: str, status: str) -> list[str]:
        return [a for a in self.found if a != AS_GIVEN and self.status(a, name) == status]

    def sentences(self) -> list[str]:
        known = [name for name in FINDINGS if bounds(self.found[AS_GIVEN][name])]
        return [f"{self.claim(name)} {self._support(name)}".strip() for name in known]

    def claim(self, name: str) -> str:
        """A finding as given, which may be that there is no such effect."""
        finding, given = FINDINGS[name], self.found[AS_GIVEN][name]
        subject, (unit, *_) = finding.title.capitalize(), finding.unit.replace(",", "").split()
        figure, margin = wording.figure(given, f" {unit}"), finding.margin or 0
        if reason_of(given):
            return f"{subject} is {figure}, as {reason_of(given)}."
        if not margin or sign(given, margin) > 0 or sign(given, -margin) < 0:
            return f"{subject} is {figure}."
        if sign(given, -margin) > 0 > sign(given, margin):
            return f"{subject}: there is none to speak of, at {figure}."
        if not sign(given) or abs(given.value or 0) < margin:
            return f"{subject}: there is no clear one, at {figure}."
        return f"{subject} is {figure}, which may or may not matter."

    def _support(self, name: str) -> str:
        holds, changes, unclear = (self.under(name, s) for s in ("holds", "changes", "unclear"))
        tried = len(holds + changes + unclear)
        parts = []
        if holds:
            share = f"all {tried}" if len(holds) == tried else f"{len(holds)} of {tried}"
            parts.append(f"holds under {share} other assumptions")
        if changes:
            parts.append(f"changes with {wording.listed(changes)}")
        if unclear:
            parts.append(f"takes more games to tell under {len(unclear)} of {tried}")
        return f"That {'; it '.join(parts)}." if parts else ""

    def cells(self) -> Iterator[tuple[str, str, Estimate, str]]:
        for assumption, findings in self.found.items():
            for name, estimate in findings.items():
                yield assumption, name, estimate, self.status(assumption, name)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "assumption": assumption,
                "finding": name,
                **columns("value", estimate, ""),
                "status": status,
            }
            for assumption, name, estimate, status in self.cells()
        ]

    def figures(self) -> dict[str, Any]:
        keys = ("assumption", "finding", "estimate", "status")
        return {
            "games": self.games,
            "findings": [dict(zip(keys, cell, strict=True)) for cell in self.cells()],
        }


def robustness(**options: Unpack[Options]) -> Robustness:
    """Repeat the headline findings on each bundled board, other reading and level of skill.

    They are measured between copies of the first player of the line-up.
    """
    setup, effort = read_setup(options), Effort.read(options, defaults.GAMES["robustness"])
    with open_pool(options) as pool:
        return finished(run_robustness(pool, setup, effort), pool)


def run_robustness(pool: Pool, setup: Setup, effort: Effort) -> Robustness:
    start = setup.table_of(2)
    others = {name: changed(start, changes) for name, changes in _assumptions(start)}
    tables = {AS_GIVEN: start} | {
        name: table
        for name, table in others.items()
        if isinstance(table, str) or not table.plays_like(start)
    }
    found: dict[str, dict[str, Estimate]] = {}
    runs: list[Simulation] = []
    warnings: list[str] = []

    def result() -> Robustness:
        games, unfinished = runs[0].games, runs[0].unfinished
        return Robustness(
            setup=start, games=games, unfinished=unfinished, found=found, warnings=tuple(warnings)
        )

    with kept(pool, lambda: result() if runs else None):
        for name, table in tables.items():
            try:
                with pool.stage(name, 1 / len(tables)):
                    run, findings = findings_of(pool, first_setup([table]), effort)
            except InputError as error:
                if name == AS_GIVEN:
                    raise
                warnings.append(f"{name} is left out: {error}.")
                continue
            if name.startswith("colours="):  # two colours say nothing of three players
                findings["chair"] = Estimate()
            found[name] = dict.fromkeys(findings, Estimate()) if run.doubt else findings
            runs.append(run)
            effort = Effort(run.games)  # a precision has now become a number of games
            if name != AS_GIVEN and run.unfinished > _MANY_UNFINISHED * run.games:
                warnings.append(
                    f"Under {name}, {wording.percent(run.unfinished_rate)} of games did not finish."
                )
    return result()


def findings_of(pool: Pool, setup: Setup, effort: Effort) -> tuple[Simulation, dict[str, Estimate]]:
    """A two-player set-up's own run, and every finding about it."""
    switches = {f.switch: bool(setup.rules.value(f.switch)) for f in FINDINGS.values() if f.switch}
    designs = [setup, *(changed(setup, {key: not on}) for key, on in switches.items())]
    sheet = Sheet(designs, [f.measure for f in FINDINGS.values()], lean=True)
    fill(pool, {2: sheet}, effort)
    found, tally = {}, sheet.tally(0)
    for name, finding in FINDINGS.items():
        found[name] = sheet.value(0, finding.measure)
        if finding.switch:
            change = sheet.difference(1 + list(switches).index(finding.switch), finding.measure)
            found[name] = change if switches[finding.switch] else scaled(change, -1)
    assert tally
    return Simulation(setup=setup, tally=tally), found


def _assumptions(start: Setup) -> Iterator[tuple[str, Changes]]:
    for key, choices in {"board": BUNDLED, **READINGS}.items():
        for choice in choices:
            yield changes_text({key: choice}), {key: choice}
    for skill in SKILLS:
        yield f"{skill} players", {"players": [skill] * 2}
