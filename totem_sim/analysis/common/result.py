"""What every result has: an answer in words, a table, and JSON."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from totem_sim.analysis.common import wording
from totem_sim.errors import Interrupted
from totem_sim.game.board import RECONSTRUCTION, RECONSTRUCTIONS
from totem_sim.game.values import as_text
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.stats.estimate import Estimate
from totem_sim.stats.rates import wilson

if TYPE_CHECKING:
    from pandas import DataFrame

_WORRYING_UNFINISHED = 0.001


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(ABC):
    """The result of an analysis."""

    setup: Setup
    warnings: tuple[str, ...] = ()
    partial: bool = False
    seconds: float = 0.0
    jobs: int = 0

    def __post_init__(self) -> None:
        unfinished, games = self.left_out()
        if _WORRYING_UNFINISHED * games < unfinished < games:
            share = wording.percent(wilson(unfinished, games))
            note = f"These figures cover finished games only, and {share} did not finish."
            object.__setattr__(self, "warnings", tuple(dict.fromkeys([*self.warnings, note])))

    def left_out(self) -> tuple[int, int]:
        """How many games did not finish, and of how many."""
        return 0, 0

    @property
    def answer(self) -> str:
        """The finding, in plain sentences."""
        return " ".join(self.said())

    def said(self) -> list[str]:
        """What is shown in place of `sentences`: no finding may rest on too few games."""
        return [self.doubt] if self.doubt else self.sentences()

    @cached_property
    def doubt(self) -> str:
        """Why this result can state no finding, if so."""
        unfinished, games = self.left_out()
        if games and unfinished == games:
            rounds = wording.counted(self.setup.rules.max_rounds, "round")
            return f"No game finished. {games:,} stopped at the limit of {rounds}."
        if games and games - unfinished < self.fewest():
            return wording.too_few(math.ceil(self.fewest() * games / (games - unfinished)))
        try:
            self.sentences()
        except wording.UnmeasuredError:
            return wording.too_few(10 * max(games, self.fewest()))
        return ""

    def fewest(self) -> int:
        """The finished games that a finding takes, of those that `left_out` counts."""
        return wording.FEWEST_GAMES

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
        return rounded(self.figures() | notes | {"config": self.config()})  # type: ignore[no-any-return]

    def config(self) -> dict[str, Any]:
        return self.setup.to_dict()

    def rules_text(self) -> str:
        """How the rules that all the games share differ from the standard ones."""
        return self.setup.rules_text()

    def played_by(self) -> str:
        return wording.line_up(self.setup)

    def setups(self) -> list[Setup]:
        """Every set-up that was played, for the notice about reconstructed boards."""
        return [self.setup]

    @property
    def notice(self) -> str:
        boards = {setup.board for setup in self.setups()}
        if not any(board.is_reconstruction for board in boards):
            return ""
        return RECONSTRUCTION if len(boards) == 1 else RECONSTRUCTIONS

    def __repr__(self) -> str:
        partial = "Partial: the run was cut short." if self.partial else ""
        return "\n".join(filter(None, (partial, self.answer, *self.warnings, self.notice)))

    @abstractmethod
    def sentences(self) -> list[str]:
        """The findings. They may assume enough games: `said` stands in front of them."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]: ...

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """This analysis's own JSON keys."""


AnyResult = TypeVar("AnyResult", bound=Result)


def finished(result: AnyResult, pool: Pool) -> AnyResult:
    """Stamp a result with its run."""
    return replace(result, seconds=pool.seconds, jobs=pool.jobs)


@contextmanager
def kept(pool: Pool, so_far: Callable[[], Result | None]) -> Iterator[None]:
    """Let Ctrl-C carry what has been measured, if anything. The outermost use has the last word."""
    try:
        yield
    except KeyboardInterrupt:
        result = so_far()
        if result is None:
            raise KeyboardInterrupt from None
        raise Interrupted(replace(finished(result, pool), partial=True)) from None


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
