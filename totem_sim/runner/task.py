"""A task, and the one chunk function that threads and Dask workers both run."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from totem_sim.engine.resume import take_up
from totem_sim.engine.review import second_pass
from totem_sim.engine.streams import Draws
from totem_sim.errors import InputError
from totem_sim.players.own.memory import warn_of_memory
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup

Counts = TypeVar("Counts")
_Result = TypeVar("_Result", covariant=True)
_WAKE_SECONDS = 0.2


@dataclass(frozen=True)
class Scenario:
    """One of the ways in which a task plays each game number."""

    setup: Setup
    draws: Draws = Draws()  # noqa: RUF009 (it is frozen)


@dataclass(frozen=True, eq=False)
class Task(Generic[Counts]):
    scenarios: Sequence[Scenario]
    count: Callable[[Sequence[Match], range], Counts]  # plays a chunk, with a match for each
    reviews: bool = False  # whether `count` needs the second pass compiled
    rolls_out: bool = False  # or plays on from positions


class RefusedError(InputError):
    """A built-in player cannot play some of a task's scenarios, which `reasons` lists by index."""

    def __init__(self, reasons: dict[int, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        return next(iter(self.reasons.values()))


def prepare(
    task: Task[Any],
    started: list[Match] | None = None,
    stop: threading.Event | None = None,
    each: Callable[..., Any] = map,
) -> list[Match]:
    """`started` gets each match before it plays anything, so that it can be stopped.

    `each` is a `map`, which may use several threads.
    """
    started = [] if started is None else started
    matches = list(each(partial(_match_or_refusal, stop), task.scenarios))
    if refusals := {scenario: why for scenario, why in enumerate(matches) if isinstance(why, str)}:
        raise RefusedError(refusals)
    for match in matches:
        started.append(match)
        warn_of_memory(match.setup.players, match.play)
    if task.rolls_out:
        take_up.load()
    if task.reviews:
        second_pass.load()
    return matches


def _match_or_refusal(stop: threading.Event | None, scenario: Scenario) -> Match | str:
    try:
        return Match(scenario.setup, scenario.draws, stop=stop)
    except InputError as error:
        if any(player.is_own for player in scenario.setup.players):
            raise  # a fault in the user's file, and no property of the design
        return str(error)


def play_chunk(task: Task[Counts], matches: Sequence[Match], games: range) -> tuple[Counts, float]:
    """What a chunk counted, and the seconds that it took."""
    start = time.perf_counter()
    return task.count(matches, games), time.perf_counter() - start


class Pending(Protocol[_Result]):
    """A future, to be `awaited`."""

    def done(self) -> bool: ...
    def result(self, timeout: float | None = None) -> _Result: ...


class Workers(Protocol):
    """Threads or a cluster. They work on one task at a time."""

    size: int  # chunks that can be played at once
    chunk_seconds: float

    def start(self, task: Task[Any]) -> None: ...
    def submit(self, games: range) -> Pending[Any]: ...  # of what `play_chunk` returns
    def abandon(self) -> None: ...
    def close(self) -> None: ...


def interruptibly(work: Callable[[], Counts]) -> Counts:
    """Do long work in another thread, as the compiler and compiled code are deaf to Ctrl-C."""
    future: Future[Counts] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run).start()
    return awaited(future)


def awaited(future: Pending[Counts]) -> Counts:
    """A future's result. On Windows, only a wait that ends now and then hears Ctrl-C."""
    while not future.done():
        with suppress(TimeoutError):  # if it is the work's own, the last line raises it
            return future.result(_WAKE_SECONDS)
    return future.result()
