"""The tables of a `Tuning`."""

from totem_sim.analysis.common.wording import counted
from totem_sim.analysis.tune.tuning import Tuning
from totem_sim.present.tables import comparison
from totem_sim.present.tables.cells import MOST_ROWS, cell
from totem_sim.present.terminal.console import Table


def tables(result: Tuning) -> list[Table]:
    goals = [
        [str(goal), str(new.players), goal.status(new.values)]
        + [cell(column.values[goal.measure]) for column in (old, new)]
        for goal in result.goals
        for old, new in result.effects.cards.values()
    ]
    aimed = list(dict.fromkeys(g.measure for g in result.goals if g.measure != "unfinished"))
    played = sorted((c for c in result.candidates if c.games), key=lambda c: c.rank)
    several = len(result.found) > 1
    tried = [
        [
            result.change(result.shown(c.settings)) + (f", with {count}" if several else ""),
            c.outcome,
            f"{c.games:,}",
            *(cell(found[key]) for key in aimed),
        ]
        for c in played
        for count, found in c.figures.items()
    ][: MOST_ROWS // 2]
    note = (
        f"{len(played)} of {counted(len(result.candidates), 'candidate')} needed games, "
        f"{sum(c.games * len(c.figures) for c in played):,} in all. These figures flatter the best."
    )
    headers = ["Goal", "Players", "Outcome", "Before", "After"]
    return [
        Table("Confirmed on fresh games", headers, goals, labels=3),
        *comparison.tables(result.effects),
        Table(
            "The search's best", ["Candidate", "Outcome", "Games", *aimed], tried, note, labels=2
        ),
    ]
