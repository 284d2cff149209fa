"""The figure of an `Advice`."""

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle

from totem_sim.analysis.advise import Advice
from totem_sim.game.board import HOLE
from totem_sim.game.squares import SIDE, Square, parse_square
from totem_sim.present.figures import plotting
from totem_sim.present.figures.maps import frame, name_squares
from totem_sim.present.figures.plotting import GREY, INK, PAINTS, footer, new_figure
from totem_sim.stats.estimate import scaled

_MOST_LISTED, _MOST_ARROWS = 14, 4
_FLOOR, _BEST = "#f1efe9", "#F0E442"


def draw(result: Advice) -> SubFigure:
    listed = result.actions[:_MOST_LISTED]
    notes = (
        "A number is where that action ends, in yellow if it may be the best. A totem shows "
        f"its height; circles are heads and triangles feet. {footer(result)}"
    )
    figure = new_figure(" ".join(result.sentences()[: 2 if result.too_close else 1]), 6.2, notes)
    board, ranking = figure.subplots(1, 2, width_ratios=[1.55, 1])
    _position(board, result)
    _actions(board, result)
    board.set_title(f"{result.to_move.capitalize()} holds {', '.join(result.hand)}", wrap=True)
    labels = [f"{rank}. {choice}" for rank, choice in enumerate(listed, 1)]
    plotting.dot_rows(ranking, labels, {"": [scaled(c.win, 100) for c in listed]}, "%")
    cut = f": the best {len(listed)} of {len(result.actions)}" if result.actions != listed else ""
    ranking.set_title(f"Chance to win{cut}", wrap=True)
    return figure


def _at(square: Square) -> tuple[int, int]:
    return square % SIDE, square // SIDE


def _size(result: Advice) -> float:
    """Of a piece, in points."""
    return 170 / max(result.setup.board.rows, result.setup.board.columns, 10)


def _position(axes: Axes, result: Advice) -> None:
    setup, size = result.setup, _size(result)
    board = setup.board
    fills = dict.fromkeys(board.cells, _FLOOR) | dict.fromkeys(board.centre, GREY)
    fills |= dict.fromkeys(board.squares(HOLE), "white")
    for square, fill in fills.items():
        x, y = _at(square)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor="white"))
    frame(axes, board)
    name_squares(axes, board)
    for colour, seat in zip(setup.layout.colours, result.position.seats, strict=True):
        paint = PAINTS[colour]
        for squares, marker, fill in ((seat.heads, "o", paint), (seat.feet, "^", "white")):
            for square in squares:
                axes.plot(*_at(square), marker, ms=0.8 * size, mfc=fill, mec=paint, mew=1.6)
        if seat.totem is not None:
            height = setup.handicaps[seat.player].pieces - len(seat.heads + seat.feet)
            axes.plot(*_at(seat.totem), "s", ms=1.3 * size, color=paint, zorder=4)
            label = f"{colour[0].upper()}{height}"
            axes.text(
                *_at(seat.totem),
                label,
                ha="center",
                va="center",
                color="white",
                weight="bold",
                size=0.6 * size,
                zorder=5,
            )


def _actions(axes: Axes, result: Advice) -> None:
    """Each square that an action ends on has the rank of the best such, in its corner."""
    origin = result.position.seats[result.position.to_move].totem or 0
    ends: dict[Square, int] = {}
    for rank, choice in enumerate(result.actions, 1):
        ends.setdefault(parse_square("to", choice.to) if choice.to else origin, rank)
    for square, rank in ends.items():
        is_close = result.actions[rank - 1] in result.contenders
        if is_close and square != origin and rank <= _MOST_ARROWS:
            arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 8, "shrinkB": 4}
            axes.annotate("", _at(square), _at(origin), arrowprops=arrow)
        x, y = _at(square)
        tag = {"boxstyle": "round,pad=0.18", "fc": _BEST if is_close else "white", "ec": GREY}
        axes.text(
            x + 0.28,
            y - 0.28,
            str(rank),
            ha="center",
            va="center",
            size=0.48 * _size(result),
            bbox=tag,
            zorder=6,
        )
