"""The figure of a `Young`."""

import textwrap

from matplotlib.figure import SubFigure

from totem_sim.analysis import young
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import scaled


def draw(result: young.Young) -> SubFigure:
    shown = ["turns", "no_move", "first_player", "placement_gap", "weaker_wins", "child_wins"]
    notes = (
        f"The weaker player is {result.weaker}. "
        f"{footer(result, f'{result.setup.labels[0]} players')}"
    )
    figure = new_figure("What the young rule changes", 6, notes)
    labels = [f"{count} players" for count in result.by_count]
    for axes, name in zip(figure.subplots(2, 3, sharey=True).flat, shown, strict=True):
        title, is_fraction = young.MEASURES[name]
        changes, factor = [c[name] for c in result.by_count.values()], 100 if is_fraction else 1
        series = {
            "Standard rules": [scaled(change.standard, factor) for change in changes],
            "Young rule": [scaled(change.young, factor) for change in changes],
        }
        unit = "Points" if name.endswith("gap") else "%" if is_fraction else "Turns"
        dot_rows(axes, labels, series, unit)
        axes.set_title(textwrap.fill(title, 27))
    plotting.legend(figure)
    return figure
