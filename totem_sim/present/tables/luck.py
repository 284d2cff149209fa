"""The tables of a `Luck`."""

from totem_sim.analysis import luck
from totem_sim.present.tables.cells import cell
from totem_sim.present.terminal.console import Table
from totem_sim.stats.estimate import reason_of


def tables(result: luck.Luck) -> list[Table]:
    changes = [
        [luck.REDRAWS[n].capitalize(), cell(e, True)] for n, e in result.winner_changes.items()
    ]
    shares = [
        [
            luck.MEANINGS[n].capitalize(),
            f"none, as {reason_of(e)}" if reason_of(e) else cell(e, True),
        ]
        for n, e in result.shares.items()
    ]
    note = (
        "Shares add up to 100%, and one near 0 can fall below it by chance. The rest is not skill."
    )
    return [
        Table("The same game, with one thing drawn again", ["", "The winner changes"], changes),
        Table("What each source explains alone", ["Source", "Share of the variance"], shares, note),
    ]
