"""The kit's fonts and paints, and a pen that draws in any unit."""

import hashlib
import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable

PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
INK, GREY, FAINT, WASH, WHITE = "#22262b", "#666c73", "#b9bec4", "#f3f1ea", "#ffffff"

Point = tuple[float, float]

_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")
_FONTS = [TTFont(name, _FOLDER / f"{name}.ttf") for name in (PLAIN, BOLD)]
for _font in _FONTS:
    pdfmetrics.registerFont(_font)
pdfmetrics.registerFontFamily(PLAIN, normal=PLAIN, bold=BOLD)


def can_print(text: str) -> bool:
    """Text that runs from right to left has its letters here, but would come out backwards."""
    return all(
        ord(letter) in font.face.charToGlyph
        and unicodedata.bidirectional(letter) not in ("R", "AL")
        and not unicodedata.category(letter).startswith("C")
        for letter in text
        for font in _FONTS
    )


@dataclass(frozen=True)
class Pen:
    """Up is positive. A shape with no `ink` has no outline, and one with no `fill` is hollow."""

    canvas: Canvas

    @contextmanager
    def at(self, x: float, y: float, unit: float = 1, degrees: float = 0) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.translate(x, y)
        self.canvas.scale(unit, unit)
        self.canvas.rotate(degrees)
        yield
        self.canvas.restoreState()

    def stamp(self, name: str, draw: "Draw") -> None:
        """A drawing within a unit of the origin, which the file holds once however often used."""
        name = hashlib.sha256(name.encode()).hexdigest()  # a PDF limits its names
        if not self.canvas.hasForm(name):
            self.canvas.beginForm(name, -1, -1, 1, 1)
            draw(self)
            self.canvas.endForm()
        self.canvas.doForm(name)

    def clip(self, size: Point) -> None:
        """To a box around the origin, until the enclosing `at` ends."""
        path = self.canvas.beginPath()
        path.rect(-size[0] / 2, -size[1] / 2, *size)
        self.canvas.clipPath(path, stroke=False)

    def line(self, points: Sequence[Point], ink: str, width: float, dash: float = 0) -> None:
        self._set(ink, "", width, dash)
        self.canvas.drawPath(self._path(points))

    def shape(self, points: Sequence[Point], ink: str, fill: str = "", width: float = 0) -> None:
        self._set(ink, fill, width)
        path = self._path(points)
        path.close()
        self.canvas.drawPath(path, stroke=bool(ink), fill=bool(fill))

    def box(
        self, size: Point, ink: str, fill: str = "", width: float = 0, round: float = 0
    ) -> None:
        """Around the origin."""
        self._set(ink, fill, width)
        frame = -size[0] / 2, -size[1] / 2, *size
        if round:
            self.canvas.roundRect(*frame, round, stroke=bool(ink), fill=bool(fill))
        else:
            self.canvas.rect(*frame, stroke=bool(ink), fill=bool(fill))

    def disc(self, at: Point, radius: float, ink: str, fill: str = "", width: float = 0) -> None:
        self._set(ink, fill, width)
        self.canvas.circle(*at, radius, stroke=bool(ink), fill=bool(fill))

    def text(
        self,
        at: Point,
        text: str,
        size: float,
        ink: str = INK,
        font: str = PLAIN,
        anchor: float = 0.5,
        room: float = math.inf,
    ) -> None:
        """One line, shrunk to its `room`. An `anchor` of 0 is its left end, and 1 its right."""
        width = pdfmetrics.stringWidth(text, font, 1)
        size = min(size, room / width) if width else size
        self.canvas.setFillColor(ink)
        self.canvas.setFont(font, size)
        self.canvas.drawString(at[0] - anchor * width * size, at[1] - 0.36 * size, text)

    def caption(self, at: Point, text: str, size: float, room: Point, ink: str = INK) -> None:
        """Centred lines, shrunk until they fit."""
        while len(lines := simpleSplit(text, PLAIN, size, room[0])) * size * 1.2 > room[1]:
            size *= 0.95
        for number, line in enumerate(lines):
            y = at[1] + ((len(lines) - 1) / 2 - number) * size * 1.2
            self.text((at[0], y), line, size, ink)

    def _set(self, ink: str, fill: str, width: float, dash: float = 0) -> None:
        self.canvas.setStrokeColor(ink or INK)
        self.canvas.setFillColor(fill or INK)
        self.canvas.setLineWidth(width)
        self.canvas.setLineJoin(1)
        self.canvas.setDash([dash, dash] if dash else [])

    def _path(self, points: Sequence[Point]) -> PDFPathObject:
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        return path


Draw = Callable[[Pen], None]


class Figure(Flowable):
    """A drawing among the text. It is so many units in size, and drawn around its middle."""

    def __init__(self, draw: Draw, size: Point, unit: float) -> None:
        super().__init__()
        self._draw, self._unit, self.hAlign = draw, unit, "CENTER"
        self.width, self.height = size[0] * unit, size[1] * unit

    def draw(self) -> None:
        pen = Pen(self.canv)
        with pen.at(self.width / 2, self.height / 2, self._unit):
            self._draw(pen)
