"""The tables of a `Robustness`."""

from totem_sim.analysis.common.findings import FINDINGS
from totem_sim.analysis.family import Family
from totem_sim.analysis.robustness import AS_GIVEN, Robustness
from totem_sim.present.tables.cells import NOTHING, cell
from totem_sim.present.terminal.console import Table


def tables(result: Robustness) -> list[Table]:
    if result.family and result.family.members:
        return [] if result.doubt else [_family(result.family)]
    return [_finding(result, name) for name in FINDINGS]


def _finding(result: Robustness, name: str) -> Table:
    finding = FINDINGS[name]
    respects = ["Size"] if finding.margin is None else ["Direction", "Size"]
    rows = [
        [
            assumption,
            *("" if assumption == AS_GIVEN else s for s in (status, size)[-len(respects) :]),
            cell(estimate),
        ]
        for assumption, named, estimate, status, size in result.cells()
        if named == name and "unknown" not in (status, size)
    ]
    headers = ["Assumption", *respects, finding.unit.capitalize()]
    return Table(finding.title.capitalize(), headers, rows, labels=len(headers) - 1)


def _family(family: Family) -> Table:
    rows = []
    for name, finding in family.findings.items():
        for spread in family.spreads[name]:
            scatter, boards = spread.scatter, spread.statuses.total()
            figures = (scatter.lowest, scatter.median, scatter.highest, scatter.noise)
            rows.append(
                [
                    f"{finding.title.capitalize()},{finding.suffix}",
                    spread.kind,
                    NOTHING
                    if finding.margin is None
                    else f"{spread.statuses['holds']} of {boards}",
                    f"{spread.sizes['holds']} of {boards}",
                    *(f"{figure:z.1f}" for figure in figures),
                ]
            )
    headers = ["Finding", "Boards", "Direction holds", "Size holds"]
    note = (
        "One board is measured to within Noise either way, at 95%. The lowest and the highest are "
        "drawn in by what noise adds. --csv and --json give every board."
    )
    return Table(
        "Over the generated boards",
        [*headers, "Lowest", "Median", "Highest", "Noise"],
        rows,
        note,
        labels=2,
    )
