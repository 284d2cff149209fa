"""The tables of a `Luck`."""

from totem_sim.analysis import luck
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table


def tables(result: luck.Luck) -> list[Table]:
    rows = [
        [luck.MEANINGS[n].capitalize(), cell(share, True)] for n, share in result.shares.items()
    ]
    note = "Shares add up to 100%. One near 0 can come out below it by chance."
    return [Table("What decides who wins", ["Source", "Share of the variance"], rows, note)]
