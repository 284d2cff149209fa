"""The tables of a `Calibration`."""

from totem_sim.analysis.calibrate.calibration import Calibration
from totem_sim.present.tables.cells import cell, tables_of
from totem_sim.present.terminal.console import Table


@tables_of.register
def _calibration(result: Calibration) -> list[Table]:
    rows = [
        [
            str(entry["players"]),
            f"{entry['games']:,}",
            *(cell(entry[name]) for name in ("turns", "simulated_turns")),
            *(cell(entry[name], True) for name in ("first_player", "simulated_first_player")),
        ]
        for entry in result.by_count()
    ]
    headers = ["Players", "Games", "Turns", "Simulated", "First player wins", "Simulated"]
    note = "The checks of the fit use wider intervals, which all hold at once."
    return [Table("The log beside the simulation", headers, rows, note if result.checks else "")]
