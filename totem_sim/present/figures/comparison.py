"""The figure of a `Comparison`."""

from collections.abc import Mapping

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.compare import Comparison
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import scaled


def draw(result: Comparison) -> SubFigure:
    return comparison_chart({wording.line_up(result.setup): result})


def comparison_chart(levels: Mapping[str, Comparison]) -> SubFigure:
    """The same variants for one or more line-ups."""
    first = next(iter(levels.values()))
    names = [variant.name for variant in first.variants]
    notes = f"The dashed line is the baseline. {footer(first, ', or by '.join(levels))}"
    figure = new_figure("What each variant changes", 2.4 + 0.55 * len(names), notes)
    shown = {
        "turns": ("Length", "Turns", 1),
        "first_player": ("First player wins", "Points", 100),
        "unfinished": ("Unfinished games", "Points", 100),
    }
    if not all(setup.equal_players for setup in first.setups()):
        shown["player1"] = ("Player 1 wins", "Points", 100)
    for axes, (name, (title, unit, factor)) in zip(
        figure.subplots(1, len(shown), sharey=True), shown.items(), strict=True
    ):
        series = {
            level: [scaled(variant.measure(name)[2], factor) for variant in result.variants]
            for level, result in levels.items()
        }
        dot_rows(axes, names, series, unit)
        plotting.reference(axes, 0)
        axes.locator_params(axis="x", nbins=3)
        axes.set_title(title)
    if len(levels) > 1:
        plotting.legend(figure)
    return figure
