"""The tables of a `Tuning`."""

from totem_sim.analysis.common.wording import counted
from totem_sim.analysis.tune.search import Tuning
from totem_sim.present.tables.cells import MOST_ROWS, cell
from totem_sim.present.terminal.console import Table


def tables(result: Tuning) -> list[Table]:
    start, best = result.start.measures, result.best.measures
    goals = [
        [str(goal), goal.status(best), cell(start[goal.measure]), cell(best[goal.measure])]
        for goal in result.goals
    ]
    if all(goal.measure != "turns" for goal in result.goals):
        goals.append(["turns", "no goal", cell(start["turns"]), cell(best["turns"])])
    aimed = list(dict.fromkeys(g.measure for g in result.goals if g.measure != "unfinished"))
    played = sorted((c for c in result.candidates if c.games), key=lambda c: c.rank)
    tried = [
        [
            result.change(result.shown(c.settings)),
            c.outcome,
            f"{c.games:,}",
            *(cell(c.measures[m]) for m in aimed),
        ]
        for c in played[: MOST_ROWS // 2]
    ]
    note = (
        f"{len(played)} of {counted(len(result.candidates), 'candidate')} needed games, "
        f"{sum(c.games for c in played):,} in all. These figures flatter the best."
    )
    return [
        Table("Confirmed on fresh games", ["Goal", "Outcome", "Before", "After"], goals, labels=2),
        Table(
            "The search's best", ["Candidate", "Outcome", "Games", *aimed], tried, note, labels=2
        ),
    ]
