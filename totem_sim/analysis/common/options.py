"""The options that all analyses share, and how many games they ask for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from totem_sim.analysis.common import wording
from totem_sim.analysis.common.defaults import PRECISION_CAP
from totem_sim.analysis.common.result import AnyResult, kept
from totem_sim.errors import InputError, unknown
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.measures.measure import OWN
from totem_sim.measures.sheet import Sheet
from totem_sim.players.registry import LineUp
from totem_sim.runner.pool import Pool
from totem_sim.runner.progress import Progress
from totem_sim.runner.setup import MAX_GAMES, Setup
from totem_sim.runner.task import Counts, Task
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.stats.stopping import width_looks

HOPELESS = 10_000  # so many games with nothing to estimate end a search for precision


class RuleOptions(TypedDict, total=False):
    """The board and the rules. `settings` takes the keys of `--set`."""

    board: StrPath
    rules: StrPath
    settings: Mapping[str, object]


class GameOptions(RuleOptions, total=False):
    """Everything that decides what game number i is."""

    players: LineUp
    seats: str
    first: str
    seed: int


class WorkOptions(GameOptions, total=False):
    """And who does the work. `cluster` is "local", a scheduler's address or a Dask client."""

    jobs: int | None
    cluster: object
    progress: Progress | None


class Options(WorkOptions, total=False):
    """And how much to play: a number of games, or a precision in percentage points."""

    games: int | str | None
    precision: float | None


def check_names(options: Mapping[str, object], allowed: Any) -> None:
    for name in options.keys() - allowed.__annotations__.keys():
        raise unknown("option", name, allowed.__annotations__)


def read_setup(options: Mapping[str, Any], base: Setup | None = None) -> Setup:
    return edited_setup(options, base).changed({})


def edited_setup(options: Mapping[str, Any], base: Setup | None = None) -> Setup:
    """The set-up that options describe, before its parts are checked against each other."""
    check_names(options, Options)
    return (base or Setup()).with_options(options)


def open_pool(options: Mapping[str, Any]) -> Pool:
    return Pool(options.get("jobs"), options.get("cluster"), options.get("progress"))


@dataclass(frozen=True)
class Effort:
    games: int  # with a precision, the cap
    precision: float | None = None

    @classmethod
    def read(cls, options: Mapping[str, Any], default: int) -> "Effort":
        games, precision = options.get("games"), options.get("precision")
        if precision is None:
            return cls(default if games is None else values.integer("games", games, 1, MAX_GAMES))
        if games is not None:
            raise InputError("give games or precision, not both")
        return cls(PRECISION_CAP, values.number("precision", precision, 0.001, 50))

    @property
    def looks(self) -> list[int]:
        return [self.games] if self.precision is None else width_looks(self.games)

    def is_met(self, rates: Iterable[Estimate]) -> bool:
        return (
            self.precision is None or max(map(half_width, rates), default=0) * 100 <= self.precision
        )

    def steps(
        self, pool: Pool, rates: Callable[[], Iterable[Estimate]], done: int = 0
    ) -> Iterator[range]:
        """The games to play next, until the effort is spent. `rates` gives those so far."""
        pool.meter.expect(self.games)
        for look in self.looks:
            if look < done:
                continue
            yield range(done, look)
            if self.precision is None:
                return
            done, found = look, list(rates())
            if self.is_met(found) or (done >= HOPELESS and any(r.value is None for r in found)):
                return
            needed = done * (100 * max(map(half_width, found)) / self.precision) ** 2
            pool.meter.expect(int(min(needed, self.games)))

    def shortfall(self, rates: Iterable[Estimate]) -> tuple[str, ...]:
        """A warning if a run has ended without the precision that was asked for."""
        if self.is_met(rates):
            return ()
        return (
            f"The precision of {self.precision:g} points was not reached. A run stops at "
            f"{self.games:,} games, or at {HOPELESS:,} if none of them finishes.",
        )


def sample(
    pool: Pool,
    task: Task[Counts],
    effort: Effort,
    rates: Callable[[Counts], Iterable[Estimate]],
    result: Callable[[Counts], AnyResult],
) -> AnyResult:
    """Play games 0, 1, 2... of a task until the effort is spent, and make their result."""
    total: Any = None
    with kept(pool, lambda: None if total is None else result(total)):
        for games in effort.steps(pool, lambda: rates(total)):  # noqa: B023
            with closing(pool.chunks(task, games)) as chunks:
                for _, counts in chunks:
                    total = counts if total is None else total + counts
    found = result(total)
    return replace(found, warnings=effort.shortfall(rates(total)) + found.warnings)


def fill(pool: Pool, sheets: Mapping[int, Sheet], effort: Effort) -> tuple[str, ...]:
    """Play each player count's sheet until the effort is spent, and return any warning."""
    for count, sheet in sheets.items():
        name = wording.counted(count, "player") if len(sheets) > 1 else ""
        with pool.stage(name, count / sum(sheets)):
            with pool.stage("", sheet.share(OWN)):
                for games in effort.steps(pool, sheet.rates):
                    sheet.play_own(pool, games.stop)
            sheet.play_others(pool)
    return effort.shortfall(rate for sheet in sheets.values() for rate in sheet.rates())
