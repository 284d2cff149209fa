"""The figure of a `Robustness`: a panel for each headline figure, and a dot for each assumption."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.robustness import Robustness
from totem_sim.findings.robustness import BOARD_KINDS, Sensitivity, measured
from totem_sim.output.numbers import capital
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, SERIES, dot, draw, footer, new_figure
from totem_sim.stats.estimate import Estimate
from totem_sim.wording import robustness

_ACROSS = 3
_LOOKS: dict[str, dict[str, Any]] = {
    "holds": {"label": "Holds", "color": SERIES[0][0], "marker": "o"},
    "resized": {"label": "Holds in direction, not in size", "color": SERIES[2][0], "marker": "^"},
    "changes": {"label": "Changes", "color": SERIES[1][0], "marker": "X", "markersize": 7},
    "unclear": {"label": "Too close to call", "color": GREY, "marker": "D", "mfc": "white"},
}


@draw.register
def _robustness(result: Robustness) -> SubFigure:
    sensitivities, others = measured(result.sensitivities), result.assumptions[1:]
    # The generated boards of a kind share a row.
    rows = {"": "As given"} | {a.name: robustness.assumption_words(a) for a in others if not a.kind}
    rows |= {k: f"{k} boards" for k in BOARD_KINDS if any(a.kind == k for a in others)}
    notes = (
        "An effect holds in direction if it stays on its side of the grey band, and in size "
        f"between the dotted lines. Length holds within its band. {footer(result)}"
    )
    down = max(-(-len(sensitivities) // _ACROSS), 1)
    title = "Which findings hold " + (
        "on other boards?" if result.chair else "under other assumptions?"
    )
    figure = new_figure(title, 1.8 + down * (1.1 + 0.28 * len(rows)), notes)
    panels = figure.subplots(down, _ACROSS, sharey=True, squeeze=False).flat
    for axes, sensitivity in zip(panels, sensitivities, strict=False):
        _panel(axes, sensitivity, rows)
    for axes in figure.axes[len(sensitivities) :]:
        axes.set_visible(False)
    plotting.legend(figure)
    return figure


def _panel(axes: Axes, sensitivity: Sensitivity, rows: dict[str, str]) -> None:
    dot(axes, sensitivity.given, 0, color=INK, marker="s")
    for index, case in enumerate(sensitivity.cases):
        kind, is_resized = case.assumption.kind, (case.direction, case.size) == ("holds", "changes")
        look = _LOOKS["resized" if is_resized else case.direction]
        row = list(rows).index(kind or case.assumption.name)
        if kind:  # spread out, so that like boards do not hide each other
            shift = 0.6 * (index * 0.618 % 1 - 0.5)
            dot(axes, Estimate(case.estimate.value), row + shift, **look | {"markersize": 4})
        else:
            dot(axes, case.estimate, row, **look)
    plotting.rows_of(axes, list(map(capital, rows.values())), capital(robustness.unit(sensitivity)))
    plotting.reference(axes, *sensitivity.band)
    middle, reach = sensitivity.size_band
    for edge in (middle - reach, middle + reach) if sensitivity.margin is not None else ():
        axes.axvline(edge, color=GREY, linewidth=1, linestyle=":", zorder=1)
    axes.set_title(textwrap.fill(capital(robustness.title(sensitivity)), 24), size=9.5)
    axes.tick_params(labelsize=8.5)
    axes.xaxis.label.set_fontsize(8.5)
