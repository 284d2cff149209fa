"""The tables of a `Flow`."""

from totem_sim.analysis import flow
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import scaled


def tables(result: flow.Flow) -> list[Table]:
    found = result.measures
    measures = [
        [m.label, cell(scaled(found[m.key], m.scale))] for m in flow.MEASURES if m.key in found
    ]
    cards = [
        [card["card"], cell(card["opening_worth"], True, True), cell(card["turns_held"])]
        for card in result.cards()
    ]
    note = "Worth is the win rate of opening hands with the card, minus that of hands without it."
    return [
        Table("How games go", ["", "Measured"], measures),
        Table(
            "Cards",
            ["Card", "Worth when dealt, points", "Own turns held for each play"],
            cards,
            note,
        ),
    ]
