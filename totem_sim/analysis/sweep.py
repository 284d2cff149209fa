"""Every combination of some settings, on the same game numbers."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common import defaults, wording
from totem_sim.analysis.common.counts import (
    Counts,
    changed,
    check_line_up_stays,
    first_setup,
    read_effort,
    read_tables,
)
from totem_sim.analysis.common.options import Effort, Options, fill, open_pool
from totem_sim.analysis.common.result import Result, columns, finished, kept
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.vary import MARKS, Axes, Vary, count_points, read_axes
from totem_sim.errors import InputError
from totem_sim.game.values import as_text
from totem_sim.measures.catalogue import MEASURES, read_measures
from totem_sim.measures.measure import Measure
from totem_sim.measures.sheet import Design, Sheet
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import Estimate, reason_of, sign
from totem_sim.stats.rates import difference

MAX_POINTS = 1000
# Every point has these, which cost no more games.
FREE = ("turns", "p95", "unfinished", "first_player", "player1", *(f"{by}_gap" for by in GROUPINGS))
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


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sweep(Result):
    """A result for each combination, and the reason for each that was skipped."""

    axes: Axes
    keys: list[str]  # the measures asked for
    points: list[Point]
    skipped: list[tuple[dict[str, Any], str]]

    @property
    def measure(self) -> str:
        return self.keys[0]

    def left_out(self) -> tuple[int, int]:
        """Of the point at which most games finished. Each point warns of its own."""
        runs = [point.result for point in self.points]
        return max(runs, key=lambda run: run.tally.finished).left_out()

    def setups(self) -> list[Setup]:
        return [point.result.setup for point in self.points]

    def played_by(self) -> str:
        return "the line-ups shown" if "players" in self.axes else super().played_by()

    def rules_text(self) -> str:
        held = {k: v for k, v in self.setup.differences().items() if k not in self.axes}
        return f"{changes_text(held) or 'standard rules'}, apart from what varies"

    def sentences(self) -> list[str]:
        return [self._range(MEASURES[key]) for key in self.keys]

    def rows(self) -> list[dict[str, Any]]:
        played = [
            tidy_row(point.settings, {"games": point.result.games}, point.measures)
            | {"skipped": None}
            for point in self.points
        ]
        return played + [tidy_row(settings, {"skipped": why}, {}) for settings, why in self.skipped]

    def figures(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "points": [point.figures() for point in self.points],
            "skipped": [{"settings": settings, "reason": why} for settings, why in self.skipped],
        }

    def _range(self, measure: Measure) -> str:
        found = [(p.measures[measure.key], p.settings) for p in self.points if not p.result.doubt]
        ranked = sorted((f for f in found if f[0].value is not None), key=lambda f: f[0].value or 0)
        subject, reasons = f"The {measure.title}", {reason_of(estimate) for estimate, _ in found}
        if not ranked and all(reasons):
            return f"{subject} is not applicable: {min(reasons)}."
        if not ranked:
            return f"{subject}: {wording.too_few(10 * self.left_out()[1]).lower()}"
        (low, _), (high, _) = ends = ranked[0], ranked[-1]
        a, b = (f"{wording.figure(e, measure.suffix)} with {changes_text(at)}" for e, at in ends)
        if all(reasons) and low.value == high.value:
            return f"{subject} is {wording.figure(low, measure.suffix)}, as {reason_of(low)}."
        if len(ranked) == 1:
            return f"{subject} is {a}."
        # The two ends were picked from many points, so their difference must allow for every pair.
        if not sign(difference(low, high, tests=math.comb(len(ranked), 2))):
            return f"{subject} shows no clear difference: chance can explain {a} and {b}."
        return f"{subject} runs from {a} to {b}."


def sweep(
    vary: Vary,
    *,
    measure: str | Sequence[str] = "turns",
    for_players: Counts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    **options: Unpack[Options],
) -> Sweep:
    """Play every combination of the values in `vary`; `games` is for each.

    `vary` is {"hand_size": [2, 3, 4]}, or texts as `--vary` takes them. `measure` takes one name
    or several.
    """
    tables, effort = read_tables(options, for_players), read_effort(options, "sweep", for_players)
    keys = [known.key for known in read_measures(measure or "turns", seconds_per_turn)]
    measures, axes = read_measures([*FREE, *keys], seconds_per_turn), read_axes(tables, vary)
    check_line_up_stays(axes, for_players)
    if MARKS in axes:
        raise InputError("only tune can vary marks; sweep can vary board")
    shown = axes if for_players is None else {"players": list(tables)} | axes
    if (size := count_points(shown)) > MAX_POINTS:
        raise InputError(f"that is {size:,} combinations; the limit is {MAX_POINTS:,}")
    points: list[Point] = []
    skipped: list[tuple[dict[str, Any], str]] = []

    def result() -> Sweep:
        warnings = tuple(
            f"With {changes_text(point.settings)}: {warning}"
            for point in points
            for warning in filter(None, (point.result.doubt, *point.result.warnings))
        )[:_MOST_WARNINGS]
        setup = first_setup(tables.values())
        return Sweep(
            setup=setup, axes=shown, keys=keys, points=points, skipped=skipped, warnings=warnings
        )

    with open_pool(options) as pool, kept(pool, lambda: result() if points else None):
        for count, *combination in itertools.product(tables, *axes.values()):
            changes = dict(zip(axes, combination, strict=True))
            settings = changes if for_players is None else {"players": count} | changes
            try:
                with pool.stage(changes_text(settings), count / sum(tables) * len(tables) / size):
                    points.append(
                        _point(pool, settings, changed(tables[count], changes), measures, effort)
                    )
            except InputError as error:
                skipped.append((settings, str(error)))
        if not points:
            settings, why = skipped[0]
            raise InputError(f"no combination can be played; {changes_text(settings)}: {why}")
        return finished(result(), pool)


def _point(
    pool: Pool, settings: dict[str, Any], design: Design, measures: list[Measure], effort: Effort
) -> Point:
    setup, sheet = first_setup([design]), Sheet([design], measures)
    warnings, tally = fill(pool, {1: sheet}, effort), sheet.tally(0)
    assert tally
    return Point(settings, Simulation(setup=setup, tally=tally, warnings=warnings), sheet.values(0))


def tidy_row(
    settings: dict[str, Any], more: dict[str, Any], measures: dict[str, Estimate]
) -> dict[str, Any]:
    """One row of a table: settings, some more cells, and three columns for each measure."""
    row = {k: v if isinstance(v, int | float) else as_text(v) for k, v in settings.items()} | more
    for name, estimate in measures.items():
        # player1 is both a key that can vary and a measure.
        row |= columns(name if name not in row else f"{name}_wins", estimate)
    return row
