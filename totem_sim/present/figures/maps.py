"""What figures drawn on the board share."""

from matplotlib.axes import Axes

from totem_sim.game.board import Board
from totem_sim.game.squares import square_name
from totem_sim.present.figures.plotting import GREY


def frame(axes: Axes, board: Board) -> None:
    limits = {"xlim": (-0.5, board.columns - 0.5), "ylim": (board.rows - 0.5, -0.5)}
    axes.set(aspect="equal", xticks=[], yticks=[], **limits)
    axes.spines[:].set_visible(False)


def name_squares(axes: Axes, board: Board) -> None:
    axes.set_xticks(range(board.columns), [square_name(c)[0] for c in range(board.columns)])
    axes.set_yticks(range(board.rows), [str(row + 1) for row in range(board.rows)])
    axes.tick_params(length=0, labelsize=8.5, labelcolor=GREY)
