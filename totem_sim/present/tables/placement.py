"""The tables of a `Placement`."""

from totem_sim.analysis.placement import Placement
from totem_sim.present.tables.cells import cell, ends, par_cell, squares
from totem_sim.present.terminal.console import Table


def tables(result: Placement) -> list[Table]:
    rows = [
        [
            *map(squares, entry.placed),
            f"{entry.games:,}",
            cell(entry.rate, True),
            par_cell(entry.par),
        ]
        for entry in result.ranked
    ]
    rows, cut = ends(rows)
    note = f"{cut}{result.merging}"
    if len(rows) > 1:
        note += "Those that might be the best or the worst played the most games. "
    note += "Par is the expected turns alone, with perfect play."
    headers = ["Other heads", "Feet", "Games", "Wins", "Par"]
    return [Table(f"{result.colour.capitalize()}'s arrangements", headers, rows, note, labels=2)]
