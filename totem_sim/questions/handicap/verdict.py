"""What help for one player and help for a table share: fresh games, and the verdict on them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from totem_sim.questions.simulate import Simulation, run_of
from totem_sim.runner.setup import Changes, Setup
from totem_sim.stats.estimate import half_width
from totem_sim.study.baseline import Baseline
from totem_sim.study.evidence import Doubt, doubt_of, too_few
from totem_sim.study.goals import Goal, Judgement
from totem_sim.study.race import CONFIRMING, Confirmation
from totem_sim.study.result import Result
from totem_sim.study.sampler import Sampler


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


def confirmed(
    sampler: Sampler, setup: Setup, help: Changes, goals: Sequence[Goal], games: int
) -> Judgement:
    confirmation = Confirmation.of(Baseline(setup.changed(help)), [], goals, costs=False)
    with sampler.stage("confirming the best", 0.3):
        return confirmation.played(sampler, CONFIRMING * games).judgement(0)
