"""A scorecard's figure: one page, with the designs in the order of their rank."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.compare import Comparison
from totem_sim.findings.evidence import Unfinished, obstacle
from totem_sim.findings.goals import GAMES_FINISH, UNKNOWN_MISS, Place
from totem_sim.output.numbers import counted
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, SERIES, draw, footer, new_figure
from totem_sim.study.measures.measure import Measure

_FEW, _MOST_NAMED = 8, 20  # designs
_MET = "#d9efe3"


@draw.register
def _comparison(result: Comparison) -> SubFigure:
    places = result.ranked.places
    named = [place for n, place in enumerate(places) if n < _MOST_NAMED or not place.index]
    aimed = [goal.measure for goal in result.goals if goal != GAMES_FINISH]
    keys = list(dict.fromkeys([*(k for k in aimed if k in result.keys), *result.keys]))
    across = 3 if len(named) <= _FEW and len(keys) <= 6 else 5
    keys = keys[: across * max(_MOST_NAMED // (len(named) + 2), 1)]  # what fits one page
    rows, has_rest = -(-len(keys) // across), len(named) < len(places)
    heights = [rows * (1.1 + 0.36 * len(named)), *[2.0] * has_rest]
    title = (
        f"The first {_MOST_NAMED} of {len(places):,} designs"
        if has_rest
        else "The designs, best first"
    )
    notes = "Designs that cannot be told apart share a rank. Green meets the goal. "
    notes += "+ marks figures from fresh games. " * bool(result.confirmed)
    if any(result.latest(place.index)[1].is_widened for place in named):
        notes += "Lines that would meet the goals are widened, to allow for the other designs. "
    figure = new_figure(
        title if places[1:] else "The design's scorecard",
        1.5 + sum(heights),
        notes + footer(result),
    )
    top, *rest = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat
    grid = top.subplots(rows, min(len(keys), across), sharey=True, squeeze=False)
    for axes, key in zip(grid.flat, keys, strict=False):
        _panel(axes, result, named, result.card.measures[key], 66 // across)
    for axes in grid.flat[len(keys) :]:
        axes.set_visible(False)
    plotting.legend(top)
    if has_rest:
        _all_designs(rest[0].subplots(), places)
    return figure


def _panel(
    axes: Axes, result: Comparison, named: Sequence[Place], measure: Measure, width: int
) -> None:
    counts = list(result.card.by_count)
    for row, place in enumerate(named):
        design, outcome = result.latest(place.index)
        judged = {(goal.measure.key, goal.players): goal.estimate for goal in outcome.goals}
        for series, column in enumerate(design):
            if not obstacle(column) or (column.games and measure.key == "unfinished"):
                y, label = (
                    row + 0.24 * (series - (len(counts) - 1) / 2),
                    counted(counts[series], "player"),
                )
                estimate = column.value(measure.key)
                if outcome.is_widened:
                    estimate = judged.get((measure.key, column.players), estimate)
                plotting.dot(axes, estimate, y, series, label=label, markersize=4)
        axes.axhline(row + 0.5, color=plotting.PALE, linewidth=0.8)
    plotting.rows_of(axes, [_label(result, place) for place in named], measure.unit)
    axes.grid(False, axis="y")
    axes.tick_params(labelsize=8.5)
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    for (colour, _), count in zip(SERIES, counts if measure.is_win_rate else (), strict=False):
        axes.axvline(100 / count, color=colour, linewidth=1, linestyle="--")
    low, high = axes.get_xlim()
    low, high = (0, max(high, measure.noticeable)) if measure.better < 0 else (low, high)
    for goal in result.goals:
        if goal.measure == measure.key and goal.players is None:
            axes.axvspan(max(goal.low, low), max(min(goal.high, high), low), color=_MET, zorder=0)
    axes.set_xlim(low - 0.03 * (high - low), high)
    axes.set_title(textwrap.fill(measure.label.rpartition(",")[0], width + 2), size=9.5)


def _label(result: Comparison, place: Place) -> str:
    name = place.name if len(place.name) <= 52 else f"{place.name[:49]}..."
    why = " +" * (place.index in result.confirmed)
    if place.obstacle:
        why = " (unfinished)" if isinstance(place.obstacle[1], Unfinished) else " (unplayable)"
    return f"{place.rank}. {name}{why}"


def _all_designs(axes: Axes, places: Sequence[Place]) -> None:
    judged = [
        (n, p) for n, p in enumerate(places, 1) if not p.obstacle and p.outcome.miss < UNKNOWN_MISS
    ]
    misses = [place.outcome.miss for _, place in judged]
    axes.plot([n for n, _ in judged], misses, ".", color=GREY, ms=5, clip_on=False)
    for order, place in judged:
        if not place.index:
            axes.plot(order, place.outcome.miss, "s", color=INK)
            axes.annotate(
                "baseline",
                (order, place.outcome.miss),
                (-6, 6),
                textcoords="offset points",
                ha="right",
            )
    last = len(places) - len(judged)
    axes.set(
        xlim=(0, len(places) + 1),
        ylim=0,
        xlabel="Place in the ranking",
        ylabel="Total miss, in\nnoticeable steps",
    )
    axes.set_title(
        "How far each design is from the goals" + f" ({last:,} cannot be judged)" * bool(last)
    )
