"""The tables of a `Placement`."""

from totem_sim.analysis.placement import Placement
from totem_sim.present.tables.cells import cell, ends, par_cell, squares
from totem_sim.present.terminal.console import Table


def tables(result: Placement) -> list[Table]:
    rows = [
        [*map(squares, placed), f"{games:,}", cell(rate, True), par_cell(result.pars.get(placed))]
        for placed, games, rate in result.ranked()
    ]
    rows, cut = ends(rows)
    note = (
        f"{cut}These rates use all the games. The best and the worst were chosen on one half and "
        "measured on the other. Par is the expected turns alone, with perfect play."
    )
    headers = ["Other heads", "Feet", "Games", "Wins", "Par"]
    return [Table(f"{result.colour.capitalize()}'s arrangements", headers, rows, note, labels=2)]
