"""The tables of a `Robustness`."""

from totem_sim.analysis.robustness import FINDINGS, Robustness
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table


def tables(result: Robustness) -> list[Table]:
    return [
        Table(
            finding.title.capitalize(),
            ["Assumption", "Finding", finding.unit.capitalize()],
            [
                [assumption, status if index else "", cell(estimate)]
                for index, (assumption, _, estimate, status) in enumerate(
                    c for c in result.cells() if c[1] == name
                )
                if estimate.value is not None
            ],
            labels=2,
        )
        for name, finding in FINDINGS.items()
    ]
