"""What a report is made of: answers, charts, boards, tables and the sections that hold them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from matplotlib.figure import SubFigure

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.result import Result
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import Estimate, bounds, half_width, scaled

NUMBER_WORDS = {1: "one", 2: "two", 3: "three", 4: "four"}


def plain(estimate: Estimate, suffix: str = "", beside: Iterable[Estimate] = ()) -> str:
    """A value without its interval, to the digits that it and those beside it all warrant."""
    if estimate.value is None:
        return "–"
    has_tenths = half_width(estimate) > 0 and all(
        half_width(known) < (1 if abs(known.value) < 10 else 0.5)
        for known in (estimate, *beside)
        if known.value is not None
    )
    return f"{estimate.value:z,.{int(has_tenths)}f}{suffix}"


def in_percent(estimate: Estimate) -> Estimate:
    return scaled(estimate, 100)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def played(games: int, who: str, each: str = "") -> str:
    """How many played, and who: every table and figure says so."""
    return f"{wording.counted(games, 'game')}{f' for each {each}' if each else ''}; {who}."


def notes_of(*results: Result | None) -> list[str]:
    """Their warnings, but for those about the command line."""
    warnings = (warning for result in results if result for warning in result.warnings)
    return [warning for warning in dict.fromkeys(warnings) if "--" not in warning]


@dataclass(frozen=True)
class Bar:
    label: str
    estimate: Estimate
    paint: str = ""  # a colour of the game, or "muted"
    text: str = ""  # in place of its value


@dataclass(frozen=True)
class Chart:
    """Bars with their intervals, which the page draws in HTML so that they fit any screen."""

    title: str
    played: str
    bars: Sequence[Bar]
    suffix: str = "%"
    line: tuple[float, str] | None = None  # a value to mark, and what it is
    origin: float = 0  # where the bars start
    span: tuple[float, ...] = ()  # values that the axis must reach too

    def place(self, value: float) -> str:
        """A value's distance from the left, in % of the axis."""
        ends = [end for bar in self.bars for end in bounds(bar.estimate) or ()]
        ends += [self.origin, *self.span, self.line[0] if self.line else self.origin]
        low, high = min(ends), max(ends)
        return f"{100 * (value - low) / (high - low or 1):.1f}"

    def drawn(self) -> Iterator[tuple[Bar, str, list[str]]]:
        """Each bar, its text, and the places of its two ends and of its interval's."""
        for bar in self.bars:
            known = bounds(bar.estimate)
            ends = [*sorted((self.origin, known[0])), *known[1:]] if known else []
            text = plain(bar.estimate, self.suffix, (other.estimate for other in self.bars))
            yield bar, bar.text or text, list(map(self.place, ends))

    def only(self, bars: Iterable[Bar]) -> "Chart":
        return replace(self, bars=list(bars))


@dataclass(frozen=True)
class Picture:
    """A board, as `drawBoard` takes it."""

    title: str
    played: str
    scene: dict[str, Any]


@dataclass(frozen=True)
class Listing:
    table: Table
    played: str

    @property
    def note(self) -> str:
        """Without its sentences about the command line."""
        return " ".join(said for said in re.split(r"(?<=\.) ", self.table.note) if "--" not in said)


@dataclass(frozen=True)
class Advice:
    action: str = ""
    effect: str = ""
    cost: str = ""


@dataclass(frozen=True)
class Answer:
    """A line of the first screen. `meaning` follows the number, and they make a sentence."""

    question: str
    verdict: str
    number: Estimate | None = None
    suffix: str = ""
    meaning: str = ""
    chart: Chart | None = None
    advice: Advice = Advice()

    @property
    def shown(self) -> str:
        """As its chart has it."""
        beside = [bar.estimate for bar in self.chart.bars] if self.chart else []
        return plain(self.number, beside=beside) if self.number else ""

    @property
    def text(self) -> str:
        """For where there is no page: the same, with the interval."""
        number = f"{self.shown}{self.suffix} " if self.number else ""
        if self.number and half_width(self.number):
            number = f"{wording.figure(self.number, self.suffix)} "
        advice, cost = self.advice, self.advice.cost and f"Cost: {self.advice.cost}"
        said = (f"{self.verdict}.", capital(number + self.meaning), advice.action, advice.effect)
        return " ".join(filter(None, (*said, cost)))


def unanswered(question: str, why: str) -> Answer:
    return Answer(question, "No answer", meaning=why)


@dataclass(frozen=True)
class Section:
    key: str
    question: str
    paragraphs: Sequence[str]
    answers: Sequence[Answer] = ()
    charts: Sequence[Chart] = ()
    pictures: Sequence[Picture] = ()
    listings: Sequence[Listing] = ()
    commands: Sequence[str] = ()
    figure: Callable[[], SubFigure] | None = None  # for its own file, which the Markdown shows

    @property
    def headline(self) -> str:
        return " ".join(
            answer.text if answer.question == self.question else f"{answer.question} {answer.text}"
            for answer in self.answers
        )


def not_measured(key: str, question: str, reason: str) -> Section:
    said = f"This was not measured: {reason}."
    return Section(key, question, [said], [unanswered(question, said)])
