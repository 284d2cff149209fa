"""The tables of a `Flow`."""

from totem_sim.analysis import flow
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table


def tables(result: flow.Flow) -> list[Table]:
    measures = [
        [flow.MEASURES[n][0], cell(e, flow.MEASURES[n][2])] for n, e in result.measures.items()
    ]
    cards = [
        [card["card"], cell(card["opening_worth"], True, True), cell(card["turns_held"])]
        for card in result.cards()
    ]
    note = "Worth is the win rate of opening hands with the card, minus that of hands without it."
    return [
        Table("How games go", ["", "Measured"], measures),
        Table("Cards", ["Card", "Worth when dealt, points", "Own turns held"], cards, note),
    ]
