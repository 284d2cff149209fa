"""How a question gets its games: the set-up, the effort, the workers, progress and Ctrl-C."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace
from functools import cached_property
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from totem_sim.errors import Interrupted, unknown
from totem_sim.output.numbers import counted
from totem_sim.runner.pool import Pool
from totem_sim.runner.setup import Setup
from totem_sim.runner.task import Counts, Task
from totem_sim.stats.estimate import Estimate
from totem_sim.study import counting, defaults
from totem_sim.study.effort import Effort
from totem_sim.study.result import AnyResult, Result
from totem_sim.study.scorecard import Scorecard, win_rates

# The keywords that questions share. Each group takes in the one before.
RULE_OPTIONS = ("board", "rules", "settings")
GAME_OPTIONS = (*RULE_OPTIONS, "players", "seats", "first", "seed")
FIXED_OPTIONS = (*GAME_OPTIONS, "jobs", "cluster", "progress", "games")
OPTIONS = (*FIXED_OPTIONS, "precision")

_Own = ParamSpec("_Own")
_Item = TypeVar("_Item")


class Sampler:
    """Plays games for one question. Each part is read, or started, when it is first needed."""

    def __init__(
        self,
        options: Mapping[str, Any] | None = None,
        games: int = defaults.USUAL_GAMES,
        start: Setup | None = None,
        pool: Pool | None = None,
    ) -> None:
        """`options` are the user's keywords, over the defaults `games` and `start`."""
        self.options = {key: value for key, value in (options or {}).items() if value is not None}
        self.usual_games, self.start = games, start or Setup()
        self.so_far: Callable[[], Result | None] = lambda: None  # what Ctrl-C delivers
        self._root, self._pool, self._closing = self, pool, ExitStack()
        self._counts: dict[Effort, counting.Counts] = {}

    def __enter__(self) -> "Sampler":
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def at(self, setup: Setup | None = None, games: int | None = None) -> "Sampler":
        """A sampler for a part of the work. It shares the workers, and what has been counted."""
        part = Sampler(start=setup or self.setup)
        part.effort = self.effort if games is None else Effort(games)
        part._root = self._root
        return part

    @cached_property
    def setup(self) -> Setup:
        return self.unchecked().changed({})

    def unchecked(self, counts: Iterable[int] = ()) -> Setup:
        """The set-up, for a question that seats other numbers of players than its line-up's."""
        return self.start.with_options(self.options, counts)

    @cached_property
    def effort(self) -> Effort:
        return Effort.read(self.options, self.usual_games)

    @property
    def pool(self) -> Pool:
        root = self._root
        if root._pool is None:
            jobs, cluster, progress = map(root.options.get, ("jobs", "cluster", "progress"))
            root._pool = root._closing.enter_context(Pool(jobs, cluster, progress))
        return root._pool

    @property
    def counts(self) -> counting.Counts:
        """For a `Scorecard`, so that no set-up is played twice with the same effort."""
        return self._root._counts.setdefault(self.effort, {}) if not self.effort.precision else {}

    def stage(self, name: str, share: float) -> AbstractContextManager[None]:
        """The next part of the work, named for people, with its share of the present part."""
        return self.pool.stage(name, share)

    def each(
        self, items: Sequence[_Item], name: Callable[[_Item], str] = lambda item: ""
    ) -> Iterator[_Item]:
        """The items, each in an equal stage."""
        for item in items:
            with self.stage(name(item), 1 / len(items)):
                yield item

    def sample(
        self,
        task: Task[Counts],
        rates: Callable[[Counts], Iterable[Estimate]],
        result: Callable[[Counts], AnyResult],
    ) -> AnyResult:
        """Play games 0, 1, 2... of a task, and make their result. A precision is about `rates`."""
        total: Any = None
        self.so_far = lambda: None if total is None else result(total)
        for games in self.effort.steps(self.pool, lambda: rates(total)):  # noqa: B023
            with closing(self.pool.chunks(task, games)) as chunks:
                for _, counts in chunks:
                    total = counts if total is None else total + counts
        whole = result(total)
        return replace(whole, notes=self.effort.shortfall(rates(total)) + whole.notes)

    def fill(self, card: Scorecard) -> tuple[str, ...]:
        """Play what a scorecard lacks. Returns a note if a precision was not reached."""
        for count, columns in card.by_count.items():
            name = counted(count, "player") if len(card.by_count) > 1 else ""
            done = max(column.games for column in columns)
            rates = functools.partial(win_rates, columns)
            with self.stage(name, count / sum(card.by_count)):
                with self.stage("", 0.6 if "placement_gap" in card.measures else 1):
                    for games in self.effort.steps(self.pool, rates, done):
                        done = games.stop
                        card.play(self.pool, count, done)
                with self.stage("", 1):
                    card.play_placement(self.pool, count, done)
        return self.effort.shortfall(win_rates(card.columns))

    def timed(self, result: AnyResult) -> AnyResult:
        pool = self._root._pool
        return replace(result, seconds=pool.seconds, jobs=pool.jobs) if pool else result


class Question(Generic[_Own, AnyResult]):
    """A public function, made from one that takes a `Sampler` and then its own options.

    Users call it with keywords. The report and the lab call `ask`, with a sampler of theirs.
    """

    def __init__(
        self,
        ask: Callable[Concatenate[Sampler, _Own], AnyResult],
        shared: Sequence[str],
        players: str | None,
    ) -> None:
        functools.update_wrapper(self, ask)
        self.ask, self._shared = ask, shared
        self._start = {"players": players} if players else {}
        _, *own = inspect.signature(ask).parameters.values()
        keyword = inspect.Parameter.KEYWORD_ONLY
        others = [inspect.Parameter(name, keyword, default=None) for name in shared]
        self.__signature__ = inspect.Signature([*own, *others])

    def __call__(self, *arguments: Any, **keywords: Any) -> AnyResult:
        for name in keywords.keys() - self.__signature__.parameters.keys():
            raise unknown("option", name, self.__signature__.parameters)
        options = {name: keywords.pop(name) for name in self._shared if name in keywords}
        games = defaults.GAMES.get(self.ask.__name__, defaults.USUAL_GAMES)
        with Sampler(options, games, Setup().edited(self._start)) as sampler:
            try:
                return sampler.timed(self.ask(sampler, *arguments, **keywords))
            except KeyboardInterrupt:
                so_far = sampler.so_far()
                if so_far is None:
                    raise
                raise Interrupted(replace(sampler.timed(so_far), partial=True)) from None

    def __reduce__(self) -> str:
        return self.ask.__name__  # so that it is pickled by name, as a function is


def question(
    shared: Sequence[str] = OPTIONS, players: str | None = None
) -> Callable[[Callable[Concatenate[Sampler, _Own], AnyResult]], Question[_Own, AnyResult]]:
    """`shared` names the shared keywords that it takes, and `players` is its default line-up."""
    return lambda ask: Question(ask, shared, players)
