"""Does it hold? The headline findings again, with one assumption changed at a time."""

import bisect
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, open_pool, read_setup
from totem_sim.analysis.common.result import Result, columns, finished
from totem_sim.analysis.compare import run_comparison
from totem_sim.analysis.placement import placement_gap
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError
from totem_sim.game.board import BUNDLED
from totem_sim.players.registry import weaker_than
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Changes, Setup, changes_text
from totem_sim.stats.estimate import Estimate, bounds, scaled, sign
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
    margin: float | None  # the least that counts as an effect; None for a level, such as length


FINDINGS = {
    "first_player": Finding("the first player's edge", "points above 50%", 1),
    "chair": Finding("the gap between three players' chairs", "points from a fair share", 1),
    "placement": Finding("the weight of placement", "points, best minus worst", 5),
    "young": Finding("the young rule's effect on length", "turns", 1),
    "turns": Finding("the length of a game", "turns", None),
    "skill": Finding("the reward for skill", "points above 50%", 5),
}
_MANY_UNFINISHED = 0.01
_SAME_LEVEL = 0.2  # a level holds if it stays within this share of itself


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Robustness(Result):
    """Each finding under each assumption. The first assumption is the set-up as given."""

    games: int
    found: dict[str, dict[str, Estimate]]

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
        said = []
        for name, finding in FINDINGS.items():
            holds, changes, unclear = (self.under(name, s) for s in ("holds", "changes", "unclear"))
            tried = len(holds + changes + unclear)
            if not tried:
                continue
            share = f"all {tried}" if len(holds) == tried else f"{len(holds)} of {tried}"
            parts = [f"holds under {share} other assumptions"]
            parts += [f"changes with {wording.listed(changes)}"] * bool(changes)
            parts += [f"is too close to call under {len(unclear)}"] * bool(unclear)
            said.append(f"{finding.title.capitalize()} {'; it '.join(parts)}.")
        return said or ["Too few games finished to test any finding."]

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
    if effort.precision:
        effort = Effort(run_simulation(pool, start, effort).games)
    found, warnings = {AS_GIVEN: _findings(pool, start, effort)}, []
    for name, changes in _assumptions(start):
        try:
            changed = start.changed(changes)
            if not changed.plays_like(start):
                findings = _findings(pool, changed, effort, three="colours" not in changes)
                found |= {name: findings}
        except InputError as error:
            warnings.append(f"{name} is left out: {error}.")
    for name, findings in found.items():
        if ((unfinished := findings.pop("unfinished")).value or 0) > _MANY_UNFINISHED:
            warnings.append(f"Under {name}, {wording.percent(unfinished)} of games did not finish.")
    return Robustness(setup=start, games=effort.games, found=found, warnings=tuple(warnings))


def _assumptions(start: Setup) -> Iterator[tuple[str, Changes]]:
    for key, choices in {"board": BUNDLED, **READINGS}.items():
        for choice in choices:
            yield changes_text({key: choice}), {key: choice}
    for skill in SKILLS:
        yield f"{skill} players", {"players": [skill] * 2}


def _findings(pool: Pool, setup: Setup, effort: Effort, three: bool = True) -> dict[str, Estimate]:
    rules = [setup.changed({"alternate": flag}) for flag in (True, False)]
    pair = run_comparison(pool, rules[0], [("young", rules[1])], effort)
    run = pair.baseline if setup.rules.alternate else pair.variants[0].result
    weaker = weaker_than(setup.players[0])
    mixed = run_simulation(
        pool, setup.changed({"player2": weaker}), Effort(max(effort.games // 4, 1))
    )
    try:
        chair = (
            run_simulation(pool, setup.table_of(3), effort).gap("colour") if three else Estimate()
        )
    except InputError:  # the rules do not fit three players
        chair = Estimate()
    return {
        "unfinished": run.unfinished_rate,
        "first_player": scaled(run.tally.rates("order")[0], 100, -50),
        "chair": scaled(chair, 100),
        "placement": scaled(placement_gap(pool, setup, effort), 100),
        "young": pair.variants[0].turns,
        "turns": scaled(run.turns, 1),
        "skill": scaled(mixed.tally.rates("player")[0], 100, -50),
    }
