"""The tables of a `Simulation`."""

from totem_sim.analysis.common.summary import Simulation
from totem_sim.analysis.common.wording import ORDINALS, counted, percent
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.runner.tally import GROUPINGS


def tables(result: Simulation) -> list[Table]:
    found = []
    for by in GROUPINGS:
        rows = [
            [ORDINALS[name - 1] if by == "order" else name, f"{wins:,}", cell(rate, True)]
            for name, wins, rate in result.entries(by)
        ]
        title = f"Wins by {'turn order' if by == 'order' else by}"
        found.append(Table(title, [by.capitalize(), "Wins", "Rate"], rows))
    lengths = [
        ["Mean", cell(result.turns)],
        ["Median", cell(result.length_at(50))],
        ["95th percentile", cell(result.length_at(95))],
    ]
    unfinished = f"Unfinished: {result.unfinished:,} of {counted(result.games, 'game')}"
    if result.unfinished:
        unfinished += f", {percent(result.unfinished_rate)}, left out of the figures above"
    return [*found, Table("Length of a game", ["", "Turns"], lengths, f"{unfinished}.")]
