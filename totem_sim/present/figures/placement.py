"""The figure of a `Placement`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.placement import Placement
from totem_sim.game.board import HOLE
from totem_sim.game.layout import Arrangement
from totem_sim.game.squares import SIDE, Square, square_name
from totem_sim.present.figures import plotting
from totem_sim.present.figures.maps import frame, name_squares
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, footer, new_figure
from totem_sim.stats.estimate import scaled

_MOST_SHOWN = 20
_GALLERY_COLUMNS = 5


def draw(result: Placement) -> SubFigure:
    """Each arrangement on the board, from the best to the worst."""
    shown, ranked = _shown(result), [placed for placed, _, _ in result.ranked()]
    rows = -(-len(shown) // _GALLERY_COLUMNS)
    cut = f"the {len(shown) // 2} best and worst" if len(shown) < len(ranked) else "each"
    title = (
        f"How often {result.colour} wins with {cut} of its {len(ranked)} "
        f"{'sampled ' * result.sampled}arrangements"
    )
    notes = "Par is the expected turns alone, with perfect play. " * bool(result.pars)
    notes += footer(result).replace("Bars", "Brackets")
    figure = new_figure(title, 1.4 + 2.1 * rows, notes)
    for index, (placed, _, rate) in enumerate(shown):
        axes, par = figure.add_subplot(rows, _GALLERY_COLUMNS, index + 1), result.pars.get(placed)
        _arrangement(axes, result, placed, 7)
        rank = f"No. {ranked.index(placed) + 1}" + (f", par {par:.1f}" if par else "")
        won = wording.percent(rate) if rate.value is not None else "no finished game"
        axes.set_title(f"{rank}\n{won}", size=8.5, weight="normal")
    plotting.legend(figure)
    return figure


def placement_map(result: Placement) -> SubFigure:
    """The best and the worst arrangement, beside the win rate of each."""
    shown, title = _shown(result), f"How much {result.colour}'s arrangement decides"
    cut = "Only the two ends of the ranking are listed. " * (len(shown) < len(result.arrangements))
    figure = new_figure(title, 7.4, f"{cut}{footer(result)}")
    panels: Any = figure.subplot_mosaic([["Best", "all"], ["Worst", "all"]], width_ratios=[1, 1.15])
    for name, end in zip(("Best", "Worst"), result.ends() or (), strict=False):
        _arrangement(panels[name], result, result.arrangements[end], 11)
        name_squares(panels[name], result.setup.board)
        panels[name].set_title(f"{name}: wins {wording.percent(result.counts.measured(end))}")
    labels = []
    for row, (placed, _, rate) in enumerate(shown):
        plotting.dot(panels["all"], scaled(rate, 100), row)
        par = result.pars.get(placed)
        labels.append(" ".join(map(square_name, placed[0])) + (f"  (par {par:.1f})" if par else ""))
    plotting.rows_of(panels["all"], labels, f"Games won by {result.colour}, %")
    plotting.reference(panels["all"], 100 / len(result.setup.players))
    panels["all"].set_title("By the squares of the placed heads")
    plotting.legend(figure)
    return figure


def _shown(result: Placement) -> list[Any]:
    ranked, half = result.ranked(), _MOST_SHOWN // 2
    return ranked if len(ranked) <= _MOST_SHOWN else ranked[:half] + ranked[-half:]


def _arrangement(axes: Axes, result: Placement, placed: Arrangement, size: float) -> None:
    board, layout = result.setup.board, result.setup.layout
    seat, paint = layout.seats[layout.colours.index(result.colour)], PAINTS[result.colour]
    frame(axes, board)
    axes.set_facecolor("#f1efe9")
    for squares, fill in ((board.centre, GREY), (board.squares(HOLE), "white")):
        for square in squares:
            row, column = divmod(square, SIDE)
            axes.fill_between(
                [column - 0.5, column + 0.5], row - 0.5, row + 0.5, color=fill, linewidth=0
            )
    axes.hlines(np.arange(board.rows) + 0.5, -0.5, board.columns, color="white", linewidth=0.8)
    axes.vlines(np.arange(board.columns) + 0.5, -0.5, board.rows, color="white", linewidth=0.8)
    pieces: list[tuple[str, tuple[Square, ...], str, str]] = [
        ("Start", (seat.start,), "*", INK),
        ("Head", (seat.first_head, *placed[0]), "o", paint),
        ("Foot", placed[1], "^", "white"),
    ]
    for label, squares, marker, fill in pieces:
        rows, columns = np.divmod(squares, SIDE)
        edge = INK if label == "Start" else paint
        scale = size * 10 / max(board.rows, board.columns, 10)
        axes.plot(columns, rows, marker, ms=scale, mfc=fill, mec=edge, mew=1.4, label=label)
