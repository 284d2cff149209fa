"""The tables about children and adults."""

import itertools
from dataclasses import replace

from totem_sim.analysis.even.table import EvenTable
from totem_sim.analysis.young import Young
from totem_sim.findings.family import YoungGrid, helps_of
from totem_sim.output.exhibits import Table
from totem_sim.output.numbers import capital, percent
from totem_sim.output.rules_words import help_words
from totem_sim.present.tables.cells import tables_of
from totem_sim.present.tables.designs import scorecard


def grid_table(grid: YoungGrid) -> Table:
    adults = [pair.adult for pair in grid.usual]
    rows = []
    for child, pairs in itertools.groupby(grid.pairs, lambda pair: pair.child):
        row = list(pairs)
        rows += [
            [f"Child, {child.options['mistakes']:.0%}", *(str(pair.verdict) for pair in row)],
            ["  with it", *(percent(pair.young) for pair in row)],
            ["  without", *(percent(pair.standard) for pair in row)],
        ]
    headers = ["Slips", *(f"Adult, {adult.options['mistakes']:.0%}" for adult in adults)]
    note = (
        "Slips are the turns played at random. The child heads for the nearest piece, and the "
        "adult is a planner."
    )
    return Table("How often a child beats an adult, with the young rule", headers, rows, note)


@tables_of.register
def _young(result: Young) -> list[Table]:
    played = {n: pair for n, pair in result.card.by_count.items() if any(c.games for c in pair)}
    counts = sorted(played, key=lambda count: count != len(result.setup.players))
    cards = [
        replace(scorecard(result.card, played[count], result.keys) != counts[0]) for count in counts
    ]
    if cards[1:]:
        cards[0] = replace(cards[0], hint="--details adds the other numbers of players.")
    return [*map(grid_table, filter(None, [result.grid_finding])), *cards]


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
        *[Table("Wins at each step", ["If", *result.names], steps, why)] * bool(steps),
    ]
