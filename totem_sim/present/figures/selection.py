"""The figure that `--plot` draws for each kind of result."""

from matplotlib.figure import SubFigure

from totem_sim.analysis.common.result import Result
from totem_sim.analysis.even.table import EvenTable
from totem_sim.analysis.flow import Flow
from totem_sim.analysis.habits import Habits
from totem_sim.analysis.handicap import Handicapping
from totem_sim.analysis.luck import Luck
from totem_sim.analysis.placement import Placement
from totem_sim.analysis.seats import Seats
from totem_sim.analysis.tournament import Tournament
from totem_sim.present import charts
from totem_sim.present.figures import (  # noqa: F401 (each registers its results with `draw`)
    advice,
    boards,
    calibration,
    comparison,
    replay,
    robustness,
    simulation,
    sweep,
    young,
)
from totem_sim.present.figures.exhibits import page
from totem_sim.present.figures.plotting import draw, footer, new_figure, saved, styled

# These results are a page of their exhibits.
_TITLES: dict[type[Result], str] = {
    Seats: "Who wins, by turn order and by colour",
    Luck: "What decides who wins",
    Flow: "Which squares and cards matter",
    Habits: "What habits and cards are worth",
    Handicapping: "Which help gives the weaker player a chance",
    EvenTable: "Help for an even game",
    Tournament: "The ladder of players",
}


def plot_bytes(result: Result, kind: str) -> bytes:
    with styled():
        return saved(figure_of(result), kind)


def figure_of(result: Result) -> SubFigure:
    if result.doubt:
        return new_figure(result.answer, 1.5, footer(result))
    if title := _TITLES.get(type(result)):
        return page(title, charts.exhibits(result), footer(result))
    return draw(result)


@draw.register
def _placement(result: Placement) -> SubFigure:
    """Each arrangement on the board, from the best to the worst."""
    shown = charts.exhibits(result)
    if not result.standing.arrangements.why_equal:
        shown = [charts.arrangement(result, *pair) for pair in charts.ranked_ends(result)]
    title = f"How often {result.colour} wins, by the arrangement of its pieces"
    par = "Par is the expected turns alone, with perfect play. " * bool(result.pars)
    return page(title, shown, f"{result.merging}{par}{footer(result, 'Brackets')}")
