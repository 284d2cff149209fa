"""The table of an `Advice`."""

from totem_sim.analysis.advise import Advice
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import scaled


def tables(result: Advice) -> list[Table]:
    close = result.contenders if result.too_close else []
    rows = [
        [
            str(rank),
            f"{choice}{' *' if choice in close else ''}",
            cell(choice.win, True),
            cell(scaled(choice.loss, 100)),
            f"{choice.games:,}",
        ]
        for rank, choice in enumerate(result.actions, 1)
    ]
    note = "* may be the best. " if close else ""
    note += "The chances are for these players, playing on with the unseen cards dealt at random."
    headers = ["", "Action", "Chance to win", "Points below the best", "Games"]
    return [Table(f"{result.to_move.capitalize()}'s actions", headers, rows, note, labels=2)]
