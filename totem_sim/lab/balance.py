"""A design's scorecard and maps, from more and more games."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from totem_sim.analysis.common import defaults, scorecard, wording
from totem_sim.analysis.common.counts import first_setup
from totem_sim.analysis.common.options import Effort
from totem_sim.analysis.common.scorecard import Column
from totem_sim.analysis.compare import Comparison, headlines, run_comparison
from totem_sim.analysis.flow import run_flow
from totem_sim.analysis.par import named
from totem_sim.analysis.placement import run_placement
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.game.squares import square_name
from totem_sim.lab import downloads
from totem_sim.lab.design import COUNTS, Design, Json, Message, Text
from totem_sim.lab.runs import Run
from totem_sim.measures.catalogue import HEADLINES, MEASURES
from totem_sim.measures.measure import Measure
from totem_sim.present.tables.cells import NOTHING, cell
from totem_sim.stats.estimate import Estimate, reason_of, scaled, sign

LOOKS = (100, 600, 3_000, 20_000, defaults.GAMES_A_COUNT)  # games at each player count
_FIRST_WORTH_SHOWING = 3_000  # where games are quick
_QUICK_SECONDS, _LONG_SECONDS = 0.25, 20
_BUSIEST = 3


class Scoring(Message):
    design: Design
    baseline: Design | None = None
    measures: list[Text] = Field(default=list(HEADLINES), min_length=1, max_length=len(MEASURES))


class Surveying(Message):
    design: Design
    kind: Literal["placement", "flow"]
    count: int = Field(ge=COUNTS[0], le=MAX_PLAYERS)
    colour: Text | None = None


def scorecards(asked: Scoring, run: Run) -> Iterator[Json]:
    sides = [side.tables() for side in (asked.baseline, asked.design) if side]
    for tables in sides:
        first_setup(tables.values())
    designs = {count: [tables[count] for tables in sides] for count in COUNTS}
    rates = [key for key in headlines(designs) if key not in HEADLINES]  # of unequal players
    names = ["this design"] if asked.baseline else []

    def look(games: int) -> Json:
        result = run_comparison(run, designs, names, Effort(games), asked.measures + rates)
        return _scorecard(result, games)

    return _sharpening(run, look)


def maps(asked: Surveying, run: Run) -> Iterator[Json]:
    setup = asked.design.table(asked.count)

    def arrangements(games: int) -> Json:
        result = run_placement(run, setup, Effort(2 * games), asked.colour, explains=False)
        ends = [{"title": title, **named(end.placed)} for title, end in result.ends().items()]
        said = [result.said()[0], *result.warnings]
        return {"games": 2 * games, "said": said, "colour": result.colour, "ends": ends}

    def squares(games: int) -> Json:
        result = run_flow(run, setup, Effort(games))
        visits = {square_name(square): found for square, found in result.squares().items()}
        ranked = sorted(visits, key=lambda name: -(visits[name].value or 0))[:_BUSIEST]
        listed = "; ".join(f"{name}, {wording.figure(visits[name])}" for name in ranked)
        said = [f"Moves that end on each square, in a game. Busiest: {listed}.", *result.warnings]
        return {"games": games, "said": said, "visits": {k: v.value for k, v in visits.items()}}

    return _sharpening(run, arrangements if asked.kind == "placement" else squares)


def _sharpening(run: Run, look: Callable[[int], Json]) -> Iterator[Json]:
    """Each look starts afresh, so that one command repeats it. Slow games stop early."""
    is_quick = False
    for games in LOOKS:
        if is_quick and games < _FIRST_WORTH_SHOWING:
            continue
        before = run.seconds
        with run.stage("", games / sum(LOOKS)):
            result = look(games)
        seconds = run.seconds - before
        is_quick = games < _FIRST_WORTH_SHOWING and seconds < _QUICK_SECONDS
        if not is_quick:
            yield result
        if seconds > _LONG_SECONDS:
            return


def _scorecard(result: Comparison, games: int) -> Json:
    *pinned, columns = result.designs
    measures = result.measures
    setups = [column.run.setup for column in columns if column.run]
    before = pinned[0] if pinned else [None] * len(columns)
    return {
        "games": games,
        "verdict": scorecard.line(columns, columns, measures).removeprefix("Baseline: "),
        "effects": scorecard.effects(pinned[0], columns, measures) if pinned else [],
        "warnings": _warnings(columns)
        + _warnings(pinned[0] if pinned else [], "In the baseline with"),
        "columns": [_column(new, old) for new, old in zip(columns, before, strict=True)],
        "rows": [_row(measure, columns, before) for measure in measures],
        "commands": downloads.commands(setups, result.keys, games),
    }


def _warnings(columns: Sequence[Column], lead: str = "With") -> list[str]:
    return [
        wording.led_by(f"{lead} {column.players} players", warning)
        for column in columns
        if column.run
        for warning in column.run.warnings
    ]


def _column(column: Column, before: Column | None) -> Json:
    found: Json = {"players": column.players, "unfit": column.unfit, "seats": None}
    if column.run and column.is_judged:
        found["seats"] = {
            by: {
                "verdict": column.verdict[by],
                "was": before.verdict[by] if before and before.is_judged else None,
                "rates": [
                    {"name": name, "text": wording.percent(rate), **scaled(rate, 100).to_dict()}
                    for name, _, rate in column.run.entries(by)
                ],
            }
            for by in scorecard.SEATS
        }
    return found


def _row(measure: Measure, columns: Sequence[Column], before: Sequence[Column | None]) -> Json:
    cells: list[Json] = []
    for new, old in zip(columns, before, strict=True):
        value, change = new.values[measure.key], new.differences[measure.key]
        if new.run and new.run.doubt and measure.key != "unfinished":
            value, change = Estimate(), Estimate()
        cells.append({"text": cell(value), "reason": reason_of(value), "change": None})
        if old and old.run and not old.run.doubt and cell(change) != NOTHING:
            is_like = not measure.above_fair or old.skill_test == new.skill_test
            cells[-1]["change"] = {
                "text": cell(change, signed=True),
                "way": sign(change),
                "better": sign(change) * measure.better if is_like else 0,
            }
    return {"key": measure.key, "title": measure.title, "unit": measure.unit, "cells": cells}
