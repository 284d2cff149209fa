"""check: does a design meet its goals? It plays only as many games as that takes."""

from collections.abc import Sequence
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game import values
from totem_sim.output.exhibits import Exhibit
from totem_sim.output.numbers import counted, listed, with_players
from totem_sim.questions.simulate import who_wins
from totem_sim.stats.estimate import sign
from totem_sim.stats.stopping import verdict_looks
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.effort import Effort
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import NOTHING_MET, Judgement, Status, fair_seats, judge, read_goals
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.result import Result, Row
from totem_sim.study.sampler import Sampler, question
from totem_sim.study.scorecard import Scorecard, first_setup
from totem_sim.study.scores import caveats, keys_of, score_charts, score_table

_VERDICTS = {
    "missed": "The design fails.",
    "undecided": "These games cannot say whether the design passes.",
}


class Check(Result):
    """Each goal at each count, with intervals that hold for every look and goal at once."""

    judgement: Judgement

    main_column = "value"

    @property
    def status(self) -> Status:
        return self.judgement.status

    @property
    def goals(self) -> list[Row]:
        return [goal.entry() for goal in self.judgement.goals]

    @property
    def warnings(self) -> tuple[str, ...]:
        columns = self.judgement.columns
        tables = [(c.setup, c.tally) for c in columns if c.setup and c.tally and not obstacle(c)]
        unequal = [who_wins(setup, tally) for setup, tally in tables if not setup.equal_players]
        return *unequal, *caveats(columns)

    def headline(self) -> str:
        if self.status == "met":
            counts = with_players(column.players for column in self.judgement.columns)
            return f"The design passes: it meets every goal {counts}."
        return f"{_VERDICTS[self.status]} {self.judgement.cause}"

    def exhibits(self) -> list[Exhibit]:
        design = [self.judgement]
        keys = keys_of(design) or ["unfinished"]
        return [score_table("Goals", design, keys, by_measure=True), *score_charts(design, keys)]

    def played_by(self) -> str:
        games = (
            f"{counted(column.games, 'game')} {with_players([column.players])}"
            for column in self.judgement.columns
        )
        return f"{listed(games)}; played by {listed(dict.fromkeys(self.setup.labels))}"

    def rows(self) -> list[Row]:
        return self.goals

    def document(self) -> dict[str, Any]:
        games = [{"players": c.players, "games": c.games} for c in self.judgement.columns]
        return {"status": self.status, "goals": self.goals, "by_count": games}


@question()
def check(
    sampler: Sampler,
    goals: str | Sequence[str] = (),
    *,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
) -> Check:
    """Play until each goal, such as "order_gap<=1", is decided everywhere. `games` is the cap."""
    options = sampler.options
    if "precision" in options:
        raise InputError("check plays until its goals are decided, so it takes no precision")
    # A number, or one name, says how many play. Several equal names say only who does.
    says_count = "players" in options and len(values.items("players", options["players"])) == 1
    baseline = (Baseline.read if says_count else Baseline.at_every_count)(options, for_players)
    aims = read_goals(goals, fair_seats(defaults.MARGIN), baseline.counts)
    measures = read_measures([goal.measure for goal in aims], seconds_per_turn)
    card = Scorecard(baseline.beside([]), measures)
    cap = Effort.read(options, defaults.DECISION_CAP)
    looks = verdict_looks(cap.games)
    tests = len(looks) * len(aims) * len(card.by_count)

    def result() -> Check:
        return Check(setup=first_setup(card.columns), judgement=judge(card.columns, aims, tests))

    result()  # refuse a design that fits no count
    sampler.so_far = result
    for count, (column,) in card.by_count.items():
        with sampler.stage(counted(count, "player"), count / sum(card.by_count)):
            for look in looks:
                with sampler.stage("", (look - column.games) / cap.games):
                    card.play(sampler.pool, count, look)
                    card.play_placement(sampler.pool, count, look)
                if _is_settled(judge([column], aims, tests), tests):
                    break
    return result()


def _is_settled(judgement: Judgement, tests: int) -> bool:
    """At one count. Where games do not finish, no number of them would decide the other goals."""
    (column,) = judgement.columns
    if judgement.status == "missed" and obstacle(column):
        return True
    stalls = sign(column.value("unfinished", tests), NOTHING_MET) > 0
    undecided = [goal for goal in judgement.goals if goal.status == "undecided"]
    return all(stalls and goal.is_held_back for goal in undecided)
