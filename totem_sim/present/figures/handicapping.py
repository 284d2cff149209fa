"""The figure of a `Handicapping`."""

from matplotlib.figure import SubFigure

from totem_sim.analysis.handicap import Handicapping
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import footer, new_figure
from totem_sim.stats.estimate import scaled


def draw(result: Handicapping) -> SubFigure:
    shown, who = result.shortlist(), result.setup.labels[0]
    notes = f"The dashed line is the target, and the grey band is near it. {footer(result)}"
    figure = new_figure(f"Which help gives {who} a chance", 1.8 + 0.38 * len(shown), notes)
    axes = figure.subplots()
    for row, option in enumerate(shown):
        is_best = option == result.best
        label = ("Recommended" if result.met else "Nearest") if is_best else "Others"
        plotting.dot(axes, scaled(option.rate, 100), row, int(is_best), label=label)
    plotting.rows_of(axes, [option.name.capitalize() for option in shown], f"Games won by {who}, %")
    plotting.reference(axes, result.target, result.within)
    axes.set_xlim(0, 100)
    plotting.legend(figure)
    return figure
