"""What help for one player and help for a table share: the race, fresh games, and the verdict."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from totem_sim.questions.simulate import Simulation, run_of
from totem_sim.stats.estimate import half_width
from totem_sim.study.baseline import Baseline
from totem_sim.study.evidence import Doubt, doubt_of, too_few
from totem_sim.study.goals import GAMES_FINISH, Goal, Judgement, judge
from totem_sim.study.race import CONFIRMING, Confirmation, Race, search_games
from totem_sim.study.result import Result
from totem_sim.study.sampler import Sampler
from totem_sim.study.scorecard import first_setup


class HelpResult(Result):
    """A partial one has only the search's own games."""

    within: float  # points
    settings: dict[str, Any]  # the best help
    judgement: Judgement  # of that

    main_column = "rate"

    @cached_property
    def confirmed(self) -> Simulation:
        run = run_of(self.judgement.columns[0])
        assert run
        return run

    @property
    def games(self) -> int:
        return self.confirmed.games

    @property
    def met(self) -> bool:
        """Whether the whole interval of each rate that is aimed at is near enough."""
        return self.judgement.status == "met" and not self.doubt and not self.partial

    def played(self) -> tuple[int, int]:
        return self.confirmed.games, self.confirmed.unfinished

    @cached_property
    def doubt(self) -> Doubt | None:
        if doubt := doubt_of(self.setup, *self.played()):
            return doubt
        if self.judgement.status != "undecided" or self.partial:
            return None
        arm = 100 * max(map(half_width, self.confirmed.tally.rates("player")))
        if arm <= self.within:
            return None
        return too_few(self.games / CONFIRMING * (2 * arm / self.within) ** 2)

    @property
    def fresh_words(self) -> str:
        if self.partial:
            return "These are the search's own games."
        return f"The best help was confirmed on {self.games:,} games that the search never saw."


_Found = TypeVar("_Found", bound=HelpResult)


class HelpSearch:
    """A race of helps at the sampler's table, which starts from no help at all."""

    def __init__(self, sampler: Sampler, goals: Sequence[Goal]) -> None:
        self.setup, self._goals = sampler.setup, [*goals, GAMES_FINISH]
        self._asking, baseline = sampler, Baseline(self.setup)
        self.games = search_games(sampler, baseline)
        self.sampler = sampler.at(self.setup, self.games)
        self.race = Race(sampler, baseline, self._goals, (self.games / 30, self.games))
        self.plain = self.race.enter({})
        self.refused: list[str] = []  # why some helps could not be tried

    def run(self, propose: Callable[[], None], result: Callable[..., _Found]) -> _Found:
        """Race the helps that `propose` enters, and make a `result` of the best, on fresh games."""
        sampler, race = self.sampler, self.race

        def found(judgement: Judgement) -> _Found:
            refused = [*self.refused, *(c.unplayable for c in race.candidates if c.unplayable)]
            notes = [f"Some helps could not be tried ({len(refused)}): {r}." for r in refused[:1]]
            settings = dict(race.best.changes)
            return result(setup=self.setup, settings=settings, judgement=judgement, notes=(*notes,))

        with sampler.stage("playing without help", 0.05):
            race.run([self.plain])
        first_setup(self.plain.columns)
        self._asking.so_far = lambda: found(judge(race.best.columns, self._goals))
        # Help is no cure for games that do not finish.
        if judge(self.plain.columns, [GAMES_FINISH]).status != "missed":
            with sampler.stage("trying mixes of help", 0.55):
                propose()
        helped = Baseline(self.setup.changed(race.best.changes))
        confirmation = Confirmation.of(helped, [], self._goals, costs=False)
        with sampler.stage("confirming the best", 0.25):
            confirmation.played(sampler, CONFIRMING * self.games)
        return found(confirmation.judgement(0))
