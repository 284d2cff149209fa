"""Every combination of some settings: a scorecard whose variants are generated."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

from totem_sim.analysis.common.options import Options, play_scorecard, win_rates
from totem_sim.analysis.common.result import Result, columns, on_interrupt, rounded
from totem_sim.analysis.common.simulation import Simulation, run_of
from totem_sim.analysis.compare import first_few
from totem_sim.analysis.studies.plan import Plan, read_plan
from totem_sim.analysis.studies.study import study
from totem_sim.errors import InputError
from totem_sim.files import StrPath
from totem_sim.findings.designs import swept_range
from totem_sim.findings.evidence import About, Finding, Unfinished, obstacle
from totem_sim.game.values import as_text
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.runner.tally import GROUPINGS
from totem_sim.runner.variants import MAX_VARIANTS, Variant, read_value, shown_value
from totem_sim.stats.estimate import Estimate
from totem_sim.study.baseline import PlayerCounts
from totem_sim.study.counting import Counts
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.scorecard import Column, Design, Scorecard
from totem_sim.study.vary import MARKS, Vary, count_points, read_axes

# Every point has these, which cost no more games.
FREE = ("turns", "p95", "unfinished", "first_player", "player1", *(f"{by}_gap" for by in GROUPINGS))

Settings = dict[str, Any]


@dataclass(frozen=True)
class Point:
    """One combination of settings, its result, and its named measures."""

    settings: Settings
    result: Simulation
    measures: dict[str, Estimate]

    @classmethod
    def of(cls, settings: Settings, column: Column) -> "Point | None":
        return cls(settings, run, column.values()) if (run := run_of(column)) else None

    def json_keys(self) -> dict[str, Any]:
        return vars(self) | {"result": self.result.nested()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sweep(Result):
    """A result for each combination, and the reason for each that was skipped."""

    card: Scorecard
    axes: Mapping[str, list[Any]]
    keys: Sequence[str]  # the measures asked for
    combinations: Sequence[tuple[Settings, Column]]

    @property
    def measure(self) -> str:
        return self.keys[0]

    @cached_property
    def points(self) -> list[Point]:
        return list(filter(None, itertools.starmap(Point.of, self.combinations)))

    @property
    def skipped(self) -> list[tuple[Settings, str]]:
        return [(settings, c.unplayable) for settings, c in self.combinations if c.unplayable]

    def left_out(self) -> tuple[int, int]:
        """Of the point at which most games finished. Each point warns of its own."""
        return max((p.result for p in self.points), key=lambda run: run.tally.finished).left_out()

    def caveats(self) -> list[Finding]:
        notes = list(self.notes)
        for point in self.points:
            doubts = filter(None, [point.result.doubt, *point.result.caveats()])
            notes += [About(doubt, design=changes_text(point.settings)) for doubt in doubts]
        return first_few(notes)

    def setups(self) -> list[Setup]:
        return [point.result.setup for point in self.points]

    def played_by(self) -> str:
        varies = any(key.startswith("player") for key in self.axes)
        return "the line-ups shown" if varies else super().played_by()

    def rules_text(self) -> str:
        held = {k: v for k, v in self.setup.differences().items() if k not in self.axes}
        return f"{changes_text(held) or 'standard rules'}, apart from what varies"

    def conclude(self) -> Sequence[Finding]:
        """A rate is only ever compared within one number of players."""
        stalling: list[Finding] = [
            About(blocked, design=column.name)
            for column in self.card.columns
            if isinstance(blocked := obstacle(column), Unfinished)
        ]
        counts = [n for n, points in self.card.by_count.items() if any(c.games for c in points)]
        ranges = [swept_range(self.card, count, key) for key in self.keys for count in counts]
        return [*first_few(stalling), *(r for r in ranges if not isinstance(r, Unfinished))]

    def rows(self) -> list[dict[str, Any]]:
        played = [
            tidy_row(point.settings, {"games": point.result.games}, point.measures)
            | {"skipped": None}
            for point in self.points
        ]
        return played + [tidy_row(settings, {"skipped": why}, {}) for settings, why in self.skipped]

    def json_keys(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "points": [point.json_keys() for point in self.points],
            "skipped": [{"settings": settings, "reason": why} for settings, why in self.skipped],
        }


def sweep(
    vary: Vary = (),
    *,
    measure: str | Sequence[str] = (),
    for_players: PlayerCounts = None,
    seconds_per_turn: float | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    stored: StrPath | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Play every combination of the values in `vary`; `games` is for each.

    `vary` is {"hand_size": [2, 3, 4]}, or texts as `--vary` takes them. `measure` takes one name
    or several. `out`, `resume` and `stored` are as in `compare`.
    """

    def plan_of(start: Plan | None) -> Plan:
        plan = read_plan(start, "sweep", options, for_players, measure, seconds_per_turn)
        baseline = plan.baseline
        axes = read_axes(baseline.largest, vary) if len(vary) or not plan.axes else {}
        baseline.check_line_up_stays(axes or plan.axes)
        if MARKS in axes:
            raise InputError("only tune can vary marks; sweep can vary board")
        if (size := count_points(axes or plan.axes) * len(baseline.counts)) > MAX_VARIANTS:
            raise InputError(f"that is {size:,} combinations; the limit is {MAX_VARIANTS:,}")
        if not axes:
            return plan
        shown = {key: [rounded(shown_value(key, v)) for v in given] for key, given in axes.items()}
        read = {key: [read_value(key, value) for value in given] for key, given in axes.items()}
        names = map(changes_text, _combinations(shown))
        return replace(plan, axes=shown, variants=tuple(map(Variant, names, _combinations(read))))

    return study("sweep", plan_of, run_sweep, bool(len(vary)), options, out, resume, stored)


def run_sweep(pool: Pool | None, plan: Plan, counts: Counts) -> Sweep:
    """Play what `counts` lack. Without a pool, the result is of what they hold."""
    baseline, keys = plan.baseline, plan.measures or ("turns",)
    points = [(v.name, baseline.designs(v.changes)) for v in plan.variants]
    by_count: dict[int, list[tuple[str, Design]]] = {}
    places: list[tuple[Settings, int, str]] = []
    for count in baseline.counts:
        for settings, (name, designs) in zip(_combinations(plan.axes), points, strict=True):
            design = designs[count]
            players = count if isinstance(design, str) else len(design.players)
            by_count.setdefault(players, []).append((name, design))
            places.append(
                (({"players": count} if baseline.for_players else {}) | settings, players, name)
            )
    for named in by_count.values():  # the first that can be played is paired with the others
        named.sort(key=lambda pair: isinstance(pair[1], str))
    card = Scorecard(by_count, read_measures([*FREE, *keys], plan.seconds_per_turn), counts)
    by_name: dict[tuple[int, str], list[Column]] = {}
    for count, listed in card.by_count.items():
        for column in listed:
            by_name.setdefault((count, column.name), []).append(column)
    result = Sweep(
        setup=baseline.smallest,
        card=card,
        axes=({"players": list(baseline.counts)} if baseline.for_players else {}) | dict(plan.axes),
        keys=keys,
        combinations=[(settings, by_name[count, name].pop(0)) for settings, count, name in places],
    )
    if pool:
        with on_interrupt(pool, lambda: result if any(c.games for c in card.columns) else None):
            play_scorecard(pool, card, plan.effort)
    if not result.points:
        settings, why = result.skipped[0]
        raise InputError(f"no combination can be played; {changes_text(settings)}: {why}")
    is_partial = not all(map(card.is_complete, card.by_count))
    notes = () if is_partial else plan.effort.shortfall(win_rates(card.columns))
    return replace(result, notes=notes, partial=is_partial)


def tidy_row(
    settings: Settings, more: dict[str, Any], measures: Mapping[str, Estimate]
) -> dict[str, Any]:
    """One row of a table: settings, some more cells, and three columns for each measure."""
    row = {k: v if isinstance(v, int | float) else as_text(v) for k, v in settings.items()} | more
    for name, estimate in measures.items():
        # player1 is both a key that can vary and a measure.
        row |= columns(name if name not in row else f"{name}_wins", estimate)
    return row


def _combinations(axes: Mapping[str, list[Any]]) -> Iterator[Settings]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
