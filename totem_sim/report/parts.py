"""What a report is made of: answers, and the sections that hold them with their evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from totem_sim.output.exhibits import Table
from totem_sim.present.charts import Chart, Exhibit, Picture


@dataclass(frozen=True)
class Answer:
    """A line of the first screen."""

    question: str
    verdict: str
    evidence: Sequence[str]
    chart: Chart | None = None

    @property
    def text(self) -> str:
        return " ".join([f"{self.verdict}.", *self.evidence])


@dataclass(frozen=True)
class Section:
    key: str
    question: str
    answers: Sequence[Answer]
    paragraphs: Sequence[str]
    source: str = ""  # who played, and how many games
    exhibits: Sequence[Exhibit] = ()
    tables: Sequence[Table] = ()
    commands: Sequence[str] = ()

    @property
    def charts(self) -> list[Chart]:
        return [e for e in self.exhibits if isinstance(e, Chart) and e.bars]

    @property
    def pictures(self) -> list[Picture]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Picture)]

    @property
    def headline(self) -> str:
        return " ".join(
            answer.text if answer.question == self.question else f"{answer.question} {answer.text}"
            for answer in self.answers
        )
