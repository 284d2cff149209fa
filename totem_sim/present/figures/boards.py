"""New boards side by side, each above its scorecard."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.design.designing import Designing
from totem_sim.present.figures.exhibits import draw_board
from totem_sim.present.figures.plotting import GREY, PALE, WIDTH, draw, footer, new_figure
from totem_sim.present.tables.boards import boards_table

_LABELS, _MARGIN, _WIDEST, _ROW = 2.6, 0.3, 2.4, 0.21  # inches


@draw.register
def _designing(result: Designing) -> SubFigure:
    table, boards = boards_table(result, 20), [result.setup.board, *result.offered]
    inches = min((WIDTH - _LABELS - 2 * _MARGIN) / len(boards), _WIDEST)
    tallest = inches * min(max(board.rows / board.columns for board in boards), 1.6)
    heights = [tallest, _ROW * (1 + len(table.rows)) * max(3 / len(result.points), 1)]
    note = f"{table.title}. {table.note} {footer(result, '')}"
    figure = new_figure(result.sentences()[0], 1.6 + sum(heights), note)
    widths = [_LABELS, *[inches] * len(boards), _MARGIN]
    grid = figure.add_gridspec(2, len(widths), width_ratios=widths, height_ratios=heights)
    for place, board in enumerate(boards, 1):
        axes = figure.add_subplot(grid[0, place])
        side = min(inches / board.columns, tallest / board.rows) * max(board.rows, board.columns)
        draw_board(axes, {"grid": board.grid}, min(side, _WIDEST))
        axes.set_title(board.name[:18], loc="center")

    labels, counts, goals, *figures, arms = zip(table.headers, *table.rows, strict=True)
    panels = [figure.add_subplot(grid[1, place]) for place in range(len(widths))]
    for axes in panels:
        axes.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5))
        axes.set_axis_off()
        for row in range(1, len(labels), len(result.points)):
            axes.axhline(row - 0.5, color=PALE, linewidth=1)
    _write(panels[0], 0, [textwrap.fill(label, 22) for label in labels], "left")
    _write(panels[0], 0.63, counts, "center")
    _write(panels[0], 1, goals, "right")
    for axes, column in zip(panels[1:], figures, strict=False):
        _write(axes, 0.62, ["", *column[1:]], "right")
    _write(panels[-1], 1, arms, "right", GREY)
    return figure


def _write(axes: Axes, x: float, cells: Sequence[str], side: str, paint: str = "black") -> None:
    for row, cell in enumerate(cells):
        text = axes.text(x, row, cell, size=8.5, ha=side, va="center", color=paint)
        text.set_in_layout(False)
