"""The figure of a `Luck`."""

import textwrap
from collections.abc import Sequence

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.luck import REDRAWS, Luck
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import Estimate, scaled


def draw(result: Luck) -> SubFigure:
    return luck_chart([result])


def luck_chart(results: Sequence[Luck]) -> SubFigure:
    who = ", or by ".join(wording.line_up(result.setup) for result in results)
    figure = new_figure("What decides who wins", 3.8, footer(results[0], who))
    labels = [action.capitalize() for action in REDRAWS.values()]
    panels = figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0]
    for axes, result in zip(panels, results, strict=True):
        found = [
            scaled(Estimate() if result.doubt else e, 100) for e in result.winner_changes.values()
        ]
        axes.barh(
            range(len(found)), [estimate.value or 0 for estimate in found], 0.2, color="#c6dcec"
        )
        dot_rows(axes, labels, {"share": found}, "Games of 100 in which the winner changes")
        axes.set_title(textwrap.fill(wording.line_up(result.setup), 36))
    return figure
