"""The figure of an `Advice`."""

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.advise import Advice
from totem_sim.game.squares import square_name
from totem_sim.output.names import hand_words, move_words
from totem_sim.present.charts import MUTED, Bar, Chart, position_scene
from totem_sim.present.figures.exhibits import at, draw_board, draw_chart
from totem_sim.present.figures.plotting import GREY, INK, draw, footer, new_figure
from totem_sim.stats.estimate import scaled

_MOST_LISTED, _MOST_ARROWS = 14, 4
_BEST = "#F0E442"


@draw.register
def _advice(result: Advice) -> SubFigure:
    notes = (
        "A number is where that action ends, in yellow if it may be the best. A totem shows "
        f"its height; circles are heads and triangles feet. {footer(result)}"
    )
    figure = new_figure(result.answer, 6.4, notes)
    board, ranking = figure.subplots(1, 2, width_ratios=[1.55, 1])
    draw_board(board, position_scene(result), 4.2)
    _actions(board, result)
    board.set_title(f"{result.to_move.capitalize()} holds {hand_words(result.hand)}", wrap=True)
    bars = [
        Bar(
            f"{rank}. {move_words(choice.move)}",
            scaled(choice.win, 100),
            "" if choice in result.contenders else MUTED,
        )
        for rank, choice in enumerate(result.actions[:_MOST_LISTED], 1)
    ]
    cut = f": the best {len(bars)} of {len(result.actions)}" if result.actions[len(bars) :] else ""
    draw_chart(ranking, Chart(f"Chance to win{cut}", bars), 20)
    return figure


def _actions(axes: Axes, result: Advice) -> None:
    """Each square that an action ends on has the rank of the best such, in its corner."""
    origin = square_name(result.position.seats[result.position.to_move].totem or 0)
    ends: dict[str, int] = {}
    for rank, choice in enumerate(result.actions, 1):
        ends.setdefault(choice.to or origin, rank)
    for square, rank in ends.items():
        is_close = result.actions[rank - 1] in result.contenders
        if is_close and square != origin and rank <= _MOST_ARROWS:
            arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 8, "shrinkB": 4}
            axes.annotate("", at(square), at(origin), arrowprops=arrow)
        x, y = at(square)
        tag = {"boxstyle": "round,pad=0.18", "fc": _BEST if is_close else "white", "ec": GREY}
        axes.text(
            x + 0.28, y - 0.28, str(rank), ha="center", va="center", size=7.5, bbox=tag, zorder=6
        )
