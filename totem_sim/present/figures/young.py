"""The figure of a `Young`: children against adults, coloured by what the rule does for them."""

from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle

from totem_sim.analysis.compare import Comparison
from totem_sim.analysis.young import Young
from totem_sim.output.numbers import capital, percent
from totem_sim.present.figures.plotting import PALE, draw, new_figure
from totem_sim.wording.family import ENOUGH_WORDS, slip_words

_PAINTS = {"too little": "#f6d5bd", "enough": "#bfe6d6", "too much": "#bcd9ee"}


@draw.register
def _young(result: Young) -> SubFigure:
    if not (grid := result.grid_finding):
        return draw.dispatch(Comparison)(result)
    notes = (
        f"Enough is {ENOUGH_WORDS} of games. A slip is a turn played at random. "
        "The child heads for the nearest piece, and the adult is a planner. Brackets are 95% "
        f"intervals. On {result.board_text()}; {result.rules_text()}. {result.notice}"
    )
    title = "How often a child wins if it alone uses the young rule"
    figure = new_figure(title, 5, "PARTIAL. " * result.partial + notes)
    axes, across = figure.subplots(), len(grid.usual)
    for number, pair in enumerate(grid.pairs):
        row, column = divmod(number, across)
        paint = _PAINTS.get(str(pair.verdict), PALE)
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=paint, ec="white", lw=3))
        axes.text(column, row - 0.17, capital(str(pair.verdict)), ha="center", weight="bold")
        axes.text(column, row + 0.05, percent(pair.young), ha="center", size=9.5)
        axes.text(column, row + 0.28, f"without: {percent(pair.standard)}", ha="center", size=7.5)
    children = [slip_words(pair.child).replace(" of", "\nof") for pair in grid.pairs[::across]]
    axes.set_xticks(range(across), [slip_words(pair.adult) for pair in grid.usual])
    axes.set_yticks(range(len(children)), children)
    axes.set(xlim=(-0.5, across - 0.5), ylim=(len(children) - 0.5, -0.5))
    axes.set(xlabel="The adult", ylabel="The child")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure
