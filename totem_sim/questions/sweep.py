"""sweep: what does each value of a setting do? Every combination plays the same game numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from totem_sim.errors import InputError
from totem_sim.game.values import as_text
from totem_sim.output.exhibits import Bar, Chart, Curves, Exhibit, Table, both_ends
from totem_sim.output.numbers import bare, capital, with_players
from totem_sim.questions.simulate import Simulation, run_of
from totem_sim.runner.setup import Setup, changes_text
from totem_sim.runner.tally import GROUPINGS
from totem_sim.stats.estimate import Estimate, half_width, reason_of, sign
from totem_sim.stats.rates import difference
from totem_sim.study.changes import direction
from totem_sim.study.counting import Counts
from totem_sim.study.evidence import obstacle
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.measures.measure import Measure
from totem_sim.study.request import STUDY_OPTIONS, Request, combinations
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Column, Scorecard, win_rates
from totem_sim.study.scores import caveats, with_arm
from totem_sim.study.store import study
from totem_sim.study.vary import Vary

# Every point has these, which cost no more games.
FREE = ("turns", "p95", "unfinished", "first_player", "player1", *(f"{by}_gap" for by in GROUPINGS))
_MOST_ROWS, _MOST_LINES = 16, 7

Settings = dict[str, Any]
Combinations = Sequence[tuple[Settings, Column]]


@dataclass(frozen=True)
class Point:
    """One combination of settings, its result, and its named measures."""

    settings: Settings
    result: Simulation
    measures: dict[str, Estimate]

    @classmethod
    def of(cls, settings: Settings, column: Column) -> "Point | None":
        simulation = run_of(column)
        return cls(settings, simulation, column.values()) if simulation else None

    def document(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Span:
    """How far a measure runs over the points that have one number of players."""

    measure: Measure
    low: Column
    high: Column
    verdict: Literal["differs", "no clear difference", "needs more games", "one value"]

    @property
    def ends(self) -> list[Estimate]:
        return [self.measure.shown(end.value(self.measure.key)) for end in (self.low, self.high)]


class Sweep(Result):
    """A result for each combination, and the reason for each that was skipped."""

    card: Scorecard
    axes: Mapping[str, list[Any]]
    measures: Sequence[Measure]  # those asked for
    combinations: Combinations

    @property
    def measure(self) -> str:
        return self.measures[0].key

    @cached_property
    def points(self) -> list[Point]:
        return [point for pair in self.combinations if (point := Point.of(*pair))]

    @property
    def skipped(self) -> list[tuple[Settings, str]]:
        return [(settings, c.unplayable) for settings, c in self.combinations if c.unplayable]

    @property
    def games(self) -> int:
        return max(column.games for column in self.card.columns)

    @cached_property
    def spans(self) -> list[Span]:
        """A rate is only ever compared within one number of players."""
        spans = (_span(self.card, n, m) for m in self.measures for n in self.card.by_count)
        return [span for span in spans if span]

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.notes, *caveats(self.card.columns)

    def headline(self) -> str:
        playable = [column for column in self.card.columns if column.setup]
        doubts = [doubt for column in playable if (doubt := obstacle(column))]
        spans = [span for span in self.spans if span.measure.key == self.measure]
        if not spans:
            reason = reason_of(playable[0].value(self.measure))
            if doubts and not reason:
                return str(doubts[0])
            title = self.measures[0].title
            return f"There is no {title}: {reason}." if reason else "Too few games to say."
        order = ("differs", "needs more games", "no clear difference", "one value")
        span = min(spans, key=lambda span: order.index(span.verdict))
        answer = _said(span)
        if span.verdict == "one value" and spans[1:]:
            answer += " The table has the other numbers of players."
        stalled = sum(doubt.kind == "games do not finish" for doubt in doubts)
        if stalled:
            answer += f" Games do not finish in {stalled:,} of {len(playable):,} combinations."
        return answer

    def exhibits(self) -> list[Exhibit]:
        table = self._table("Sweep", self.combinations)
        if len(table.rows) > _MOST_ROWS:
            usable = self._usable(self.measures[0])
            usable.sort(key=lambda pair: (pair[1].players, pair[1].value(self.measure).value))
            table = self._table("Sweep, from low to high", usable)
            rows = both_ends(table.rows, _MOST_ROWS)
            table = replace(table, rows=rows, hint="--details shows every combination.")
        compared = [span for span in self.spans if span.verdict != "one value"]
        spans = [self._span_table()] if compared[1:] else []
        return [table, *spans, *map(self._figure, self.measures)]

    def details(self) -> list[Exhibit]:
        tables: list[Exhibit] = []
        if len(self.combinations) - len(self.skipped) > _MOST_ROWS:
            tables.append(self._table("Every combination", self.combinations))
        if rows := [[changes_text(settings), reason] for settings, reason in self.skipped]:
            tables.append(Table("Skipped", ["Settings", "Reason"], rows, labels=2))
        return tables

    def rows(self) -> list[Row]:
        played = [
            tidy_row(point.settings, {"games": point.result.games}, point.measures)
            | {"skipped": None}
            for point in self.points
        ]
        return played + [tidy_row(settings, {"skipped": why}, {}) for settings, why in self.skipped]

    def document(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "points": [point.document() for point in self.points],
            "skipped": [{"settings": settings, "reason": why} for settings, why in self.skipped],
        }

    def setups(self) -> list[Setup]:
        return [column.setup for column in self.card.columns if column.setup]

    def rules_text(self) -> str:
        held = {k: v for k, v in self.setup.design_keys().items() if k not in self.axes}
        return f"{changes_text(held) or 'standard rules'}, apart from what varies"

    def _usable(self, measure: Measure) -> list[tuple[Settings, Column]]:
        return [pair for pair in self.combinations if _is_usable(pair[1], measure)]

    def _table(self, title: str, points: Combinations) -> Table:
        rows = [
            [*map(as_text, settings.values()), *(_cell(column, m) for m in self.measures)]
            for settings, column in points
            if column.setup
        ]
        note = ""
        if self.skipped:
            settings, reason = self.skipped[0]
            note = f"Skipped: {len(self.skipped):,}, such as {changes_text(settings)}: {reason}."
        headers = [*self.axes, *(measure.label for measure in self.measures)]
        return Table(title, headers, rows, note, labels=len(self.axes))

    def _span_table(self) -> Table:
        rows = [
            [span.measure.label, str(span.low.players), span.verdict, *map(with_arm, span.ends)]
            for span in self.spans
        ]
        headers = ["Measure", "Players", "Verdict", "Lowest", "Highest"]
        return Table("Over all the combinations", headers, rows, labels=3)

    def _figure(self, measure: Measure) -> Chart | Curves:
        """The numeric key with the most values runs across, with a line for each of the rest."""
        shown = [
            (settings, measure.shown(column.value(measure.key)))
            for settings, column in self._usable(measure)
        ]
        # Rates for unlike numbers of players are never joined by a line.
        scales = [
            key
            for key, tried in self.axes.items()
            if key != "players" and tried[1:] and all(type(v) in (int, float) for v in tried)
        ]
        lines: dict[str, dict[float, Estimate]] = {}
        across = max(scales, key=lambda key: len(self.axes[key]), default="")
        for settings, estimate in shown if across else ():
            others = {key: value for key, value in settings.items() if key != across}
            lines.setdefault(changes_text(others), {})[settings[across]] = estimate
        if 0 < len(lines) <= _MOST_LINES:
            return Curves(capital(measure.title), across, measure.shown_unit, lines)
        bars = [Bar(changes_text(settings), estimate) for settings, estimate in shown]
        if len(bars) <= 2 * _MOST_ROWS:
            return Chart(measure.label, bars, suffix="")
        bars.sort(key=lambda bar: bar.estimate.value or 0)
        ends = [*bars[:_MOST_ROWS], *bars[-_MOST_ROWS:]]
        return Chart(f"{measure.label}: the lowest and the highest", ends, suffix="")


@question(STUDY_OPTIONS)
def sweep(sampler: Sampler, vary: Vary = ()) -> Sweep:
    """Play every combination of the values in `vary`; `games` is for each.

    `vary` is {"hand_size": [2, 3, 4]}, or texts as `--vary` takes them. `measure` takes one name
    or several. `out`, `resume` and `stored` are as in `compare`.
    """
    return study(sampler, "sweep", vary, run)


def run(sampler: Sampler | None, request: Request, counts: Counts) -> Sweep:
    """Play what `counts` lack. Without a sampler, the result is of what they hold."""
    baseline, keys = request.baseline, request.measures or ("turns",)
    measures = read_measures([*FREE, *keys], request.seconds_per_turn)
    card = Scorecard(request.designs(), measures, counts)
    places = {variant.name: place for place, variant in enumerate(request.variants)}
    axes, columns = request.axes, sorted(card.columns, key=lambda column: places[column.name])
    if baseline.for_players:
        axes = {"players": list(baseline.counts), **axes}
        columns.sort(key=lambda column: baseline.counts.index(column.players))
    result = Sweep(
        setup=baseline.smallest,
        card=card,
        axes=axes,
        measures=[card.measures[key] for key in keys],
        combinations=list(zip(combinations(axes), columns, strict=True)),
    )
    if sampler:
        sampler.so_far = lambda: result if result.games else None
        sampler.fill(card)
    if not result.setups():
        settings, why = result.skipped[0]
        raise InputError(f"no combination can be played; {changes_text(settings)}: {why}")
    if not result.games or not card.is_complete:
        return replace(result, partial=True)
    return replace(result, notes=request.effort.shortfall(win_rates(columns)))


def tidy_row(settings: Settings, more: Row, measures: Mapping[str, Estimate]) -> Row:
    """One row of a table: settings, some more cells, and each measure."""
    row = {k: v if isinstance(v, int | float) else as_text(v) for k, v in settings.items()} | more
    # player1 is both a key that can vary and a measure.
    return row | {f"{key}_wins" if key in row else key: value for key, value in measures.items()}


def _span(card: Scorecard, count: int, measure: Measure) -> Span | None:
    key = measure.key
    usable = [column for column in card.by_count[count] if _is_usable(column, measure)]
    if not usable:
        return None
    ordered = sorted(usable, key=lambda column: column.value(key).value or 0)
    low, high = ordered[0].value(key), ordered[-1].value(key)
    span = Span(measure, ordered[0], ordered[-1], "one value")
    if len(usable) == 1 or (low == high and reason_of(low)):
        return span
    # The ends were picked from many points, so their difference must allow for every pair.
    pairs = 2 * len(card.measures) * sum(math.comb(len(c), 2) for c in card.by_count.values())
    if sign(difference(low, high, tests=pairs)) or any(direction(c, key, claims=2) for c in usable):
        return replace(span, verdict="differs")
    if max(half_width(low), half_width(high)) > measure.noticeable:
        return replace(span, verdict="needs more games")
    return replace(span, verdict="no clear difference")


def _is_usable(column: Column, measure: Measure) -> bool:
    if obstacle(column) and measure.key != "unfinished":
        return False
    return column.value(measure.key).value is not None


def _cell(column: Column, measure: Measure) -> str:
    doubt = obstacle(column)
    if doubt and measure.key != "unfinished":
        return doubt.kind
    return with_arm(measure.shown(column.value(measure.key)))


def _said(span: Span) -> str:
    (low, high), unit = span.ends, span.measure.suffix
    table, title = capital(with_players([span.low.players])), span.measure.title
    ends = f"from {bare(low, beside=[high])} to {bare(high, unit, [low])}"
    if span.verdict == "differs":
        return (
            f"{table}, the {title} runs {ends}. It is lowest at {span.low.name}, "
            f"and highest at {span.high.name}."
        )
    if span.verdict == "needs more games":
        return f"{table}, it takes more games to say whether these settings change the {title}."
    if span.verdict == "no clear difference":
        return f"{table}, these settings make no clear difference to the {title}."
    return f"{table}, the {title} is {bare(low, unit)}."
