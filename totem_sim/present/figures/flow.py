"""The figure of a `Flow`."""

from typing import Any

import numpy as np
from matplotlib.figure import SubFigure

from totem_sim.analysis.flow import Flow
from totem_sim.game.board import CENTRE, MARKS, STARTS
from totem_sim.game.squares import SIDE
from totem_sim.present.figures import plotting
from totem_sim.present.figures.maps import frame, name_squares
from totem_sim.present.figures.plotting import INK, footer, new_figure
from totem_sim.stats.estimate import half_width, scaled


def draw(result: Flow) -> SubFigure:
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
    frame(axes, board)
    figure.colorbar(mesh, location="bottom", shrink=0.7, label="Moves that end there, in a game")
    letters = CENTRE + "".join(
        MARKS[s.colour] + STARTS[s.colour] for s in result.setup.layout.seats
    )
    for square in board.squares(letters):
        row, column = divmod(square, SIDE)
        ink = INK if visits[row, column] > np.nanmax(visits) / 2 else "white"
        axes.text(column, row, board.cells[square], ha="center", va="center", color=ink)
    name_squares(axes, board)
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
