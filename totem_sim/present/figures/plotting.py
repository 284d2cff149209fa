"""What all figures share: the style, dots with intervals, and saving."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.common.result import Result
from totem_sim.errors import printable
from totem_sim.stats.estimate import Estimate

WIDTH = 9  # inches
INK, GREY, PALE = "#222222", "#666666", "#e8e8e8"
# Okabe and Ito's colours, which stay apart for colour-blind readers. Shape always says the same.
PAINTS = {"red": "#D55E00", "green": "#009E73", "blue": "#0072B2", "yellow": "#E69F00"}
SERIES = [
    ("#0072B2", "o"),
    ("#D55E00", "^"),
    ("#009E73", "s"),
    ("#CC79A7", "D"),
    ("#E69F00", "v"),
    ("#56B4E9", "P"),
    ("#000000", "X"),
]

_STYLE = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a board may be called $x^$
    "svg.hashsalt": "totem-sim",  # the same figure gives the same file
    "svg.fonttype": "none",  # text stays text, at a third of the size
    "savefig.dpi": 150,
}
_VALUE: dict[str, Any] = {"ha": "center", "size": 9, "bbox": {"color": "white", "pad": 0.5}}
_UNDATED: dict[str, Any] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_drawing = threading.RLock()  # matplotlib has one style for the whole process


@contextmanager
def styled() -> Iterator[None]:
    """Figures must be both drawn and saved within this."""
    with _drawing, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_figure(title: str, height: float, footer: str) -> SubFigure:
    """The room for panels, between a title and a footer."""
    page = Figure(figsize=(WIDTH, height), layout="constrained")
    page.suptitle(textwrap.fill(title, 85), x=0.01, ha="left", fontsize=12.5, fontweight="bold")
    page.supxlabel(textwrap.fill(footer, 135), x=0.01, ha="left", fontsize=8.5, color=GREY)
    return page.add_subfigure(page.add_gridspec()[0])


def saved(figure: SubFigure, kind: str) -> bytes:
    content = io.BytesIO()
    page: Any = figure.get_figure(root=True)
    page.savefig(content, format=kind, metadata=_UNDATED.get(kind))
    # matplotlib writes a control character as it is, which no SVG viewer accepts.
    return printable(content.getvalue().decode()).encode() if kind == "svg" else content.getvalue()


def dot(axes: Axes, estimate: Estimate, y: float, series: int = 0, **style: Any) -> None:
    """A value with its interval, along the x axis."""
    colour, marker = SERIES[series % len(SERIES)]
    style = {"color": colour, "marker": marker, "markersize": 5.5, **style}
    if estimate.low is not None and estimate.high is not None:
        ends = [estimate.low, estimate.high]
        axes.plot(ends, [y, y], color=style["color"], marker="|", markersize=7, linewidth=1.4)
    if estimate.value is not None:
        axes.plot([estimate.value], [y], linestyle="", **style)


def rows_of(axes: Axes, labels: Sequence[str], unit: str) -> None:
    """Label the y axis with one row for each label, from the top down."""
    axes.set_yticks(range(len(labels)), [textwrap.fill(label, 32) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.6)
    axes.set_xlabel(unit)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=PALE)
    axes.margins(x=0.12)


def dot_rows(
    axes: Axes, labels: Sequence[str], series: Mapping[str, Sequence[Estimate]], unit: str
) -> None:
    """One row for each label, with a dot for each series. A lone series gets its values written."""
    for index, (name, estimates) in enumerate(series.items()):
        shift = 0.3 * (index - (len(series) - 1) / 2)
        for row, estimate in enumerate(estimates):
            dot(axes, estimate, row + shift, index, label=name)
            if len(series) == 1 and estimate.value is not None:
                text, place = f"{estimate.value:z.1f}", (estimate.value, row)
                axes.annotate(text, place, (0, 7), textcoords="offset points", **_VALUE)
    rows_of(axes, labels, unit)


def reference(axes: Axes, at: float, margin: float = 0) -> None:
    axes.axvline(at, color=GREY, linewidth=1, linestyle="--", zorder=1)
    if margin:
        axes.axvspan(at - margin, at + margin, color=PALE, zorder=0)


def legend(figure: SubFigure) -> None:
    """One entry for each distinct label, above the panels."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(entries.values(), entries, ncols=4, loc="outside upper left")


def footer(result: Result, played_by: str = "") -> str:
    """Where a figure's numbers come from."""
    setup = result.setup
    rules = result.rules_text()
    said = (
        f"Bars are 95% intervals. Played by {played_by or result.played_by()}; board "
        f"{setup.board.name}"
    )
    return f"{'PARTIAL. ' * result.partial}{said}; {rules}. {result.notice}"
