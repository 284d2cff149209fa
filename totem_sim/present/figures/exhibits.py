"""Charts and pictures of boards as matplotlib draws them, and a page of them."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import SubFigure

from totem_sim.game.board import CENTRE, COLOURS, HOLE, MARKS, STARTS
from totem_sim.game.squares import SIDE, parse_square, square_name
from totem_sim.present.charts import MUTED, Chart, Exhibit, Picture
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, SERIES, new_figure, reference
from totem_sim.stats.estimate import bounds

_FLOOR, _HEAT, _PALE_BAR = "#f1efe9", "#0072B2", "#b8b8b8"
_LABEL_WIDTH = 30  # characters on a line
_MOST_ACROSS = 5  # pictures


def page(title: str, exhibits: Sequence[Exhibit], footer: str) -> SubFigure:
    """The pictures in rows, and below them the charts, two abreast where their labels are short."""
    pictures = [exhibit for exhibit in exhibits if isinstance(exhibit, Picture)]
    charts = [exhibit for exhibit in exhibits if isinstance(exhibit, Chart) and exhibit.bars]
    is_wordy = any(len(bar.label) > _LABEL_WIDTH for chart in charts for bar in chart.bars)
    across, abreast = min(len(pictures), _MOST_ACROSS), 1 if is_wordy or len(charts) == 1 else 2
    rows: list[Sequence[Exhibit]] = [
        pictures[n : n + across] for n in range(0, len(pictures), across or 1)
    ]
    rows += [charts[n : n + abreast] for n in range(0, len(charts), abreast)]
    heights = [max(_height(exhibit, across) for exhibit in row) for row in rows]
    keys = dict.fromkeys(picture.key for picture in pictures)
    keys |= dict.fromkeys(f"Dashed: {chart.line[1]}." for chart in charts if chart.line)
    figure = new_figure(title, 1.2 + sum(heights), " ".join([*keys, footer]))
    strips: Any = (
        figure.subfigures(len(rows), squeeze=False, height_ratios=heights).flat if rows else []
    )
    for strip, row in zip(strips, rows, strict=True):
        columns = across if isinstance(row[0], Picture) else abreast
        for index, exhibit in enumerate(row):
            axes = strip.add_subplot(1, columns, index + 1)
            if isinstance(exhibit, Chart):
                draw_chart(axes, exhibit, 90 // columns - 15)
            else:
                draw_board(axes, exhibit.scene, min(8.2 / columns, 3.4))
                axes.set_title(textwrap.fill(exhibit.title, 95 // columns), size=10 - columns // 3)
    return figure


def _height(exhibit: Exhibit, across: int) -> float:
    """In inches."""
    if isinstance(exhibit, Picture):
        return min(8.2 / across, 3.4) + 0.5
    lines = max(len(textwrap.wrap(bar.label, _LABEL_WIDTH + 10)) for bar in exhibit.bars)
    return 0.8 + (0.12 + 0.15 * lines) * len(exhibit.bars)


def draw_chart(axes: Axes, chart: Chart, title_width: int) -> None:
    for row, bar in enumerate(chart.bars):
        if ends := bounds(bar.estimate):
            paint = _PALE_BAR if bar.paint == MUTED else PAINTS.get(bar.paint, SERIES[0][0])
            axes.barh(row, ends[0] - chart.origin, 0.6, left=chart.origin, color=paint)
            axes.hlines(row, *ends[1:], color=INK, linewidth=1.2)
        at_right = axes.get_yaxis_transform()
        axes.text(1.01, row, chart.text_of(bar), transform=at_right, va="center", size=9)
    if chart.line:
        reference(axes, chart.line[0])
    labels = [textwrap.fill(bar.label, _LABEL_WIDTH + 10) for bar in chart.bars]
    axes.set_yticks(range(len(labels)), labels, size=9)
    axes.set(xlim=chart.limits, ylim=(len(labels) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set_title(textwrap.fill(chart.title, title_width + 8))


def draw_board(axes: Axes, scene: Mapping[str, Any], inches: float) -> None:
    """A scene as `drawBoard` in web/board.js takes it, about so wide."""
    grid = scene["grid"]
    rows, columns = len(grid), len(grid[0])
    size = 50 * inches / max(rows, columns, 8)  # of a piece, in points
    fills = {CENTRE: GREY, HOLE: "white"}
    paints = np.array([[to_rgb(fills.get(cell, _FLOOR)) for cell in row] for row in grid])
    for square, heat in scene.get("heat", {}).items():
        column, row = at(square)
        paints[row, column] += heat * (np.array(to_rgb(_HEAT)) - paints[row, column])
    axes.pcolormesh(range(columns), range(rows), paints, edgecolors="white", linewidth=0.5)
    for row, column in np.ndindex(rows, columns) if scene.get("marks", True) else ():
        if (cell := grid[row][column]) in STARTS + MARKS:
            paint = PAINTS[COLOURS[MARKS.index(cell.lower())]]
            _piece(axes, (column, row), "s" if cell in STARTS else "o", paint, size * 1.15, cell)
    for square, (colour, kind) in scene.get("loose", {}).items():
        marker, fill = ("o", PAINTS[colour]) if kind == "head" else ("^", "white")
        axes.plot(*at(square), marker, ms=0.85 * size, mfc=fill, mec=PAINTS[colour], mew=1.4)
    for totem in scene.get("totems", ()):
        label = f"{totem['colour'][0].upper()}{totem['height']}"
        _piece(axes, at(totem["square"]), "s", PAINTS[totem["colour"]], 1.25 * size, label)
    axes.set(
        aspect="equal", xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[]
    )
    axes.spines[:].set_visible(False)
    if inches > 2.5:
        axes.set_xticks(range(columns), [square_name(column)[0] for column in range(columns)])
        axes.set_yticks(range(rows), [str(row + 1) for row in range(rows)])
        axes.tick_params(length=0, labelsize=8.5, labelcolor=GREY)


def at(square: str) -> tuple[int, int]:
    row, column = divmod(parse_square("a square", square), SIDE)
    return column, row


def _piece(
    axes: Axes, place: tuple[int, int], marker: str, paint: str, size: float, label: str
) -> None:
    axes.plot(*place, marker, ms=size, color=paint, zorder=4)
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": "white", "weight": "bold"}
    axes.text(*place, label, size=0.55 * size, zorder=5, **style)
