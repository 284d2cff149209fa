"""The tables of a `Young`."""

from totem_sim.analysis import young
from totem_sim.analysis.common.wording import counted
from totem_sim.present.tables import comparison
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table


def tables(result: young.Young) -> list[Table]:
    stronger = result.setup.labels[0]
    note = (
        f"Differences in rates are in points. The weaker player is {result.weaker}; it, or the "
        f"child, takes one seat among {stronger} players. A turn takes "
        f"{result.seconds_per_turn:g} s."
    )
    found = [] if result.setup.equal_players else comparison.tables(result)
    for count, changes in result.by_count.items():
        rows = []
        for name, change in changes.items():
            title, is_fraction = young.MEASURES[name]
            both = [cell(estimate, is_fraction) for estimate in (change.standard, change.young)]
            if name.endswith("_gap"):
                title, both = f"{title}, points", [c.replace("%", "") for c in both]
            rows.append([title, *both, cell(change.difference, is_fraction, True)])
        headers = ["", "Standard", "Young", "Difference"]
        is_last = count == max(result.by_count)
        found.append(Table(counted(count, f"{stronger} player"), headers, rows, note * is_last))
    return found
