"""The tables of a `Sweep`."""

from totem_sim.analysis.sweep import Sweep
from totem_sim.game.values import as_text
from totem_sim.measures.catalogue import MEASURES
from totem_sim.present.tables.cells import NOTHING, cell
from totem_sim.present.terminal.console import Table
from totem_sim.runner.setup import changes_text
from totem_sim.stats.estimate import reason_of


def tables(result: Sweep) -> list[Table]:
    shown = list(dict.fromkeys([*result.keys, "turns", "order_gap", "colour_gap"]))
    rows = [
        [
            *map(as_text, point.settings.values()),
            *(NOTHING if point.result.doubt else cell(point.measures[name]) for name in shown),
            f"{point.result.unfinished:,}",
        ]
        for point in result.points
    ]
    reasons = {
        reason_of(p.measures[k])
        for p in result.points
        for k in shown
        if p.measures[k].value is None
    }
    note = " ".join(f"n/a: {why}." for why in sorted(reasons) if why)
    headers = [*result.axes, *(MEASURES[key].label for key in shown), "Unfinished games"]
    found = [Table("Sweep", headers, rows, note, labels=len(result.axes))]
    skipped = [[changes_text(settings), reason] for settings, reason in result.skipped]
    if skipped:
        found.append(Table("Skipped", ["Settings", "Reason"], skipped, labels=2))
    return found
