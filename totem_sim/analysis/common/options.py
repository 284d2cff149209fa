"""The options that all analyses share, and how many games they ask for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypedDict

from totem_sim.analysis.common.result import AnyResult, on_interrupt
from totem_sim.errors import InputError, unknown
from totem_sim.files import StrPath
from totem_sim.findings.evidence import Caveat, Finding, Note
from totem_sim.game import values
from totem_sim.output.numbers import counted
from totem_sim.players.registry import LineUp
from totem_sim.runner.pool import Pool
from totem_sim.runner.progress import Progress
from totem_sim.runner.setup import MAX_GAMES, Setup
from totem_sim.runner.task import Counts, Task
from totem_sim.stats.estimate import Estimate, half_width
from totem_sim.stats.stopping import width_looks
from totem_sim.study.defaults import PRECISION_CAP
from totem_sim.study.scorecard import Column, Scorecard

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
            done, so_far = look, list(rates())
            if self.is_met(so_far) or (done >= HOPELESS and any(r.value is None for r in so_far)):
                return
            needed = done * (100 * max(map(half_width, so_far)) / self.precision) ** 2
            pool.meter.expect(int(min(needed, self.games)))

    def shortfall(self, rates: Iterable[Estimate]) -> tuple[Finding, ...]:
        """A note, if a run has ended without the precision that was asked for."""
        if self.is_met(rates):
            return ()
        return (Note(Caveat.PRECISION_MISSED, (self.precision, self.games, HOPELESS)),)


def sample(
    pool: Pool,
    task: Task[Counts],
    effort: Effort,
    rates: Callable[[Counts], Iterable[Estimate]],
    result: Callable[[Counts], AnyResult],
) -> AnyResult:
    """Play games 0, 1, 2... of a task until the effort is spent, and make their result."""
    total: Any = None
    with on_interrupt(pool, lambda: None if total is None else result(total)):
        for games in effort.steps(pool, lambda: rates(total)):  # noqa: B023
            with closing(pool.chunks(task, games)) as chunks:
                for _, counts in chunks:
                    total = counts if total is None else total + counts
    whole = result(total)
    return replace(whole, notes=effort.shortfall(rates(total)) + whole.notes)


def play_scorecard(pool: Pool, card: Scorecard, effort: Effort) -> None:
    """Play what each player count is missing, until the effort is spent."""
    for count, columns in card.by_count.items():
        name = counted(count, "player") if len(card.by_count) > 1 else ""
        done = max(column.games for column in columns)
        with pool.stage(name, count / sum(card.by_count)):
            with pool.stage("", 0.6 if "placement_gap" in card.measures else 1):
                for games in effort.steps(pool, partial(win_rates, columns), done):
                    card.play(pool, count, done := games.stop)
            with pool.stage("", 1):
                card.play_placement(pool, count, done)


def win_rates(columns: Iterable[Column]) -> list[Estimate]:
    """Those that a precision is about."""
    return [rate for column in columns if column.tally for rate in column.tally.all_rates()]
