"""A sweep's figure: lines, or a heat map where two keys both have many values."""

import itertools
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.sweep import Sweep
from totem_sim.findings.evidence import obstacle
from totem_sim.game.values import as_text
from totem_sim.output.numbers import listed
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import INK, SERIES, draw, footer, new_figure
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import Estimate, bounds, half_width
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.vary import count_points

_MOST_LINES = 4
_MOST_TICKS = 16
_MOST_WRITTEN = 12  # columns of a heat map whose cells can hold their figures


@draw.register
def _sweep(result: Sweep) -> SubFigure:
    """The key with the most values runs across; each combination of the others is a line or row."""
    values = {key: _in_order(tried) for key, tried in result.axes.items()}
    # Rates for unlike numbers of players are never joined by a line.
    across = max(reversed(values), key=lambda key: (key != "players", len(values[key])))
    tried, rows = values[across], count_points(values) // len(values[across])
    is_map = rows > _MOST_LINES
    notes = footer(result, "" if is_map else "Thin lines")
    if any(obstacle(column) for column in result.card.columns):
        notes = f"Gaps are combinations that were skipped, or whose games do not finish. {notes}"
    height = min(1.4 + 0.4 * rows, 24) if is_map else 4 if len(result.keys) == 1 else 2.6
    figure = new_figure(f"A sweep of {listed(result.axes)}", 1 + height * len(result.keys), notes)
    is_scale = not is_map and all(type(value) in (int, float) for value in tried)
    places = tried if is_scale else list(range(len(tried)))
    panels = figure.subplots(len(result.keys), squeeze=False, sharex=True)[:, 0]
    for axes, key in zip(panels, result.keys, strict=True):
        series = _series(result, values, across, key)
        axes.set_title(MEASURES[key].label)
        if is_map:
            arms = [half_width(e) for row in series.values() for e in row if bounds(e)]
            within = f"Each cell is within {max(arms, default=0):.2g} at 95%"
            figure.colorbar(_heat_map(axes, series), label=within)
        else:
            _lines(axes, places, series, joined=is_scale)
    plotting.legend(figure)
    every = -(-len(tried) // _MOST_TICKS)
    axes.set_xticks(places[::every], [textwrap.fill(as_text(v), 16) for v in tried[::every]])
    axes.set_xlabel(across)
    return figure


def _in_order(tried: list[Any]) -> list[Any]:
    return sorted(tried) if all(type(value) in (int, float) for value in tried) else tried


def _series(
    result: Sweep, values: dict[str, list[Any]], across: str, key: str
) -> dict[str, list[Estimate]]:
    others = {name: tried for name, tried in values.items() if name != across}
    estimates = {
        repr(sorted(settings.items())): column.value(key)
        for settings, column in result.combinations
        if not obstacle(column) or key == "unfinished"
    }
    series = {}
    for combination in itertools.product(*others.values()):
        held = dict(zip(others, combination, strict=True))
        places = (repr(sorted((held | {across: value}).items())) for value in values[across])
        series[changes_text(held)] = [estimates.get(place, Estimate()) for place in places]
    return series


def _lines(axes: Axes, places: list[Any], series: dict[str, list[Estimate]], joined: bool) -> None:
    order = np.argsort(places)
    nudge = 0.012 * (np.ptp(places) or 1) if joined else 0.08  # so that no bar hides another
    for index, (name, estimates) in enumerate(series.items()):
        value, low, high = np.array([(e.value, e.low, e.high) for e in estimates], float)[order].T
        x = np.array(places)[order] + nudge * (index - (len(series) - 1) / 2)
        colour, marker = SERIES[index]
        axes.plot(
            x, value, color=colour, marker=marker, linestyle="-" if joined else "", label=name
        )
        axes.errorbar(x, (low + high) / 2, (high - low) / 2, fmt="none", color=colour, capsize=4)
    axes.grid(axis="y", color=plotting.PALE)
    axes.margins(x=0.05 if joined else 0.2)


def _heat_map(axes: Axes, series: dict[str, list[Estimate]]) -> Any:
    values = np.array([[estimate.value for estimate in row] for row in series.values()], float)
    image: Any = axes.imshow(values, cmap="cividis", aspect="auto", interpolation="nearest")
    every = -(-len(series) // 60)
    axes.set_yticks(range(0, len(series), every), list(series)[::every])
    if values.shape[1] <= _MOST_WRITTEN and every == 1:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                ink = INK if image.norm(value) > 0.5 else "white"
                axes.text(column, row, f"{value:.3g}", ha="center", va="center", color=ink)
    return image
