"""The tables of a `Seats`."""

from totem_sim.analysis.seats import Seats
from totem_sim.present.tables import simulation
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import scaled


def tables(result: Seats) -> list[Table]:
    *wins, lengths = simulation.tables(result)
    rows = [
        [first, *(cell(rate, True) for rate in rates), cell(scaled(gap, 100))]
        for first, _, rates, gap in result.starts()
    ]
    both = Table(
        "Wins by colour, for each colour that starts",
        ["Starts", *result.setup.layout.colours, "Largest gap, points"],
        rows,
        "A gap is a distance from a fair share. Verdicts use wider intervals that all "
        "hold at once.",
    )
    return [*wins[: len(result.verdict)], both, lengths]
