"""Figures drawn on the board: arrangements, and the squares that are used."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.placement import Placement
from totem_sim.game.board import CENTRE, HOLE, MARKS, STARTS, Board
from totem_sim.game.layout import Arrangement
from totem_sim.game.squares import SIDE, Square, square_name
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, footer, new_figure
from totem_sim.stats.estimate import half_width, scaled

_MOST_SHOWN = 20
_GALLERY_COLUMNS = 5


def placement_map(result: Placement) -> SubFigure:
    """The best and the worst arrangement, beside the win rate of each."""
    shown, title = _shown(result), f"How much {result.colour}'s arrangement decides"
    cut = "Only the two ends of the ranking are listed. " * (len(shown) < len(result.arrangements))
    figure = new_figure(title, 7.4, f"{cut}{footer(result)}")
    panels: Any = figure.subplot_mosaic([["Best", "all"], ["Worst", "all"]], width_ratios=[1, 1.15])
    for name, end in zip(("Best", "Worst"), result.ends() or (), strict=False):
        _arrangement(panels[name], result, result.arrangements[end], 11)
        _name_squares(panels[name], result.setup.board)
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


def placement_gallery(result: Placement) -> SubFigure:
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


def flow_map(result: Flow) -> SubFigure:
    board, squares = result.setup.board, result.squares()
    widest = max(map(half_width, squares.values()))
    notes = (
        f"Each square is within {widest:.2g} at 95%. Letters show marks, and capitals "
        f"starts. {footer(result)}"
    )
    figure = new_figure("Which squares and cards matter", 5.6, notes)
    panels: Any = figure.subplot_mosaic([["map", "worth"], ["map", "held"]], width_ratios=[2, 1])
    axes, visits = panels["map"], np.full((board.rows, board.columns), np.nan)
    for square, estimate in squares.items():
        visits[divmod(square, SIDE)] = estimate.value
    mesh = axes.pcolormesh(range(board.columns), range(board.rows), visits, cmap="cividis", vmin=0)
    _frame(axes, board)
    figure.colorbar(mesh, location="bottom", shrink=0.7, label="Moves that end there, in a game")
    letters = CENTRE + "".join(
        MARKS[s.colour] + STARTS[s.colour] for s in result.setup.layout.seats
    )
    for square in board.squares(letters):
        row, column = divmod(square, SIDE)
        ink = INK if visits[row, column] > np.nanmax(visits) / 2 else "white"
        axes.text(column, row, board.cells[square], ha="center", va="center", color=ink)
    _name_squares(axes, board)
    cards = result.cards()
    names = [card["card"] for card in cards]
    for name, key, factor, title, unit in (
        ("worth", "opening_worth", 100, "Worth when dealt", "Points of win rate"),
        ("held", "turns_held", 1, "Time in the hand", "Own turns"),
    ):
        for row, card in enumerate(cards):
            plotting.dot(panels[name], scaled(card[key], factor), row)
        plotting.rows_of(panels[name], names, unit)
        plotting.reference(panels[name], 0)
        panels[name].set_title(title)
    return figure


def _shown(result: Placement) -> list[Any]:
    ranked, half = result.ranked(), _MOST_SHOWN // 2
    return ranked if len(ranked) <= _MOST_SHOWN else ranked[:half] + ranked[-half:]


def _frame(axes: Axes, board: Board) -> None:
    limits = {"xlim": (-0.5, board.columns - 0.5), "ylim": (board.rows - 0.5, -0.5)}
    axes.set(aspect="equal", xticks=[], yticks=[], **limits)
    axes.spines[:].set_visible(False)


def _name_squares(axes: Axes, board: Board) -> None:
    axes.set_xticks(range(board.columns), [square_name(c)[0] for c in range(board.columns)])
    axes.set_yticks(range(board.rows), [str(row + 1) for row in range(board.rows)])
    axes.tick_params(length=0, labelsize=8.5, labelcolor=GREY)


def _arrangement(axes: Axes, result: Placement, placed: Arrangement, size: float) -> None:
    board, layout = result.setup.board, result.setup.layout
    seat, paint = layout.seats[layout.colours.index(result.colour)], PAINTS[result.colour]
    _frame(axes, board)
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
