"""What every result has: findings, an answer in words, a table, and JSON."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from totem_sim.errors import Interrupted
from totem_sim.findings.evidence import (
    FEWEST_GAMES,
    Caveat,
    Doubt,
    Finding,
    doubt_of,
    unfinished_note,
)
from totem_sim.game.board import BESIDE_EDITION, EDITION, RECONSTRUCTION, RECONSTRUCTIONS
from totem_sim.game.values import as_text
from totem_sim.output.names import line_up
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.wording import sentence

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(ABC):
    """The result of an analysis."""

    setup: Setup
    notes: tuple[Finding, ...] = ()  # caveats, which `warnings` puts into words
    partial: bool = False
    seconds: float = 0.0
    jobs: int = 0

    unfinished_caveat: ClassVar[Caveat] = Caveat.FINISHED_ONLY

    @abstractmethod
    def conclude(self) -> Sequence[Finding]:
        """The findings, in the order in which they are told. There is no `doubt` here."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]: ...

    @abstractmethod
    def json_keys(self) -> dict[str, Any]:
        """This analysis's own."""

    def left_out(self) -> tuple[int, int]:
        """How many games did not finish, and of how many."""
        return 0, 0

    def fewest(self) -> int:
        """The finished games that a finding takes, of those that `left_out` counts."""
        return FEWEST_GAMES

    @property
    def doubt(self) -> Doubt | None:
        """Why this result can state no finding, if so."""
        unfinished, games = self.left_out()
        return doubt_of(games, unfinished, self.setup.rules.max_rounds, self.fewest())

    @cached_property
    def findings(self) -> Sequence[Finding]:
        return [doubt] if (doubt := self.doubt) else self.conclude()

    def caveats(self) -> list[Finding]:
        unfinished, games = self.left_out()
        return [*self.notes, *unfinished_note(games, unfinished, self.unfinished_caveat)]

    def sentences(self) -> list[str]:
        return list(map(sentence, self.findings))

    @property
    def answer(self) -> str:
        return " ".join(self.sentences())

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(sentence, self.caveats())))

    @property
    def table(self) -> "DataFrame":
        """The main table. Rates are fractions, and `low` and `high` bound a 95% interval."""
        return frame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self.nested() | {"run": rounded({"seconds": self.seconds, "jobs": self.jobs})}

    def nested(self) -> dict[str, Any]:
        """The JSON without `run`: the part that is the same every time."""
        notes = {"answer": self.answer, "warnings": list(self.warnings), "partial": self.partial}
        return rounded(self.json_keys() | notes | {"config": self.config()})  # type: ignore[no-any-return]

    main_column = ""

    def shown(self, details: bool = False) -> list[Any]:
        from totem_sim.present.tables import tables

        return list(tables(self))

    @property
    def source(self) -> str:
        return self.played_by()

    def config(self) -> dict[str, Any]:
        return self.setup.to_dict()

    def rules_text(self) -> str:
        """How the rules that all the games share differ from the standard ones."""
        return self.setup.rules_text()

    def played_by(self) -> str:
        return line_up(self.setup.labels)

    def board_text(self) -> str:
        names = list(dict.fromkeys(setup.board.name for setup in self.setups()))
        return f"{len(names)} boards" if names[1:] else f"board {names[0]}"

    def setups(self) -> list[Setup]:
        """Every set-up that was played, for the notice about reconstructed boards."""
        return [self.setup]

    @property
    def notice(self) -> str:
        boards = {setup.board for setup in self.setups()}
        if not any(board.is_reconstruction for board in boards):
            return ""
        if any(board.name == EDITION and board.is_bundled for board in boards):
            return BESIDE_EDITION
        return RECONSTRUCTION if len(boards) == 1 else RECONSTRUCTIONS

    def __repr__(self) -> str:
        partial = "Partial: the run was cut short." if self.partial else ""
        return "\n".join(filter(None, (partial, self.answer, *self.warnings, self.notice)))


AnyResult = TypeVar("AnyResult", bound=Result)


def timed(result: AnyResult, pool: Pool) -> AnyResult:
    """The result, with the time that its pool spent playing."""
    return replace(result, seconds=pool.seconds, jobs=pool.jobs)


@contextmanager
def on_interrupt(pool: Pool, so_far: Callable[[], Result | None]) -> Iterator[None]:
    """Let Ctrl-C carry what has been measured, if anything. The outermost use has the last word."""
    try:
        yield
    except KeyboardInterrupt:
        result = so_far()
        if result is None:
            raise KeyboardInterrupt from None
        raise Interrupted(replace(timed(result, pool), partial=True)) from None


def frame(rows: Iterable[Mapping[str, Any]]) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows))


def columns(name: str, estimate: Estimate, prefix: str | None = None) -> dict[str, float | None]:
    """An estimate as three columns of a table. With no prefix they are `name`, `name_low`..."""
    prefix = f"{name}_" if prefix is None else prefix
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


def rounded(value: Any) -> Any:
    """Plain JSON values, with floats rounded to 9 significant digits."""
    if isinstance(value, Estimate):
        value = value.to_dict()
    if isinstance(value, Mapping):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.9g}") + 0.0
    return value if isinstance(value, int | str | None) else as_text(value)
