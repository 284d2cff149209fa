"""The tables of a `Sweep`."""

from totem_sim.analysis.sweep import Sweep
from totem_sim.game.values import as_text
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.runner.setup import changes_text


def tables(result: Sweep) -> list[Table]:
    shown = list(dict.fromkeys([result.measure, "turns", "order_gap", "colour_gap"]))
    rows = [
        [
            *map(as_text, point.settings.values()),
            *(cell(point.measures[name]) for name in shown),
            f"{point.result.unfinished:,}",
        ]
        for point in result.points
    ]
    note = "Gaps are in points. Every point plays the same game numbers."
    headers = [*result.axes, *shown, "Unfinished games"]
    found = [Table("Sweep", headers, rows, note, labels=len(result.axes))]
    skipped = [[changes_text(settings), reason] for settings, reason in result.skipped]
    return found + [Table("Skipped", ["Settings", "Reason"], skipped, labels=2)] * bool(skipped)
