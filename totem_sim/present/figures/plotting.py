"""What all figures share: the style, dots with intervals, and saving."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import singledispatch
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from totem_sim.analysis.common.result import Result
from totem_sim.errors import InputError, printable
from totem_sim.stats.estimate import Estimate

WIDTH = 9  # inches
INK, GREY, PALE = "#222222", "#666666", "#e8e8e8"
# Okabe and Ito's colours, which stay apart for colour-blind readers. Shape always says the same.
PAINTS = {"red": "#D55E00", "green": "#009E73", "blue": "#0072B2", "yellow": "#E69F00"}
_LEGEND_WIDTH = 110  # in letters, of which an entry's marker takes about 8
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
        across = min(max(_LEGEND_WIDTH // (max(map(len, entries)) + 8), 1), 4)
        figure.legend(entries.values(), entries, ncols=across, loc="outside upper left")


def footer(result: Result, intervals: str = "Thin lines") -> str:
    """Where a figure's numbers come from. `intervals` says how it shows those, if it does."""
    key = f"{intervals} are 95% intervals. " if intervals else ""
    source = f"Played by {result.played_by()}; {result.board_text()}; {result.rules_text()}."
    return f"{'PARTIAL. ' * result.partial}{key}{source} {result.notice}"


@singledispatch
def draw(result: Result) -> SubFigure:
    """The figure of a result that needs more than a page of charts and pictures."""
    raise InputError(f"a {type(result).__name__} has no figure")
