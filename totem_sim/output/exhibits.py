"""What stands under an answer: tables, charts and pictures of boards, each described once.

The terminal, a page or a figure then draws them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from totem_sim.game.board import Board
from totem_sim.output.numbers import bare
from totem_sim.stats.estimate import Estimate, bounds

MUTED = "muted"
MOST_ROWS = 12  # of a ranking, unless the details are asked for


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1  # how many columns, from the left, hold words and not figures
    hint: str = ""  # about the command line, so only the terminal shows it


@dataclass(frozen=True)
class Bar:
    label: str
    estimate: Estimate
    paint: str = ""  # a colour of the game, or MUTED
    text: str = ""  # in place of its value


@dataclass(frozen=True)
class Chart:
    """Bars with their intervals."""

    title: str
    bars: Sequence[Bar]
    suffix: str = "%"
    line: tuple[float, str] | None = None  # a value to mark, and what it is
    origin: float = 0  # where the bars start
    span: tuple[float, ...] = ()  # values that the axis must reach too

    @property
    def limits(self) -> tuple[float, float]:
        ends = [end for bar in self.bars for end in bounds(bar.estimate) or ()]
        ends += [self.origin, *self.span]
        if self.line:
            ends.append(self.line[0])
        low, high = min(ends), max(ends)
        return low, high if high > low else low + 1

    def text_of(self, bar: Bar) -> str:
        return bar.text or bare(bar.estimate, self.suffix, (other.estimate for other in self.bars))


@dataclass(frozen=True)
class Curves:
    """Lines with their intervals. One that is named after a colour of the game is painted so."""

    title: str
    across: str  # what the x axis counts
    unit: str
    lines: Mapping[str, Mapping[float, Estimate]]
    marks: Mapping[float, str] = field(default_factory=dict)  # places on the x axis to point out


@dataclass(frozen=True)
class Picture:
    title: str
    board: Board
    shown: Mapping[str, Any] = field(default_factory=dict)  # as `drawBoard` in web/board.js has it
    key: str = ""  # what its heat or its labels mean

    @property
    def scene(self) -> dict[str, Any]:
        """A bare board shows its starts and marks, and any other only what is on it."""
        return {"grid": self.board.grid, "marks": not self.shown, **self.shown}


Exhibit = Table | Chart | Curves | Picture


def both_ends(rows: Sequence[Sequence[str]], most: int = MOST_ROWS) -> list[Sequence[str]]:
    """A long ranking, cut down to its best and its worst."""
    if len(rows) <= most:
        return list(rows)
    gap = ["..."] + [""] * (len(rows[0]) - 1)
    return [*rows[: most // 2], gap, *rows[-(most // 2) :]]
