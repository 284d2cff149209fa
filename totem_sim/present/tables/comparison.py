"""The tables of a `Comparison`."""

from totem_sim.analysis.compare import Comparison
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table


def tables(result: Comparison) -> list[Table]:
    found = []
    for variant in result.variants:
        names = {"turns": "Turns", "first_player": "First player wins", "unfinished": "Unfinished"}
        for n, label in enumerate(variant.result.setup.labels, 1):
            names[f"player{n}"] = f"Player {n} ({label}) wins"
        rows = [
            [
                names[name],
                *(cell(e, name != "turns") for e in (old, new)),
                cell(change, name != "turns", True),
            ]
            for name, old, new, change in variant.measures()
        ]
        narrowed = [
            f"{times:.1f} times narrower for {what}"
            for what, times in zip(
                ("length", "the first player"), variant.narrowing.values(), strict=True
            )
            if times
        ]
        note = "Differences in rates are in points."
        note += f" Pairing made the interval {', and '.join(narrowed)}." if narrowed else ""
        if len(result.variants) > 1:
            note += f" The differences' intervals allow for {len(result.variants)} variants."
        found.append(Table(variant.name, ["", "Baseline", "Variant", "Difference"], rows, note))
    return found
