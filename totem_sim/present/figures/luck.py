"""The figure of a `Luck`."""

import textwrap
from collections.abc import Sequence

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.luck import Luck
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import dot_rows, footer, new_figure
from totem_sim.stats.estimate import scaled


def draw(result: Luck) -> SubFigure:
    return luck_chart([result])


def luck_chart(results: Sequence[Luck]) -> SubFigure:
    who = ", or by ".join(wording.line_up(result.setup) for result in results)
    figure = new_figure("What decides who wins", 4, footer(results[0], who))
    labels = ["Seat", "Placement of the pieces", "Order of the cards", "Gap in skill", "The rest"]
    for axes, result in zip(
        figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0],
        results,
        strict=True,
    ):
        shares = [scaled(share, 100) for share in result.shares.values()]
        axes.barh(range(len(shares)), [share.value or 0 for share in shares], 0.2, color="#c6dcec")
        dot_rows(axes, labels, {"share": shares}, "Share of the variance in who wins, %")
        plotting.reference(axes, 0)
        axes.use_sticky_edges = False
        axes.set_title(textwrap.fill(wording.line_up(result.setup), 36))
    return figure
