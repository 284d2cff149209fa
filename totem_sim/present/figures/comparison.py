"""A scorecard's figure: each design's seats against a fair share, and then the other measures."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.scorecard import SEATS, Column
from totem_sim.analysis.compare import Comparison
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import PAINTS, SERIES, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled

_ACROSS = 3
_GREYS = ("#000000", "#555555", "#808080", "#a0a0a0")  # by place in the turn order


def draw(result: Comparison) -> SubFigure:
    cards = [card for card in result.cards.values() if any(c.is_judged for c in card)]
    measures = [m for m in result.measures if not (cards and m.gap in SEATS)]
    names = [design[0].variant for design in result.designs]
    seat_rows, rows = (2 if len(cards) > 1 else len(cards)), -(-len(measures) // _ACROSS)
    notes = (
        f"Dashes mark a fair share, and the grey band is within {result.margin:g} point of it. "
        if cards
        else ""
    )
    title = "What each variant does" if len(names) > 1 else "The design's scorecard"
    row_height = 1.15 + min(0.42 * len(names), 12)
    figure = new_figure(title, 1.3 + row_height * (seat_rows + rows), notes + footer(result))
    heights = [height for height in (seat_rows, rows) if height]
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).ravel()
    if cards:
        panels = iter(parts[0].subplots(seat_rows, max(len(cards), 2), sharey=True).flat)
        runs = [c.run for card in cards for c in card if c.run and c.is_judged]
        widest = max(100 * (run.gap(by).high or 0) for run in runs for by in SEATS)
        reach = 1.15 * max(widest, result.margin)  # one scale, so that panels can be compared
        for by in SEATS:
            for card in cards:
                _seats(next(panels), card, by, names, reach)
        plotting.legend(parts[0])
    if measures:
        grid = parts[-1].subplots(rows, min(len(measures), _ACROSS), sharey=True, squeeze=False)
        for axes, measure in zip(grid.flat, measures, strict=False):
            series = {
                wording.counted(count, "player"): [_shown(column, measure.key) for column in card]
                for count, card in result.cards.items()
            }
            plotting.dot_rows(axes, names, series, measure.unit)
            _between_rows(axes, len(names))
            axes.set_title(textwrap.fill(measure.label.rpartition(",")[0], 24))
            if not any(estimate.high for row in series.values() for estimate in row):
                axes.set_xlim(-0.1, 1)
            for (colour, _), card in zip(SERIES, result.cards.values(), strict=False):
                for count in {column.players for column in card if measure.is_win_rate}:
                    axes.axvline(100 / count, color=colour, linewidth=1, linestyle="--")
        for axes in grid.flat[len(measures) :]:
            axes.set_visible(False)
        if len(result.cards) > 1:
            plotting.legend(parts[-1])
    return figure


def _shown(column: Column, key: str) -> Estimate:
    return column.values[key] if column.run and not column.run.doubt else Estimate()


def _seats(axes: Axes, card: Sequence[Column], by: str, names: Sequence[str], reach: float) -> None:
    for row, column in enumerate(card):
        entries = column.run.entries(by) if column.run and column.is_judged else []
        for place, (name, _, rate) in enumerate(entries):
            if by == "colour":
                style: dict[str, Any] = {"color": PAINTS[name], "label": name}
            else:
                style = {"color": _GREYS[place], "label": f"{wording.ORDINALS[place]} to play"}
            series = list(PAINTS).index(name) if by == "colour" else place
            y = row + 0.18 * (place - (len(entries) - 1) / 2)
            plotting.dot(axes, scaled(rate, 100), y, series, **style)
    shares = {100 / column.players for column in card}
    for share in shares:
        plotting.reference(axes, share, card[0].margin)
    plotting.rows_of(axes, names, "Games won, %")
    _between_rows(axes, len(names))
    axes.set_xlim(min(shares) - reach, max(shares) + reach)
    axes.set_title(f"{wording.counted(card[0].players, 'player')}, by {SEATS[by]}")


def _between_rows(axes: Axes, rows: int) -> None:
    """A row holds several dots, so its lines go between the rows."""
    axes.grid(False, axis="y")
    for row in range(1, rows):
        axes.axhline(row - 0.5, color="#cccccc", linewidth=0.6)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
