"""The figure of a `Robustness` over generated boards: a dot for each board."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from totem_sim.analysis.family import KINDS, Family
from totem_sim.analysis.robustness import Robustness
from totem_sim.present.figures import plotting
from totem_sim.present.figures.plotting import GREY, INK, SERIES, dot, footer, new_figure

_PALE_BLUE = "#c6dcec"
_OURS = (
    ("^", -0.42),
    ("v", 0.22),
    ("D", -0.21),
    ("P", 0.43),
)  # each bundled board's look and place
_LOOKS: dict[str, dict[str, Any]] = {
    "holds": {"label": "Holds", "color": SERIES[0][0], "marker": "o", "ms": 4.5},
    "changes": {"label": "Changes", "color": SERIES[1][0], "marker": "X", "ms": 6.5},
    "unclear": {
        "label": "Too close to call",
        "color": GREY,
        "marker": "o",
        "mfc": "white",
        "ms": 4.5,
    },
}


def family_chart(result: Robustness, family: Family) -> SubFigure:
    notes = (
        "A dot is one board as measured, and the blue strip is the spread left once noise is taken "
        "out. An effect holds in direction if it stays on its side of the grey band, and in size "
        "between the dotted lines; length holds within its band. A dot's look tells the direction. "
        f"{footer(result).replace(f'board {result.setup.board.name}; ', '')}"
    )
    figure = new_figure("Which findings are true of TOTEM, and which of one board?", 10, notes)
    panels = list(figure.subplots(4, 2).flat)
    for axes, name in zip(panels, family.findings, strict=False):
        _panel(axes, result, family, name)
    key, (handles, labels) = panels[-1], _entries(panels)
    key.legend(handles, labels, loc="center left", ncols=2)
    key.set_axis_off()
    return figure


def _entries(panels: list[Axes]) -> tuple[list[Any], list[str]]:
    entries = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    return list(entries.values()), list(entries)


def _panel(axes: Axes, result: Robustness, family: Family, name: str) -> None:
    finding, given = family.findings[name], family.estimate(family.given, name)
    label = f"{result.setup.board.name} (as given)"
    dot(axes, given, 0, color=INK, marker="s", label=label, zorder=4)
    for (marker, shift), (assumption, found) in zip(_OURS, family.bundled.items(), strict=False):
        label, here = assumption.partition("=")[2], family.estimate(found, name)
        dot(axes, here, shift, color=INK, marker=marker, mfc="white", label=label)
    for row, kind in enumerate(KINDS, 1):
        for index, member in enumerate(m for m in family.members if m.kind == kind):
            status, _ = family.statuses(member.found, name)
            if status in _LOOKS:
                shift = 0.5 * (
                    index * 0.618 % 1 - 0.5
                )  # so that like boards do not hide each other
                value = family.estimate(member.found, name).value or 0
                axes.plot([value], [row + shift], linestyle="", **_LOOKS[status])
    for spread in family.spreads[name]:
        row, ends = 1 + KINDS.index(spread.kind), (spread.scatter.lowest, spread.scatter.highest)
        axes.fill_between(ends, row - 0.36, row + 0.36, color=_PALE_BLUE, linewidth=2, zorder=0.5)
    plotting.rows_of(axes, ["Ours", *map(str.capitalize, KINDS)], finding.unit.capitalize())
    axes.grid(False, axis="y")
    if given.value is not None:
        plotting.reference(axes, *finding.band(given))
        if finding.margin is not None:
            middle, reach = finding.size_band(given)
            for edge in (middle - reach, middle + reach):
                axes.axvline(edge, color=GREY, linewidth=1, linestyle=":", zorder=1)
    axes.set_title(textwrap.fill(finding.title.capitalize(), 40))
