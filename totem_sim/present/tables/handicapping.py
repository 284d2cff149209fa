"""The table of a `Handicapping`."""

from totem_sim.analysis.handicap import Handicapping
from totem_sim.analysis.tune.goals import Goal
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import scaled


def tables(result: Handicapping) -> list[Table]:
    goal = Goal("player1", result.target - result.within, result.target + result.within)
    rows = []
    for option in result.shortlist():
        status = goal.status({"player1": scaled(option.rate, 100)})
        near = {"met": "near", "undecided": "borderline", "missed": ""}[status]
        mark = "recommended" if option == result.best and result.met else near
        rows.append([option.name.capitalize(), mark, cell(option.rate, True)])
    note = f"Of the mixes, these are the nearest; --csv and --json list all {len(result.options)}."
    title = f"How often {result.setup.labels[0]} wins"
    return [Table(title, ["Help", "", "Wins"], rows, note, labels=2)]
