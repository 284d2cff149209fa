"""The figure of a `Robustness`."""

import textwrap
from typing import Any

from matplotlib.figure import SubFigure

from totem_sim.analysis.common.findings import FINDINGS
from totem_sim.analysis.robustness import AS_GIVEN, Robustness
from totem_sim.present.figures import plotting
from totem_sim.present.figures.family import family_chart
from totem_sim.present.figures.plotting import GREY, INK, SERIES, dot, footer, new_figure


def draw(result: Robustness) -> SubFigure:
    if result.family:
        return family_chart(result, result.family)
    looks: dict[str, dict[str, Any]] = {
        AS_GIVEN: {"color": INK, "marker": "s"},
        "holds": {"color": SERIES[0][0], "marker": "o"},
        "resized": {"color": SERIES[2][0], "marker": "^", "markersize": 7},
        "changes": {"color": SERIES[1][0], "marker": "X", "markersize": 9},
        "unclear": {"color": GREY, "marker": "D", "markerfacecolor": "white"},
    }
    names = {
        AS_GIVEN: "As given",
        "holds": "Holds",
        "resized": "Holds in direction, not in size",
        "changes": "Changes",
        "unclear": "Too close to call",
    }
    notes = (
        "Each row changes one assumption. An effect holds in direction if it stays on its side of "
        "the grey band, and in size if it stays within a third of itself. Length holds if it stays "
        f"within the band. {footer(result)}"
    )
    figure = new_figure(
        "Which findings depend on an assumption?", 2.6 + 0.42 * len(result.found), notes
    )
    panels = figure.subplots(2, 3, sharey=True).flat
    for axes, (name, finding) in zip(panels, FINDINGS.items(), strict=True):
        for row, assumption in enumerate(result.found):
            status = result.status(assumption, name) if row else AS_GIVEN
            if status == "holds" and result.size_status(assumption, name) == "changes":
                status = "resized"
            if status in looks:
                dot(axes, result.found[assumption][name], row, label=names[status], **looks[status])
        plotting.rows_of(axes, list(result.found), finding.unit.capitalize())
        plotting.reference(axes, *finding.band(result.found[AS_GIVEN][name]))
        axes.set_title(textwrap.fill(finding.title.capitalize(), 24))
        axes.tick_params(axis="y", labelsize=9)
    plotting.legend(figure)
    return figure
