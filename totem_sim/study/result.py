"""What every result has: an answer, exhibits under it, rows for a spreadsheet, and JSON."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

from totem_sim.game.board import notice_for
from totem_sim.game.values import as_text
from totem_sim.output.exhibits import Exhibit
from totem_sim.output.names import line_up
from totem_sim.output.numbers import counted, listed, percent
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson
from totem_sim.study.evidence import FEWEST_GAMES, WORTH_A_NOTE, Doubt, doubt_of

if TYPE_CHECKING:
    from pandas import DataFrame

Row = dict[str, Any]


@dataclass_transform(kw_only_default=True, frozen_default=True, eq_default=False)
class _Fields:
    """Makes each subclass a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, repr=False, eq=False)


class Result(_Fields, ABC):
    """The result of a question."""

    setup: Setup
    notes: tuple[str, ...] = ()
    partial: bool = False
    seconds: float = 0.0
    jobs: int = 0

    keys: ClassVar[Sequence[str]] = ()  # the attributes that the JSON holds
    main_column: ClassVar[str] = ""  # of `rows`: its interval is in plain `low` and `high`
    fewest: ClassVar[int] = FEWEST_GAMES  # the finished games that a verdict takes
    is_exact: ClassVar[bool] = False  # its figures have no intervals

    @abstractmethod
    def headline(self) -> str:
        """The verdict, in at most 60 words. It is asked for only where there is no `doubt`."""

    @abstractmethod
    def exhibits(self) -> Sequence[Exhibit]:
        """What the verdict rests on. The first is a table, with the uncertainty."""

    @abstractmethod
    def rows(self) -> Iterable[Row]:
        """For the CSV. An `Estimate` becomes three columns."""

    def details(self) -> Sequence[Exhibit]:
        """What `--details` adds."""
        return []

    def played(self) -> tuple[int, int] | None:
        """The games behind the verdict, and the unfinished among them, for the gate.

        None where nothing is played, or where each design goes through the gate by itself.
        """
        return None

    @cached_property
    def doubt(self) -> Doubt | None:
        played = self.played()
        return doubt_of(self.setup, *played, self.fewest) if played else None

    @property
    def answer(self) -> str:
        return str(self.doubt or self.headline())

    def shown(self, details: bool = False) -> list[Exhibit]:
        """The exhibits, if the games support any."""
        if self.doubt:
            return []
        return [*self.exhibits(), *(self.details() if details else [])]

    @property
    def warnings(self) -> tuple[str, ...]:
        games, unfinished = self.played() or (0, 0)
        if self.doubt or unfinished <= WORTH_A_NOTE * games:
            return self.notes
        share = percent(wilson(unfinished, games))
        return *self.notes, f"These figures cover finished games only, and {share} did not finish."

    @property
    def table(self) -> "DataFrame":
        """What `--csv` writes."""
        return frame(self.rows(), self.main_column)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self.nested() | {"run": plain({"seconds": self.seconds, "jobs": self.jobs})}

    def nested(self) -> dict[str, Any]:
        """The JSON without `run`: the part that is the same every time."""
        shared = {"answer": self.answer, "warnings": self.warnings, "partial": self.partial}
        document: dict[str, Any] = plain(self.document() | shared | {"config": self.config()})
        return document

    def document(self) -> dict[str, Any]:
        """This question's own part of the JSON."""
        return {key: getattr(self, key) for key in self.keys}

    def config(self) -> dict[str, Any]:
        return self.setup.to_dict()

    def setups(self) -> list[Setup]:
        """Every set-up that was played."""
        return [self.setup]

    def played_by(self) -> str:
        tables = list(dict.fromkeys(tuple(setup.labels) for setup in self.setups()))
        if len(tables) == 1:
            return line_up(tables[0])
        counts = listed(map(str, sorted({len(labels) for labels in tables})))
        names = dict.fromkeys(label for labels in tables for label in labels)
        return f"tables of {counts}, with {listed(names, most=3)} players"

    def rules_text(self) -> str:
        """How the rules that all the games share differ from the standard ones."""
        return self.setup.rules_text()

    def played_on(self) -> str:
        names = list(dict.fromkeys(setup.board.name for setup in self.setups()))
        return f"{len(names)} boards" if len(names) > 1 else f"board {names[0]}"

    @property
    def source(self) -> str:
        """Where the figures come from."""
        games = getattr(self, "games", 0)
        who = f"{counted(games, 'game')}; {self.played_by()}" if games else self.played_by()
        return f"{who}; {self.played_on()}; {self.rules_text()}; seed {self.setup.seed}."

    @property
    def notice(self) -> str:
        return notice_for({setup.board for setup in self.setups()})

    def __repr__(self) -> str:
        partial = "Partial: the run was cut short." if self.partial else ""
        return "\n".join(filter(None, (partial, self.answer, *self.warnings, self.notice)))


class Measured(Result):
    """A result that rests on one run of games, which go through the gate."""

    games: int
    unfinished: int

    def played(self) -> tuple[int, int]:
        return self.games, self.unfinished


AnyResult = TypeVar("AnyResult", bound=Result)


def flat(row: Row, main_column: str = "") -> Row:
    """With each estimate as `name`, `name_low` and `name_high`."""
    cells: Row = {}
    for name, value in row.items():
        if isinstance(value, Estimate):
            prefix = "" if name == main_column else f"{name}_"
            cells |= {name: value.value, f"{prefix}low": value.low, f"{prefix}high": value.high}
        else:
            cells[name] = value
    return cells


def frame(rows: Iterable[Row], main_column: str = "") -> "DataFrame":
    import pandas as pd

    return pd.DataFrame([flat(row, main_column) for row in rows])


def plain(value: Any) -> Any:
    """Plain JSON values, with floats rounded to 9 significant digits."""
    if isinstance(value, float):
        return float(f"{value:.9g}") + 0.0
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, Result):
        return value.nested()
    if isinstance(value, Estimate):
        return plain(value.to_dict())
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return as_text(value)
