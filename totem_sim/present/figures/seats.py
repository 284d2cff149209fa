"""The figure of a `Seats`."""

from collections.abc import Sequence

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.seats import Seats
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import scaled


def draw(result: Seats) -> SubFigure:
    return seats_chart([result])


def seats_chart(runs: Sequence[Simulation]) -> SubFigure:
    """A column for each run."""
    groupings = (
        ["order", "colour"] if runs[0].setup.equal_players else ["order", "colour", "player"]
    )
    margin = runs[0].margin if isinstance(runs[0], Seats) else 0
    band = f", and the grey band is within {margin:g} point of it" if margin else ""
    who = f"{runs[0].setup.labels[0]} players" if len(runs) > 1 else ""
    notes = f"The dashed line is a fair share{band}. {footer(runs[0], who)}"
    figure = new_figure("Who wins, by turn order and by colour", 1.2 + 2.1 * len(groupings), notes)
    panels = figure.subplots(len(groupings), len(runs), squeeze=False, sharex="col")
    for column, run in zip(panels.T, runs, strict=True):
        count = len(run.setup.players)
        for axes, by in zip(column, groupings, strict=True):
            names = [wording.ORDINALS[n - 1] if by == "order" else n for n, _, _ in run.entries(by)]
            dot_rows(axes, names, {by: [scaled(r, 100) for r in run.tally.rates(by)]}, "")
            plotting.reference(axes, 100 / count, margin)
            axes.set_title(f"{wording.counted(count, 'player')}, by {by}")
        column[-1].set_xlabel("Games won, %")
    return figure
