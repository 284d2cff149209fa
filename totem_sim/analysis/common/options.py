"""The options that all analyses share, and how many games they ask for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from totem_sim.analysis.common.defaults import MAX_GAMES, PRECISION_CAP
from totem_sim.errors import InputError, quoted, unknown
from totem_sim.files import StrPath
from totem_sim.game import values
from totem_sim.players.registry import LineUp
from totem_sim.runner.pool import Pool, Progress
from totem_sim.runner.setup import MAX_SEED, TABLE_KEYS, Setup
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
    given = {key: value for key, value in options.items() if value is not None}
    setup, settings = base or Setup(), given.get("settings", {})
    if not isinstance(settings, Mapping):
        raise InputError(f"settings must be a dict, not {quoted(settings)}")
    if "seed" in given:
        setup = replace(setup, seed=values.integer("seed", given["seed"], 0, MAX_SEED))
    named = {key: value for key, value in given.items() if key in TABLE_KEYS}
    return setup.edited(named).edited(settings)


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
        return self.precision is None or max(map(half_width, rates)) * 100 <= self.precision

    def is_over(self, games: int, rates: Iterable[Estimate]) -> bool:
        if self.precision is None:
            return games >= self.games
        rates = list(rates)
        hopeless = games >= HOPELESS and any(rate.value is None for rate in rates)
        return games >= self.games or hopeless or self.is_met(rates)

    def shortfall(self, rates: Iterable[Estimate]) -> tuple[str, ...]:
        """A warning if a run has ended without the precision that was asked for."""
        if self.is_met(rates):
            return ()
        return (
            f"The precision of {self.precision:g} points was not reached. A run stops at "
            f"{self.games:,} games, or at {HOPELESS:,} if none of them finishes.",
        )


def sample(
    pool: Pool, task: Task[Counts], effort: Effort, rates: Callable[[Counts], Iterable[Estimate]]
) -> Counts:
    """Play games 0, 1, 2... of a task until the effort is spent."""
    total: Any = None
    done = 0
    for look in effort.looks:
        total, done = pool.total(task, range(done, look), total), look
        if pool.interrupted or effort.is_over(done, rates(total)):
            break
    return total  # type: ignore[no-any-return]
