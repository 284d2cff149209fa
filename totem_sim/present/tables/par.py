"""The tables of a `Par`."""

from totem_sim.analysis.par import Par
from totem_sim.game.squares import square_name
from totem_sim.present.tables.cells import ends, par_cell, squares
from totem_sim.present.terminal.console import Table


def tables(result: Par) -> list[Table]:
    rows, cut = ends([[*map(squares, placed), par_cell(par)] for placed, par in result.ranked()])
    note = f"{cut}The first head is on {square_name(result.setup.layout.seats[0].first_head)}."
    return [Table("Par by arrangement", ["Other heads", "Feet", "Par"], rows, note, labels=2)]
