"""A chart, some curves or a board, as matplotlib draws it."""

import textwrap
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from totem_sim.game.board import CENTRE, COLOURS, HOLE, MARKS, STARTS
from totem_sim.game.squares import SIDE, parse_square, square_name
from totem_sim.output.exhibits import MUTED, Chart, Curves
from totem_sim.stats.estimate import bounds

INK, GREY = "#222222", "#666666"
LABEL_WIDTH = 40  # characters on a line
# Okabe and Ito's colours, which stay apart for colour-blind readers. Shape always says the same.
PAINTS = {"red": "#D55E00", "green": "#009E73", "blue": "#0072B2", "yellow": "#E69F00"}
_LINE_PAINTS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_LINE_MARKERS = "o^sDvPX*"
_FLOOR, _HEAT, _BAR, _PALE_BAR = "#f1efe9", "#0072B2", "#0072B2", "#b8b8b8"


def draw_chart(axes: Axes, chart: Chart) -> None:
    for row, bar in enumerate(chart.bars):
        if ends := bounds(bar.estimate):
            paint = _PALE_BAR if bar.paint == MUTED else PAINTS.get(bar.paint, _BAR)
            axes.barh(row, ends[0] - chart.origin, 0.6, left=chart.origin, color=paint)
            axes.hlines(row, *ends[1:], color=INK, linewidth=1.2)
        at_right = axes.get_yaxis_transform()
        axes.text(1.01, row, chart.text_of(bar), transform=at_right, va="center", size=9)
    if chart.line:
        axes.axvline(chart.line[0], color=GREY, linewidth=1, linestyle="--", zorder=1)
    labels = [textwrap.fill(bar.label, LABEL_WIDTH) for bar in chart.bars]
    axes.set_yticks(range(len(labels)), labels, size=9)
    axes.set(xlim=chart.limits, ylim=(len(labels) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def draw_curves(axes: Axes, curves: Curves) -> None:
    looks = zip(cycle(_LINE_PAINTS), cycle(_LINE_MARKERS))
    for (name, points), (paint, marker) in zip(curves.lines.items(), looks, strict=False):
        places, paint = sorted(points), PAINTS.get(name, paint)
        ends = np.array([bounds(points[x]) or (np.nan,) * 3 for x in places]).reshape(-1, 3)
        axes.plot(places, ends[:, 0], color=paint, marker=marker, markersize=3.5, label=name)
        axes.vlines(places, ends[:, 1], ends[:, 2], color=paint, linewidth=1)
    for place, label in curves.marks.items():
        axes.axvline(place, color=GREY, linewidth=1, linestyle="--", zorder=1)
        at_top = axes.get_xaxis_transform()
        axes.text(place, 0.99, f" {label}", transform=at_top, va="top", size=9, color=GREY)
    if all(float(x).is_integer() for points in curves.lines.values() for x in points):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=curves.across, ylabel=curves.unit)
    if len(curves.lines) > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)


def draw_board(axes: Axes, scene: Mapping[str, Any], inches: float) -> None:
    """A scene as `drawBoard` in web/board.js takes it, about so wide."""
    grid = scene["grid"]
    rows, columns = len(grid), len(grid[0])
    size = 50 * inches / max(rows, columns, 8)  # of a piece, in points
    fills = {CENTRE: GREY, HOLE: "white"}
    paints = np.array([[to_rgb(fills.get(cell, _FLOOR)) for cell in row] for row in grid])
    for square, heat in scene.get("heat", {}).items():
        column, row = _at(square)
        paints[row, column] += heat * (np.array(to_rgb(_HEAT)) - paints[row, column])
    axes.pcolormesh(range(columns), range(rows), paints, edgecolors="white", linewidth=0.5)
    for row, column in np.ndindex(rows, columns) if scene.get("marks", True) else ():
        if (cell := grid[row][column]) in STARTS + MARKS:
            paint = PAINTS[COLOURS[MARKS.index(cell.lower())]]
            _piece(axes, (column, row), "s" if cell in STARTS else "o", paint, size * 1.15, cell)
    for square, (colour, kind) in scene.get("loose", {}).items():
        marker, fill = ("o", PAINTS[colour]) if kind == "head" else ("^", "white")
        axes.plot(*_at(square), marker, ms=0.85 * size, mfc=fill, mec=PAINTS[colour], mew=1.4)
    for totem in scene.get("totems", ()):
        label = f"{totem['colour'][0].upper()}{totem['height']}"
        _piece(axes, _at(totem["square"]), "s", PAINTS[totem["colour"]], 1.25 * size, label)
    for square, label in scene.get("labels", {}).items():
        x, y = _at(square)
        tag = {"boxstyle": "round,pad=0.18", "fc": "white", "ec": GREY}
        axes.text(x + 0.2, y - 0.2, label, ha="center", va="center", size=7.5, bbox=tag, zorder=6)
    axes.set(
        aspect="equal", xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[]
    )
    axes.spines[:].set_visible(False)
    if inches > 2.5:
        axes.set_xticks(range(columns), [square_name(column)[0] for column in range(columns)])
        axes.set_yticks(range(rows), [str(row + 1) for row in range(rows)])
        axes.tick_params(length=0, labelsize=8.5, labelcolor=GREY)


def _at(square: str) -> tuple[int, int]:
    row, column = divmod(parse_square("a square", square), SIDE)
    return column, row


def _piece(
    axes: Axes, place: tuple[int, int], marker: str, paint: str, size: float, label: str
) -> None:
    axes.plot(*place, marker, ms=size, color=paint, zorder=4)
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": "white", "weight": "bold"}
    axes.text(*place, label, size=0.55 * size, zorder=5, **style)
