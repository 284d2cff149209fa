"""Does a design meet its goals? A gate for a project's CI, which plays only as much as it must."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from totem_sim.analysis.common.options import Effort, Options, open_pool
from totem_sim.analysis.common.result import Result, columns, on_interrupt, timed
from totem_sim.errors import InputError
from totem_sim.findings.evidence import Finding, Unfinished, obstacle
from totem_sim.findings.goals import (
    Goal,
    GoalFinding,
    GoalsFinding,
    Status,
    fair_seats,
    judge_goals,
    read_goals,
)
from totem_sim.findings.seats import who_wins
from totem_sim.output.numbers import counted, listed
from totem_sim.runner.pool import Pool
from totem_sim.stats.estimate import reason_of
from totem_sim.stats.stopping import verdict_looks
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline, PlayerCounts
from totem_sim.study.measures.catalogue import read_measures
from totem_sim.study.scorecard import Scorecard, first_setup


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Check(Result):
    """Each goal at each count, with intervals that hold for every look and goal at once."""

    card: Scorecard
    outcome: GoalsFinding

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def goals(self) -> list[dict[str, Any]]:
        return list(map(goal_entry, self.outcome.goals))

    def played_by(self) -> str:
        counts = listed(f"{counted(c.games, 'game')} of {c.players}" for c in self.card.columns)
        return f"{counts}; {listed(dict.fromkeys(self.setup.labels))} playing"

    def conclude(self) -> Sequence[Finding]:
        first: list[Finding] = []
        for column in self.card.columns:
            if isinstance(blocked := obstacle(column), Unfinished):
                first.append(blocked)
            elif column.setup and column.tally:
                first += who_wins(column.setup, column.tally)
        return [*first, self.outcome, *self.outcome.goals]

    def rows(self) -> list[dict[str, Any]]:
        return [entry | columns("value", entry["value"], "") for entry in self.goals]

    def json_keys(self) -> dict[str, Any]:
        games = [{"players": column.players, "games": column.games} for column in self.card.columns]
        return {"status": self.status, "goals": self.goals, "by_count": games}


def goal_entry(finding: GoalFinding) -> dict[str, Any]:
    return {
        "goal": str(finding.goal),
        "players": finding.players,
        "status": finding.status,
        "value": finding.estimate,
        "reason": reason_of(finding.estimate) or None,
    }


def check(
    goals: str | Sequence[str] = (),
    *,
    for_players: PlayerCounts = None,
    seconds_per_turn: float = defaults.SECONDS_PER_TURN,
    **options: Unpack[Options],
) -> Check:
    """Play until each goal, such as "order_gap<=1", is decided everywhere. `games` is the cap."""
    if options.get("precision") is not None:
        raise InputError("check plays until its goals are decided, so it takes no precision")
    baseline = Baseline.at_every_count(options, for_players)
    aims = read_goals(goals, fair_seats(defaults.MARGIN), baseline.counts)
    measures = read_measures([goal.measure for goal in aims], seconds_per_turn)
    card = Scorecard(baseline.beside([]), measures)
    cap = Effort.read(options, defaults.DECISION_CAP).games
    with open_pool(options) as pool:
        return timed(run_check(pool, card, aims, cap), pool)


def run_check(pool: Pool, card: Scorecard, goals: Sequence[Goal], cap: int) -> Check:
    looks = verdict_looks(cap)
    tests = len(looks) * len(goals) * len(card.by_count)

    def result() -> Check:
        setup = first_setup(column.setup or column.unplayable for column in card.columns)
        return Check(setup=setup, card=card, outcome=judge_goals(card, card.columns, goals, tests))

    result()  # refuse a design that fits no count
    with on_interrupt(pool, result):
        for count, (column,) in card.by_count.items():
            with pool.stage(counted(count, "player"), count / sum(card.by_count)):
                for look in looks:
                    with pool.stage("", (look - column.games) / cap):
                        card.play(pool, count, look)
                        card.play_placement(pool, count, look)
                    outcome = judge_goals(card, [column], goals, tests)
                    # Where games do not finish, no number of them would decide a seat.
                    is_hopeless = outcome.status == "missed" and obstacle(column)
                    if is_hopeless or all(goal.status != "undecided" for goal in outcome.goals):
                        break
    return result()
