"""Every combination of some settings, on the same game numbers."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.options import Effort, Options, edited_setup, open_pool
from totem_sim.analysis.common.result import Result, columns, finished
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.vary import MARKS, Axes, Vary, count_points, read_axes
from totem_sim.analysis.measures import MEASURES, measured, read_measure
from totem_sim.analysis.simulate import run_simulation
from totem_sim.errors import InputError
from totem_sim.game.values import as_text
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.stats.estimate import Estimate, sign, widened
from totem_sim.stats.rates import difference

MAX_POINTS = 1000
_MOST_WARNINGS = 5  # each point's result has its own


@dataclass(frozen=True)
class Point:
    """One combination of settings, its result, and its named measures."""

    settings: dict[str, Any]
    result: Simulation
    measures: dict[str, Estimate]

    def figures(self) -> dict[str, Any]:
        return {
            "settings": self.settings,
            "result": self.result.nested(),
            "measures": self.measures,
        }

    def row(self) -> dict[str, Any]:
        return tidy_row(self.settings, {"games": self.result.games}, self.measures)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sweep(Result):
    """A result for each combination, and the reason for each that was skipped."""

    axes: Axes
    measure: str
    points: list[Point]
    skipped: list[tuple[dict[str, Any], str]]

    def setups(self) -> list[Setup]:
        return [point.result.setup for point in self.points]

    def rules_text(self) -> str:
        held = {k: v for k, v in self.setup.differences().items() if k not in self.axes}
        return f"{changes_text(held) or 'standard rules'}, apart from what varies"

    def sentences(self) -> list[str]:
        known = [point for point in self.points if point.measures[self.measure].value is not None]
        ranked = sorted(known, key=lambda point: point.measures[self.measure].value or 0)
        ends = [
            f"{wording.figure(point.measures[self.measure])} with {changes_text(point.settings)}"
            for point in ranked[:1] + ranked[1:][-1:]
        ]
        meaning = MEASURES[self.measure].meaning
        if len(ends) < 2:
            return [f"{meaning}: {ends[0] if ends else 'no point could be measured'}."]
        # The two ends were picked from many points, so their difference must allow for every pair.
        spread = difference(*(ranked[end].measures[self.measure] for end in (0, -1)))
        if not sign(widened(spread, math.comb(len(ranked), 2))):
            return [
                f"{meaning} shows no clear difference: chance can explain its range, from "
                f"{ends[0]} to {ends[1]}."
            ]
        return [f"{meaning} runs from {ends[0]} to {ends[1]}."]

    def rows(self) -> list[dict[str, Any]]:
        played = [point.row() | {"skipped": None} for point in self.points]
        return played + [
            tidy_row(settings, {"skipped": reason}, {}) for settings, reason in self.skipped
        ]

    def figures(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "points": [point.figures() for point in self.points],
            "skipped": [
                {"settings": settings, "reason": reason} for settings, reason in self.skipped
            ],
        }


def sweep(vary: Vary, *, measure: str = "turns", **options: Unpack[Options]) -> Sweep:
    """Play every combination of the values in `vary`; `games` is for each.

    `vary` is {"hand_size": [2, 3, 4]}, or texts as `--vary` takes them.
    """
    setup, effort, measure = (
        edited_setup(options),
        Effort.read(options, defaults.GAMES["sweep"]),
        read_measure(measure),
    )
    axes = read_axes(setup, vary)
    if MARKS in axes:
        raise InputError("only tune can vary marks; sweep can vary board")
    if count_points(axes) > MAX_POINTS:
        raise InputError(
            f"that is {count_points(axes):,} combinations; the limit is {MAX_POINTS:,}"
        )
    points: list[Point] = []
    skipped = []
    with open_pool(options) as pool:
        for combination in itertools.product(*axes.values()):
            settings = dict(zip(axes, combination, strict=True))
            try:
                run = run_simulation(pool, setup.changed(settings), effort)
                point = Point(settings, run, measured(pool, run, [measure]))
            except InputError as error:
                skipped.append((settings, str(error)))
                continue
            points.append(point)
        if not points:
            raise InputError(
                f"no combination can be played; {changes_text(skipped[0][0])}: {skipped[0][1]}"
            )
        warnings = tuple(
            f"With {changes_text(point.settings)}: {warning}"
            for point in points
            for warning in point.result.warnings
        )[:_MOST_WARNINGS]
        result = Sweep(
            setup=setup,
            axes=axes,
            measure=measure,
            points=points,
            skipped=skipped,
            warnings=warnings,
        )
        return finished(result, pool)


def tidy_row(
    settings: dict[str, Any], more: dict[str, Any], measures: dict[str, Estimate]
) -> dict[str, Any]:
    """One row of a table: settings, some more cells, and three columns for each measure."""
    row = {k: v if isinstance(v, int | float) else as_text(v) for k, v in settings.items()} | more
    for name, estimate in measures.items():
        # player1 is both a key that can vary and a measure.
        row |= columns(name if name not in row else f"{name}_wins", estimate)
    return row
