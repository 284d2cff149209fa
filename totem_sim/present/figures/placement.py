"""The figure of a `Placement`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.placement import Entry, Placement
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
    shown, ranked = _shown(result), result.ranked
    rows = -(-len(shown) // _GALLERY_COLUMNS)
    cut = f"the {len(shown) // 2} best and worst" if len(shown) < len(ranked) else "each"
    title = (
        f"How often {result.colour} wins with {cut} of its {len(ranked)} "
        f"{'sampled ' if result.sampled else ''}arrangements"
    )
    if len(ranked) == 1 and result.merging:
        title = f"How often {result.colour} wins, whatever its arrangement"
    notes = result.merging
    if result.pars:
        notes += "Par is the expected turns alone, with perfect play. "
    notes += footer(result).replace("Bars", "Brackets")
    figure = new_figure(title, 1.4 + 2.1 * rows, notes)
    for index, entry in enumerate(shown):
        axes, par = figure.add_subplot(rows, _GALLERY_COLUMNS, index + 1), entry.par
        _arrangement(axes, result, entry.placed, 7)
        rank = f"No. {ranked.index(entry) + 1}" + (f", par {par:.1f}" if par else "")
        won = wording.percent(entry.rate) if entry.games else "no finished game"
        axes.set_title(f"{rank}\n{won}", size=8.5, weight="normal")
    plotting.legend(figure)
    return figure


def placement_map(result: Placement) -> SubFigure:
    """The best and the worst arrangement, beside the win rate of each."""
    shown, title = _shown(result), f"How much {result.colour}'s arrangement decides"
    cut = "Only the two ends of the ranking are listed. " if shown != result.ranked else ""
    figure = new_figure(title, 7.4, f"{cut}{result.merging}{footer(result)}")
    mosaic: Any = [[name, "all"] for name in result.ends()] or [[".", "all"]]
    panels: Any = figure.subplot_mosaic(mosaic, width_ratios=[1, 1.15])
    for name, end in result.ends().items():
        _arrangement(panels[name], result, end.placed, 11)
        name_squares(panels[name], result.setup.board)
        panels[name].set_title(f"{name}: wins {wording.percent(end.rate)}")
    labels = []
    for row, entry in enumerate(shown):
        plotting.dot(panels["all"], scaled(entry.rate, 100), row)
        squares = " / ".join(" ".join(map(square_name, kind)) for kind in entry.placed if kind)
        labels.append(squares + (f"  (par {entry.par:.1f})" if entry.par else ""))
    plotting.rows_of(panels["all"], labels, f"Games won by {result.colour}, %")
    plotting.reference(panels["all"], 100 / len(result.setup.players))
    panels["all"].set_title("By placed heads / feet")
    plotting.legend(figure)
    return figure


def _shown(result: Placement) -> list[Entry]:
    ranked, half = result.ranked, _MOST_SHOWN // 2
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
        if not squares:
            continue
        rows, columns = np.divmod(squares, SIDE)
        edge = INK if label == "Start" else paint
        scale = size * 10 / max(board.rows, board.columns, 10)
        axes.plot(columns, rows, marker, ms=scale, mfc=fill, mec=edge, mew=1.4, label=label)
