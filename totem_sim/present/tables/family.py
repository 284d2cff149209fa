"""The tables about children and adults."""

from totem_sim.analysis.even.table import EvenTable
from totem_sim.findings.family import helps_of
from totem_sim.present.tables.cells import tables_of
from totem_sim.present.terminal.console import Table
from totem_sim.wording.names import help_words
from totem_sim.wording.numbers import capital, percent


@tables_of.register
def _even(result: EvenTable) -> list[Table]:
    rows = []
    for place, name in enumerate(result.names):
        helps = capital(help_words(helps_of(result.settings, place).items()))
        rows.append(
            [name, helps, percent(result.unhelped[place]), percent(result.best.rates[place])]
        )
    note = f"The help was confirmed on {result.confirmed.games:,} games that the search never saw."
    if result.people:
        note += " The brackets take each person's fitted skill as exact."
    steps = [
        [f"{result.names[step.place]} keeps {step.keeps}", *map(percent, step.rates)]
        for step in result.ladder
    ]
    hint = "--details gives the wins at each step." * bool(steps)
    why = "These hold if skill is as assumed. A step is for when it is not."
    return [
        Table("Who wins", ["Name", "Help", "Before", "After"], rows, note, 2, hint),
        *[Table("Wins at each step", ["If", *result.names], steps, why, is_detail=True)]
        * bool(steps),
    ]
