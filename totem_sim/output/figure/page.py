"""A page of exhibits, between a title and a footer."""

import io
import textwrap
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from totem_sim.errors import printable
from totem_sim.output.exhibits import Chart, Curves, Picture
from totem_sim.output.figure.panels import GREY, LABEL_WIDTH, draw_board, draw_chart, draw_curves

Panel = Chart | Curves | Picture
_WIDTH = 9  # inches
_MOST_PICTURES_ACROSS = 4
_SHORT_LABEL = 24  # characters; charts with longer ones take the whole width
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


def figure_bytes(title: str, panels: Sequence[Panel], footer: str, kind: str) -> bytes:
    content = io.BytesIO()
    with _drawing, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        page = _page(title, _rows(panels), " ".join([*_keys(panels), footer]))
        page.savefig(content, format=kind, metadata=_UNDATED.get(kind))
    # matplotlib writes a control character as it is, which no SVG viewer accepts.
    return printable(content.getvalue().decode()).encode() if kind == "svg" else content.getvalue()


def _page(title: str, rows: list[Sequence[Panel]], footer: str) -> Figure:
    title, footer = textwrap.fill(title, 90), textwrap.fill(footer, 135)
    heights = [max(_height(panel, len(row)) for panel in row) for row in rows]
    margins = 0.7 + 0.22 * title.count("\n") + 0.15 * footer.count("\n")
    page = Figure(figsize=(_WIDTH, margins + sum(heights)), layout="constrained")
    page.suptitle(title, x=0.01, ha="left", fontsize=11.5, fontweight="bold")
    page.supxlabel(footer, x=0.01, ha="left", fontsize=8.5, color=GREY)
    if not rows:
        return page
    strips = page.subfigures(len(rows), squeeze=False, height_ratios=heights).flat
    for strip, row in zip(strips, rows, strict=True):
        for index, panel in enumerate(row):
            axes = strip.add_subplot(1, len(row), index + 1)
            if isinstance(panel, Chart):
                draw_chart(axes, panel)
            elif isinstance(panel, Curves):
                draw_curves(axes, panel)
            else:
                draw_board(axes, panel.scene, _board_inches(len(row)))
            axes.set_title(textwrap.fill(panel.title, 68 // len(row)))
    return page


def _rows(panels: Sequence[Panel]) -> list[Sequence[Panel]]:
    """The pictures, the curves, and then the charts: two abreast where their labels are short."""
    pictures = [panel for panel in panels if isinstance(panel, Picture)]
    curves = [panel for panel in panels if isinstance(panel, Curves)]
    charts = [panel for panel in panels if isinstance(panel, Chart) and panel.bars]
    is_wordy = any(len(bar.label) > _SHORT_LABEL for chart in charts for bar in chart.bars)
    kinds: list[tuple[Sequence[Panel], int]] = [
        (pictures, _MOST_PICTURES_ACROSS),
        (curves, 1),
        (charts, 1 if is_wordy or len(charts) == 3 else 2),
    ]
    return [kind[n : n + across] for kind, across in kinds for n in range(0, len(kind), across)]


def _keys(panels: Sequence[Panel]) -> list[str]:
    keys = []
    for panel in panels:
        if isinstance(panel, Chart) and panel.line:
            keys.append(f"Dashed: {panel.line[1]}.")
        if isinstance(panel, Picture):
            keys.append(panel.key)
            if "loose" in panel.shown:
                keys.append("Circles are heads, and triangles feet.")
    return list(dict.fromkeys(filter(None, keys)))


def _height(panel: Panel, across: int) -> float:
    """In inches."""
    if isinstance(panel, Picture):
        return _board_inches(across) + 0.5
    if isinstance(panel, Curves):
        return 3.2
    lines = max(len(textwrap.wrap(bar.label, LABEL_WIDTH)) for bar in panel.bars)
    return 0.8 + (0.12 + 0.15 * lines) * len(panel.bars)


def _board_inches(across: int) -> float:
    return min(8.2 / across, 3.4)
